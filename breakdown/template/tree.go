package template

import "github.com/climpt-go/climpt/frontmatter2schema/frontmatter"

// Node is a [*Text], [*Placeholder], [*Include], [*Output], [*Block] or [*Partial].
type Node interface {
	// GetRange returns the node's bytes in the template's Text.
	GetRange() frontmatter.Range
}

// Text is literal text. Its range excludes the white space that adjacent tags remove.
type Text struct{ frontmatter.Range }

// Placeholder is {uv-NAME} or a built-in variable such as {input_text}.
type Placeholder struct {
	frontmatter.Range
	Name       string // without UserVariablePrefix
	Builtin    bool
	InCodeSpan bool // a Markdown code span holds only this placeholder
}

// Include is {include:PATH}, or the target of a [Partial].
type Include struct {
	frontmatter.Range
	Name       string
	IsPath     bool // Name is a path, not the name of a partial
	InCodeSpan bool // a Markdown code span holds only this include
}

// Output is {{expression}}.
type Output struct {
	frontmatter.Range
	Expression Expression
}

// Block is {{#helper}} with its else branches and its closing tag.
type Block struct {
	frontmatter.Range
	Branches []Branch
}

// Branch is one section of a block.
type Branch struct {
	Call       *Call    // nil for a plain {{else}}
	Parameters []string // of "as |item index|"
	Nodes      []Node
}

// Partial is {{> name context key=value}}.
type Partial struct {
	Include
	Context Expression // nil means the current context
	Options []Option
	Indent  string // precedes each line of the output
}

// Expression is a [*Literal], [*Path] or [*Call].
type Expression interface {
	// GetRange returns the expression's bytes in the template's Text.
	GetRange() frontmatter.Range
	isExpression()
}

// Literal is a string, number, boolean or null. Its Value is nil for undefined.
type Literal struct {
	frontmatter.Range
	Value *frontmatter.Value
}

// Path selects a value, as in a.b, ../a or @root.a.
type Path struct {
	frontmatter.Range
	Origin Origin
	// Depth is the count of "../". For OriginParameter it is the index among the block
	// parameters in scope, outermost first.
	Depth    int
	Segments []string // the property names after the origin
	Bare     bool     // it starts with a name, not with this, ./, ../ or @
}

// Origin is the value at which a [Path] starts.
type Origin uint8

// The origins of a path.
const (
	OriginContext   Origin = iota
	OriginParameter        // a block parameter
	OriginRoot             // @root
	OriginIndex            // @index
	OriginKey              // @key
	OriginFirst            // @first
	OriginLast             // @last
)

// Call applies a helper.
type Call struct {
	frontmatter.Range
	Helper    string
	Arguments []Expression
	Options   []Option
}

// Option is a key=value pair of a call or a partial.
type Option struct {
	Key   string
	Value Expression
}

// GetRange implements [Node].
func (t *Text) GetRange() frontmatter.Range { return t.Range }

// GetRange implements [Node].
func (p *Placeholder) GetRange() frontmatter.Range { return p.Range }

// GetRange implements [Node].
func (i *Include) GetRange() frontmatter.Range { return i.Range }

// GetRange implements [Node].
func (o *Output) GetRange() frontmatter.Range { return o.Range }

// GetRange implements [Node].
func (b *Block) GetRange() frontmatter.Range { return b.Range }

// GetRange implements [Expression].
func (l *Literal) GetRange() frontmatter.Range { return l.Range }

// GetRange implements [Expression].
func (p *Path) GetRange() frontmatter.Range { return p.Range }

// GetRange implements [Expression].
func (c *Call) GetRange() frontmatter.Range { return c.Range }

func (*Literal) isExpression() {}
func (*Path) isExpression()    {}
func (*Call) isExpression()    {}

// findOption returns the expression of an option, or nil.
func (c *Call) findOption(key string) Expression {
	for _, option := range c.Options {
		if option.Key == key {
			return option.Value
		}
	}
	return nil
}
