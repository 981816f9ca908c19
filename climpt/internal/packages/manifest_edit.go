package packages

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

const byteOrderMark = "\ufeff"

var errUnsupportedLayout = errors.New(
	"cannot edit packages in this YAML layout without changing other values: edit the file, then run `climpt install`")

// manifestEditor changes single entries of a manifest's text. Encoding the parsed
// document again would lose comments, quoting, blank lines and line ends.
type manifestEditor struct {
	text     string // UTF-8, without a byte order mark
	lineEnd  string
	document *frontmatter.Value
}

// editManifest returns content with the entry called name set to replacement, or removed if
// replacement is nil. A new entry goes last. Of an existing entry, only the ref can change.
func editManifest(content []byte, name string, replacement *Package) ([]byte, error) {
	expected, err := parseManifest(content)
	if err != nil {
		return nil, err
	}
	editor := &manifestEditor{text: string(frontmatter.Decode(content)), lineEnd: "\n"}
	if strings.Contains(editor.text, "\r\n") {
		editor.lineEnd = "\r\n"
	}
	editor.document, err = frontmatter.ParseYAML(content)
	if err != nil {
		return nil, err
	}

	index := slices.IndexFunc(expected.Packages, func(declared Package) bool { return declared.Name == name })
	entries := editor.document.Get("packages")
	switch {
	case replacement == nil && index < 0:
		return content, nil
	case replacement == nil:
		editor.removeField(entries, entries.Fields[index])
		expected.Packages = slices.Delete(expected.Packages, index, index+1)
	case index < 0:
		editor.appendPackage(*replacement)
		expected.Packages = append(expected.Packages, *replacement)
	case expected.Packages[index].Ref != replacement.Ref:
		editor.setRef(entries.Fields[index].Value, replacement.Ref)
		expected.Packages[index].Ref = replacement.Ref
	}

	edited := []byte(editor.text)
	if bytes.HasPrefix(content, []byte(byteOrderMark)) {
		edited = append([]byte(byteOrderMark), edited...)
	}
	// The editor supports only the usual layouts; with anchors, for example, an edit can change other values.
	actual, err := parseManifest(edited)
	if err != nil || !hasEqualValues(actual, expected) {
		return nil, errUnsupportedLayout
	}
	return edited, nil
}

func hasEqualValues(a, b *Manifest) bool {
	isSamePackage := func(first, second Package) bool {
		first.Pos = second.Pos
		return first == second
	}
	return slices.EqualFunc(a.Packages, b.Packages, isSamePackage) && slices.Equal(a.Formats, b.Formats) && slices.Equal(a.ExportTargets, b.ExportTargets)
}

func formatPackageEntry(declared Package) string {
	fields := []string{"git: " + formatScalar(declared.Git)}
	if declared.Ref != "" {
		fields = append(fields, "ref: "+formatScalar(declared.Ref))
	}
	if declared.Path != "" {
		fields = append(fields, "path: "+formatScalar(declared.Path))
	}
	return formatScalar(declared.Name) + ": { " + strings.Join(fields, ", ") + " }"
}

func (e *manifestEditor) appendPackage(declared Package) {
	entry := formatPackageEntry(declared)
	field, hasPackagesKey := findField(e.document, "packages")
	switch {
	case !hasPackagesKey && e.isFlowMapping(e.document):
		e.appendField(e.document, "packages: { "+entry+" }")
	case !hasPackagesKey:
		if e.text != "" && !strings.HasSuffix(e.text, "\n") {
			e.text += e.lineEnd
		}
		e.text += "packages:" + e.lineEnd + "  " + entry + e.lineEnd
	case len(field.Value.Entries()) == 0 && !e.isFlowMapping(e.document):
		e.replaceEmptyValue(field, entry)
	default:
		e.appendField(field.Value, entry)
	}
}

// replaceEmptyValue turns "key:", "key: null" or "key: {}" into a block mapping of one entry.
func (e *manifestEditor) replaceEmptyValue(field frontmatter.Field, entry string) {
	start := e.findOffset(field.Pos)
	end := e.findLineEnd(start)
	line := field.Key + ":"
	if _, comment, hasComment := strings.Cut(e.text[start:end], "#"); hasComment {
		line += " #" + comment
	}
	e.replace(start, end, line+e.lineEnd+formatIndent(field)+"  "+entry)
}

