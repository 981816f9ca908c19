package frontmatter2schema

import (
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// derivedValue is a result of step 5, and the path of its property.
type derivedValue struct {
	keys  []string
	value *Value
}

// deriveValues does step 5, and stores each result in the aggregate.
func (r *run) deriveValues(renderedItems *Value) []derivedValue {
	// x-derived-from searches the container first, so that it finds the item template's keys.
	previewRenderer := renderer{resolvePlaceholder: func(p *placeholder) *Value {
		if p.name == itemsPlaceholder {
			return renderedItems
		}
		return nil
	}}
	preview := previewRenderer.renderNode(r.containerTemplate.root)

	var results []derivedValue
	storeValue := func(target nestedProperty, value *Value) {
		if target.flattenKey == target.getName() {
			value = flattenList(value)
		}
		if target.isUnique && value.Kind == frontmatter.List {
			value = frontmatter.NewList(removeDuplicates(value.Items)...)
		}
		preview = preview.With(value, target.keys...)
		r.aggregate = r.aggregate.With(value, target.keys...)
		results = append(results, derivedValue{target.keys, value})
	}
	for _, target := range r.aggregateFilters {
		storeValue(target, r.filterValue(r.aggregate, target.filter))
	}
	for _, target := range r.derived {
		if target.groupField != nil {
			r.warnOfUnknownField("x-group-by", *target.groupField, r.items)
			storeValue(target, r.groupItems(target.groupField.path))
			continue
		}
		values := appendValuesAtPath(nil, preview, target.derivedFrom)
		if len(values) == 0 {
			values = appendValuesAtPath(nil, r.aggregate, target.derivedFrom)
		}
		storeValue(target, frontmatter.NewList(values...))
	}
	return results
}

// appendValuesAtPath appends the values at a path that may have wildcards. A list
// gives its elements, and null and missing values give nothing.
func appendValuesAtPath(values []*Value, root *Value, path valuePath) []*Value {
	prefix := path.getPrefixBeforeWildcard()
	if len(prefix) == len(path) {
		for _, element := range path.getValue(root).Elements() {
			if element.Kind != frontmatter.Null && element != missingText {
				values = append(values, element)
			}
		}
		return values
	}
	list := prefix.getValue(root)
	if !list.Is(frontmatter.List) {
		return values
	}
	for _, item := range list.Items {
		values = appendValuesAtPath(values, item, path[len(prefix)+1:])
	}
	return values
}
