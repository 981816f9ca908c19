package template

import (
	"strings"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// parsePlaceholders parses the simple syntax. Any other braces are text.
func parsePlaceholders(t *Template) ([]Node, error) {
	text := t.Text
	var nodes []Node
	spans := codeSpanFinder{text: text}
	previousEnd := 0
	for offset := 0; ; {
		if len(nodes) > MaxElementCount {
			return nil, t.newElementCountError(offset)
		}
		braces, found := findInnermostBraces(text, offset)
		if !found {
			return insertTextNodes(nodes, len(text)), nil
		}
		offset = braces.End
		content := text[braces.Start+1 : braces.End-1]

		if path, isInclude := strings.CutPrefix(content, "include:"); isInclude && !strings.Contains(path, "\n") {
			nodes = append(nodes, &Include{Range: braces, Name: strings.TrimSpace(path), IsPath: true, InCodeSpan: spans.isWholeSpan(braces)})
			previousEnd = offset
			continue
		}
		name, builtin, valid := parsePlaceholderName(strings.TrimSpace(content))
		if !valid {
			continue
		}
		before := text[previousEnd:braces.Start]
		if strings.HasSuffix(before, "{") && strings.HasPrefix(text[braces.End:], "}") {
			braces = newRange(braces.Start-1, braces.End+1)
		} else if strings.HasSuffix(before, "$") {
			braces.Start--
		}
		nodes = append(nodes, &Placeholder{Range: braces, Name: name, Builtin: builtin, InCodeSpan: spans.isWholeSpan(braces)})
		offset = braces.End
		previousEnd = offset
	}
}

// findInnermostBraces returns the first "{…}" from offset on that holds no other brace.
func findInnermostBraces(text string, offset int) (frontmatter.Range, bool) {
	for {
		closeIndex := strings.IndexByte(text[offset:], '}')
		if closeIndex < 0 {
			return frontmatter.Range{}, false
		}
		end := offset + closeIndex + 1
		if openIndex := strings.LastIndexByte(text[offset:end], '{'); openIndex >= 0 {
			return newRange(offset+openIndex, end), true
		}
		offset = end
	}
}

func parsePlaceholderName(content string) (name string, builtin, valid bool) {
	if name, hasPrefix := strings.CutPrefix(content, UserVariablePrefix); hasPrefix {
		return name, false, IsVariableName(name)
	}
	return content, true, IsBuiltin(content) && content != VarInputFiles
}

// insertTextNodes covers the gaps between the nodes of a text of the given length.
func insertTextNodes(nodes []Node, length int) []Node {
	result := make([]Node, 0, 2*len(nodes)+1)
	offset := 0
	for _, node := range nodes {
		r := node.GetRange()
		if offset < r.Start {
			result = append(result, &Text{newRange(offset, r.Start)})
		}
		result = append(result, node)
		offset = r.End
	}
	if offset < length {
		result = append(result, &Text{newRange(offset, length)})
	}
	return result
}
