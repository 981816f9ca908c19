package frontmatter2schema_test

import "testing"

func TestFilters(t *testing.T) {
	runGenerateCases(t, []generateCase{
		{
			name: "flattening precedes the filter",
			schema: "properties: {reqs: {x-frontmatter-part: true, x-flatten-arrays: reqs, " +
				"x-jmespath-filter: '[?n > `1`]', items: {required: [n]}}}",
			item:           `"{$index}:{n}"`,
			documents:      []string{"reqs: [{n: 1}, [{n: 2}]]", "reqs: {n: 3}", "other: 1"},
			expectedOutput: `["0:2","1:3"]`,
		},
		{
			name:           "key order and large integers are kept",
			schema:         "properties: {l: {x-frontmatter-part: true, x-jmespath-filter: '[].{z: o.*, a: keys(o)}'}}",
			documents:      []string{"o: {c: 12345678901234567890, b: 2, a: 3}"},
			expectedOutput: `[{"z":[12345678901234567890,2,3],"a":["c","b","a"]}]`,
		},
		{
			name:           "key named as the part does not change its filter",
			schema:         "properties: {l: {x-frontmatter-part: true, x-jmespath-filter: '[?a].a'}}",
			documents:      []string{"a: 1", "l: 528"},
			expectedOutput: "[1]",
		},
		{
			name:           "filter beside x-flatten-arrays applies to each file",
			schema:         "properties: {l: {x-frontmatter-part: true, x-flatten-arrays: reqs, x-jmespath-filter: '[:1]'}}",
			documents:      []string{"reqs: [a, b]", "reqs: [c, d]"},
			expectedOutput: `["a","c"]`,
		},
		{
			name:           "filter that names the part applies to the aggregate",
			schema:         "properties: {l: {x-frontmatter-part: true}, count: {x-jmespath-filter: 'length(l)'}}",
			container:      `"{count}"`,
			documents:      []string{"count: abc", "a: 1"},
			expectedOutput: "2",
		},
		{
			name:           "top-level filter applies to its property",
			schema:         "properties: {l: {x-frontmatter-part: true}, refs: {x-jmespath-filter: '[?l]'}}",
			documents:      []string{"refs: [{l: 1}, {m: 2}]"},
			expectedOutput: `[{"refs":[{"l":1}]}]`,
		},
	})
}
