package frontmatter2schema

import (
	"fmt"
	"strings"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

const maxHeadingLevel = 6

var markdownEscaper = strings.NewReplacer("*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "`", "\\`")

// appendMarkdown appends value and a newline. headingLevel applies to the headings inside it.
func appendMarkdown(output []byte, value *Value, headingLevel int) []byte {
	switch {
	case value.Kind == frontmatter.Null:
		return append(output, "_null_\n"...)
	case isMultiline(value):
		return appendCodeBlock(output, value.Text)
	case value.IsScalar():
		return append(output, markdownEscaper.Replace(formatText(value))+"\n"...)
	case !hasMembers(value):
		return append(output, "_empty "+typeNames[value.Kind]+"_\n"...)
	case value.Kind == frontmatter.List:
		return appendMarkdownList(output, value)
	}
	return appendMarkdownObject(output, value, headingLevel)
}

func isMultiline(value *Value) bool { return strings.Contains(value.Text, "\n") }

func appendCodeBlock(output []byte, text string) []byte {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return fmt.Appendf(output, "%s\n%s\n%s\n", fence, strings.TrimSuffix(text, "\n"), fence)
}

func appendMarkdownList(output []byte, list *Value) []byte {
	for index, item := range list.Items {
		if item.Kind != frontmatter.Object {
			output = append(output, "- "+formatIndentedText(item)+"\n"...)
			continue
		}
		output = fmt.Appendf(output, "- Item %d:\n", index)
		for _, field := range item.Fields {
			output = append(output, "  **"+formatMarkdownKey(field.Key)+"**: "+formatIndentedText(field.Value)+"\n"...)
		}
	}
	return output
}

// formatMarkdownKey keeps a heading or a label on one line.
func formatMarkdownKey(key string) string { return strings.ReplaceAll(key, "\n", " ") }

func formatIndentedText(value *Value) string {
	return strings.ReplaceAll(formatText(value), "\n", "\n  ")
}

func appendMarkdownObject(output []byte, object *Value, headingLevel int) []byte {
	for index, field := range object.Fields {
		if index > 0 {
			output = append(output, '\n')
		}
		switch {
		case isCollection(field.Value):
			marker := strings.Repeat("#", min(headingLevel, maxHeadingLevel))
			output = append(output, marker+" "+formatMarkdownKey(field.Key)+"\n\n"...)
		case isMultiline(field.Value):
			output = append(output, "**"+formatMarkdownKey(field.Key)+"**:\n"...)
		default:
			output = append(output, "**"+formatMarkdownKey(field.Key)+"**: "...)
		}
		output = appendMarkdown(output, field.Value, headingLevel+1)
	}
	return output
}
