package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/breakdown/template"
)

const (
	copilotDirectory    = ".github/prompts"
	copilotInputOpening = "${input:"
)

var copilotLayout = layout{
	name:                  "copilot",
	projectDirectories:    []string{copilotDirectory},
	collectionDirectories: []string{breakdown.PromptDirectoryName},
	suffix:                ".prompt.md",
}

type copilotFormat struct{ *layout }

func (f copilotFormat) MatchPath(path string) bool { return f.hasSuffix(path) }

func (copilotFormat) ParsePrompt(file breakdown.File, content []byte) (*breakdown.Prompt, error) {
	prompt, source, err := parseMarkdown(file, content)
	if err != nil {
		return nil, err
	}
	body := &commandBody{source: source}
	isDeclared := map[string]bool{}
	err = body.scanText(copilotInputOpening, func(start int) int {
		name, hint, length := parseCopilotInput(source.Text[start:])
		if length == 0 {
			return 0
		}
		if !isDeclared[name] {
			isDeclared[name] = true
			prompt.Variables = append(prompt.Variables, breakdown.Variable{Name: name, Description: hint, Type: template.TypeString})
		}
		body.addVariable(start, start+length, name)
		return start + length
	})
	if err != nil {
		return nil, err
	}
	return body.completePrompt(prompt), nil
}

// parseCopilotInput parses ${input:name}, ${input:name:hint} or ${input:name|hint} at the
// start of text. length is 0 if it is none of them.
func parseCopilotInput(text string) (name, hint string, length int) {
	rest := text[len(copilotInputOpening):]
	end := strings.IndexAny(rest, "{}\n")
	if end < 0 || rest[end] != '}' {
		return "", "", 0
	}
	name = rest[:end]
	if separator := strings.IndexAny(name, ":|"); separator >= 0 {
		hint = strings.TrimSpace(name[separator+1:])
		name = name[:separator]
	}
	if !template.IsVariableName(name) {
		return "", "", 0
	}
	return name, hint, len(copilotInputOpening) + end + 1
}

var copilotTarget = Target{
	Name:           "copilot",
	Directory:      copilotDirectory,
	suffix:         copilotLayout.suffix,
	nameRule:       fileNameRule,
	formatDocument: formatCopilotPrompt,
}

func formatCopilotPrompt(document Document) (string, error) {
	// In a Copilot prompt from a package, the variables are meant as such.
	if document.SourceFormat != Copilot {
		if err := refuseSyntax(strings.Join(document.Sections, " "), findCopilotVariable); err != nil {
			return "", err
		}
	}
	body := strings.Join(document.Sections, copilotInputOpening+"input}")
	description := formatYAMLField("description", cmp.Or(document.Description, document.Name))
	return formatMarkdown(body, description, formatYAMLField("argument-hint", document.ArgumentHint)), nil
}

func findCopilotVariable(text string) int {
	prefixes := []string{copilotInputOpening, "${selection}", "${selectedText}", "${file}", "${fileBasename", "${fileDirname}", "${workspaceFolder"}
	return findMatch(text, "${", func(offset int) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text[offset:], prefix) })
	})
}
