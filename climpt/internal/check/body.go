package check

import (
	"net/url"
	"path/filepath"
	"sort"
	"strings"

	"github.com/climpt-go/climpt/breakdown/spelling"
	"github.com/climpt-go/climpt/breakdown/template"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

const (
	// maxWarningCount bounds the warnings of one body, and thereby their memory.
	maxWarningCount = 100
	// maxTagLength bounds the text that is examined after each opening brace.
	maxTagLength  = 256
	includePrefix = "include:"
)

type bodyKey struct {
	path   string
	syntax template.Syntax
}

// bodyChecker finds the mistakes in one file's Markdown, outside its code.
type bodyChecker struct {
	*checker
	body         *template.Template
	warningCount int
	hasBlockTag  bool            // a Handlebars block in the simple syntax has been reported
	isLinkBroken map[string]bool // by destination
}

func (c *checker) checkBody(body *template.Template) {
	if _, isChecked := c.checkedBodies.LoadOrStore(bodyKey{body.Path, body.Syntax}, nil); isChecked {
		return
	}
	b := bodyChecker{checker: c, body: body, isLinkBroken: map[string]bool{}}
	hasLinks := strings.Contains(body.Text, "](") || strings.Contains(body.Text, "]:")
	for paragraph := range findParagraphs(body.Text) {
		if strings.Contains(body.Text[paragraph.Start:paragraph.End], "{") {
			for prose := range findProse(body.Text, paragraph) {
				b.checkBraces(prose)
			}
		}
		if hasLinks {
			b.checkLinks(paragraph)
		}
	}
}

func (b *bodyChecker) isFull() bool {
	return b.warningCount >= maxWarningCount
}

func (b *bodyChecker) reportRange(r frontmatter.Range, format string, args ...any) {
	b.warningCount++
	b.report(b.body.NewDiagnostic(r, format, args...).AsWarning())
}

// checkBraces examines the text after each "{" of prose that the template prints literally.
func (b *bodyChecker) checkBraces(prose frontmatter.Range) {
	text := b.body.Text[:prose.End]
	for offset := prose.Start; !b.isFull(); {
		index := strings.IndexByte(text[offset:], '{')
		if index < 0 {
			return
		}
		start := offset + index
		offset = start + 1
		rest := text[offset:min(offset+maxTagLength, len(text))]
		length := strings.IndexAny(rest, "{}\n")
		if length < 0 {
			length = len(rest)
		}
		if length < len("#if") || !isLiteralText(b.body.Nodes, start) {
			continue
		}
		r := frontmatter.Range{Start: start, End: min(offset+length+1, len(text))}
		content := rest[:length]
		switch {
		case b.body.Syntax == template.SyntaxPlaceholders && isBlockTag(text[:start], content):
			b.reportBlockTag(r)
		case strings.HasPrefix(rest[length:], "}"):
			b.checkBracedText(r, strings.TrimSpace(content))
		case strings.HasPrefix(content, includePrefix) && strings.HasPrefix(rest[length:], "{") && !isLiteralText(b.body.Nodes, offset+length):
			b.reportRange(r, "an include path cannot contain a placeholder, so nothing is included")
		}
	}
}

// isLiteralText reports whether offset is in a text node.
func isLiteralText(nodes []template.Node, offset int) bool {
	index := sort.Search(len(nodes), func(index int) bool { return nodes[index].GetRange().End > offset })
	if index == len(nodes) || nodes[index].GetRange().Start > offset {
		return false
	}
	switch node := nodes[index].(type) {
	case *template.Text:
		return true
	case *template.Block:
		branches := node.Branches
		// Only the last branch can lack a call, and it starts after that of the previous one.
		next := sort.Search(len(branches), func(index int) bool { return branches[index].Call == nil || branches[index].Call.Start > offset })
		isInElse := next < len(branches) && branches[next].Call == nil && isLiteralText(branches[next].Nodes, offset)
		return isInElse || next > 0 && isLiteralText(branches[next-1].Nodes, offset)
	}
	return false
}

// isBlockTag reports whether content, after before and a brace, completes "{{#if" or "{{#each".
func isBlockTag(before, content string) bool {
	helper, _, _ := strings.Cut(strings.TrimPrefix(content, "~"), " ")
	return strings.HasSuffix(before, "{") && (helper == "#if" || helper == "#each")
}

func (b *bodyChecker) reportBlockTag(r frontmatter.Range) {
	if b.hasBlockTag {
		return
	}
	b.hasBlockTag = true
	r.Start--
	b.reportRange(r, `Handlebars blocks are printed as text: add "template: handlebars" to the prompt's frontmatter, or put them in a code span`)
}

// checkBracedText warns of literal "{content}" that was probably meant to be replaced.
func (b *bodyChecker) checkBracedText(r frontmatter.Range, content string) {
	written := b.body.Text[r.Start:r.End]
	isHandlebars := b.body.Syntax == template.SyntaxHandlebars
	if isHandlebars && strings.HasSuffix(b.body.Text[:r.Start], `\{`) {
		return
	}
	if path, isInclude := strings.CutPrefix(content, includePrefix); isInclude && isHandlebars {
		b.reportRange(r, "%s is printed as text in a Handlebars template: write {{> %q}}", written, strings.TrimSpace(path))
		return
	}
	switch name := findSimilarPlaceholder(content); {
	case name == "":
	case isHandlebars:
		b.reportRange(r, "%s is printed as text in a Handlebars template: write {{%s}}", written, strings.TrimPrefix(name, template.UserVariablePrefix))
	case name == template.VarInputFiles:
		b.reportRange(r, `%s is printed as text: it needs "template: handlebars"`, written)
	default:
		b.reportRange(r, "%s is not a placeholder, so it is printed as text: did you mean {%s}?", written, name)
	}
}

// findSimilarPlaceholder returns the variable that content resembles, such as input_text for "input-text", or "".
func findSimilarPlaceholder(content string) string {
	const prefixLength = len(template.UserVariablePrefix)
	if len(content) > prefixLength && strings.EqualFold(content[:2], "uv") && strings.ContainsAny(content[2:3], "-_.") {
		if name := content[prefixLength:]; template.IsVariableName(name) {
			return template.UserVariablePrefix + name
		}
	}
	const minLength, maxLength = 8, 24 // of text within one edit and some separators of a built-in name
	if len(content) < minLength || len(content) > maxLength || strings.ContainsFunc(content, isOutsideName) {
		return ""
	}
	// input_files must match exactly, since {input_file} is common in a prompt's own examples.
	if similar := spelling.FindSimilarWord(content, listBuiltinNames()...); similar != template.VarInputFiles || content == similar {
		return similar
	}
	return ""
}

func isOutsideName(character rune) bool {
	isLetter := 'a' <= character && character <= 'z' || 'A' <= character && character <= 'Z'
	return !isLetter && !strings.ContainsRune("_-. 0123456789", character)
}

func (b *bodyChecker) checkLinks(paragraph frontmatter.Range) {
	for found := range findLinks(b.body.Text, paragraph) {
		if b.isFull() {
			return
		}
		isBroken, isKnown := b.isLinkBroken[found.destination]
		if !isKnown {
			path := parseRelativePath(found.destination)
			isBroken = path != "" && !b.hasFile(path)
			b.isLinkBroken[found.destination] = isBroken
		}
		if isBroken {
			b.reportRange(found.Range, "the link destination %s does not exist", found.destination)
		}
	}
}

// parseRelativePath returns the file that a link destination names, or "" if it names none.
func parseRelativePath(destination string) string {
	parsed, err := url.Parse(destination)
	if err != nil || parsed.Scheme != "" || parsed.Host != "" || strings.HasPrefix(parsed.Path, "/") {
		return ""
	}
	// A word without a dot or slash, as in [text](url), and a path with a placeholder are examples.
	if !strings.ContainsAny(strings.TrimRight(parsed.Path, "."), "./") || strings.ContainsAny(parsed.Path, "{<$") {
		return ""
	}
	return parsed.Path
}

// hasFile tries the body's directory, and the project root, where the model that reads the prompt works.
func (b *bodyChecker) hasFile(path string) bool {
	_, err := b.tree.Stat(filepath.Join(filepath.Dir(b.body.Path), path))
	if err != nil {
		_, err = b.tree.Stat(path)
	}
	return err == nil
}
