package template_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/climpt-go/climpt/breakdown/template"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

func newTestData(t *testing.T) template.Data {
	t.Helper()
	return template.Data{
		Variables: parseYAML(t, `
name: <Ren> & 😀
role: admin
zero: 0
hex: 0x10
upper: True
nothing: null
none: []
words: [p, q]
map: {z: 1, "2": [a, null], uv-index: 7}
users: [{id: 1}, {id: 2, name: null}]
tree: {label: a, children: [{label: b, children: [{label: c}]}, {label: d}]}`),
		Builtins:   map[string]*frontmatter.Value{template.VarInputText: frontmatter.NewString("IN")},
		IsOptional: func(name string) bool { return name == "optional" },
	}
}

var testPartials = map[string]string{
	"greeting":  "Hi {{who}}",
	"lines":     "a\n\n{{name}}\n",
	"nested":    "x\n\t{{> lines}}\ny",
	"node":      "{{label}}({{#each children}}{{> node}}{{/each}})",
	"input":     "{{input_text}}{{@index}}{{../name}}",
	"context":   "{{json this}}",
	"parts/a.b": "path",
	"loop":      "{{> loop}}",
	"broken":    "\n {{#if a}}",
}

func TestHandlebarsOutput(t *testing.T) {
	for _, test := range []struct{ name, text, expected string }{
		{"no escaping", "{{name}}|{{{name}}}|{{&name}}", "<Ren> & 😀|<Ren> & 😀|<Ren> & 😀"},
		{"scalars", "{{zero}}{{hex}} {{upper}} [{{nothing}}]", "016 true []"},
		{"paths", "{{words.[1]}} {{words.length}} {{name.length}} {{@root.map.z}} {{this.role}} {{./zero}}", "q 2 10 1 admin 0"},
		{"a list joins with commas", "{{map.[2]}}|{{words}}", "a,|p,q"},
		{"absent values", "[{{optional}}{{optional.a}}{{map.a.b}}{{words.[2]}}{{json optional}}{{@index}}]", "[]"},
		{"uv prefix", "{{uv-zero}} {{@root.uv-zero}} {{map.uv-index}}", "0 0 7"},
		{"falsy values", "{{#if zero}}1{{else if none}}2{{else if absent.a}}3{{else if zero includeZero=true}}4{{/if}}", "4"},
		{"unless", "{{#unless nothing}}1{{^}}2{{/unless}}", "1"},
		{"with", "{{#with map as |m|}}{{z}}{{m.z}}{{../zero}}{{/with}}{{#with zero}}{{this}}{{/with}}{{#with none}}{{else}}-{{/with}}", "1100-"},
		{"each keeps key order", "{{#each map}}{{@index}}:{{@key}}{{#unless @last}},{{/unless}}{{/each}}", "0:z,1:2,2:uv-index"},
		{"each else", "{{#each name}}1{{else each words as |w i|}}{{i}}{{w}}{{/each}}", "0p1q"},
		{"equal items keep their depth", "{{#each words}}{{#each ../words}}{{../this}}{{this}}{{@../index}} {{/each}}{{/each}}", "pp0 pq0 qp1 qq1 "},
		{"a block parameter hides a helper", "{{#each words as |role|}}{{role}}{{/each}}", "pq"},
		{"strict equality", `{{#ifEquals hex 16}}1{{/ifEquals}}{{#ifEquals hex "16"}}2{{/ifEquals}}{{#unlessEquals nothing absent}}3{{/unlessEquals}}`, "13"},
		{"lookup", `{{lookup words 1}}{{lookup (lookup users 0) "id"}}{{lookup this "input_text"}}`, "q1IN"},
		{"json", `{{json users indent=1}} {{json "a\"b"}} {{json none indent=2}}`, "[\n {\n  \"id\": 1\n },\n {\n  \"id\": 2,\n  \"name\": null\n }\n] \"a\\\"b\" []"},
		{"built-ins resolve by name only", `{{input_text}}{{#each this}}{{#ifEquals @key "input_text"}}!{{/ifEquals}}{{/each}}`, "IN"},
		{"comments and escapes", `a{{! x }}b{{!-- }} --}}\{{name}} \\{{zero}}`, `ab{{name}} \0`},
		{"tildes", "a \n{{~zero~}}\n b", "a0b"},
		{"standalone lines", "a\n  {{#if zero}}\nb\n  {{else}} \nc\n{{! x }}\n\t{{/if}}\nd", "a\nc\nd"},
		{"standalone lines with CRLF", "{{#each words}}\r\n- {{this}}\r\n{{/each}}\r\n", "- p\r\n- q\r\n"},
		{"partial options", `{{> greeting who=map.z}} {{> context users.[0] a=1 id="x" b=absent}}`, `Hi 1 {"id":"x","a":1}`},
		{"partial indentation", "  {{> nested}}\n!", "  x\n  \ta\n  \t\n  \t<Ren> & 😀\n  y!"},
		{"a recursive partial", "{{> node tree}}", "a(b(c())d())"},
		{"a partial sees built-ins and @index, but not ../", "{{#each words}}{{> input @root a=1}}{{/each}}", "IN0IN1"},
		{"a partial by path", `{{> "parts/a.b"}}`, "path"},
		{"placeholders are text", "{uv-name} {include:x}", "{uv-name} {include:x}"},
	} {
		t.Run(test.name, func(t *testing.T) {
			actual, err := renderText(test.text, testPartials, template.SyntaxHandlebars, newTestData(t))
			if err != nil || actual != test.expected {
				t.Errorf("render %q = %q, %v; expected %q", test.text, actual, err, test.expected)
			}
		})
	}
}

