package frontmatter2schema_test

import "testing"

func TestSortBy(t *testing.T) {
	runGenerateCases(t, []generateCase{
		{
			name:           "numbers by value",
			schema:         "properties: {l: {x-frontmatter-part: true, x-sort-by: n}}",
			item:           `"{$name}"`,
			documents:      []string{"n: 10", "n: 9.5", "n: 12345678901234567891", "n: 12345678901234567890"},
			expectedOutput: `["1","0","3","2"]`,
		},
		{
			name:           "dates by instant",
			schema:         "properties: {l: {x-frontmatter-part: true, x-sort-by: d}}",
			item:           `"{$name}"`,
			documents:      []string{"d: 2024-03-01T01:00:00Z", "d: 2024-03-01T09:30:00+09:00", "d: 2024-03-01", "d: 2024-02-29 20:45:00 -0400"},
			expectedOutput: `["2","1","3","0"]`,
		},
		{
			name:           "text ignores case",
			schema:         "properties: {l: {x-frontmatter-part: true, x-sort-by: t}}",
			item:           `"{$name}"`,
			documents:      []string{"t: Cherry", "t: apple", "t: Banana"},
			expectedOutput: `["1","2","0"]`,
		},
		{
			name:           "descending is stable, with missing values last",
			schema:         "properties: {l: {x-frontmatter-part: true, x-sort-by: -n}}",
			item:           `"{$name}"`,
			documents:      []string{"n:", "n: 1", "n: 2", "x: 0", "n: 2"},
			expectedOutput: `["2","4","1","0","3"]`,
		},
		{
			name:           "second criterion",
			schema:         "properties: {l: {x-frontmatter-part: true, x-sort-by: ['a.b', -$path]}}",
			item:           `"{$name}"`,
			documents:      []string{"a: {b: 2}", "a: {b: 1}", "a: {b: 1}"},
			expectedOutput: `["2","1","0"]`,
		},
		{
			name:           "mapped key and default",
			schema:         "properties: {l: {x-frontmatter-part: true, x-sort-by: n, items: {properties: {n: {type: integer, default: 5}}}}}",
			item:           `"{$name}"`,
			documents:      []string{"N: '10'", "x: 0", "n: 1"},
			expectedOutput: `["2","1","0"]`,
		},
		{
			name:           "element inherits from its file",
			schema:         "properties: {l: {x-frontmatter-part: true, x-sort-by: [-n, id], x-flatten-arrays: reqs}}",
			item:           `"{$name}{id}"`,
			documents:      []string{"n: 1\nreqs: [{id: a}]", "n: 2\nreqs: [{id: c}, {id: b}]"},
			expectedOutput: `["1b","1c","0a"]`,
		},
		{
			name:           "filter sees the sorted items",
			schema:         "properties: {l: {x-frontmatter-part: true, x-sort-by: -n, x-jmespath-filter: '[:2]'}}",
			item:           `"{$path}"`,
			documents:      []string{"n: 1", "n: 2", "n: 3"},
			expectedOutput: `["docs/2.md","docs/1.md"]`,
		},
		{
			name:             "unknown path",
			schema:           "properties: {l: {x-frontmatter-part: true, x-sort-by: daet}}",
			documents:        []string{"date: 1"},
			expectedOutput:   `[{"date":1}]`,
			expectedProblems: []string{"schema.yaml:1:55: warning: x-sort-by: daet is neither"},
		},
		{
			name:             "invalid path",
			schema:           "properties: {l: {x-frontmatter-part: true, x-sort-by: 'tags[]'}}",
			expectedProblems: []string{`schema.yaml:1:55: x-sort-by: "tags[]" is not a path`},
		},
		{
			name:             "outside the part",
			schema:           "x-sort-by: a",
			documents:        []string{"a: 1"},
			expectedOutput:   `[{"a":1}]`,
			expectedProblems: []string{"schema.yaml:1:1: warning: x-sort-by has no effect"},
		},
	})
}
