package breakdown

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/climpt-go/climpt/breakdown/template"
)

const (
	// maxSummarySourceSize is how much of a body is searched for its first paragraph.
	maxSummarySourceSize = 16 << 10
	maxSummaryRuneCount  = 300
)

// tagDelimiters enclose the text that a summary omits. A longer opening precedes its prefixes.
var tagDelimiters = [...]struct{ opening, closing string }{
	{"<!--", "-->"},
	{"{{!--", "--}}"},
	{"{{{", "}}}"},
	{"{{", "}}"},
	{"${", "}"},
	{"{uv-", "}"},
	{"{input_", "}"},
	{"{include:", "}"},
}

// Summarize returns the prompt's description, else its title, else the first paragraph
// of its body that is not a heading, without template tags.
func (p *Prompt) Summarize() string {
	if declared := cmp.Or(p.Description, p.Title); declared != "" {
		return declared
	}
	body := p.Template.Text
	if p.Bind != nil { // Another client's placeholders have no delimiters.
		body = joinTextNodes(p.Template)
	}
	body = strings.ToValidUTF8(body[:min(len(body), maxSummarySourceSize)], "")
	summary := []rune(findFirstParagraph(removeTags(body)))
	if len(summary) > maxSummaryRuneCount {
		return string(summary[:maxSummaryRuneCount-1]) + "…"
	}
	return string(summary)
}

// joinTextNodes returns the start of a template without its placeholders.
func joinTextNodes(parsed *template.Template) string {
	var text strings.Builder
	for _, node := range parsed.Nodes {
		literal, isText := node.(*template.Text)
		if isText && literal.Start < maxSummarySourceSize {
			text.WriteString(parsed.Text[literal.Start:min(literal.End, maxSummarySourceSize)])
		}
	}
	return text.String()
}

func removeTags(text string) string {
	for _, delimiters := range tagDelimiters {
		var kept strings.Builder
		for {
			before, rest, _ := strings.Cut(text, delimiters.opening)
			_, after, isClosed := strings.Cut(rest, delimiters.closing)
			if !isClosed {
				break
			}
			kept.WriteString(before)
			text = after
		}
		text = kept.String() + text
	}
	return text
}

// findFirstParagraph returns the first run of prose lines, joined by spaces.
func findFirstParagraph(markdown string) string {
	var words []string
	isInCodeBlock := false
	for line := range strings.Lines(markdown) {
		line = strings.TrimSpace(line)
		isFence := strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
		if isFence {
			isInCodeBlock = !isInCodeBlock
		}
		isUnderline := line != "" && (strings.Trim(line, "=") == "" || strings.Trim(line, "-") == "")
		switch {
		case isUnderline: // The lines before it were a heading.
			words = nil
		case !isFence && !isInCodeBlock && isProseLine(line):
			words = append(words, strings.Fields(line)...)
		case len(words) > 0:
			return strings.Join(words, " ")
		}
	}
	return strings.Join(words, " ")
}

func isProseLine(line string) bool {
	isHeading := strings.HasPrefix(line, "#") || strings.HasPrefix(line, "// ") || isSectionLabel(line)
	isLoneElement := strings.HasPrefix(line, "<") && strings.IndexByte(line, '>') == len(line)-1
	return !isHeading && !isLoneElement && strings.ContainsFunc(line, unicode.IsLetter)
}

// isSectionLabel reports whether a line is a heading in plain text, such as "IDENTITY and GOAL:".
func isSectionLabel(line string) bool {
	label, isLabel := strings.CutSuffix(line, ":")
	if !isLabel {
		return false
	}
	label = strings.ReplaceAll(label, " and ", " ")
	return strings.Trim(label, "ABCDEFGHIJKLMNOPQRSTUVWXYZ &") == ""
}
