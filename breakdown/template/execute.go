package template

import (
	"errors"
	"slices"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// ErrMissingValue is the cause of the error for printing a top-level variable that has
// no value and is not optional.
var ErrMissingValue = errors.New("missing value")

// ErrUnknownDataVariable is the cause of the parse error for an unknown @name. In dotprompt,
// that is a value from the calling application.
var ErrUnknownDataVariable = errors.New("unknown data variable")

// Data holds the values of one evaluation. Any field may be nil.
type Data struct {
	Variables *frontmatter.Value            // an object; keys have no UserVariablePrefix
	Builtins  map[string]*frontmatter.Value // by VarInputText and the other names
	// IsOptional reports whether a variable without a value prints nothing.
	IsOptional func(name string) bool
}

// Execute evaluates the program. A [Placeholder] without a value stays as written, so
// the caller checks References first. Handlebars messages of only white space are
// dropped, so the result can be empty. Any error is a [*frontmatter.Diagnostic].
func (p *Program) Execute(data Data) ([]Message, error) {
	root := p.Templates[0]
	e := evaluator{program: p, data: data, topLevel: newTopLevel(data.Variables), template: root}
	e.contexts = append(make([]value, 0, 4), value{data: e.topLevel})
	e.output.current.Role = RoleUser
	e.output.buffer = make([]byte, 0, min(2*len(root.Text), chunkSize))
	if err := e.executeNodes(root.Nodes); err != nil {
		return nil, err
	}
	return e.output.finishMessages(root.Syntax == SyntaxPlaceholders), nil
}

// newTopLevel returns the object that this and @root denote, which has no built-in variable as a key.
func newTopLevel(variables *frontmatter.Value) *frontmatter.Value {
	isBuiltinField := func(field frontmatter.Field) bool { return IsBuiltin(field.Key) }
	fields := variables.Entries()
	if slices.ContainsFunc(fields, isBuiltinField) {
		fields = slices.DeleteFunc(slices.Clone(fields), isBuiltinField)
	}
	return &frontmatter.Value{Kind: frontmatter.Object, Fields: fields}
}

// evaluator is the state of one evaluation.
type evaluator struct {
	program   *Program
	data      Data
	topLevel  *frontmatter.Value
	output    messageWriter
	stepCount int

	// A partial resets these three: it sees no outer context or block parameter.
	template   *Template
	contexts   []value // innermost last
	parameters []value

	iterations   []iteration // of the enclosing each blocks, innermost last
	includeDepth int
	fieldIndexes map[*frontmatter.Value]map[string]*frontmatter.Value
}

func (e *evaluator) getContext() value {
	return e.contexts[len(e.contexts)-1]
}

func (e *evaluator) isOverLimit() bool {
	return e.stepCount > MaxStepCount || e.output.isOverLimit()
}

func (e *evaluator) newLimitError(r frontmatter.Range) error {
	if e.output.isOverLimit() {
		return e.template.newError(r, "the rendered prompt is larger than the limit of %d MiB", MaxOutputSize>>20)
	}
	return e.template.newError(r, "the evaluation exceeds the limit of %d steps", MaxStepCount)
}

func (e *evaluator) executeNodes(nodes []Node) error {
	for _, node := range nodes {
		e.stepCount++
		var err error
		switch node := node.(type) {
		case *Text:
			e.output.writeText(e.template.getText(node.Range))
		case *Placeholder:
			e.executePlaceholder(node)
		case *Include:
			err = e.executeInclude(node, e.getContext())
		case *Output:
			err = e.executeOutput(node)
		case *Block:
			err = e.executeBlock(node)
		case *Partial:
			err = e.executePartial(node)
		}
		if err != nil {
			return err
		}
		if e.isOverLimit() {
			return e.newLimitError(node.GetRange())
		}
	}
	return nil
}

func (e *evaluator) executePlaceholder(placeholder *Placeholder) {
	var data *frontmatter.Value
	if placeholder.Builtin {
		data = e.data.Builtins[placeholder.Name]
	} else {
		data = e.getField(e.data.Variables, placeholder.Name)
	}
	switch {
	case data.IsScalar():
		e.output.writeText(data.Text)
	case data != nil:
		// The simple syntax has no json helper, so it prints a map as JSON.
		text, printable := e.formatText(value{data: data})
		if !printable {
			text = e.formatJSON(value{data: data}, "")
		}
		e.output.writeText(text)
	case !e.isOptional(placeholder.Name):
		e.output.writeText(e.template.getText(placeholder.Range))
	}
}

func (e *evaluator) isOptional(name string) bool {
	return e.data.IsOptional != nil && e.data.IsOptional(name)
}

func (e *evaluator) executeOutput(output *Output) error {
	if call, isCall := output.Expression.(*Call); isCall {
		switch call.Helper {
		case helperRole:
			return e.executeRole(call, output.Range)
		case helperMedia:
			return e.executeMedia(call, output.Range)
		case helperHistory:
			e.output.startMessage(RoleAssistant)
			return nil
		case helperSection:
			return nil
		}
	}
	text, err := e.evaluateText(output.Expression, output.Range)
	if err != nil {
		return err
	}
	e.output.writeText(text)
	return nil
}

// messageStepCount is the cost of a message or media part. It bounds their memory.
const messageStepCount = 16

func (e *evaluator) executeRole(call *Call, r frontmatter.Range) error {
	name, err := e.evaluateText(call.Arguments[0], r)
	if err != nil {
		return err
	}
	role, err := parseRole(name)
	if err != nil {
		return e.template.newError(r, "%v", err)
	}
	e.stepCount += messageStepCount
	e.output.startMessage(role)
	return nil
}

func (e *evaluator) executeMedia(call *Call, r frontmatter.Range) error {
	url, err := e.evaluateText(call.findOption("url"), r)
	if err != nil || url == "" {
		return err
	}
	contentType := e.evaluateOption(call, "contentType").data.String()
	e.stepCount += messageStepCount
	e.output.writeMedia(url, contentType)
	return nil
}

// evaluateText returns an expression as it prints, and reports errors at r.
func (e *evaluator) evaluateText(expression Expression, r frontmatter.Range) (string, error) {
	result := e.evaluateExpression(expression)
	if missing := result.missing; missing != nil {
		if missing.shadowed {
			return "", e.template.newError(r, "the current context has no property %q: write @root.%[1]s for the top-level variable", missing.name)
		}
		return "", e.template.wrapError(r, ErrMissingValue, "variable %q has no value: give it one, or declare it optional", missing.name)
	}
	text, printable := e.formatText(result)
	if !printable {
		source := truncateText(e.template.getText(expression.GetRange()))
		return "", e.template.newError(r, "cannot print %s, which is or contains a map: print a property, or use the json helper", source)
	}
	return text, nil
}

func (e *evaluator) executePartial(partial *Partial) error {
	context := e.getContext()
	if partial.Context != nil {
		context = e.evaluateExpression(partial.Context)
	}
	if len(partial.Options) > 0 {
		options := &optionLayer{outer: context.options, properties: make([]property, len(partial.Options))}
		for index, option := range partial.Options {
			options.properties[index] = property{key: option.Key, value: e.evaluateExpression(option.Value)}
		}
		context.options = options
		if !context.data.Is(frontmatter.Object) {
			context = value{options: options}
		}
	}
	if partial.Indent != "" {
		e.output.pushIndent(partial.Indent)
		defer e.output.popIndent()
	}
	return e.executeInclude(&partial.Include, context)
}

func (e *evaluator) executeInclude(include *Include, context value) error {
	target := e.program.targets[include]
	if target == nil {
		e.output.writeText(e.template.getText(include.Range))
		return nil
	}
	if e.includeDepth == MaxIncludeDepth {
		return e.template.newDepthError(include)
	}
	outerTemplate := e.template
	outerContexts := e.contexts
	outerParameters := e.parameters
	e.template = target
	e.contexts = append(e.contexts[len(e.contexts):], context)
	e.parameters = e.parameters[len(e.parameters):]
	e.includeDepth++
	err := e.executeNodes(target.Nodes)
	e.includeDepth--
	e.template = outerTemplate
	e.contexts = outerContexts
	e.parameters = outerParameters
	return err
}
