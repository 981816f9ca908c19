package format

import (
	"fmt"
	"slices"
	"strings"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/breakdown/template"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// The names of built-in placeholders. That of a position is its own text.
const (
	allArgumentsName = "arguments"
	escapeName       = "escape" // a backslash that is not printed
)

// position is a placeholder for one argument.
type position struct {
	index        int
	takesRest    bool // it also takes the arguments after index
	staysIfUnset bool // without an argument it stays as written, instead of being empty
}

// commandBody collects the placeholders of a slash command, and binds them.
type commandBody struct {
	source            template.Source
	placeholders      []template.Placeholder
	allArgumentsCount int
	positions         map[string]position // by placeholder name
	// findDirective returns the offset of the first directive in a text, or -1. It may be nil.
	findDirective func(text string) int
}

func (b *commandBody) addBuiltin(start, end int, name string) {
	b.placeholders = append(b.placeholders, template.Placeholder{Range: frontmatter.Range{Start: start, End: end}, Name: name, Builtin: true})
}

func (b *commandBody) addVariable(start, end int, name string) {
	b.placeholders = append(b.placeholders, template.Placeholder{Range: frontmatter.Range{Start: start, End: end}, Name: name})
}

func (b *commandBody) addAllArguments(start, end int) {
	b.addBuiltin(start, end, allArgumentsName)
	b.allArgumentsCount++
}

func (b *commandBody) addPosition(start, end int, value position) {
	if b.positions == nil {
		b.positions = map[string]position{}
	}
	name := b.source.Text[start:end]
	b.positions[name] = value
	b.addBuiltin(start, end, name)
}

// scanText calls parse with each offset at which opening occurs. parse returns the offset
// at which to continue, or 0 if there is no placeholder.
func (b *commandBody) scanText(opening string, parse func(start int) (end int)) error {
	for offset := 0; ; {
		index := strings.Index(b.source.Text[offset:], opening)
		if index < 0 {
			return nil
		}
		start := offset + index
		offset = max(parse(start), start+1)
		if len(b.placeholders) > template.MaxElementCount {
			return new(frontmatter.NewDiagnostic(b.source.Path, b.source.Start, "the prompt has more than the limit of %d placeholders",
				template.MaxElementCount))
		}
	}
}

// completePrompt sets the prompt's Template and Bind.
func (b *commandBody) completePrompt(prompt *breakdown.Prompt) *breakdown.Prompt {
	prompt.Template = template.New(b.source, b.placeholders)
	prompt.Bind = func(invocation breakdown.Invocation) breakdown.Binding {
		binding := b.bindArguments(invocation)
		binding.Warnings = b.listDirectiveWarnings()
		return binding
	}
	return prompt
}

// bindArguments fills the placeholders, and appends the arguments and input that none takes.
func (b *commandBody) bindArguments(invocation breakdown.Invocation) breakdown.Binding {
	values := map[string]string{escapeName: "", allArgumentsName: invocation.ArgumentText}
	unusedArguments := b.bindPositions(invocation, values)
	unusedInput := invocation.Input
	if b.allArgumentsCount > 0 {
		unusedArguments = ""
	}
	// Input may be long, so it is never repeated.
	if b.allArgumentsCount == 1 && invocation.ArgumentText == "" {
		values[allArgumentsName] = invocation.Input
		unusedInput = ""
	}
	return breakdown.Binding{Values: values, Appended: []string{unusedArguments, unusedInput}}
}

// bindPositions adds the value of each position to values, and returns the arguments that none takes.
func (b *commandBody) bindPositions(invocation breakdown.Invocation, values map[string]string) string {
	arguments := invocation.Arguments
	isUsed := make([]bool, len(arguments))
	for name, position := range b.positions {
		if position.index >= len(arguments) {
			if !position.staysIfUnset {
				values[name] = ""
			}
			continue
		}
		end := position.index + 1
		if position.takesRest {
			end = len(arguments)
		}
		values[name] = strings.Join(arguments[position.index:end], " ")
		for index := position.index; index < end; index++ {
			isUsed[index] = true
		}
	}
	var unused []string
	for index, argument := range arguments {
		if !isUsed[index] {
			unused = append(unused, argument)
		}
	}
	if len(unused) == len(arguments) {
		return invocation.ArgumentText // It keeps the caller's quotes and line breaks.
	}
	return strings.Join(unused, " ")
}

// listDirectiveWarnings returns one warning if the body has any directive.
func (b *commandBody) listDirectiveWarnings() []string {
	if b.findDirective == nil {
		return nil
	}
	offset := b.findDirective(b.source.Text)
	if offset < 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s: directives such as %s stay as text: Climpt never runs a command or inserts a file for a prompt",
		b.source.Path, quoteSyntax(b.source.Text[offset:]))}
}

// UsesPositions reports whether a loaded prompt has a placeholder for a single argument, such as $1.
func UsesPositions(prompt *breakdown.Prompt) bool {
	return slices.ContainsFunc(prompt.Program.References, func(reference template.Reference) bool {
		return reference.Builtin && strings.HasPrefix(reference.Name, "$") && reference.Name != skillDirectoryVariable
	})
}

// GetArgumentHint returns the prompt's argument-hint as written, or "".
func GetArgumentHint(prompt *breakdown.Prompt) string {
	hint := prompt.Metadata.Get("argument-hint")
	if hint.Is(frontmatter.List) { // An unquoted [hint] is a YAML list.
		return "[" + strings.Join(hint.Strings(), ", ") + "]"
	}
	return hint.String()
}
