package frontmatter2schema

import (
	"cmp"
	"slices"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

var timestampNames = []string{"$timestamp", "timestamp", "generated_at", "generatedAt", "processedAt"}

// renderContainer does step 6. The schema's own template, if it is an object, also
// receives the derived values and the top-level defaults.
func (r *run) renderContainer(renderedItems *Value, derivedValues []derivedValue) *Value {
	root := r.containerTemplate.root
	containerRenderer := renderer{resolvePlaceholder: func(p *placeholder) *Value {
		if p.name == itemsPlaceholder {
			return renderedItems
		}
		if value := p.path.getValue(r.aggregate); value != nil {
			return value
		}
		return r.resolveMissingPlaceholder(p)
	}}
	if !r.usesDeclaredContainer || root.kind != frontmatter.Object {
		return cmp.Or(containerRenderer.renderNode(root), &Value{})
	}
	containerRenderer.overrides = map[*templateNode]*Value{}
	for _, derived := range derivedValues {
		containerRenderer.overrides[root.findNode(derived.keys)] = derived.value
	}
	output := containerRenderer.renderNode(root)
	for _, derived := range derivedValues {
		output = output.With(derived.value, derived.keys...)
	}
	for _, topLevel := range r.root.properties {
		if topLevel.defaultValue != nil && output.Get(topLevel.name) == nil {
			output = output.With(topLevel.defaultValue, topLevel.name)
		}
	}
	return output
}

func (r *run) resolveMissingPlaceholder(p *placeholder) *Value {
	if slices.Contains(timestampNames, p.name) {
		return r.timestamp
	}
	fallback, isDeclared := findFallback(r.root, p.path)
	if !isDeclared && r.soleDocument != nil {
		fallback, isDeclared = findFallback(r.documentSchema, p.path)
	}
	switch {
	case !isDeclared:
		r.reportError(r.containerTemplate.path, p.pos, "{%s} has no value, and the schema does not declare it", p.name)
	case fallback == nil || fallback == missingText:
		r.reportWarning(r.containerTemplate.path, p.pos, "{%s} has no value and no default", p.name)
	}
	return fallback
}
