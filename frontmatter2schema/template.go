package frontmatter2schema

import (
	"slices"
	"strings"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

const (
	itemsPlaceholder = "@items"
	derivedPrefix    = "@derived:"
)

// template is a compiled container or item template.
type template struct {
	path         string
	root         *templateNode
	placeholders []*placeholder
}

// templateNode is a value of a template.
type templateNode struct {
	kind        frontmatter.Kind
	literal     *Value          // a scalar without placeholders
	placeholder *placeholder    // a string that is exactly one placeholder
	segments    []textSegment   // any other string
	keys        [][]textSegment // of an object
	children    []*templateNode // of an object or a list
}

// textSegment is literal text and the placeholder that follows it. Only the last
// segment of a string has no placeholder.
type textSegment struct {
	text        string
	placeholder *placeholder
}

type placeholder struct {
	name string // as written
	pos  frontmatter.Pos
	path valuePath
}

// findNode returns the node at a path of literal keys, or nil.
func (n *templateNode) findNode(keys []string) *templateNode {
	node := n
	for _, key := range keys {
		index := slices.IndexFunc(node.keys, func(segments []textSegment) bool {
			return len(segments) == 1 && segments[0].text == key
		})
		if index < 0 {
			return nil
		}
		node = node.children[index]
	}
	return node
}

type templateParser struct {
	template    *template
	layout      *layout
	isContainer bool
	problems    Problems
}

func parseTemplate(path string, source *Value, schemaLayout *layout, isContainer bool) (*template, Problems) {
	parser := templateParser{template: &template{path: path}, layout: schemaLayout, isContainer: isContainer}
	parser.template.root = parser.parseNode(source)
	return parser.template, parser.problems
}

func (p *templateParser) parseNode(value *Value) *templateNode {
	node := &templateNode{kind: value.Kind}
	switch value.Kind {
	case frontmatter.String:
		p.parseString(node, value.Text, value.Pos)
	case frontmatter.List:
		for _, item := range value.Items {
			node.children = append(node.children, p.parseNode(item))
		}
	case frontmatter.Object:
		for _, field := range value.Fields {
			node.keys = append(node.keys, p.parseSegments(field.Key, field.Pos))
			node.children = append(node.children, p.parseNode(field.Value))
		}
	default:
		node.literal = value
	}
	return node
}

func (p *templateParser) parseString(node *templateNode, text string, pos frontmatter.Pos) {
	if len(text) > len("{}") && strings.HasPrefix(text, "{") && strings.HasSuffix(text, "}") {
		node.placeholder = p.parsePlaceholder(text[1:len(text)-1], pos, isStandaloneNameRune)
	}
	if node.placeholder != nil {
		return
	}
	node.segments = p.parseSegments(text, pos)
	if len(node.segments) == 1 {
		node.literal = frontmatter.NewString(node.segments[0].text)
	}
}

// parseSegments splits text at its placeholders.
func (p *templateParser) parseSegments(text string, pos frontmatter.Pos) []textSegment {
	var segments []textSegment
	var literal strings.Builder
	for {
		before, after, hasBrace := strings.Cut(text, "{")
		if !hasBrace {
			return append(segments, textSegment{text: literal.String() + text})
		}
		before, isEscaped := strings.CutSuffix(before, `\`)
		end := strings.IndexAny(after, "{}")
		isClosed := end >= 0 && after[end] == '}'
		followsBrace := before == "" && strings.HasSuffix(literal.String(), "{")
		isDoubled := isClosed && followsBrace && strings.HasPrefix(after[end:], "}}")

		var found *placeholder
		if isClosed && !isEscaped && !isDoubled {
			found = p.parsePlaceholder(after[:end], pos, isInlineNameRune)
		}
		if found == nil {
			literal.WriteString(before + "{")
			text = after
			continue
		}
		literal.WriteString(strings.TrimSuffix(before, "$"))
		segments = append(segments, textSegment{text: literal.String(), placeholder: found})
		literal.Reset()
		text = after[end+1:]
	}
}

// parsePlaceholder returns nil if the text between the braces is literal or invalid.
func (p *templateParser) parsePlaceholder(text string, pos frontmatter.Pos, isNameRune func(rune) bool) *placeholder {
	name := strings.TrimSpace(text)
	derivedName, isDerived := strings.CutPrefix(name, derivedPrefix)
	var path valuePath
	switch {
	case (isDerived || name == itemsPlaceholder) && !p.isContainer:
		p.reportError(pos, "{%s} can be used only in the container template", name)
	case name == itemsPlaceholder:
		path = newKeyPath(itemsPlaceholder)
	case isDerived:
		path = p.layout.findDerivedPath(derivedName)
		if path == nil {
			p.reportError(pos, "{%s}: the schema derives no property of that name", name)
		}
	default:
		path = parsePath(name, isNameRune, false)
	}
	if path == nil {
		return nil
	}
	parsed := &placeholder{name: name, pos: pos, path: path}
	p.template.placeholders = append(p.template.placeholders, parsed)
	return parsed
}

func (p *templateParser) reportError(pos frontmatter.Pos, format string, args ...any) {
	p.problems = append(p.problems, frontmatter.NewDiagnostic(p.template.path, pos, format, args...))
}
