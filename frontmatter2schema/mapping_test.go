package frontmatter2schema_test

import "testing"

func TestMapping(t *testing.T) {
	runGenerateCases(t, []generateCase{
		{
			name:           "aliases and separators",
			schema:         "properties: {name: {x-map-from: [alias, title]}, dueDate: {}}",
			documents:      []string{"due_date: 1\nz: 2\ntitle: T"},
			expectedOutput: `[{"name":"T","dueDate":1,"z":2}]`,
		},
		{
			name:             "ambiguous keys",
			schema:           "properties: {aB: {}}",
			documents:        []string{"a_b: 1\na-b: 2"},
			expectedProblems: []string{`docs/0.md:3:1: aB: both "a_b" and "a-b" map to this property`},
		},
		{
			name: "type conversions",
			schema: "properties: {s: {type: string}, n: {type: number}, b: {type: boolean}, l: {type: array}, " +
				"u: {type: [integer, string]}, x: {type: string}}",
			documents:      []string{"s: 1.10\nn: ['7']\nb: 'TRUE'\nl: one\nu: '5'\nx:"},
			expectedOutput: `[{"s":"1.10","n":7,"b":true,"l":["one"],"u":"5"}]`,
		},
		{
			name:           "x-collect-pattern",
			schema:         "properties: {c: {x-collect-pattern: {source: o, pattern: '^x', format: keys}}}",
			container:      `"{c}"`,
			documents:      []string{"o: {xb: 1, y: 2, xA: 3}"},
			expectedOutput: `["xA","xb"]`,
		},
		{
			name:           "enum and const of strings",
			schema:         "properties: {e: {enum: ['1.9', '1.10']}, c: {const: 'true'}, n: {enum: [1.1, '1.10']}}",
			documents:      []string{"e: 1.10\nc: true\nn: 1.10"},
			expectedOutput: `[{"e":"1.10","c":"true","n":1.1}]`,
		},
		{
			name:             "rejected value is quoted as written",
			schema:           "properties: {e: {enum: ['1.9', '1.10']}}",
			documents:        []string{"e: 1.20"},
			expectedProblems: []string{`docs/0.md:2:4: e: value must be one of '1.9', '1.10', not "1.20"`},
		},
		{
			name:           "number with an underscore is a string",
			documents:      []string{"a: 2024_01"},
			expectedOutput: `[{"a":"2024_01"}]`,
		},
	})
}

func TestMappingIntoAlternatives(t *testing.T) {
	runGenerateCases(t, []generateCase{
		{
			name:           "anyOf of strings",
			schema:         "properties: {v: {anyOf: [{const: latest}, {type: string, pattern: '^1'}]}}",
			documents:      []string{"v: 1.10"},
			expectedOutput: `[{"v":"1.10"}]`,
		},
		{
			name:           "valid value is not converted",
			schema:         "properties: {v: {anyOf: [{type: string}, {type: number}]}}",
			documents:      []string{"v: 1.10"},
			expectedOutput: `[{"v":1.1}]`,
		},
		{
			name:           "oneOf selects the keys and types",
			schema:         "properties: {kind: {}}\noneOf:\n- {properties: {size: {type: integer}, kind: {const: a}}, required: [size]}\n- {properties: {size: {type: string}, kind: {const: b}}, required: [size]}",
			documents:      []string{"Size: '7'\nkind: a", "Size: 1.10\nkind: b"},
			expectedOutput: `[{"kind":"a","size":7},{"kind":"b","size":"1.10"}]`,
		},
		{
			name:             "closed branch drops no key",
			schema:           "anyOf: [{additionalProperties: false}, {required: [b]}]",
			documents:        []string{"a: 1"},
			expectedProblems: []string{"docs/0.md:1:1: does not match any anyOf/oneOf subschema"},
		},
		{
			name:             "recursive array branches terminate",
			schema:           "properties: {v: {$ref: '#/$defs/v'}}\n$defs: {v: {anyOf: [{type: array, items: {$ref: '#/$defs/v'}}, {type: array, items: [{$ref: '#/$defs/v'}]}]}}",
			documents:        []string{"v: a"},
			expectedProblems: []string{"docs/0.md:2:4: v: does not match any"},
		},
		{
			name:             "branch that includes itself terminates",
			schema:           "anyOf: [{$ref: '#'}, {required: [b]}]",
			documents:        []string{"a: 1"},
			expectedProblems: []string{"docs/0.md:1:1: does not match any"},
		},
	})
}
