package scaffold

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/climpt-go/climpt/breakdown"
	f2s "github.com/climpt-go/climpt/frontmatter2schema"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

const nativePromptFormat = `---
c1: %s
c2: %s
c3: %s
title: %s
description: %s
# Requests for which search should find this prompt. Add a few that use other words.
examples:
  - %[4]s
c3l_version: "0.5"
options:
  edition:
    - %[6]s
  adaptation:
    - %[7]s
  file: false
  stdin: true
  destination: false
---

Replace this paragraph with what the model should do, and what a good result looks like.

<input>
{input_text}
</input>
`

const dotpromptFormat = `---
description: %s
# Requests for which search should find this prompt. Add a few that use other words.
examples:
  - %s
---

Replace this paragraph with what the model should do, and what a good result looks like.

<input>
{{input_text}}
</input>
`

func formatNativePrompt(name breakdown.Name, edition, adaptation, title, description string) []byte {
	return fmt.Appendf(nil, nativePromptFormat,
		formatYAMLString(name.Profile), formatYAMLString(name.Action), formatYAMLString(name.Target),
		formatYAMLString(title), formatYAMLString(description),
		formatYAMLString(edition), formatYAMLString(adaptation))
}

func formatDotprompt(title, description string) []byte {
	return fmt.Appendf(nil, dotpromptFormat, formatYAMLString(description), formatYAMLString(title))
}

// formatTitle converts words such as "review" and "pull-request" to "Review pull request".
func formatTitle(words ...string) string {
	title := []rune(strings.NewReplacer("-", " ", "_", " ").Replace(strings.Join(words, " ")))
	title[0] = unicode.ToUpper(title[0])
	return string(title)
}

// formatYAMLString returns a YAML scalar that both YAML 1.1 and 1.2 read as text.
func formatYAMLString(text string) string {
	list, _ := f2s.Encode(frontmatter.NewList(frontmatter.NewString(text)), f2s.YAML) // YAML can encode any string.
	return string(list[len("- ") : len(list)-len("\n")])
}