func (e *manifestEditor) setRef(entry *frontmatter.Value, ref string) {
	field, hasRef := findField(entry, "ref")
	if !hasRef {
		e.appendField(entry, "ref: "+formatScalar(ref))
		return
	}
	start := e.findOffset(field.Pos)
	limit := len(e.text)
	if !e.isFlowMapping(entry) {
		limit = e.findBlockFieldEnd(field)
	}
	end, _ := scanFlowField(e.text[:limit], start)
	keyLength := strings.IndexByte(e.text[start:end], ':') + 1
	e.replace(start+keyLength, end, " "+formatScalar(ref))
}

func (e *manifestEditor) appendField(mapping *frontmatter.Value, fieldText string) {
	if len(mapping.Entries()) == 0 {
		afterBrace := min(e.findOffset(mapping.Pos)+1, len(e.text))
		e.replace(afterBrace, afterBrace, fieldText)
		return
	}
	lastField := mapping.Fields[len(mapping.Fields)-1]
	if e.isFlowMapping(mapping) {
		end, _ := scanFlowField(e.text, e.findOffset(lastField.Pos))
		e.replace(end, end, ", "+fieldText)
		return
	}
	end := e.findBlockFieldEnd(lastField)
	e.replace(end, end, e.lineEnd+formatIndent(lastField)+fieldText)
}

// removeField removes a field with the comments inside it. A comment above it stays,
// because it may describe the fields that follow.
func (e *manifestEditor) removeField(mapping *frontmatter.Value, field frontmatter.Field) {
	start := e.findOffset(field.Pos)
	if e.isFlowMapping(mapping) {
		end, terminator := scanFlowField(e.text, start)
		if strings.HasPrefix(e.text[terminator:], ",") {
			e.replace(terminator, terminator+1, "")
		}
		e.replace(start, end, "")
	} else {
		e.replace(start, e.findBlockFieldEnd(field), "")
	}
	lineStart := strings.LastIndexByte(e.text[:start], '\n') + 1
	nextLineStart := e.findNextLineStart(start)
	if strings.TrimSpace(e.text[lineStart:nextLineStart]) == "" {
		e.replace(lineStart, nextLineStart, "")
	}
}

// findBlockFieldEnd returns the end of the last line of a field in a block mapping.
func (e *manifestEditor) findBlockFieldEnd(field frontmatter.Field) int {
	end := e.findLineEnd(e.findOffset(field.Pos))
	for lineStart := e.findNextLineStart(end); lineStart < len(e.text); lineStart = e.findNextLineStart(lineStart) {
		line := e.text[lineStart:e.findLineEnd(lineStart)]
		code := strings.TrimLeft(line, " \t")
		if code == "" || code[0] == '#' {
			continue
		}
		isNested := len(line)-len(code) >= field.Pos.Col
		if !isNested && code[0] != '}' {
			break
		}
		end = lineStart + len(line)
	}
	return end
}

func findField(mapping *frontmatter.Value, key string) (frontmatter.Field, bool) {
	for _, field := range mapping.Entries() {
		if field.Key == key {
			return field, true
		}
	}
	return frontmatter.Field{}, false
}

func formatIndent(field frontmatter.Field) string {
	return strings.Repeat(" ", max(field.Pos.Col-1, 0))
}

func (e *manifestEditor) isFlowMapping(value *frontmatter.Value) bool {
	return value.Is(frontmatter.Object) && strings.HasPrefix(e.text[e.findOffset(value.Pos):], "{")
}

func (e *manifestEditor) findOffset(pos frontmatter.Pos) int {
	offset := 0
	for range pos.Line - 1 {
		offset = e.findNextLineStart(offset)
	}
	for range pos.Col - 1 {
		_, size := utf8.DecodeRuneInString(e.text[offset:])
		offset += size
	}
	return offset
}

// findLineEnd returns the offset of the first line terminator from offset, or the text's length.
func (e *manifestEditor) findLineEnd(offset int) int {
	line, _, _ := strings.Cut(e.text[offset:], "\n")
	return offset + len(strings.TrimSuffix(line, "\r"))
}

func (e *manifestEditor) findNextLineStart(offset int) int {
	_, rest, _ := strings.Cut(e.text[offset:], "\n")
	return len(e.text) - len(rest)
}

func (e *manifestEditor) replace(start, end int, replacement string) {
	e.text = e.text[:start] + replacement + e.text[end:]
}
