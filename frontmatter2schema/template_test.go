package frontmatter2schema_test

import (
	"strings"
	"testing"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

func TestTemplates(t *testing.T) {
	runGenerateCases(t, []generateCase{
		{
			name:           "inserted values are not scanned",
			container:      `{"{a}": "by ${l}, {o} \\{a} {{a}} {x y, z}"}`,
			documents:      []string{"a: '{l}'\nl: [1, b]\no: {k: null}"},
			expectedOutput: `{"{l}":"by 1,b, {\"k\":null} {a} {{a}} {x y, z}"}`,
		},
		{
			name:           "missing list is omitted",
			schema:         "properties: {l: {type: array}, s: {type: string}}",
			item:           `{l: "{l}", s: "{s}"}`,
			documents:      []string{"a: 1"},
			expectedOutput: `[{"s":""}]`,
		},
		{
			name:             "unknown name",
			container:        `"{unknown}"`,
			documents:        []string{"a: 1"},
			expectedProblems: []string{"container.yaml:1:1: {unknown} has no value"},
		},
		{
			name: "derivation from rendered items",
			schema: "properties: {l: {x-frontmatter-part: true}, " +
				"at: {properties: {all: {x-derived-from: 'l[].k', x-derived-unique: true}}}, v: {default: 2}}",
			container:      `{l: "{@items}"}`,
			item:           `{k: "{a}"}`,
			documents:      []string{"a: [x, y]", "a: x", "b: 1"},
			expectedOutput: `{"l":[{"k":["x","y"]},{"k":"x"},{"k":""}],"at":{"all":["x","y"]},"v":2}`,
		},
		{
			name:           "file variables take precedence over keys",
			item:           `"{$path} {$name}"`,
			files:          map[string]string{"docs/v1.2.mdx": "---\n$path: other\n---\n"},
			expectedOutput: `["docs/v1.2.mdx v1.2"]`,
		},
	})
}

// FuzzTemplate checks that every string gives an output or a diagnostic, and that
// a string without braces is unchanged.
func FuzzTemplate(f *testing.F) {
	for _, seed := range []string{"{a}", "{ l[0].k }", "x ${l.0} \\{ {{a}} {@items}", "{@derived:d}", "{l[99999999999999999999]}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, template string) {
		test := generateCase{
			schema:    "properties: {d: {x-derived-from: 'l[].k'}}",
			container: formatJSON(frontmatter.NewString(strings.ToValidUTF8(template, "?"))),
			documents: []string{"a: 1\nl: [{k: v}]"},
		}
		output, problems := test.generateOutput(t.Context())
		if output == "" && len(problems) == 0 {
			t.Fatalf("%s gave neither an output nor a diagnostic", test.container)
		}
		if !strings.Contains(template, "{") && output != test.container {
			t.Fatalf("%s gave %s %q, expected the input", test.container, output, problems)
		}
	})
}
