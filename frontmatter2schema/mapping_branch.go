package frontmatter2schema

import (
	"cmp"
	"slices"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// activeBranch is a subschema of anyOf or oneOf that is being tried at a depth.
type activeBranch struct {
	schema *mergedSchema
	depth  int
}

// mapAlternatives applies schema's anyOf and oneOf to a value that schema has mapped.
func (m *schemaMapper) mapAlternatives(value *Value, schema *mergedSchema) *Value {
	mapped := value
	for _, branches := range schema.alternatives {
		mapped = m.mapToBranch(mapped, branches)
	}
	if mapped == value || mapped.Kind != frontmatter.Object || len(schema.properties) == 0 {
		return mapped
	}
	// schema's own properties stay ahead of those of the branch.
	getOrder := func(field frontmatter.Field) int {
		if index, isDeclared := schema.propertyIndexes[field.Key]; isDeclared {
			return index
		}
		return len(schema.properties)
	}
	fields := slices.SortedStableFunc(slices.Values(mapped.Fields), func(a, b frontmatter.Field) int {
		return cmp.Compare(getOrder(a), getOrder(b))
	})
	return newObject(mapped.Pos, fields)
}

// mapToBranch maps value to the first branch that accepts it as written, so that a
// valid value is not converted, or else to the first that accepts it after mapping.
// If there is none it returns value, which validation then rejects.
func (m *schemaMapper) mapToBranch(value *Value, branches []*mergedSchema) *Value {
	instance := value.Any()
	for _, branch := range branches {
		if branch.validator.Validate(instance) == nil {
			return cmp.Or(m.tryBranch(value, branch), value)
		}
	}
	for _, branch := range branches {
		if mapped := m.tryBranch(value, branch); mapped != nil && mapped != value {
			return mapped
		}
	}
	return value
}

// tryBranch returns value mapped to branch, or nil if that drops a key or gives
// another value that branch rejects.
func (m *schemaMapper) tryBranch(value *Value, branch *mergedSchema) *Value {
	current := activeBranch{schema: branch, depth: len(m.path)}
	if slices.Contains(m.activeBranches, current) {
		return nil // the branch includes itself
	}
	trial := *m
	trial.problems = nil
	trial.activeBranches = append(slices.Clip(m.activeBranches), current)
	mapped := trial.mapValue(value, branch)
	if len(trial.problems) > 0 {
		return nil
	}
	if mapped != value && branch.validator.Validate(mapped.Any()) != nil {
		return nil
	}
	return mapped
}
