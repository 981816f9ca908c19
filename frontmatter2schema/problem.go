package frontmatter2schema

import "github.com/climpt-go/climpt/frontmatter2schema/frontmatter"

// Problems is all the errors and warnings of a run, each with its path, line and
// column. It is the error that this package's functions return for invalid input.
type Problems = frontmatter.Diagnostics
