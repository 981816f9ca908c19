package template_test

import (
	"fmt"
	"strings"
	"testing"
	texttemplate "text/template"

	"github.com/climpt-go/climpt/breakdown/template"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// BenchmarkParseAndRender uses a 2 KB template with one condition and a loop of 20 items.
func BenchmarkParseAndRender(b *testing.B) {
	prose := strings.Repeat("Review the change for correctness, clarity and safety.\n", 18)
	var rules []string
	var ruleValues []*frontmatter.Value
	for index := range 20 {
		rules = append(rules, fmt.Sprint("rule ", index))
		ruleValues = append(ruleValues, frontmatter.NewString(rules[index]))
	}
	expected := prose + "Focus on races.\n- " + strings.Join(rules, "\n- ") + "\n" + prose

	b.Run("handlebars", func(b *testing.B) {
		text := prose + "{{#if focus}}Focus on {{focus}}.{{/if}}\n{{#each rules}}- {{this}}\n{{/each}}" + prose
		data := template.Data{Variables: parseJSON(b, `{"focus": "races"}`).With(frontmatter.NewList(ruleValues...), "rules")}
		b.ReportAllocs()
		for b.Loop() {
			messages, err := executeText(text, nil, template.SyntaxHandlebars, data)
			if actual := template.FormatMessages(messages); err != nil || actual != expected {
				b.Fatalf("render = %q, %v; expected %q", actual, err, expected)
			}
		}
	})
	b.Run("text-template", func(b *testing.B) {
		text := prose + "{{if .focus}}Focus on {{.focus}}.{{end}}\n{{range .rules}}- {{.}}\n{{end}}" + prose
		data := map[string]any{"focus": "races", "rules": rules}
		b.ReportAllocs()
		for b.Loop() {
			var output strings.Builder
			err := texttemplate.Must(texttemplate.New("").Parse(text)).Execute(&output, data)
			if err != nil || output.String() != expected {
				b.Fatalf("render = %q, %v; expected %q", output.String(), err, expected)
			}
		}
	})
}

// BenchmarkScaling shows a constant throughput if time is linear in the template.
func BenchmarkScaling(b *testing.B) {
	data := template.Data{Variables: parseJSON(b, `{"a": "value", "list": [1, 2]}`)}
	for _, test := range []struct {
		name   string
		syntax template.Syntax
		unit   string
	}{
		{"placeholders", template.SyntaxPlaceholders, "Text with {uv-a} and `{uv-a}` in {braces}. "},
		{"handlebars", template.SyntaxHandlebars, "{{#if a}}\n  Text {{a}}\n{{else}}\n{{/if}}\n{{#each list}}{{@index}}{{/each}}\n"},
	} {
		for _, repeatCount := range []int{1000, 100_000} {
			b.Run(fmt.Sprint(test.name, "/", repeatCount), func(b *testing.B) {
				text := strings.Repeat(test.unit, repeatCount)
				b.SetBytes(int64(len(text)))
				b.ReportAllocs()
				for b.Loop() {
					if _, err := executeText(text, nil, test.syntax, data); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
