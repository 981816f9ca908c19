package format

import (
	"strings"

	"github.com/climpt-go/climpt/breakdown"
)

const cursorDirectory = ".cursor/commands"

var cursorLayout = layout{
	name:               "cursor",
	projectDirectories: []string{cursorDirectory},
	homeDirectories:    []string{cursorDirectory},
	suffix:             ".md",
	earlierLayouts:     []*layout{&claudeLayout},
}

type cursorFormat struct{ *layout }

func (cursorFormat) ParsePrompt(file breakdown.File, content []byte) (*breakdown.Prompt, error) {
	prompt, source, err := parseMarkdown(file, content)
	if err != nil {
		return nil, err
	}
	body := &commandBody{source: source}
	return body.completePrompt(prompt), nil
}

var cursorTarget = Target{
	Name:           "cursor",
	Directory:      cursorDirectory,
	suffix:         cursorLayout.suffix,
	nameRule:       fileNameRule,
	formatDocument: formatCursorCommand,
}

// formatCursorCommand writes no frontmatter, which Cursor would send to the model.
func formatCursorCommand(document Document) (string, error) {
	return strings.Join(document.Sections, userRequestText), nil
}
