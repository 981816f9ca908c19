package format

import (
	"cmp"
	"strings"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/breakdown/template"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter/toml"
)

const (
	geminiDirectory = ".gemini/commands"
	geminiArguments = "{{args}}"
)

var geminiLayout = layout{
	name:                  "gemini",
	projectDirectories:    []string{geminiDirectory},
	homeDirectories:       []string{geminiDirectory},
	collectionDirectories: []string{"commands"},
	suffix:                ".toml",
}

type geminiFormat struct{ *layout }

func (geminiFormat) ParsePrompt(file breakdown.File, content []byte) (*breakdown.Prompt, error) {
	document, err := toml.Parse(content)
	if err != nil {
		return nil, err
	}
	text := document.Get("prompt")
	if text == nil {
		return nil, new(frontmatter.NewDiagnostic("", frontmatter.Pos{}, `the key "prompt" is missing`))
	}
	if !text.Is(frontmatter.String) {
		return nil, new(frontmatter.NewDiagnostic("", text.Pos, `"prompt" must be a string, got %s`, text.Kind.Describe()))
	}
	prompt := &breakdown.Prompt{
		File:        file,
		Description: document.Get("description").String(),
		Examples:    document.Get("examples").Strings(),
		Metadata:    document.With(nil, "prompt"),
	}
	source := breakdown.TrimLeadingSpace(template.Source{Path: file.FormatPath(), Text: text.Text, Start: text.Pos})
	body := &commandBody{source: source, findDirective: findGeminiDirective}
	err = body.scanText(geminiArguments, func(start int) int {
		body.addAllArguments(start, start+len(geminiArguments))
		return start + len(geminiArguments)
	})
	if err != nil {
		return nil, err
	}
	return body.completePrompt(prompt), nil
}

// findGeminiDirective finds !{command} or @{path}.
func findGeminiDirective(text string) int { return findFirst(text, "!{", "@{") }

var geminiTarget = Target{
	Name:           "gemini",
	Directory:      geminiDirectory,
	suffix:         geminiLayout.suffix,
	nameRule:       nameRule{isASCII: true, punctuation: "_.", maxLength: 50},
	formatDocument: formatGeminiCommand,
}

func formatGeminiCommand(document Document) (string, error) {
	findArguments := func(text string) int { return strings.Index(text, geminiArguments) }
	if err := refuseSyntax(strings.Join(document.Sections, " "), findArguments); err != nil {
		return "", err
	}
	body := strings.Join(document.Sections, geminiArguments)
	if err := refuseSyntax(body, findGeminiDirective); err != nil {
		return "", err
	}
	return "description = " + quoteString(cmp.Or(document.Description, document.Name)) + "\nprompt = " + quoteTOMLBlock(body) + "\n", nil
}
