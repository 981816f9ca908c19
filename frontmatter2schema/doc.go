// Package frontmatter2schema reads the frontmatter of Markdown files, validates it
// against a JSON Schema, and builds one document as the schema's x-* directives and
// templates specify.
//
// [Compile] a schema once, then call [Schema.Generate] for files in an [io/fs.FS],
// or [Schema.Parse] and [Schema.Assemble] for texts in memory. A run has six steps:
//
//  1. Map each document's keys and types to the schema (mapping.go).
//  2. Validate it (validate.go).
//  3. Gather the items: flatten, sort and filter (gather.go).
//  4. Render each item through the item template (render_items.go).
//  5. Derive lists and groups from the items (derive.go).
//  6. Render the container template (render_container.go).
//
// The package never prints, writes a file or uses the network. It returns errors
// and warnings as [Problems]; package disk writes the result.
package frontmatter2schema

import "github.com/climpt-go/climpt/frontmatter2schema/frontmatter"

// Value is a JSON value with key order and positions.
type Value = frontmatter.Value
