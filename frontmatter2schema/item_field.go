package frontmatter2schema

import (
	"path"
	"slices"
	"strings"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// itemField is a path into each item that x-sort-by or x-group-by names.
type itemField struct {
	path       valuePath
	schemaPath string
	pos        frontmatter.Pos
}

// getFileVariable returns the item's {$path} or {$name}. It returns nil for any
// other name, and for an item without a file.
func (i Item) getFileVariable(name string) *Value {
	if i.Document == nil {
		return nil
	}
	switch name {
	case "$path":
		return frontmatter.NewString(i.Document.Path)
	case "$name":
		baseName := path.Base(i.Document.Path)
		return frontmatter.NewString(strings.TrimSuffix(baseName, path.Ext(baseName)))
	}
	return nil
}

// getItemValue returns the value at a path without wildcards: the item's own, else
// that of the document that it is an element of, else the schema's default, else nil.
func (r *run) getItemValue(item Item, fieldPath valuePath) *Value {
	if value := item.getFileVariable(fieldPath[0].name); value != nil {
		return fieldPath[1:].getValue(value)
	}
	if value := fieldPath.getValue(item.Data); value != nil {
		return value
	}
	if item.Document != nil {
		if value := fieldPath.getValue(item.Document.Data); value != nil {
			return value
		}
	}
	fallback, _ := findFallback(r.itemSchema, fieldPath)
	if fallback == missingText {
		return nil
	}
	return fallback
}

// listItemValues returns the values at a path that may have wildcards, with lists
// flattened and without blank values.
func (r *run) listItemValues(item Item, fieldPath valuePath) []*Value {
	prefix := fieldPath.getPrefixBeforeWildcard()
	values := appendValuesAtPath(nil, r.getItemValue(item, prefix), fieldPath[len(prefix):])
	return slices.DeleteFunc(appendFlattened(nil, values), isBlank)
}

// warnOfUnknownField reports a path that is probably misspelled.
func (r *run) warnOfUnknownField(directiveName string, field itemField, items []Item) {
	prefix := field.path.getPrefixBeforeWildcard()
	_, isDeclared := findFallback(r.itemSchema, prefix)
	hasValue := func(item Item) bool { return r.getItemValue(item, prefix) != nil }
	if !isDeclared && len(items) > 0 && !slices.ContainsFunc(items, hasValue) {
		r.reportWarning(field.schemaPath, field.pos, "%s: %s is neither declared in the schema nor found in any item", directiveName, field.path)
	}
}
