package frontmatter2schema

import (
	"cmp"
	"slices"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

type itemGroup struct {
	name          string
	key           orderKey
	renderedItems []*Value
	lastItemIndex int
}

func parseGroupField(directive *Value, schemaPath string) (*itemField, error) {
	path, err := parseWildcardPath(directive)
	if err != nil {
		return nil, err
	}
	return &itemField{path: path, schemaPath: schemaPath, pos: directive.Pos}, nil
}

// groupItems evaluates an x-group-by: an object from each value at path, in sorted
// order, to the rendered items that have it.
func (r *run) groupItems(path valuePath) *Value {
	var groups []*itemGroup
	groupsByName := map[string]*itemGroup{}
	for index, item := range r.items {
		if item.Rendered == nil {
			continue
		}
		for _, value := range r.listItemValues(item, path) {
			name := formatText(value)
			group := groupsByName[name]
			if group == nil {
				group = &itemGroup{name: name, key: newOrderKey(value), lastItemIndex: -1}
				groupsByName[name] = group
				groups = append(groups, group)
			}
			// An item that repeats a value is in its group once.
			if group.lastItemIndex != index {
				group.lastItemIndex = index
				group.renderedItems = append(group.renderedItems, item.Rendered)
			}
		}
	}
	slices.SortFunc(groups, func(a, b *itemGroup) int {
		return cmp.Or(compareOrderKeys(&a.key, &b.key), cmp.Compare(a.name, b.name))
	})
	fields := make([]frontmatter.Field, len(groups))
	for index, group := range groups {
		fields[index] = frontmatter.Field{Key: group.name, Value: frontmatter.NewList(group.renderedItems...)}
	}
	return newObject(frontmatter.Pos{}, fields)
}
