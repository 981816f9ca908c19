package frontmatter2schema

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// sortCriterion is one entry of x-sort-by.
type sortCriterion struct {
	itemField
	isDescending bool
}

func parseSortCriteria(directive *Value, schemaPath string) ([]sortCriterion, error) {
	names, err := parseStringList(directive)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return nil, errors.New("must not be empty")
	}
	criteria := make([]sortCriterion, len(names))
	for index, element := range directive.Elements() {
		name, isDescending := strings.CutPrefix(element.Text, "-")
		path := parsePath(name, isDirectiveNameRune, false)
		if path == nil {
			return nil, fmt.Errorf("%q is not a path of names and [n], such as -params.date", element.Text)
		}
		field := itemField{path: path, schemaPath: schemaPath, pos: element.Pos}
		criteria[index] = sortCriterion{itemField: field, isDescending: isDescending}
	}
	return criteria, nil
}

// sortItems returns the items in the order of the part's x-sort-by. Equal items keep their order.
func (r *run) sortItems(items []Item) []Item {
	criteria := r.part.sortCriteria
	if len(criteria) == 0 {
		return items
	}
	columns := make([][]orderKey, len(criteria))
	for column, criterion := range criteria {
		columns[column] = make([]orderKey, len(items))
		for index, item := range items {
			columns[column][index] = newOrderKey(r.getItemValue(item, criterion.path))
		}
	}
	order := make([]int, len(items))
	for index := range order {
		order[index] = index
	}
	slices.SortFunc(order, func(a, b int) int {
		for column, keys := range columns {
			if result := criteria[column].compareKeys(&keys[a], &keys[b]); result != 0 {
				return result
			}
		}
		return cmp.Compare(a, b)
	})
	sorted := make([]Item, len(items))
	for position, index := range order {
		sorted[position] = items[index]
	}
	return sorted
}

// compareKeys puts a missing value last in both directions.
func (c *sortCriterion) compareKeys(a, b *orderKey) int {
	result := compareOrderKeys(a, b)
	if c.isDescending && a.class != missingClass && b.class != missingClass {
		return -result
	}
	return result
}
