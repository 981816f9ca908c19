package format

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/climpt-go/climpt/breakdown"
)

const (
	openCodeDirectory         = ".opencode/commands"
	openCodeSingularDirectory = ".opencode/command"
)

var openCodeLayout = layout{
	name:               "opencode",
	projectDirectories: []string{openCodeDirectory, openCodeSingularDirectory},
	homeDirectories:    []string{".config/opencode/commands", ".config/opencode/command"},
	suffix:             ".md",
	earlierLayouts:     []*layout{&claudeLayout, &cursorLayout},
}

type openCodeFormat struct{ *layout }

func (openCodeFormat) ParsePrompt(file breakdown.File, content []byte) (*breakdown.Prompt, error) {
	prompt, source, err := parseMarkdown(file, content)
	if err != nil {
		return nil, err
	}
	source.Text = strings.TrimRightFunc(source.Text, unicode.IsSpace)
	body := &commandBody{source: source, findDirective: findShellDirective}
	lastIndex := 0
	err = body.scanText("$", func(start int) int {
		if strings.HasPrefix(source.Text[start:], dollarArguments) {
			body.addAllArguments(start, start+len(dollarArguments))
		}
		// Positions start at 1, so $0 is text.
		if number, digitCount := cutNumber(source.Text[start+1:]); number > 0 {
			body.addPosition(start, start+1+digitCount, position{index: number - 1})
			lastIndex = max(lastIndex, number-1)
		}
		return 0
	})
	if err != nil {
		return nil, err
	}
	for name, value := range body.positions {
		value.takesRest = value.index == lastIndex
		body.positions[name] = value
	}
	return body.completePrompt(prompt), nil
}

// findShellDirective finds !`command` anywhere.
func findShellDirective(text string) int {
	return findMatch(text, "!`", func(offset int) bool { return isShellDirective(text[offset:]) })
}

var openCodeTarget = Target{
	Name:           "opencode",
	Directory:      openCodeDirectory,
	otherDirectory: openCodeSingularDirectory,
	suffix:         openCodeLayout.suffix,
	nameRule:       fileNameRule,
	formatDocument: formatOpenCodeCommand,
}

func formatOpenCodeCommand(document Document) (string, error) {
	if err := refuseSyntax(strings.Join(document.Sections, " "), findDollarPlaceholder); err != nil {
		return "", err
	}
	body := strings.Join(document.Sections, dollarArguments)
	if err := refuseSyntax(body, findShellDirective, findSensitiveAttachment); err != nil {
		return "", err
	}
	return formatMarkdown(body, formatYAMLField("description", cmp.Or(document.Description, document.Name))), nil
}
