package frontmatter2schema_test

import "testing"

func TestGroupBy(t *testing.T) {
	runGenerateCases(t, []generateCase{
		{
			name:           "lists, scalars and blank values",
			schema:         "properties: {l: {x-frontmatter-part: true}, g: {x-group-by: tags}}",
			container:      "{}",
			item:           `"{$name}"`,
			documents:      []string{"tags: [go, cli, go]", "tags: go", "tags: [null, '']", "x: 1"},
			expectedOutput: `{"g":{"cli":["0"],"go":["0","1"]}}`,
		},
		{
			name:           "numbers sort by value",
			schema:         "properties: {l: {x-frontmatter-part: true}, g: {x-group-by: n}}",
			container:      `"{@derived:g}"`,
			item:           `"{$name}"`,
			documents:      []string{"n: 10", "n: 9", "n: '10'"},
			expectedOutput: `{"9":["1"],"10":["0","2"]}`,
		},
		{
			name:           "wildcard path",
			schema:         "properties: {l: {x-frontmatter-part: true}, g: {x-group-by: 'authors[].name'}}",
			container:      `"{g}"`,
			item:           `"{$name}"`,
			documents:      []string{"authors: [{name: b}, {name: a}]"},
			expectedOutput: `{"a":["0"],"b":["0"]}`,
		},
		{
			name:             "unknown path",
			schema:           "properties: {l: {x-frontmatter-part: true}, g: {x-group-by: tgas}}",
			container:        `"{g}"`,
			documents:        []string{"tags: a"},
			expectedOutput:   "{}",
			expectedProblems: []string{"schema.yaml:1:61: warning: x-group-by: tgas is neither"},
		},
		{
			name:             "on the part",
			schema:           "properties: {l: {x-frontmatter-part: true, x-group-by: a}}",
			expectedProblems: []string{"schema.yaml:1:17: x-group-by needs a property of its own"},
		},
	})
}
