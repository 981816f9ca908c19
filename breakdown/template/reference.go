package template

import (
	"slices"
	"strings"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// Reference summarizes the uses of one top-level variable. Its range is that of the
// first use that is neither ambiguous nor a code span, or else of the first use.
type Reference struct {
	frontmatter.Range
	Template *Template
	Name     string // without UserVariablePrefix
	Builtin  bool
	// OnlyInCodeSpans reports that every use is a code span that holds only the placeholder.
	OnlyInCodeSpans bool
	// Required reports that every evaluation prints the variable: it has a placeholder,
	// or Handlebars prints it outside any block.
	Required bool
	// Ambiguous reports that every use is a bare name inside each, with or a partial's
	// context, where it may name a property instead.
	Ambiguous bool
	// Iterated reports that an each block iterates over the variable itself.
	Iterated bool
}

// maxVisitCount bounds the distinct scopes in which one partial is analyzed. Their number
// can be exponential in the size of a program.
const maxVisitCount = 64

// staticScope is what is known of the evaluation state without any data.
type staticScope struct {
	template    *Template
	topLevel    bool     // the template's own context is the top level
	depth       int      // the enclosing each and with blocks in the template
	conditional bool     // a block encloses the node
	optionNames []string // the keys that enclosing partial calls add to the context, sorted
}

type visitKey struct {
	template    *Template
	topLevel    bool
	conditional bool
	optionNames string
}

type referenceKey struct {
	name    string
	builtin bool
}

type referenceCollector struct {
	program     *Program
	indexes     map[referenceKey]int
	visited     map[visitKey]bool
	visitCounts map[*Template]int
}

func collectReferences(program *Program) {
	c := referenceCollector{
		program:     program,
		indexes:     map[referenceKey]int{},
		visited:     map[visitKey]bool{},
		visitCounts: map[*Template]int{},
	}
	root := program.Templates[0]
	c.visitNodes(root.Nodes, staticScope{template: root, topLevel: true})
}

func (c *referenceCollector) visitNodes(nodes []Node, scope staticScope) {
	for _, node := range nodes {
		switch node := node.(type) {
		case *Placeholder:
			c.addUse(Reference{
				Range:           node.Range,
				Template:        scope.template,
				Name:            node.Name,
				Builtin:         node.Builtin,
				OnlyInCodeSpans: node.InCodeSpan,
				Required:        true,
			})
		case *Include:
			c.visitTarget(node, scope)
		case *Output:
			c.visitExpression(node.Expression, scope, !scope.conditional)
		case *Partial:
			c.visitPartial(node, scope)
		case *Block:
			for _, branch := range node.Branches {
				c.visitBranch(branch, scope)
			}
		}
	}
}

func (c *referenceCollector) visitBranch(branch Branch, scope staticScope) {
	scope.conditional = true
	if call := branch.Call; call != nil {
		if path, isPath := call.Arguments[0].(*Path); isPath && call.Helper == helperEach {
			c.visitPath(path, scope, Reference{Iterated: len(path.Segments) == 1})
		} else {
			c.visitExpression(call, scope, false)
		}
		keepsContext := call.Helper == helperWith && isCurrentContext(call.Arguments[0])
		if (call.Helper == helperEach || call.Helper == helperWith) && !keepsContext {
			scope.depth++
		}
	}
	c.visitNodes(branch.Nodes, scope)
}

func isCurrentContext(expression Expression) bool {
	path, isPath := expression.(*Path)
	return isPath && path.Origin == OriginContext && path.Depth == 0 && len(path.Segments) == 0
}

func (c *referenceCollector) visitPartial(partial *Partial, scope staticScope) {
	inner := staticScope{conditional: scope.conditional}
	path, isPath := partial.Context.(*Path)
	if partial.Context == nil {
		path = &Path{}
		isPath = true
	}
	if isPath && len(path.Segments) == 0 {
		inner.topLevel = scope.startsAtTopLevel(path)
		inner.optionNames = scope.getOptionNames(path)
	} else {
		c.visitExpression(partial.Context, scope, false)
	}
	if len(partial.Options) > 0 {
		names := slices.Clone(inner.optionNames)
		for _, option := range partial.Options {
			c.visitExpression(option.Value, scope, false)
			names = append(names, option.Key)
		}
		slices.Sort(names)
		inner.optionNames = slices.Compact(names)
	}
	c.visitTarget(&partial.Include, inner)
}

func (c *referenceCollector) visitTarget(include *Include, scope staticScope) {
	target := c.program.targets[include]
	if target == nil {
		return
	}
	scope.template = target
	if c.visitCounts[target] >= maxVisitCount {
		// In this scope every name is ambiguous, which is true of any caller.
		scope = staticScope{template: target, conditional: true}
	}
	key := visitKey{target, scope.topLevel, scope.conditional, strings.Join(scope.optionNames, "\x00")}
	if c.visited[key] {
		return
	}
	c.visited[key] = true
	c.visitCounts[target]++
	c.visitNodes(target.Nodes, scope)
}

func (c *referenceCollector) visitExpression(expression Expression, scope staticScope, required bool) {
	switch expression := expression.(type) {
	case *Path:
		if slices.Contains(expression.Segments, "content") && scope.maySelectInputFile(expression) {
			c.program.UsesFileContent = true
		}
		c.visitPath(expression, scope, Reference{Required: required})
	case *Call:
		for _, argument := range expression.Arguments {
			path, isPath := argument.(*Path)
			if isPath && expression.Helper == helperJSON && scope.maySelectInputFile(path) {
				c.program.UsesFileContent = true
			}
			c.visitExpression(argument, scope, required && expression.Helper != helperSection)
		}
		for _, option := range expression.Options {
			c.visitExpression(option.Value, scope, required && expression.Helper == helperMedia && option.Key == "url")
		}
	}
}

// visitPath takes from use what the path's position implies: Required and Iterated.
func (c *referenceCollector) visitPath(path *Path, scope staticScope, use Reference) {
	topLevel := scope.startsAtTopLevel(path)
	if len(path.Segments) == 0 {
		c.program.UsesRootContext = c.program.UsesRootContext || topLevel
		return
	}
	if _, isOption := slices.BinarySearch(scope.getOptionNames(path), path.Segments[0]); isOption {
		return
	}
	if !topLevel && !path.Bare {
		return
	}
	name := strings.TrimPrefix(path.Segments[0], UserVariablePrefix)
	c.addUse(Reference{
		Range:     path.Range,
		Template:  scope.template,
		Name:      name,
		Builtin:   IsBuiltin(name),
		Required:  use.Required && topLevel,
		Ambiguous: !topLevel,
		Iterated:  use.Iterated && topLevel,
	})
}

// maySelectInputFile reports whether path may lead to input_files or into one of its elements.
func (s staticScope) maySelectInputFile(path *Path) bool {
	return !s.startsAtTopLevel(path) || len(path.Segments) > 0 && path.Segments[0] == VarInputFiles
}

func (s staticScope) startsAtTopLevel(path *Path) bool {
	return path.Origin == OriginRoot || s.topLevel && s.startsAtTemplateContext(path)
}

func (s staticScope) startsAtTemplateContext(path *Path) bool {
	return path.Origin == OriginContext && path.Depth == s.depth
}

// getOptionNames returns the partial options that are properties of the path's origin.
func (s staticScope) getOptionNames(path *Path) []string {
	if !s.startsAtTemplateContext(path) {
		return nil
	}
	return s.optionNames
}

func (c *referenceCollector) addUse(use Reference) {
	key := referenceKey{use.Name, use.Builtin}
	index, found := c.indexes[key]
	if !found {
		c.indexes[key] = len(c.program.References)
		c.program.References = append(c.program.References, use)
		return
	}
	reference := &c.program.References[index]
	if !reference.isDefinite() && use.isDefinite() {
		reference.Range = use.Range
		reference.Template = use.Template
	}
	reference.OnlyInCodeSpans = reference.OnlyInCodeSpans && use.OnlyInCodeSpans
	reference.Ambiguous = reference.Ambiguous && use.Ambiguous
	reference.Required = reference.Required || use.Required
	reference.Iterated = reference.Iterated || use.Iterated
}

func (r *Reference) isDefinite() bool {
	return !r.Ambiguous && !r.OnlyInCodeSpans
}
