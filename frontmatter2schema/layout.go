package frontmatter2schema

import (
	"slices"
	"strings"
)

// layout is the roles that a schema's directives give to its subschemas. A part is
// a property with x-frontmatter-part: the list of items.
type layout struct {
	root    *mergedSchema
	parts   []nestedProperty
	part    nestedProperty   // the first part, whose keywords apply; it has none if there is no part
	derived []nestedProperty // in schema order

	documentSchema *mergedSchema // what steps 1 and 2 apply
	itemSchema     *mergedSchema // what the item template sees
	// validatesElements is set if documentSchema describes the elements of each
	// document's flattened list, and not the document.
	validatesElements bool
}

// nestedProperty is a property of the root, at any depth.
type nestedProperty struct {
	keys []string
	*mergedSchema
}

func (p nestedProperty) getName() string { return p.keys[len(p.keys)-1] }

func newLayout(root *mergedSchema) layout {
	l := layout{
		root:           root,
		part:           nestedProperty{mergedSchema: &mergedSchema{}},
		documentSchema: root,
	}
	l.findRoles(nestedProperty{mergedSchema: root}, map[*mergedSchema]bool{})
	if len(l.parts) > 0 {
		l.part = l.parts[0]
		l.documentSchema = l.part.items
	}
	l.itemSchema = l.documentSchema
	if l.part.flattenKey == "" {
		return l
	}
	listSchema := l.documentSchema.getProperty(l.part.flattenKey)
	if listSchema == nil {
		l.validatesElements = true
	} else {
		l.itemSchema = listSchema.items
	}
	return l
}

// findRoles records the parts and derived properties at or below current, and
// reports whether there are any. skipped has the schemas that are being visited
// or are known to contain none.
func (l *layout) findRoles(current nestedProperty, skipped map[*mergedSchema]bool) bool {
	switch {
	case current.isPart:
		l.parts = append(l.parts, current)
		return true
	case current.isDerived() && len(current.keys) > 0:
		l.derived = append(l.derived, current)
		return true
	case skipped[current.mergedSchema]:
		return false
	}
	skipped[current.mergedSchema] = true
	isFound := false
	for _, child := range current.properties {
		keys := append(slices.Clip(current.keys), child.name)
		if l.findRoles(nestedProperty{keys, child.mergedSchema}, skipped) {
			isFound = true
		}
	}
	skipped[current.mergedSchema] = !isFound
	return isFound
}

// findDerivedPath finds a derived property by its dotted path, or else by its own
// name. It returns nil if there is none.
func (l *layout) findDerivedPath(name string) valuePath {
	topLevel := l.root.getProperty(name)
	if topLevel != nil && topLevel.filter != nil {
		return newKeyPath(name)
	}
	for _, derived := range l.derived {
		if strings.Join(derived.keys, ".") == name {
			return newKeyPath(derived.keys...)
		}
	}
	for _, derived := range l.derived {
		if derived.getName() == name {
			return newKeyPath(derived.keys...)
		}
	}
	return nil
}
