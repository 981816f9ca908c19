package frontmatter2schema

import (
	"strings"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// missingText replaces a missing value. Step 5 distinguishes it from a real "" by its address.
var missingText = frontmatter.NewString("")

// renderer evaluates a template. It never scans an inserted value for placeholders.
type renderer struct {
	resolvePlaceholder func(*placeholder) *Value // nil omits the key or element
	overrides          map[*templateNode]*Value  // nodes that are replaced without evaluation
}

func (r renderer) renderNode(node *templateNode) *Value {
	if value, isOverridden := r.overrides[node]; isOverridden {
		return value
	}
	switch {
	case node.literal != nil:
		return node.literal
	case node.placeholder != nil:
		return r.resolvePlaceholder(node.placeholder)
	case node.kind == frontmatter.String:
		return frontmatter.NewString(r.renderText(node.segments))
	case node.kind == frontmatter.List:
		return r.renderList(node)
	}
	return r.renderObject(node)
}

func (r renderer) renderList(node *templateNode) *Value {
	list := frontmatter.NewList()
	for _, child := range node.children {
		if value := r.renderNode(child); value != nil {
			list.Items = append(list.Items, value)
		}
	}
	return list
}

func (r renderer) renderObject(node *templateNode) *Value {
	object := &Value{Kind: frontmatter.Object, Fields: make([]frontmatter.Field, 0, len(node.keys))}
	hasComputedKey := false
	for index, child := range node.children {
		value := r.renderNode(child)
		if value == nil {
			continue
		}
		key := node.keys[index]
		hasComputedKey = hasComputedKey || len(key) > 1
		if hasComputedKey {
			// From here on a key can repeat an earlier one, which With replaces.
			object = object.With(value, r.renderText(key))
		} else {
			object.Fields = append(object.Fields, frontmatter.Field{Key: key[0].text, Value: value})
		}
	}
	return object
}

func (r renderer) renderText(segments []textSegment) string {
	var text strings.Builder
	for _, segment := range segments {
		text.WriteString(segment.text)
		if segment.placeholder != nil {
			text.WriteString(formatText(r.resolvePlaceholder(segment.placeholder)))
		}
	}
	return text.String()
}

// findFallback returns what replaces a missing value at path: the schema's default,
// else missingText, or nil if the declared type excludes a string.
func findFallback(root *mergedSchema, path valuePath) (fallback *Value, isDeclared bool) {
	schema := root
	for index, segment := range path {
		schema = schema.getChild(segment)
		if schema == nil {
			break
		}
		if defaultValue := path[index+1:].getValue(schema.defaultValue); defaultValue != nil {
			fallback = defaultValue
		}
	}
	isDeclared = schema != nil || fallback != nil
	if fallback == nil && schema.allowsType("string") {
		fallback = missingText
	}
	return fallback, isDeclared
}
