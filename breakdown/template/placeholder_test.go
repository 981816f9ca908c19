package template_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/climpt-go/climpt/breakdown/template"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

func TestPlaceholders(t *testing.T) {
	data := template.Data{
		Variables:  parseYAML(t, "{a: A, 言語: ja, नाम: N, version: 1.10, list: [1, x], map: {k: v}, nested: '{uv-a}', input_text: user}"),
		Builtins:   map[string]*frontmatter.Value{template.VarInputText: frontmatter.NewString("{include:part}")},
		IsOptional: func(name string) bool { return name == "optional" },
	}
	files := map[string]string{"part": "<{uv-a}{include:leaf}>", "leaf": "leaf"}
	for _, test := range []struct{ name, text, expected string }{
		{"every spelling", "{uv-a} {{uv-a}} ${uv-a} { uv-a } {{{uv-a}}} ${{uv-a}}", "A A A A {A} $A"},
		{"other braces are text", `{"a": {}} ${HOME} {{#if a}} {uv-} {uv-1} {input_files}`, `{"a": {}} ${HOME} {{#if a}} {uv-} {uv-1} {input_files}`},
		{"other scripts", "{uv-言語}{uv-नाम}", "jaN"},
		{"a number prints as written", "{uv-version}", "1.10"},
		{"collections", "{uv-list} {uv-map}", `1,x {"k":"v"}`},
		{"values are not parsed", "{uv-nested} {input_text}", "{uv-a} {include:part}"},
		{"user and built-in names are distinct", "{uv-input_text}", "user"},
		{"a missing value stays", "{{uv-b}} {schema_file}", "{{uv-b}} {schema_file}"},
		{"an optional value is empty", "[{uv-optional}]", "[]"},
		{"includes", "{include: part }{include:leaf}", "<Aleaf>leaf"},
		{"white space is kept", " \n", " \n"},
	} {
		t.Run(test.name, func(t *testing.T) {
			actual, err := renderText(test.text, files, template.SyntaxPlaceholders, data)
			if err != nil || actual != test.expected {
				t.Errorf("render %q = %q, %v; expected %q", test.text, actual, err, test.expected)
			}
		})
	}
}

func TestCodeSpans(t *testing.T) {
	for _, test := range []struct {
		name, text string
		expected   bool
	}{
		{"single backticks", "Write `{uv-a}` here", true},
		{"double backticks and padding", "`` ${uv-a} ``", true},
		{"after other spans", "`x` `{input_text}`\n`y` ``z`` `{{uv-a}}`", true},
		{"after an unmatched run", "``` `{uv-a}`", true},
		{"between two spans", "`x`{uv-a}`y`", false},
		{"with other text", "`git {uv-a}`", false},
		{"unequal runs", "``{uv-a}`", false},
		{"escaped backticks", "\\`{uv-a}\\` \\`{uv-a}`", false},
		{"a code block", "```\n{uv-a}\n```", false},
		{"also outside a span", "`{uv-a}` {uv-a}", false},
	} {
		t.Run(test.name, func(t *testing.T) {
			program, err := linkText(test.text, nil, template.SyntaxPlaceholders)
			if err != nil {
				t.Fatal(err)
			}
			if actual := program.References[len(program.References)-1].OnlyInCodeSpans; actual != test.expected {
				t.Errorf("OnlyInCodeSpans of %q = %v, expected %v", test.text, actual, test.expected)
			}
		})
	}
}

func TestNewUsesTheGivenPlaceholders(t *testing.T) {
	source := template.Source{Text: "$1 and $2, {uv-a}"}
	program, err := template.Link(template.New(source, []template.Placeholder{
		{Range: frontmatter.Range{Start: 0, End: 2}, Name: "1"},
		{Range: frontmatter.Range{Start: 7, End: 9}, Name: "2"},
	}), nil)
	if err != nil {
		t.Fatal(err)
	}
	messages, err := program.Execute(template.Data{Variables: parseJSON(t, `{"1": "x", "a": "y"}`)})
	const expected = "x and $2, {uv-a}\n"
	if actual := template.FormatMessages(messages); err != nil || actual != expected {
		t.Errorf("render %q = %q, %v; expected %q", source.Text, actual, err, expected)
	}
}

// FuzzPlaceholders compares the parser with the grammar as a regular expression.
func FuzzPlaceholders(f *testing.F) {
	const space = `[\s\v\x{85}\p{Z}]*`
	const name = space + `(?:input_text|input_text_file|destination_path|base_prompt_dir|schema_file|uv-\pL[\pL\pM\p{Nd}_-]*)` + space
	grammar := regexp.MustCompile(strings.ReplaceAll(`\{\{NAME\}\}|\$\{NAME\}|\{NAME\}|\{include:[^{}\n]*\}`, "NAME", name))
	f.Add("{uv-n} {{ uv-n }} $${input_text} ${{uv-n}} {{uv-n} {include: a.md}} {\u3000schema_file\n}")
	f.Add("`{uv-言語}` `` {include:a} `` ` `{uv-a}`")
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := template.Parse(template.Source{Text: text}, template.SyntaxPlaceholders)
		if err != nil {
			t.Fatalf("Parse(%q): %v", text, err)
		}
		var actual [][]int
		var concatenation strings.Builder
		for _, node := range parsed.Nodes {
			r := node.GetRange()
			concatenation.WriteString(text[r.Start:r.End])
			if _, isText := node.(*template.Text); !isText {
				actual = append(actual, []int{r.Start, r.End})
			}
		}
		if concatenation.String() != text {
			t.Errorf("the nodes of %q cover %q", text, concatenation.String())
		}
		if expected := grammar.FindAllStringIndex(text, -1); utf8.ValidString(text) && !slices.EqualFunc(actual, expected, slices.Equal) {
			t.Errorf("placeholders of %q = %v, expected %v", text, actual, expected)
		}
	})
}
