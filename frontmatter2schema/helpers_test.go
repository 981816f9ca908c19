package frontmatter2schema_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	f2s "github.com/climpt-go/climpt/frontmatter2schema"
)

func newFile(content string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(content)} }

func formatJSON(value *f2s.Value) string { return string(value.AppendJSON(nil, false)) }

// generateCase is a run on the files schema.yaml, container.yaml, item.yaml and docs/N.md.
type generateCase struct {
	name      string
	schema    string
	container string   // the default is "{@items}"
	item      string   // optional
	documents []string // YAML frontmatter, without markers
	files     map[string]string
	options   *f2s.Options

	expectedOutput   string   // compact JSON; empty after an error
	expectedProblems []string // a prefix of each problem
}

func (c generateCase) buildFS() fstest.MapFS {
	schema := c.schema + "\nx-template: container.yaml"
	fsys := fstest.MapFS{"container.yaml": newFile(`"{@items}"`)}
	if c.container != "" {
		fsys["container.yaml"] = newFile(c.container)
	}
	if c.item != "" {
		schema += "\nx-template-items: item.yaml"
		fsys["item.yaml"] = newFile(c.item)
	}
	fsys["schema.yaml"] = newFile(schema)
	for index, document := range c.documents {
		fsys[fmt.Sprintf("docs/%d.md", index)] = newFile("---\n" + document + "\n---\n")
	}
	for name, content := range c.files {
		fsys[name] = newFile(content)
	}
	return fsys
}

func (c generateCase) generateOutput(ctx context.Context) (output string, problems []string) {
	fsys := c.buildFS()
	schema, err := f2s.Compile(fsys, "schema.yaml", nil)
	if err != nil {
		return "", strings.Split(err.Error(), "\n")
	}
	result, err := schema.Generate(ctx, fsys, []string{"docs"}, c.options)
	if err != nil {
		return "", strings.Split(err.Error(), "\n")
	}
	for _, problem := range result.Problems {
		problems = append(problems, problem.String())
	}
	return formatJSON(result.Value), problems
}

func runGenerateCases(t *testing.T, tests []generateCase) {
	t.Helper()
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			output, problems := test.generateOutput(t.Context())
			isExpected := output == test.expectedOutput && len(problems) == len(test.expectedProblems)
			for index := 0; isExpected && index < len(problems); index++ {
				isExpected = strings.HasPrefix(problems[index], test.expectedProblems[index])
			}
			if !isExpected {
				t.Errorf("schema:\n%s\ndocuments: %q\n     got %s %q\nexpected %s %q",
					test.schema, test.documents, output, problems, test.expectedOutput, test.expectedProblems)
			}
		})
	}
}
