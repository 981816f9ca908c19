package frontmatter2schema

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// schemaResource is the root of a file, or a subschema with an $id: the scope of
// relative references and anchors.
type schemaResource struct {
	root      *Value
	fileIndex int
	dialect   dialect
	uri       *url.URL // without a fragment
	anchors   map[string]*Value
	// validatorURL identifies the resource to the validator. Unlike uri it is unique.
	validatorURL string
}

// dialect is the $schema that applies to a resource. Empty means draft-07.
type dialect string

// isLegacy reports whether the draft precedes 2019-09.
func (d dialect) isLegacy() bool { return d == "" || strings.Contains(string(d), "/draft-0") }

func (d dialect) getIDKeyword() string {
	if strings.Contains(string(d), "/draft-04") {
		return "id"
	}
	return "$id"
}

// ignoresSiblings reports whether schema's $ref replaces its other keywords.
func (d dialect) ignoresSiblings(schema *Value) bool {
	return d.isLegacy() && schema.Get("$ref") != nil
}

// parseID returns the identifier of schema, or an empty URL if it has no valid one.
func (d dialect) parseID(schema *Value) *url.URL {
	id := schema.Get(d.getIDKeyword())
	if !id.Is(frontmatter.String) {
		return &url.URL{}
	}
	parsed, err := url.Parse(id.Text)
	if err != nil {
		return &url.URL{}
	}
	return parsed
}

func newFileResource(root *Value, fileIndex int) *schemaResource {
	resource := &schemaResource{
		root:         root,
		fileIndex:    fileIndex,
		dialect:      dialect(root.Get("$schema").String()),
		anchors:      map[string]*Value{},
		validatorURL: formatFileURL(fileIndex),
	}
	// No relative reference spells this base, so none mistakes a file for the resource.
	base := &url.URL{Scheme: "schema", Path: "/\x00"}
	resource.uri = resolveURI(base, resource.dialect.parseID(root))
	return resource
}

// newEmbeddedResource returns nil unless schema starts a resource inside parent.
func newEmbeddedResource(schema *Value, parent *schemaResource, resourceIndex int) *schemaResource {
	schemaDialect := parent.dialect
	if declared := schema.Get("$schema"); declared != nil {
		schemaDialect = dialect(declared.String())
	}
	id := schemaDialect.parseID(schema)
	if schema == parent.root || isFragmentOnly(id) || schemaDialect.ignoresSiblings(schema) {
		return nil
	}
	return &schemaResource{
		root:         schema,
		fileIndex:    parent.fileIndex,
		dialect:      schemaDialect,
		uri:          resolveURI(parent.uri, id),
		anchors:      map[string]*Value{},
		validatorURL: fmt.Sprintf("%s.%d", formatFileURL(parent.fileIndex), resourceIndex),
	}
}

func (r *schemaResource) addAnchors(schema *Value) {
	names := []string{
		schema.Get("$anchor").String(),
		schema.Get("$dynamicAnchor").String(),
		r.dialect.parseID(schema).Fragment,
	}
	for _, name := range names {
		if name != "" && r.anchors[name] == nil {
			r.anchors[name] = schema
		}
	}
}

func isFragmentOnly(uri *url.URL) bool {
	return !isRemote(uri) && uri.Path == "" && uri.RawQuery == ""
}

func isRemote(uri *url.URL) bool { return uri.Scheme != "" || uri.Host != "" }

// resolveURI resolves relative against base, and removes the fragment.
func resolveURI(base, relative *url.URL) *url.URL {
	resolved := base.ResolveReference(relative)
	resolved.Fragment = ""
	resolved.RawFragment = ""
	return resolved
}
