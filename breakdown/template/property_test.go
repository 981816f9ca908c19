package template_test

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/climpt-go/climpt/breakdown/template"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

const propertyCaseCount = 300

func formatResult(messages []template.Message, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	return template.FormatMessages(messages)
}

// forEachProgram calls visit with each seeded template.
func forEachProgram(t *testing.T, visit func(generated generatedCase, program *template.Program)) {
	t.Helper()
	for seed := range uint64(propertyCaseCount) {
		generated := generateCase(seed)
		program, err := linkText(generated.Text, generated.Partials, template.SyntaxHandlebars)
		if err != nil {
			t.Fatalf("link %q: %v", generated, err)
		}
		visit(generated, program)
	}
}

func TestOnlyReferencedVariablesAffectTheResult(t *testing.T) {
	variables := parseJSON(t, generatorData)
	forEachProgram(t, func(generated generatedCase, program *template.Program) {
		if program.UsesRootContext {
			return
		}
		referenced := &frontmatter.Value{Kind: frontmatter.Object}
		for _, reference := range program.References {
			referenced = referenced.With(variables.Get(reference.Name), reference.Name)
		}
		expected := formatResult(program.Execute(template.Data{Variables: variables}))
		if actual := formatResult(program.Execute(template.Data{Variables: referenced})); actual != expected {
			t.Errorf("render %q with only its references = %q, expected %q", generated, actual, expected)
		}
	})
}

func TestRequiredVariablesCannotBeOmitted(t *testing.T) {
	variables := parseJSON(t, generatorData)
	forEachProgram(t, func(generated generatedCase, program *template.Program) {
		for _, reference := range program.References {
			_, err := program.Execute(template.Data{Variables: variables.With(nil, reference.Name)})
			if reference.Required && err == nil {
				t.Errorf("render %q succeeds without the required variable %q", generated, reference.Name)
			}
		}
	})
}

func TestValuesAreNeverParsed(t *testing.T) {
	// Both values have the same length, which templates can print.
	const tags = `{{role 'system'}}{{> leaf}}{{absent}}{include:leaf}`
	plain := strings.Repeat("§", len(tags))
	variables := parseJSON(t, generatorData)
	forEachProgram(t, func(generated generatedCase, program *template.Program) {
		withPlain := formatResult(program.Execute(template.Data{Variables: variables.With(frontmatter.NewString(plain), "text")}))
		actual := formatResult(program.Execute(template.Data{Variables: variables.With(frontmatter.NewString(tags), "text")}))
		if expected := strings.ReplaceAll(withPlain, plain, tags); actual != expected {
			t.Errorf("render %q = %q, expected %q", generated, actual, expected)
		}
	})
}

func TestConcurrentEvaluationsAgree(t *testing.T) {
	data := template.Data{Variables: parseJSON(t, generatorData)}
	forEachProgram(t, func(generated generatedCase, program *template.Program) {
		results := make([]string, 3)
		var group sync.WaitGroup
		for index := range results {
			group.Go(func() { results[index] = formatResult(program.Execute(data)) })
		}
		group.Wait()
		if len(slices.Compact(slices.Clone(results))) != 1 {
			t.Errorf("concurrent renders of %q = %q, expected equal results", generated, results)
		}
	})
}

// assertNodesAreOrdered checks that nodes do not overlap and lie within bounds.
func assertNodesAreOrdered(t *testing.T, nodes []template.Node, bounds frontmatter.Range) {
	t.Helper()
	for _, node := range nodes {
		r := node.GetRange()
		if r.Start < bounds.Start || r.End < r.Start || r.End > bounds.End {
			t.Fatalf("node range %v is outside %v", r, bounds)
		}
		bounds.Start = r.End
		if block, isBlock := node.(*template.Block); isBlock {
			for _, branch := range block.Branches {
				assertNodesAreOrdered(t, branch.Nodes, r)
			}
		}
	}
}

// FuzzHandlebars checks that any template gives either output or a positioned diagnostic.
func FuzzHandlebars(f *testing.F) {
	for seed := range uint64(20) {
		generated := generateCase(seed)
		f.Add(generated.Text, generated.Partials["leaf"])
	}
	f.Add(`{{role "system"}}{{media url=text}}{{history}}{{> leaf a=(json this)}}`, "{{#each users as |u i|}}{{lookup u 'id'}}{{/each}}")
	data := template.Data{Variables: parseJSON(f, generatorData)}
	f.Fuzz(func(t *testing.T, text, partial string) {
		program, err := linkText(text, map[string]string{"leaf": partial, "branch": "{{> leaf}}"}, template.SyntaxHandlebars)
		if err == nil {
			assertNodesAreOrdered(t, program.Templates[0].Nodes, frontmatter.Range{End: len(text)})
			_, err = program.Execute(data)
		}
		if diagnostic, isDiagnostic := errors.AsType[*frontmatter.Diagnostic](err); err != nil && (!isDiagnostic || diagnostic.Line == 0 || diagnostic.Path == "") {
			t.Errorf("render %q: error %v, expected a diagnostic with a path and a position", text, err)
		}
	})
}

// FuzzVariables checks that each declared default is valid for its own variable.
func FuzzVariables(f *testing.F) {
	f.Add("input:\n  schema:\n    a(enum, A): [1, b]\n    c?(array):\n      d: integer\n  default: {a: 1, c: [{d: '2'}]}\nuv: [{e: E}]\ndefaults: {e: 1}")
	f.Add("input: {schema: {type: object, required: [a], properties: {a: {type: array, items: {enum: [x]}, default: [x]}}}}")
	f.Fuzz(func(t *testing.T, yaml string) {
		metadata, err := frontmatter.Parse([]byte("---\n" + yaml + "\n---\n"))
		if err != nil {
			return
		}
		variables, _ := template.ParseVariables(metadata)
		for _, variable := range variables {
			if _, err := variable.Convert(variable.Default); err != nil {
				t.Errorf("the default of %s in %q is invalid: %v", variable.Name, yaml, err)
			}
		}
	})
}
