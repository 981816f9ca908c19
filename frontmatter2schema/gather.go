package frontmatter2schema

import (
	"slices"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// gatherItems does step 3: it builds r.items and r.aggregate from the documents.
func (r *run) gatherItems(documents []*Document) {
	items := r.extractItems(documents)
	for _, criterion := range r.part.sortCriteria {
		r.warnOfUnknownField("x-sort-by", criterion.itemField, items)
	}
	// Sorting comes first, so that the filter [:10] selects the first ten in that order.
	items = r.sortItems(items)
	if r.part.filter != nil && r.part.flattenKey == "" {
		items = r.filterItems(items, r.part.filter)
	}
	r.items = items
	r.itemList = listItemData(items)
	r.buildAggregate()
}

// extractItems does the operations of step 3 that apply to each document on its own.
func (r *run) extractItems(documents []*Document) []Item {
	items := r.selectDocuments(documents)
	flattenProperty(items, r.part.flattenKey)
	for _, topLevel := range r.root.properties {
		if !topLevel.isPart {
			flattenProperty(items, topLevel.flattenKey)
		}
	}
	if r.part.filter != nil && r.part.flattenKey != "" {
		r.filterProperty(items, r.part.flattenKey, r.part.filter)
	}
	r.filterTopLevelProperties(items)
	if len(items) == 1 {
		r.soleDocument = items[0].Data
	}
	if r.part.flattenKey != "" {
		items = extractElements(items, r.part.flattenKey)
	}
	if r.validatesElements {
		r.mapAndValidateElements(items)
	}
	return items
}

// selectDocuments returns an item for each document that has data, and records the
// problems and the skipped paths.
func (r *run) selectDocuments(documents []*Document) []Item {
	items := make([]Item, 0, len(documents))
	for _, document := range documents {
		r.reportProblems(document.Problems...)
		if document.Data != nil {
			items = append(items, Item{Document: document, Data: document.Data})
		} else if len(document.Problems) == 0 {
			r.skippedPaths = append(r.skippedPaths, document.Path)
		}
	}
	r.documentCount = len(items)
	return items
}

func (r *run) buildAggregate() {
	r.aggregate = r.soleDocument
	if r.aggregate.Get("items") == nil {
		r.aggregate = r.aggregate.With(r.itemList, "items")
	}
	for _, part := range r.parts {
		if len(part.keys) > 0 {
			r.aggregate = r.aggregate.With(r.itemList, part.keys...)
		}
	}
}

func listItemData(items []Item) *Value {
	values := make([]*Value, len(items))
	for index, item := range items {
		values[index] = item.Data
	}
	return frontmatter.NewList(values...)
}

func hasProperty(items []Item, key string) bool {
	for _, item := range items {
		if item.Data.Get(key) != nil {
			return true
		}
	}
	return false
}

// flattenProperty flattens the list at key in each item. An empty key does nothing.
func flattenProperty(items []Item, key string) {
	if key == "" {
		return
	}
	for index, item := range items {
		items[index].Data = item.Data.With(flattenList(item.Data.Get(key)), key)
	}
}

// extractElements returns an item for each element of each item's list at key.
func extractElements(items []Item, key string) []Item {
	var elements []Item
	for _, item := range items {
		for _, element := range item.Data.Get(key).Elements() {
			elements = append(elements, Item{Document: item.Document, Data: element})
		}
	}
	return elements
}

// filterTopLevelProperties applies each filter outside the part to its property in
// every document. It defers the filter to step 5, where it applies to the aggregate,
// if it names the part or if no document has the property.
func (r *run) filterTopLevelProperties(items []Item) {
	for _, topLevel := range r.root.properties {
		if topLevel.isPart || topLevel.filter == nil {
			continue
		}
		readsPart := len(r.part.keys) > 0 && slices.Contains(topLevel.filter.inputKeys, r.part.keys[0])
		if !readsPart && hasProperty(items, topLevel.name) {
			r.filterProperty(items, topLevel.name, topLevel.filter)
		} else {
			r.aggregateFilters = append(r.aggregateFilters, nestedProperty{[]string{topLevel.name}, topLevel.mergedSchema})
		}
	}
}

// filterProperty replaces the value at key in each item by the filter's result.
func (r *run) filterProperty(items []Item, key string, f *filter) {
	evaluator := newFilterEvaluator(f)
	for index, item := range items {
		value := item.Data.Get(key)
		if value == nil || value.Kind == frontmatter.Null {
			continue
		}
		result, err := evaluator.evaluateFilter(value)
		if err != nil {
			r.reportError(item.Document.Path, value.Pos, "%s: x-jmespath-filter: %.200v", key, err)
			continue
		}
		items[index].Data = item.Data.With(result, key)
	}
}

// filterValue returns null after reporting an error.
func (r *run) filterValue(value *Value, f *filter) *Value {
	result, err := newFilterEvaluator(f).evaluateFilter(value)
	if err != nil {
		r.reportError(f.schemaPath, f.pos, "x-jmespath-filter: %.200v", err)
		return &Value{}
	}
	return result
}

// filterItems applies the filter to the list of all items.
func (r *run) filterItems(items []Item, f *filter) []Item {
	documentsByData := make(map[*Value]*Document, len(items))
	for _, item := range items {
		documentsByData[item.Data] = item.Document
	}
	var filtered []Item
	for _, data := range r.filterValue(listItemData(items), f).Elements() {
		filtered = append(filtered, Item{Document: documentsByData[data], Data: data})
	}
	return filtered
}

// getItemPath returns the path for a diagnostic about item.
func (r *run) getItemPath(item Item) string {
	if item.Document == nil {
		return r.path
	}
	return item.Document.Path
}

// mapAndValidateElements does steps 1 and 2 on the elements of flattened lists.
func (r *run) mapAndValidateElements(items []Item) {
	for index, item := range items {
		path := r.getItemPath(item)
		err := recoverPatternTimeout(func() {
			mapper := newSchemaMapper(path, r.options)
			items[index].Data = mapper.mapValue(item.Data, r.documentSchema)
			r.reportProblems(mapper.problems...)
			r.reportProblems(r.validateData(path, items[index].Data, r.options)...)
		})
		if err != nil {
			r.reportProblems(frontmatter.ConvertError(path, err))
			return
		}
	}
}
