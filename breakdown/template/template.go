// Package template parses and evaluates prompt bodies. It has two syntaxes, simple
// placeholders and the Handlebars dialect of dotprompt, with one syntax tree and one
// evaluator. It does no I/O.
//
// [Parse] turns one file into a [Template], [Link] resolves its includes into a
// [Program], and [Program.Execute] evaluates that into messages. [ParseVariables] reads
// the typed variables that frontmatter declares. A value is never parsed as a template.
package template

import (
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// Limits on a template and on its evaluation.
const (
	MaxElementCount = 2_000_000  // placeholders, or tags and their operands, in one file
	MaxNestingDepth = 64         // blocks in one file, or subexpressions in one tag
	MaxIncludeDepth = 64         // includes and partials
	MaxExpandedSize = 256 << 20  // bytes of a template with its {include:PATH} files
	MaxStepCount    = 20_000_000 // nodes, expressions and iterations in one evaluation
	MaxOutputSize   = 1 << 30    // bytes in all messages of one evaluation
)

// Syntax selects a template language.
type Syntax uint8

// The syntaxes.
const (
	SyntaxPlaceholders Syntax = iota // {uv-NAME}, {input_text}, {include:PATH}
	SyntaxHandlebars
)

// Source is the text of a template and its location.
type Source struct {
	Path  string // for diagnostics
	Text  string
	Start frontmatter.Pos // the file position of Text[0]; zero means 1:1
}

// Template is a parsed source. It is immutable, and safe for concurrent use.
type Template struct {
	Source
	Syntax Syntax
	Nodes  []Node

	checkpointsOnce sync.Once
	checkpoints     []frontmatter.Pos // the position of every checkpointInterval-th byte
}

// checkpointInterval bounds the bytes that one call of Position scans.
const checkpointInterval = 1024

// Parse parses source. Any error is a [*frontmatter.Diagnostic].
func Parse(source Source, syntax Syntax) (*Template, error) {
	t := &Template{Source: source, Syntax: syntax}
	var err error
	if syntax == SyntaxHandlebars {
		t.Nodes, err = parseHandlebars(t)
	} else {
		t.Nodes, err = parsePlaceholders(t)
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

// New returns a template whose placeholders the caller has located, as the formats of
// other clients require. They must be in source order and must not overlap.
func New(source Source, placeholders []Placeholder) *Template {
	nodes := make([]Node, len(placeholders))
	for index, placeholder := range placeholders {
		nodes[index] = &placeholder
	}
	return &Template{Source: source, Nodes: insertTextNodes(nodes, len(source.Text))}
}

// GetPosition converts a byte offset in Text to a position in the file.
func (t *Template) GetPosition(offset int) frontmatter.Pos {
	t.checkpointsOnce.Do(t.computeCheckpoints)
	offset = min(max(offset, 0), len(t.Text))
	index := offset / checkpointInterval
	return advancePosition(t.checkpoints[index], t.Text[index*checkpointInterval:offset])
}

func (t *Template) computeCheckpoints() {
	position := frontmatter.Pos{Line: max(t.Start.Line, 1), Col: max(t.Start.Col, 1)}
	for offset := 0; offset <= len(t.Text); offset += checkpointInterval {
		t.checkpoints = append(t.checkpoints, position)
		position = advancePosition(position, t.Text[offset:min(offset+checkpointInterval, len(t.Text))])
	}
}

func advancePosition(position frontmatter.Pos, text string) frontmatter.Pos {
	if index := strings.LastIndexByte(text, '\n'); index >= 0 {
		position.Line += strings.Count(text, "\n")
		position.Col = 1
		text = text[index+1:]
	}
	// A checkpoint can split a character, so only leading bytes are counted.
	for index := range len(text) {
		if utf8.RuneStart(text[index]) {
			position.Col++
		}
	}
	return position
}

// NewDiagnostic returns an error diagnostic for a byte range of Text.
func (t *Template) NewDiagnostic(r frontmatter.Range, format string, args ...any) frontmatter.Diagnostic {
	return frontmatter.Diagnostic{
		Path:    t.Path,
		Pos:     t.GetPosition(r.Start),
		End:     t.GetPosition(r.End),
		Message: fmt.Sprintf(format, args...),
	}
}

func (t *Template) newError(r frontmatter.Range, format string, args ...any) error {
	return t.wrapError(r, nil, format, args...)
}

// newElementCountError bounds the memory of a syntax tree, which is many times that of its text.
func (t *Template) newElementCountError(offset int) error {
	return t.newError(newRange(offset, offset), "the template exceeds the limit of %d placeholders, tags and operands", MaxElementCount)
}

func (t *Template) wrapError(r frontmatter.Range, cause error, format string, args ...any) error {
	diagnostic := t.NewDiagnostic(r, format, args...)
	diagnostic.Cause = cause
	return &diagnostic
}

func (t *Template) getText(r frontmatter.Range) string {
	return t.Text[r.Start:r.End]
}

func newRange(start, end int) frontmatter.Range {
	return frontmatter.Range{Start: start, End: end}
}

// truncateText shortens a user's text for an error message.
func truncateText(text string) string {
	const maxRuneCount = 60
	runeCount := 0
	for offset := range text {
		if runeCount == maxRuneCount {
			return text[:offset] + "…"
		}
		runeCount++
	}
	return text
}
