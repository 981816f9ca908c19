package format

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/breakdown/template"
)

const (
	fabricDirectory = "patterns"
	fabricInputName = "input"
)

var fabricLayout = layout{
	name:                  "fabric",
	projectDirectories:    []string{fabricDirectory},
	homeDirectories:       []string{".config/fabric/patterns"},
	collectionDirectories: []string{"data/patterns"},
	suffix:                "/system.md",
	isFlat:                true,
}

type fabricFormat struct{ *layout }

func (f fabricFormat) MatchPath(path string) bool {
	return f.hasSuffix(path) && filepath.Base(filepath.Dir(filepath.Dir(path))) == fabricDirectory
}

func (fabricFormat) ParsePrompt(file breakdown.File, content []byte) (*breakdown.Prompt, error) {
	prompt, source, err := parseMarkdown(file, content)
	if err != nil {
		return nil, err
	}
	body := &commandBody{source: source, findDirective: findFabricDirective}
	err = body.scanText("{{", func(start int) int {
		rest := source.Text[start+len("{{"):]
		name := rest[:max(strings.IndexAny(rest, "{}"), 0)]
		if !template.IsVariableName(name) || !strings.HasPrefix(rest[len(name):], "}}") {
			return 0
		}
		end := start + len("{{}}") + len(name)
		if name == fabricInputName {
			body.addAllArguments(start, end)
		} else {
			body.addVariable(start, end, name)
		}
		return end
	})
	if err != nil {
		return nil, err
	}
	bindArguments := body.completePrompt(prompt).Bind
	// A pattern has one input, of which the arguments are the start.
	prompt.Bind = func(invocation breakdown.Invocation) breakdown.Binding {
		return bindArguments(breakdown.Invocation{ArgumentText: joinParagraphs(invocation.ArgumentText, invocation.Input)})
	}
	return prompt, nil
}

func findFabricDirective(text string) int { return findFirst(text, "{{plugin:", "{{ext:") }

// joinParagraphs joins two texts with a blank line, if neither is empty.
func joinParagraphs(first, second string) string {
	if first == "" || second == "" {
		return cmp.Or(first, second)
	}
	return first + "\n\n" + second
}