func TestHandlebarsErrors(t *testing.T) {
	for _, test := range []struct{ name, text, expected string }{
		{"missing variable", "é\n日本 {{fokus}}", `main:2:4: variable "fokus" has no value`},
		{"property of a missing variable", "{{#if name}}{{@root.uv-a.b}}{{/if}}", `main:1:13: variable "a" has no value`},
		{"missing json argument", "{{json a}}", `variable "a" has no value`},
		{"missing built-in", "{{input_files}}", `variable "input_files" has no value`},
		{"missing partial option", "{{> greeting who=a}}", `greeting:1:4: variable "a" has no value`},
		{"shadowed variable", "{{#each users}}{{name}}{{/each}}", "main:1:16: the current context has no property \"name\": write @root.name"},
		{"shadowed built-in", "{{#with map}}{{input_text}}{{/with}}", "write @root.input_text"},
		{"map", "{{map}}", "main:1:1: cannot print map"},
		{"list of maps", "{{users}}", "use the json helper"},
		{"unknown helper", "{{upcase name}}", `main:1:1: unknown helper "upcase"`},
		{"unknown helper in a skipped branch", "{{#if a}}{{json (f 1)}}{{/if}}", `main:1:17: unknown helper "f"`},
		{"section", "{{#words}}{{/words}}", `unknown helper "words": expected if,`},
		{"unknown data variable", "{{#if @auth}}{{/if}}", "main:1:7: unknown variable @auth"},
		{"unknown partial", "a {{> absent}}", `main:1:3: cannot include "absent"`},
		{"unbounded recursion", "{{> loop}}", `loop:1:1: cannot include "loop"`},
		{"unquoted path", "{{> ../a}}", "a path must be quoted"},
		{"dynamic partial", `{{> (lookup . "a")}}`, "must be constant"},
		{"error in a partial", "{{> broken}}", "broken:2:2: unclosed block"},
		{"unclosed block", "\n{{#if a}}\n{{#each b}}{{/each}}", "main:2:1: unclosed block {{#if}}"},
		{"mismatched closing tag", "{{#if a}}\n{{/each}}", "main:1:1: unclosed block {{#if}}: expected {{/if}}, found {{/each}} at 2:1"},
		{"closing tag without a block", "a{{/if}}", "main:1:2: unexpected {{/if}}"},
		{"second else", "{{#if a}}{{else}}{{else}}{{/if}}", "main:1:18: unexpected else"},
		{"unclosed tag", "a {{name", "main:1:3: unclosed tag"},
		{"unclosed triple tag", "{{{name}}", "expected }}}"},
		{"unclosed comment", "{{!-- a }}", "unclosed comment: expected --}}"},
		{"unclosed string", `{{json "a}}`, "main:1:8: unclosed string"},
		{"JSON in double braces", `{{"a": 1, "b": 2}}`, `write \{{ for literal braces`},
		{"empty tag", "{{}}", "expected a name"},
		{"argument count", "{{#if a b}}{{/if}}", "expected {{#if VALUE}}"},
		{"block helper as a value", "{{if a}}", "expected {{#if VALUE}}"},
		{"variable named like a helper", "{{role}}", "write {{this.role}}"},
		{"role as a value", `{{json (role "user")}}`, `invalid use of helper "role"`},
		{"unknown role", `{{#if a}}{{role "tool"}}{{/if}}`, `main:1:10: unknown role "tool"`},
		{"unknown role from a value", "{{role this.role}}", `unknown role "admin"`},
		{"media without a URL", "{{media contentType='a'}}", "url=URL"},
		{"block parameter of if", "{{#if a as |b|}}{{/if}}", "too many block parameters"},
		{"raw block", "{{{{raw}}}}", "raw blocks are not supported"},
		{"inverted section", "{{^a}}{{/a}}", "use {{#unless}}"},
		{"block nesting limit", strings.Repeat("{{#if a}}", template.MaxNestingDepth+1), "nesting limit of 64"},
		{"subexpression nesting limit", "{{json " + strings.Repeat("(json ", 1000), "nesting limit of 64"},
	} {
		t.Run(test.name, func(t *testing.T) {
			actual, err := renderText(test.text, testPartials, template.SyntaxHandlebars, newTestData(t))
			if _, isDiagnostic := errors.AsType[*frontmatter.Diagnostic](err); !isDiagnostic || !strings.Contains(err.Error(), test.expected) {
				t.Fatalf("render %q = %q, %v; expected a diagnostic with %q", test.text, actual, err, test.expected)
			}
			if expected := strings.Contains(test.expected, "has no value"); errors.Is(err, template.ErrMissingValue) != expected {
				t.Errorf("errors.Is(%v, ErrMissingValue) = %v, expected %v", err, !expected, expected)
			}
		})
	}
}

