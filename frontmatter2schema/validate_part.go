package frontmatter2schema

import (
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// listKeywords constrain a list as a whole. uniqueItems is not among them, since
// validateUniqueItems checks it.
var listKeywords = []string{
	"minItems", "maxItems", "contains", "prefixItems", "unevaluatedItems", "const", "enum", "anyOf", "oneOf", "not", "if",
}

// copyListConstraints returns a validator for the part without the constraints that
// are checked elsewhere, so that no document is validated twice.
func copyListConstraints(validator *jsonschema.Schema) *jsonschema.Schema {
	list := *validator
	list.Types = nil
	list.UniqueItems = false
	list.Items2020 = nil
	if _, appliesToEachItem := list.Items.(*jsonschema.Schema); appliesToEachItem {
		list.Items = nil
	}
	if validator.Ref != nil {
		list.Ref = copyListConstraints(validator.Ref)
	}
	list.AllOf = nil
	for _, member := range validator.AllOf {
		list.AllOf = append(list.AllOf, copyListConstraints(member))
	}
	return &list
}

// validatePart checks the gathered items against the part's own keywords.
func (r *run) validatePart() {
	if r.part.hasUniqueItems {
		r.validateUniqueItems()
	}
	for _, validator := range r.partValidators {
		err := recoverPatternTimeout(func() {
			for _, found := range findViolations(validator.Validate(r.itemList.Any()), r.itemList, r.part.mergedSchema) {
				r.reportPartViolation(found)
			}
		})
		if err != nil {
			r.reportProblems(frontmatter.ConvertError(r.path, err))
		}
	}
}

// reportPartViolation attributes a violation to an item's file, or else to the part.
func (r *run) reportPartViolation(found violation) {
	path := r.part.filePath
	if len(found.path) == 0 {
		found.path = newKeyPath(r.part.keys...)
		found.pos = r.part.sources[0].Pos
	} else {
		index, _ := found.path[0].parseIndex()
		path = r.getItemPath(r.items[index])
		found.path = found.path[1:]
	}
	r.reportProblems(r.options.newViolationDiagnostic(path, found))
}

// validateUniqueItems reports every duplicate, where the validator would report only the first.
func (r *run) validateUniqueItems() {
	firstIndexes := make(map[equalityKey]int, len(r.items))
	for index, item := range r.items {
		key := newEqualityKey(item.Data)
		firstIndex, isDuplicate := firstIndexes[key]
		if !isDuplicate {
			firstIndexes[key] = index
			continue
		}
		found := violation{pos: item.Data.Pos, message: "uniqueItems: the item equals one of " + r.getItemPath(r.items[firstIndex])}
		r.reportProblems(r.options.newViolationDiagnostic(r.getItemPath(item), found))
	}
}
