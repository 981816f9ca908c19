package format

import (
	"errors"
	"strings"
	"unicode"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/breakdown/template"
)

const agentPromptDirectory = breakdown.AgentDirectory + "/" + breakdown.PromptDirectoryName

var dotpromptLayout = layout{
	name:               "prompt",
	projectDirectories: []string{agentPromptDirectory, breakdown.PromptDirectoryName},
	homeDirectories:    []string{agentPromptDirectory},
	suffix:             ".prompt",
	hasVariants:        true,
	ownerFileName:      "f_default.md",
}

type dotpromptFormat struct{ *layout }

func (f dotpromptFormat) MatchPath(path string) bool { return f.hasSuffix(path) }

func (dotpromptFormat) ParsePrompt(file breakdown.File, content []byte) (*breakdown.Prompt, error) {
	prompt, body, err := parseFrontmatter(file, content)
	if err != nil {
		return nil, err
	}
	// As in dotprompt, only a body after frontmatter is trimmed.
	if prompt.Metadata != nil {
		body = breakdown.TrimLeadingSpace(body)
		body.Text = strings.TrimRightFunc(body.Text, unicode.IsSpace)
	}
	err = prompt.ParseBody(body, template.SyntaxHandlebars)
	if errors.Is(err, template.ErrUnknownDataVariable) {
		prompt.Template = template.New(body, nil)
		prompt.RenderError = err
		return prompt, nil
	}
	if err != nil {
		return nil, err
	}
	return prompt, nil
}
