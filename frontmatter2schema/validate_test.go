package frontmatter2schema_test

import (
	"strings"
	"testing"

	f2s "github.com/climpt-go/climpt/frontmatter2schema"
)

func TestValidation(t *testing.T) {
	const closedSchema = "additionalProperties: false\nproperties: {d: {format: date}}"
	runGenerateCases(t, []generateCase{
		{
			name:           "default satisfies required",
			schema:         "required: [a]\nproperties: {a: {default: 1}}",
			container:      `"{a}"`,
			documents:      []string{"b: 2"},
			expectedOutput: "1",
		},
		{
			name:             "pattern with lookahead",
			schema:           "properties: {a: {pattern: '^(?!x).$'}}",
			documents:        []string{"a: y", "a: x", `a: "y\n"`},
			expectedProblems: []string{`docs/1.md:2:4: a: "x" does not match the pattern ^(?!x).$`, "docs/2.md:2:4:"},
		},
		{
			name:             "pattern timeout",
			schema:           "properties: {a: {pattern: '^(a+)+$'}}",
			documents:        []string{"a: " + strings.Repeat("a", 80) + "!"},
			expectedProblems: []string{"docs/0.md: pattern ^(a+)+$ exceeded the match timeout of 500ms"},
		},
		{
			name:      "empty frontmatter is validated",
			schema:    "required: [a]",
			documents: []string{"", "# a comment"},
			expectedProblems: []string{
				"docs/0.md:1:1: a: is required",
				"docs/1.md:1:1: a: is required",
			},
		},
		{
			name:           "empty frontmatter is an item",
			documents:      []string{""},
			expectedOutput: "[{}]",
		},
		{
			name:      "undeclared key and format are errors",
			schema:    closedSchema,
			documents: []string{"d: soon\nx: 1"},
			expectedProblems: []string{
				`docs/0.md:2:4: d: "soon" is not a valid date, such as 2025-12-31`,
				"docs/0.md:3:1: x: the schema does not declare this key",
			},
		},
		{
			name:           "Lenient",
			schema:         closedSchema,
			options:        &f2s.Options{Lenient: true},
			documents:      []string{"d: soon\nx: 1"},
			expectedOutput: `[{"d":"soon"}]`,
			expectedProblems: []string{
				"docs/0.md:2:4: warning: d:",
				"docs/0.md:3:1: warning: x:",
			},
		},
		{
			name:      "WarnOnUndeclaredKeys and ReservedKeys",
			schema:    closedSchema,
			options:   &f2s.Options{WarnOnUndeclaredKeys: true, ReservedKeys: []string{"model"}},
			documents: []string{"d: soon\nx: 1\nmodel: m"},
			expectedProblems: []string{
				"docs/0.md:2:4: d:",
				"docs/0.md:3:1: warning: x:",
			},
		},
		{
			name:             "Unicode property escapes",
			schema:           `additionalProperties: {pattern: '^\p{Letter}[\p{Script=Hiragana}\p{gc=Nd}]\P{Uppercase_Letter}\\p\{x}$'}`,
			documents:        []string{`a: éあx\p{x}`, `a: éアx\p{x}`},
			expectedProblems: []string{"docs/1.md:2:4: a:"},
		},
	})
}

func TestPartKeywords(t *testing.T) {
	runGenerateCases(t, []generateCase{
		{
			name:             "minItems counts the filtered items",
			schema:           "properties: {l: {x-frontmatter-part: true, minItems: 2, x-jmespath-filter: '[?a]'}}",
			documents:        []string{"a: 1", "b: 1"},
			expectedProblems: []string{"schema.yaml:1:17: l: minItems: got 1, want 2"},
		},
		{
			name:             "maxItems through $ref",
			schema:           "properties: {l: {x-frontmatter-part: true, $ref: '#/$defs/l'}}\n$defs: {l: {maxItems: 1}}",
			documents:        []string{"a: 1", "a: 2"},
			expectedProblems: []string{"schema.yaml:1:17: l: maxItems"},
		},
		{
			name:      "uniqueItems reports each duplicate",
			schema:    "properties: {l: {x-frontmatter-part: true, uniqueItems: true}}",
			documents: []string{"a: 1\nb: 2", "b: 2\na: 1.0", "a: 3", "a: 3"},
			expectedProblems: []string{
				"docs/1.md:1:1: uniqueItems: the item equals one of docs/0.md",
				"docs/3.md:1:1: uniqueItems",
			},
		},
		{
			name:             "contains",
			schema:           "properties: {l: {x-frontmatter-part: true, contains: {required: [home]}}}",
			documents:        []string{"a: 1"},
			expectedProblems: []string{"schema.yaml:1:17: l: no items match contains"},
		},
		{
			name:             "item violation is reported once",
			schema:           "properties: {l: {x-frontmatter-part: true, minItems: 1, items: {required: [a]}}}",
			documents:        []string{"b: 1"},
			expectedProblems: []string{"docs/0.md:1:1: a: is required"},
		},
		{
			name:             "tuple violation names the file",
			schema:           "properties: {l: {x-frontmatter-part: true, items: [{}, {required: [a]}]}}",
			documents:        []string{"b: 1", "b: 2"},
			expectedProblems: []string{"docs/1.md:1:1: a: is required"},
		},
	})
}

func TestValidateIgnoresPartKeywords(t *testing.T) {
	fsys := generateCase{schema: "properties: {l: {x-frontmatter-part: true, minItems: 2}}"}.buildFS()
	schema, err := f2s.Compile(fsys, "schema.yaml", nil)
	if err != nil {
		t.Fatal(err)
	}
	if problems := schema.Validate("a.md", []byte("---\na: 1\n---\n")); len(problems) > 0 {
		t.Errorf("got %v, expected no problems", problems)
	}
}
