// Package format reads the prompt files of other clients in place, and writes prompts for them.
//
// Each client's rules are in one file: where its prompts are, how they are parsed, how they
// take arguments, and the text that 'climpt export' writes for it.
package format

import (
	"slices"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/breakdown/template"
)

// The formats. The name of each is also the profile (c1) of its prompts.
var (
	Skill     breakdown.Format = skillFormat{&skillLayout}
	Claude    breakdown.Format = claudeFormat{&claudeLayout}
	Copilot   breakdown.Format = copilotFormat{&copilotLayout}
	Cursor    breakdown.Format = cursorFormat{&cursorLayout}
	Gemini    breakdown.Format = geminiFormat{&geminiLayout}
	OpenCode  breakdown.Format = openCodeFormat{&openCodeLayout}
	Fabric    breakdown.Format = fabricFormat{&fabricLayout}
	Dotprompt breakdown.Format = dotpromptFormat{&dotpromptLayout}
)

// List returns the native format, and then the formats that have the names, in order of
// precedence. nil selects all.
func List(names []string) []breakdown.Format {
	formats := []breakdown.Format{breakdown.NativeFormat}
	for _, format := range []breakdown.Format{Skill, Claude, Copilot, Cursor, Gemini, OpenCode, Fabric, Dotprompt} {
		if names == nil || slices.Contains(names, format.Name()) {
			formats = append(formats, format)
		}
	}
	return formats
}

// parseFrontmatter is [breakdown.ParseFrontmatter] for a file whose own client accepts
// invalid one-line values, which are therefore only warnings.
func parseFrontmatter(file breakdown.File, content []byte) (*breakdown.Prompt, template.Source, error) {
	prompt, body, err := breakdown.ParseFrontmatter(file, content)
	if err != nil {
		return nil, template.Source{}, err
	}
	for index, diagnostic := range prompt.Diagnostics {
		prompt.Diagnostics[index] = diagnostic.AsWarning()
	}
	return prompt, body, nil
}

// parseMarkdown is parseFrontmatter with the body's leading white space removed.
func parseMarkdown(file breakdown.File, content []byte) (*breakdown.Prompt, template.Source, error) {
	prompt, body, err := parseFrontmatter(file, content)
	return prompt, breakdown.TrimLeadingSpace(body), err
}
