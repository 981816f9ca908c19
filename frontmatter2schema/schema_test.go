package frontmatter2schema_test

import (
	"errors"
	"testing"
	"testing/fstest"

	f2s "github.com/climpt-go/climpt/frontmatter2schema"
	"github.com/climpt-go/climpt/frontmatter2schema/disk"
)

func TestCompile(t *testing.T) {
	runGenerateCases(t, []generateCase{
		{
			name:   "$ref is relative to its file",
			schema: "properties: {a: {$ref: sub/other.json}}",
			files: map[string]string{
				"sub/other.json": `{"$id": "http://example.com/other", "$ref": "leaf.json#/a"}`,
				"sub/leaf.json":  `{"a": {"type": "integer"}}`,
			},
			documents:      []string{"a: '3'"},
			expectedOutput: `[{"a":3}]`,
		},
		{
			name:             "remote $ref",
			schema:           "$ref: http://127.0.0.1:1/s.json",
			expectedProblems: []string{`schema.yaml:1:7: $ref "http://127.0.0.1:1/s.json": URLs are not fetched`},
		},
		{
			name:             "remote $schema",
			schema:           "$schema: http://127.0.0.1:1/s.json",
			expectedProblems: []string{`schema.yaml: invalid schema: "http://127.0.0.1:1/s.json" is not a known draft`},
		},
		{
			name:             "$ref cycle",
			schema:           "$ref: '#/$defs/a'\n$defs: {a: {$ref: '#'}}",
			expectedProblems: []string{"schema.yaml:1:1: $ref cycle"},
		},
		{
			name:             "invalid keyword",
			schema:           "properties: {a: {minLength: x}}",
			expectedProblems: []string{"schema.yaml:1:29: invalid schema: properties.a.minLength: must be of type integer"},
		},
		{
			name:             "invalid directive",
			schema:           "properties: {a: {x-derived-from: '$.a[*]'}}",
			expectedProblems: []string{"schema.yaml:1:34: x-derived-from:"},
		},
		{
			name:             "misspelled directive",
			schema:           "x-other: 1\nproperties: {l: {x-frontmater-part: true}}",
			documents:        []string{"a: 1"},
			expectedOutput:   `[{"a":1}]`,
			expectedProblems: []string{"schema.yaml:2:18: warning: x-frontmater-part is not a directive"},
		},
	})
}

func TestReferences(t *testing.T) {
	runGenerateCases(t, []generateCase{
		{
			name:           "own $id",
			schema:         "$id: https://example.com/s\nproperties: {a: {$ref: 'https://example.com/s#/definitions/n'}}\ndefinitions: {n: {type: integer}}",
			documents:      []string{"a: '3'"},
			expectedOutput: `[{"a":3}]`,
		},
		{
			name:           "URN $id",
			schema:         "$id: urn:example:s\nproperties: {a: {$ref: 'urn:example:s#/definitions/n'}}\ndefinitions: {n: {type: integer}}",
			documents:      []string{"a: '3'"},
			expectedOutput: `[{"a":3}]`,
		},
		{
			name:           "embedded $id changes the base",
			schema:         "$id: https://example.com/s\nproperties: {a: {$ref: sub/n}}\ndefinitions: {s: {type: string}, n: {$id: sub/n, allOf: [{$ref: '#/definitions/s'}], definitions: {s: {type: integer}}}}",
			documents:      []string{"a: '3'"},
			expectedOutput: `[{"a":3}]`,
		},
		{
			name:           "pointer from the file root under an $id",
			schema:         "properties: {a: {$id: /a, allOf: [{$ref: '#/definitions/n'}]}}\ndefinitions: {n: {type: integer}}",
			documents:      []string{"a: '3'"},
			expectedOutput: `[{"a":3}]`,
		},
		{
			name:           "$id of a file that is loaded later",
			schema:         "properties: {a: {$ref: 'https://example.com/n'}, b: {$ref: n.json}}",
			files:          map[string]string{"n.json": `{"$id": "https://example.com/n", "type": "integer"}`},
			documents:      []string{"a: '3'"},
			expectedOutput: `[{"a":3}]`,
		},
		{
			name:           "draft-07 anchor",
			schema:         "properties: {a: {$ref: '#n'}}\ndefinitions: {x: {$id: '#n', type: integer}}",
			documents:      []string{"a: '3'"},
			expectedOutput: `[{"a":3}]`,
		},
		{
			name:           "$anchor",
			schema:         "$schema: https://json-schema.org/draft/2020-12/schema\nproperties: {a: {$ref: '#n'}}\n$defs: {x: {$anchor: n, type: integer}}",
			documents:      []string{"a: '3'"},
			expectedOutput: `[{"a":3}]`,
		},
		{
			name:             "unknown anchor",
			schema:           "$ref: '#n'",
			expectedProblems: []string{`schema.yaml:1:7: $ref "#n": schema.yaml has no such pointer or anchor`},
		},
		{
			name:             "$dynamicRef",
			schema:           "$schema: https://json-schema.org/draft/2020-12/schema\nproperties: {a: {$ref: list}}\n$defs:\n  item: {$dynamicAnchor: item, minimum: 5}\n  list: {$id: list, items: {$dynamicRef: '#item'}, $defs: {item: {$dynamicAnchor: item}}}",
			documents:        []string{"a: [5, 4]"},
			expectedProblems: []string{"docs/0.md:2:8: a[1]: minimum"},
		},
		{
			name:             "metaschema",
			schema:           "properties: {a: {$ref: 'http://json-schema.org/draft-07/schema#'}}",
			documents:        []string{"a: {minLength: 1}", "a: {minLength: -1}"},
			expectedProblems: []string{"docs/1.md:2:16: a.minLength: minimum"},
		},
		{
			name:           "draft-07 ignores siblings, except directives and default",
			schema:         "required: [b]\nproperties:\n  a: {$ref: '#/definitions/any', type: string, const: x, x-map-from: z}\n  b: {$ref: '#/definitions/any', default: 1}\ndefinitions: {any: {}}",
			container:      `["{items[0]}"]`,
			documents:      []string{"z: 3"},
			expectedOutput: `[{"a":3}]`,
		},
		{
			name:             "draft-07 keeps a part beside $ref",
			schema:           "$ref: '#/definitions/any'\nproperties: {l: {x-frontmatter-part: true, items: {required: [a]}}}\ndefinitions: {any: {}}",
			documents:        []string{"b: 1"},
			expectedProblems: []string{"docs/0.md:1:1: a: is required"},
		},
		{
			name:             "2020-12 applies siblings",
			schema:           "$schema: https://json-schema.org/draft/2020-12/schema\nproperties: {a: {$ref: '#/$defs/any', maximum: 2}}\n$defs: {any: {}}",
			documents:        []string{"a: 3"},
			expectedProblems: []string{"docs/0.md:2:4: a: maximum"},
		},
	})
}

func TestCompileRefusesOversizedSchema(t *testing.T) {
	fsys := fstest.MapFS{"schema.json": {Data: make([]byte, 16<<20+1)}}
	if _, err := f2s.Compile(fsys, "schema.json", nil); !errors.Is(err, disk.ErrTooLarge) {
		t.Errorf("got error %v, expected ErrTooLarge", err)
	}
}
