package repository

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

// snippetPreamble declares what the snippets of docs/go.md take as given.
const snippetPreamble = `
var (
	ctx     = context.Background()
	root, _ = os.Getwd()
	diff    = "the diff"
)

var snippets []func() error

func main() {
	for _, runSnippet := range snippets {
		if err := runSnippet(); err != nil {
			panic(err)
		}
	}
}
`

var (
	embedDeclaration = regexp.MustCompile(`(?m)^//go:embed .*\nvar .*\n`)
	shortDeclaration = regexp.MustCompile(`(?m)^(\w+)(?:, err)? :=`)
)

// buildSnippetProgram returns a program that runs each snippet as a function body and
// prints the variables that it declares. The first snippet is the import declaration.
func buildSnippetProgram(snippets []string) string {
	var program strings.Builder
	program.WriteString("package main\n" + `import ("context"; "embed"; "fmt"; "os"; "strings")` + "\n")
	program.WriteString(snippets[0])
	program.WriteString(snippetPreamble)
	for _, snippet := range snippets[1:] {
		program.WriteString(embedDeclaration.FindString(snippet))
		program.WriteString("func init() { snippets = append(snippets, func() error {\n")
		program.WriteString(embedDeclaration.ReplaceAllString(snippet, ""))
		for _, match := range shortDeclaration.FindAllStringSubmatch(snippet, -1) {
			fmt.Fprintf(&program, "fmt.Printf(%q, any(%s))\n", "%.2000s\n", match[1])
		}
		program.WriteString("return err\n}) }\n")
	}
	return program.String()
}

func TestGoDocumentationSnippetsRun(t *testing.T) {
	isolateHome(t)
	workspace := fixture.CreateProject(t, fixture.Files{
		"app/main.go": buildSnippetProgram(readCodeBlocks(t, "docs/go.md", "go")),
		"app/" + fixture.FormatPromptPath("code review patch"): "---\nc1: code\nc2: review\nc3: patch\ndescription: Review a pull request\n" +
			"defaults: {focus: bugs}\n---\nReview for {uv-focus}: {input_text}",
		"app/site/schema.yaml":   "x-template: index.json\nproperties:\n  pages: {type: array, x-frontmatter-part: true}\n",
		"app/site/index.json":    `{"pages": "{@items}"}`,
		"app/site/pages/home.md": "---\ntitle: Home page\n---\n",
	})
	fixture.RequireNoError(t, os.Symlink(findRepositoryRoot(t), filepath.Join(workspace, "climpt")))
	application := filepath.Join(workspace, "app")

	runCommand(t, application, "sh", "-ec", readCodeBlocks(t, "docs/go.md", "sh")[0])
	output := runCommand(t, application, "go", "run", ".")

	fixture.AssertContains(t, output, "Review for bugs: the diff", "Review for races: the diff", `"title": "Home page"`)
	registry, err := os.ReadFile(filepath.Join(application, ".agent/climpt/registry.json"))
	fixture.RequireNoError(t, err)
	fixture.AssertContains(t, string(registry), `"description": "Review a pull request"`)
}