func TestEvaluationLimits(t *testing.T) {
	data := template.Data{Variables: parseJSON(t, fmt.Sprintf(`{"items": [%s0], "large": %q}`, strings.Repeat("0,", 999), strings.Repeat("x", 2<<20)))}
	partials := map[string]string{"double0": "{{json this}}"}
	for level := range 50 {
		partials[fmt.Sprint("double", level+1)] = fmt.Sprintf("{{> double%d 0 a=this b=this}}", level)
	}
	for _, test := range []struct{ name, text, expected string }{
		{"nested loops", "{{#each items}}{{#each @root.items}}{{#each @root.items}}{{/each}}{{/each}}{{/each}}", "limit of 20000000 steps"},
		{"repeated input", "{{#each items}}{{@root.large}}{{/each}}", "limit of 1024 MiB"},
		{"exponential value", "{{> double50 0}}", "limit of 20000000 steps"},
	} {
		t.Run(test.name, func(t *testing.T) {
			_, err := executeText(test.text, partials, template.SyntaxHandlebars, data)
			if err == nil || !strings.Contains(err.Error(), test.expected) {
				t.Errorf("render %q: error %v, expected %q", test.text, err, test.expected)
			}
		})
	}
}

func TestElementCountLimit(t *testing.T) {
	for _, test := range []struct {
		name         string
		syntax       template.Syntax
		prefix, unit string
	}{
		{"placeholders", template.SyntaxPlaceholders, "", "{uv-a}"},
		{"tags", template.SyntaxHandlebars, "", "{{a}}"},
		{"operands", template.SyntaxHandlebars, "{{json", " undefined"},
	} {
		t.Run(test.name, func(t *testing.T) {
			source := template.Source{Text: test.prefix + strings.Repeat(test.unit, template.MaxElementCount+1)}
			if _, err := template.Parse(source, test.syntax); err == nil || !strings.Contains(err.Error(), "limit of 2000000 placeholders") {
				t.Errorf("parse repeats of %q: error %v, expected the element limit", test.unit, err)
			}
		})
	}
}

func TestLookupInLargeMap(t *testing.T) {
	var fields []string
	var expected strings.Builder
	for index := range 100 {
		fields = append(fields, fmt.Sprintf(`"k%d": %[1]d`, index))
		fmt.Fprintf(&expected, "%d,", index)
	}
	const text = "{{#each this}}{{lookup @root @key}},{{/each}}"
	actual, err := renderText(text, nil, template.SyntaxHandlebars, template.Data{Variables: parseJSON(t, "{"+strings.Join(fields, ",")+"}")})
	if err != nil || actual != expected.String() {
		t.Errorf("render %q = %q, %v; expected %q", text, actual, err, expected.String())
	}
}

func TestPositionCountsCharactersFromStart(t *testing.T) {
	text := strings.Repeat("日", 1000) + "\n" + strings.Repeat("é", 1000)
	parsed := template.New(template.Source{Text: text, Start: frontmatter.Pos{Line: 5, Col: 3}}, nil)
	for offset, expected := range map[int]frontmatter.Pos{0: {Line: 5, Col: 3}, 3000: {Line: 5, Col: 1003}, len(text): {Line: 6, Col: 1001}} {
		if actual := parsed.GetPosition(offset); actual != expected {
			t.Errorf("Position(%d) = %v, expected %v", offset, actual, expected)
		}
	}
}
