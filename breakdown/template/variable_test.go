package template_test

import (
	"strings"
	"testing"

	"github.com/climpt-go/climpt/breakdown/template"
)

func formatVariables(variables []template.Variable) string {
	var lines []string
	for _, variable := range variables {
		line := variable.Name
		if !variable.Required {
			line += "?"
		}
		line += ": " + variable.DescribeType()
		if variable.Default != nil {
			line += " = " + string(variable.Default.AppendJSON(nil, false))
		}
		if variable.Description != "" {
			line += " # " + variable.Description
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func TestParseVariables(t *testing.T) {
	for _, test := range []struct{ name, yaml, expected, expectedDiagnostic string }{
		{name: "none", yaml: "title: a"},
		{
			name: "Picoschema",
			yaml: `
input:
  schema:
    language(enum, Language, if any): [en, ja]
    focus?: string, What, exactly
    count: integer
    rules?(array): string, A rule
    users(array, People):
      id: number
      admin?: boolean
    (*): string
  default: {language: en, extra: [1]}`,
			expected: `language?: one of en, ja = "en" # Language, if any; focus?: string # What, exactly; count: integer; ` +
				`rules?: list of string # A rule; users: list of object {id, admin?} # People; extra?: any = [1]`,
		},
		{name: "a variable named type", yaml: "input: {schema: {type: string, scope: string}}", expected: "type: string; scope: string"},
		{
			name: "JSON Schema",
			yaml: `
input:
  schema:
    type: object
    required: [a, b, z]
    properties:
      a: {type: [integer, "null"], description: A}
      b: {type: string, enum: [x, y], default: x}
      c: {type: array, items: {type: boolean}}
      d: {type: [string, number]}`,
			expected: `a: integer # A; b?: one of x, y = "x"; c?: list of boolean; d?: any; z: any`,
		},
		{name: "uv as a list", yaml: "uv: [{a: A}, {b: }, ignored, {a: again}]\ndefaults: {b: 1.10, c: true, d: }", expected: `a: string # A; b?: string = "1.10"; c?: string = "true"`},
		{name: "uv as a map", yaml: "uv: {a: A}", expected: "a: string # A"},
		{name: "all sources", yaml: "input: {schema: {a: integer}, default: {a: 2}}\nuv: {a: A}\ndefaults: {a: '1'}", expected: "a?: integer = 2 # A"},
		{name: "a built-in", yaml: "uv: [{destination_path: D}]\ndefaults: {input_text: ''}", expected: `input_text?: string = ""`},
		{"unsupported keyword", "input: {schema: {properties: {a: {minimum: 1}}}}", "a?: any", `2:35: warning: the JSON Schema keyword "minimum"`},
		{"named type", "input: {schema: {a: Person}}", "a: any", `warning: unknown type "Person"`},
		{"named schema", "input: {schema: Person}", "", `warning: input.schema "Person" is a named schema`},
		{"scalar schema", "input: {schema: {type: string}}", "", "warning: input.schema is a JSON Schema of type string"},
		{"schema as a list", "input: {schema: [a]}", "", "2:17: input.schema must be a mapping"},
		{"unknown kind", "input: {schema: {a(list): string}}", "a: any", `2:18: invalid declaration "a(list)"`},
		{"enum without its kind", "input: {schema: {a: [x, y]}}", "a: any", "write a(enum)"},
		{"empty enum", "input: {schema: {a(enum): []}}", "a: any", "must be a non-empty list"},
		{"repeated name", "input: {schema: {a: string, 'a?': number}}", "a: string", `declares "a" twice`},
		{"invalid default", "input: {schema: {a: integer}, default: {a: many}}", "a: integer", `2:44: default: invalid value for a: expected integer, got "many"`},
		{"defaults as a list", "defaults: [a]", "", "2:11: defaults must be a mapping"},
	} {
		t.Run(test.name, func(t *testing.T) {
			variables, diagnostics := template.ParseVariables(parseYAML(t, test.yaml))
			if actual := formatVariables(variables); actual != test.expected {
				t.Errorf("variables of %q = %q, expected %q", test.yaml, actual, test.expected)
			}
			if actual := diagnostics.Error(); !strings.Contains(actual, test.expectedDiagnostic) || (actual == "") != (test.expectedDiagnostic == "") {
				t.Errorf("diagnostics of %q = %q, expected %q", test.yaml, actual, test.expectedDiagnostic)
			}
		})
	}
}

func parseVariable(t *testing.T, declaration string) template.Variable {
	t.Helper()
	variables, diagnostics := template.ParseVariables(parseYAML(t, "input:\n  schema:\n    "+declaration))
	if len(diagnostics) > 0 || len(variables) != 1 {
		t.Fatalf("ParseVariables(%q) = %v, %v; expected one variable", declaration, variables, diagnostics)
	}
	return variables[0]
}

func TestConvert(t *testing.T) {
	for _, test := range []struct{ name, declaration, yaml, expected string }{
		{"number as a string", "v: string", "1.10", `"1.10"`},
		{"list as a string", "v: string", "[a]", "invalid value for v: expected string, got a list"},
		{"string as a number", "v: number", `"2.50"`, "2.5"},
		{"fraction as an integer", "v: integer", "2.5", `invalid value for v: expected integer, got "2.5"`},
		{"large integer", "v: integer", "12345678901234567890", "12345678901234567890"},
		{"string as a boolean", "v: boolean", `"False"`, "false"},
		{"invalid boolean", "v: boolean", "maybe", `invalid value for v: expected boolean (true or false), got "maybe"`},
		{"enum member keeps its type", "v(enum): [1, 2]", `"2"`, "2"},
		{"not an enum member", "v(enum): [en, ja]", "de", `invalid value for v: expected one of en, ja, got "de"`},
		{"null for an optional variable", "v?: integer", "null", "null"},
		{"null for a required variable", "v: integer", "null", "invalid value for v: expected integer, got null"},
		{"JSON as an array", "v(array): integer", `'[1, "2"]'`, "[1,2]"},
		{"JSON of another type", "v(array): integer", `"1"`, `invalid value for v: expected list of integer in JSON, got "1"`},
		{"nested error", "v(array): {id: integer}", "[{id: 1}, {id: x}]", `invalid value for v[1].id: expected integer, got "x"`},
		{"missing property", "v(object): {id: integer}", "{other: 1}", "missing value for v.id: expected integer"},
		{"undeclared property", "v(object): {id: string}", "{other: 1, id: 2}", `{"other":1,"id":"2"}`},
		{"property default", "properties: {v: {properties: {a: {default: 1}}}}", "{}", `{"a":1}`},
		{"any", "v: any", "{a: [1]}", `{"a":[1]}`},
	} {
		t.Run(test.name, func(t *testing.T) {
			variable := parseVariable(t, test.declaration)
			converted, err := variable.Convert(parseYAML(t, "v: "+test.yaml).Get("v"))
			actual := string(converted.AppendJSON(nil, false))
			if err != nil {
				actual = err.Error()
			}
			if actual != test.expected {
				t.Errorf("convert %s to %q = %s, expected %s", test.yaml, test.declaration, actual, test.expected)
			}
		})
	}
}

func TestParseText(t *testing.T) {
	for _, test := range []struct {
		name, declaration string
		texts             []string
		expected          string
	}{
		{"the last repeat wins", "v: integer", []string{"x", "3"}, "3"},
		{"each repeat is an element", "v(array): string", []string{"a", "b,c", "[1]"}, `["a","b,c","[1]"]`},
		{"objects are JSON", "v(array): {id: integer}", []string{`{"id": 1}`}, `[{"id":1}]`},
		{"any stays a string", "v: any", []string{"007"}, `"007"`},
	} {
		t.Run(test.name, func(t *testing.T) {
			variable := parseVariable(t, test.declaration)
			converted, err := variable.ParseText(test.texts)
			if actual := string(converted.AppendJSON(nil, false)); err != nil || actual != test.expected {
				t.Errorf("ParseText(%q) for %q = %s, %v; expected %s", test.texts, test.declaration, actual, err, test.expected)
			}
		})
	}
}
