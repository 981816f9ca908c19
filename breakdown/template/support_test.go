package template_test

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/climpt-go/climpt/breakdown/template"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// newLoader parses each of files once, by name.
func newLoader(files map[string]string, syntax template.Syntax) template.Loader {
	templates := map[string]*template.Template{}
	return func(_ *template.Template, include template.Include) (*template.Template, error) {
		if parsed, found := templates[include.Name]; found {
			return parsed, nil
		}
		text, found := files[include.Name]
		if !found {
			return nil, fs.ErrNotExist
		}
		parsed, err := template.Parse(template.Source{Path: include.Name, Text: text}, syntax)
		templates[include.Name] = parsed
		return parsed, err
	}
}

func linkText(text string, files map[string]string, syntax template.Syntax) (*template.Program, error) {
	root, err := template.Parse(template.Source{Path: "main", Text: text}, syntax)
	if err != nil {
		return nil, err
	}
	return template.Link(root, newLoader(files, syntax))
}

func executeText(text string, files map[string]string, syntax template.Syntax, data template.Data) ([]template.Message, error) {
	program, err := linkText(text, files, syntax)
	if err != nil {
		return nil, err
	}
	return program.Execute(data)
}

// renderText returns the concatenated text of all messages.
func renderText(text string, files map[string]string, syntax template.Syntax, data template.Data) (string, error) {
	messages, err := executeText(text, files, syntax, data)
	var output strings.Builder
	for _, message := range messages {
		output.WriteString(message.Text())
	}
	return output.String(), err
}

func parseJSON(t testing.TB, text string) *frontmatter.Value {
	t.Helper()
	value, err := frontmatter.ParseJSON([]byte(text))
	if err != nil {
		t.Fatalf("ParseJSON(%q): %v", text, err)
	}
	return value
}

func parseYAML(t testing.TB, text string) *frontmatter.Value {
	t.Helper()
	value, err := frontmatter.Parse([]byte("---\n" + text + "\n---\n"))
	if err != nil {
		t.Fatalf("Parse(%q): %v", text, err)
	}
	return value
}
