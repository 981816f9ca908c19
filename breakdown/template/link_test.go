package template_test

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/climpt-go/climpt/breakdown/template"
)

// newIncludeChain returns files in which "N" includes "N-1" repeatCount times.
func newIncludeChain(length, repeatCount int) map[string]string {
	files := map[string]string{"0": "x"}
	for index := range length {
		files[fmt.Sprint(index+1)] = strings.Repeat(fmt.Sprintf("{include:%d}", index), repeatCount)
	}
	return files
}

func TestLinkErrors(t *testing.T) {
	for _, test := range []struct {
		name, text string
		files      map[string]string
		expected   string
	}{
		{"cycle", "{include:a}", map[string]string{"a": "{include:b}", "b": "\n {include:a}"}, `b:2:2: cannot include "a": the includes form a cycle`},
		{"depth", "{include:64}", newIncludeChain(64, 1), "depth limit of 64"},
		{"depth through a loaded file", "{include:40}{include:70}", newIncludeChain(70, 1), "depth limit of 64"},
		{"expanded size", "{include:40}", newIncludeChain(40, 2), "limit of 256 MiB"},
	} {
		t.Run(test.name, func(t *testing.T) {
			_, err := linkText(test.text, test.files, template.SyntaxPlaceholders)
			if err == nil || !strings.Contains(err.Error(), test.expected) {
				t.Errorf("link %q: error %v, expected %q", test.text, err, test.expected)
			}
		})
	}
}

func TestLinkAcceptsTheMaximumDepth(t *testing.T) {
	actual, err := renderText("{include:63}", newIncludeChain(63, 1), template.SyntaxPlaceholders, template.Data{})
	if err != nil || actual != "x" {
		t.Errorf("render = %q, %v; expected %q", actual, err, "x")
	}
}

func TestLinkKeepsTheLoaderErrorAsCause(t *testing.T) {
	_, err := linkText("a\n{include:absent}", nil, template.SyntaxPlaceholders)
	if !errors.Is(err, fs.ErrNotExist) || !strings.HasPrefix(err.Error(), "main:2:1: ") {
		t.Errorf("error %v, expected fs.ErrNotExist at main:2:1", err)
	}
}

func TestLinkKeepsUnloadedIncludes(t *testing.T) {
	const text = "`{include:a}`\n"
	root, err := template.Parse(template.Source{Text: text}, template.SyntaxPlaceholders)
	if err != nil {
		t.Fatal(err)
	}
	keepCodeSpans := func(_ *template.Template, include template.Include) (*template.Template, error) {
		if include.InCodeSpan && include.IsPath {
			return nil, nil
		}
		return nil, fs.ErrNotExist
	}
	for name, load := range map[string]template.Loader{"nil loader": nil, "nil template": keepCodeSpans} {
		t.Run(name, func(t *testing.T) {
			program, err := template.Link(root, load)
			if err != nil {
				t.Fatal(err)
			}
			messages, err := program.Execute(template.Data{})
			if actual := template.FormatMessages(messages); err != nil || actual != text {
				t.Errorf("render %q = %q, %v; expected it unchanged", text, actual, err)
			}
		})
	}
}

// formatReferences writes "!" after a required name, "?" after an ambiguous one, "$"
// before a built-in one, and "*" for a use of the whole root context.
func formatReferences(program *template.Program) string {
	var names []string
	for _, reference := range program.References {
		name := reference.Name
		if reference.Builtin {
			name = "$" + name
		}
		if reference.Required {
			name += "!"
		}
		if reference.Ambiguous {
			name += "?"
		}
		names = append(names, name)
	}
	if program.UsesRootContext {
		names = append(names, "*")
	}
	return strings.Join(names, " ")
}

func TestReferences(t *testing.T) {
	files := map[string]string{
		"include":  "{uv-b}{uv-a}",
		"greeting": "{{who}}{{tone}}",
		"outer":    "{{> greeting tone='x'}}",
		"tree":     "{{label}}{{#each children}}{{> tree}}{{/each}}",
	}
	for _, test := range []struct {
		name     string
		syntax   template.Syntax
		text     string
		expected string
	}{
		{"placeholders", template.SyntaxPlaceholders, "{uv-a}{include:include}{input_text}{{uv-a}}", "a! b! $input_text!"},
		{"prints", template.SyntaxHandlebars, "{{a.b}}{{uv-a}}{{json c indent=d}}{{input_files.length}}", "a! c! d $input_files!"},
		{"blocks", template.SyntaxHandlebars, "{{#if a}}{{b}}{{else if c}}{{/if}}{{b}}", "a b! c"},
		{"contexts", template.SyntaxHandlebars, "{{#each a as |x|}}{{b}}{{x.c}}{{this.d}}{{../e}}{{@root.f}}{{else}}{{g}}{{/each}}", "a b? e f g"},
		{"a definite use wins", template.SyntaxHandlebars, "{{#with a}}{{b}}{{/with}}{{#if b}}{{/if}}", "a b"},
		{"partial options", template.SyntaxHandlebars, "{{> greeting who=name}}", "name tone!"},
		{"options of outer partials", template.SyntaxHandlebars, "{{> outer who='x'}}", ""},
		{"a partial in two scopes", template.SyntaxHandlebars, "{{> outer who='x'}}{{> outer}}", "who!"},
		{"a partial's context", template.SyntaxHandlebars, "{{> tree root}}", "root label? children?"},
		{"the root as a context", template.SyntaxHandlebars, "{{#each a}}{{> greeting @root}}{{/each}}", "a who tone"},
		{"the whole root", template.SyntaxHandlebars, "{{json this}}", "*"},
		{"this in a loop", template.SyntaxHandlebars, "{{#each a}}{{this}}{{/each}}", "a"},
	} {
		t.Run(test.name, func(t *testing.T) {
			program, err := linkText(test.text, files, test.syntax)
			if err != nil {
				t.Fatal(err)
			}
			if actual := formatReferences(program); actual != test.expected {
				t.Errorf("references of %q = %q, expected %q", test.text, actual, test.expected)
			}
		})
	}
}

func TestReferencesOfExponentiallyManyScopes(t *testing.T) {
	files := map[string]string{"p0": "{{@root.a}}"}
	for level := range 50 {
		files[fmt.Sprint("p", level+1)] = fmt.Sprintf("{{> p%d x%[1]d=1}}{{> p%[1]d y%[1]d=1}}", level)
	}
	program, err := linkText("{{> p50}}", files, template.SyntaxHandlebars)
	if err != nil {
		t.Fatal(err)
	}
	if actual := formatReferences(program); actual != "a!" || len(program.Templates) != len(files)+1 {
		t.Errorf("references %q in %d templates, expected %q in %d", actual, len(program.Templates), "a!", len(files)+1)
	}
}
