package template

import (
	"slices"
	"strings"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// parser builds the syntax tree from tokens, and resolves helpers and block parameters.
type parser struct {
	template   *Template
	tokens     tokenList
	index      int      // of the next token
	blockDepth int      // the count of enclosing blocks
	parameters []string // the block parameters in scope, outermost first
}

func parseHandlebars(t *Template) ([]Node, error) {
	tokens, err := scanTokens(t)
	if err != nil {
		return nil, err
	}
	p := parser{template: t, tokens: tokenList{text: t.Text, items: tokens}}
	nodes, err := p.parseNodes()
	if err != nil {
		return nil, err
	}
	if p.index < len(tokens) {
		r := tokens[p.index].Range
		return nil, t.newError(r, "unexpected %s: no block is open", truncateText(t.getText(r)))
	}
	return nodes, nil
}

// parseNodes stops at an else tag, a closing tag or the end of the template.
func (p *parser) parseNodes() ([]Node, error) {
	var nodes []Node
	for ; p.index < len(p.tokens.items); p.index++ {
		current := &p.tokens.items[p.index]
		var node Node
		var err error
		switch current.kind {
		case tokenElse, tokenClose:
			return nodes, nil
		case tokenComment:
			p.tokens.trimAroundLineTag(p.index)
			continue
		case tokenText:
			node = current.text
		case tokenOutput:
			node, err = p.parseOutput(current)
		case tokenPartial:
			node, err = p.parsePartial(current)
		case tokenOpen:
			node, err = p.parseBlock(current)
		}
		if err != nil {
			return nil, err
		}
		nodes = append(nodes, node)
	}
	return nodes, nil
}

func (p *parser) parseOutput(tag *token) (Node, error) {
	p.tokens.applyTildes(p.index)
	content := tag.content
	head := content.head
	if literal, isLiteral := head.(*Literal); isLiteral {
		// In Handlebars, {{"a b"}} and {{1}} name properties.
		head = &Path{Range: literal.Range, Segments: []string{p.template.getName(literal)}, Bare: true}
	}
	if err := p.resolveExpression(head); err != nil {
		return nil, err
	}
	path, isPath := head.(*Path)
	namesHelper := isPath && path.Bare && getHelperSignature(p.template.getName(path)).kind != unknownHelper
	if !namesHelper && !content.hasOperands() {
		return &Output{Range: tag.Range, Expression: head}, nil
	}
	call := p.template.newCall(content)
	return &Output{Range: tag.Range, Expression: call}, p.resolveCall(call, tag.Range, valueHelper, messageHelper)
}

func (p *parser) parsePartial(tag *token) (Node, error) {
	content := tag.content
	if _, isDynamic := content.head.(*Call); isDynamic {
		return nil, p.template.newError(tag.Range, "the name of a partial must be constant")
	}
	name := p.template.getName(content.head)
	literal, isLiteral := content.head.(*Literal)
	isPath := isLiteral && literal.Value.Is(frontmatter.String) && strings.ContainsAny(name, "./")
	if !isPath && (name == "" || strings.ContainsAny(name, `/\`)) {
		return nil, p.template.newError(tag.Range, "invalid partial name %q: a path must be quoted and use /", truncateText(name))
	}
	if len(content.arguments) > 1 {
		return nil, p.template.newError(tag.Range, "partial %q takes one context, got %d", truncateText(name), len(content.arguments))
	}
	partial := &Partial{Include: Include{Range: tag.Range, Name: name, IsPath: isPath}, Options: content.options}
	if len(content.arguments) == 1 {
		partial.Context = content.arguments[0]
	}
	partial.Indent = p.tokens.trimAroundLineTag(p.index)
	return partial, p.resolveOperands(content.arguments, content.options)
}

// parseBlock leaves p.index at the closing tag.
func (p *parser) parseBlock(open *token) (Node, error) {
	if p.blockDepth == MaxNestingDepth {
		return nil, p.template.newError(open.Range, "blocks exceed the nesting limit of %d", MaxNestingDepth)
	}
	helper := p.template.getName(open.content.head)
	p.blockDepth++
	block := &Block{}
	tagIndexes := make([]int, 0, 4)
	for p.index < len(p.tokens.items) && p.tokens.items[p.index].kind != tokenClose {
		tag := &p.tokens.items[p.index]
		if count := len(block.Branches); count > 0 && block.Branches[count-1].Call == nil {
			return nil, p.template.newError(tag.Range, "unexpected else: {{#%s}} already has a final {{else}}", helper)
		}
		tagIndexes = append(tagIndexes, p.index)
		branch, err := p.parseBranch(tag)
		if err != nil {
			return nil, err
		}
		block.Branches = append(block.Branches, branch)
	}
	p.blockDepth--
	if err := p.validateClosingTag(open, helper); err != nil {
		return nil, err
	}
	block.Range = newRange(open.Start, p.tokens.items[p.index].End)
	p.tokens.trimAroundBlock(append(tagIndexes, p.index))
	return block, nil
}

func (p *parser) validateClosingTag(open *token, helper string) error {
	if p.index == len(p.tokens.items) {
		return p.template.newError(open.Range, "unclosed block {{#%s}}: expected {{/%[1]s}}", helper)
	}
	closing := &p.tokens.items[p.index]
	if p.template.getName(closing.content.head) != helper || closing.content.hasOperands() {
		position := p.template.GetPosition(closing.Start)
		return p.template.newError(open.Range, "unclosed block {{#%s}}: expected {{/%[1]s}}, found %s at %d:%d",
			helper, truncateText(p.template.getText(closing.Range)), position.Line, position.Col)
	}
	return nil
}

func (p *parser) parseBranch(tag *token) (Branch, error) {
	branch := Branch{Parameters: tag.parameters}
	if tag.content != nil {
		branch.Call = p.template.newCall(tag.content)
		if err := p.resolveCall(branch.Call, tag.Range, blockHelper); err != nil {
			return Branch{}, err
		}
		signature := getHelperSignature(branch.Call.Helper)
		if len(tag.parameters) > signature.parameterCount {
			return Branch{}, p.template.newError(tag.Range, "too many block parameters: expected %s", signature.formatUsage(branch.Call.Helper))
		}
	}
	outerCount := len(p.parameters)
	p.parameters = append(p.parameters, tag.parameters...)
	p.index++
	var err error
	branch.Nodes, err = p.parseNodes()
	p.parameters = p.parameters[:outerCount]
	return branch, err
}

// resolveCall validates a call against its helper's signature, and reports errors at r.
func (p *parser) resolveCall(call *Call, r frontmatter.Range, allowedKinds ...helperKind) error {
	signature := getHelperSignature(call.Helper)
	if signature.kind == unknownHelper {
		expected := "lookup, json, role, media, history or section"
		if allowedKinds[0] == blockHelper {
			expected = "if, unless, each, with, ifEquals or unlessEquals"
		}
		return p.template.newError(r, "unknown helper %q: expected %s", truncateText(call.Helper), expected)
	}
	argumentCount := len(call.Arguments)
	isValid := slices.Contains(allowedKinds, signature.kind) &&
		argumentCount >= signature.minArgumentCount && argumentCount <= signature.maxArgumentCount &&
		(call.Helper != helperMedia || call.findOption("url") != nil)
	if !isValid {
		hint := ""
		if argumentCount == 0 && len(call.Options) == 0 && allowedKinds[0] != blockHelper {
			hint = "; write {{this." + call.Helper + "}} for a variable of that name"
		}
		return p.template.newError(r, "invalid use of helper %q: expected %s%s", call.Helper, signature.formatUsage(call.Helper), hint)
	}
	if call.Helper == helperRole {
		if literal, isLiteral := call.Arguments[0].(*Literal); isLiteral {
			if _, err := parseRole(literal.Value.String()); err != nil {
				return p.template.newError(r, "%v", err)
			}
		}
	}
	return p.resolveOperands(call.Arguments, call.Options)
}

func (p *parser) resolveOperands(arguments []Expression, options []Option) error {
	for _, argument := range arguments {
		if err := p.resolveExpression(argument); err != nil {
			return err
		}
	}
	for _, option := range options {
		if err := p.resolveExpression(option.Value); err != nil {
			return err
		}
	}
	return nil
}

func (p *parser) resolveExpression(expression Expression) error {
	switch expression := expression.(type) {
	case *Call:
		return p.resolveCall(expression, expression.Range, valueHelper)
	case *Path:
		p.resolveParameter(expression)
	}
	return nil
}

// resolveParameter binds a path that starts with the name of a block parameter.
func (p *parser) resolveParameter(path *Path) {
	if !path.Bare {
		return
	}
	for index, name := range slices.Backward(p.parameters) {
		if name == path.Segments[0] {
			*path = Path{Range: path.Range, Origin: OriginParameter, Depth: index, Segments: path.Segments[1:]}
			return
		}
	}
}

func (t *Template) newCall(content *invocation) *Call {
	return &Call{Range: content.Range, Helper: t.getName(content.head), Arguments: content.arguments, Options: content.options}
}

// getName returns an expression as the name of a helper, a partial or a property.
func (t *Template) getName(expression Expression) string {
	switch expression := expression.(type) {
	case *Literal:
		if expression.Value.IsScalar() {
			return expression.Value.Text
		}
	case *Path:
		if expression.Bare && len(expression.Segments) == 1 {
			return expression.Segments[0]
		}
	}
	return t.getText(expression.GetRange())
}
