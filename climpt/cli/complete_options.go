package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/climpt-go/climpt/breakdown"
	render "github.com/climpt-go/climpt/breakdown/cli"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

// operandCompleter is what differs between the command lines that take render options.
type operandCompleter struct {
	// addOperands adds the candidates for the next operand.
	addOperands func(c *completer, args breakdown.Args)
	// selectPrompt returns the request for the prompt that the operands so far name.
	selectPrompt func(project *breakdown.Project, args breakdown.Args) (breakdown.Request, error)
}

// newRenderCompletion completes the command line that renders a prompt by its words.
func newRenderCompletion(p *process.Process) cobra.CompletionFunc {
	return newOptionCompletion(p, operandCompleter{
		addOperands: func(c *completer, args breakdown.Args) {
			words := args.Words
			if args.Request.Profile != "" {
				words = append([]string{args.Request.Profile}, words...)
			}
			c.addNextWords("", words)
		},
		selectPrompt: func(_ *breakdown.Project, args breakdown.Args) (breakdown.Request, error) {
			name, err := args.ParseName()
			args.Request.Name = name
			return args.Request, err
		},
	})
}

// newOptionCompletion completes render options and their values, and leaves operands to operands.
func newOptionCompletion(p *process.Process, operands operandCompleter) cobra.CompletionFunc {
	return func(_ *cobra.Command, typed []string, word string) ([]cobra.Completion, cobra.ShellCompDirective) {
		args, _ := breakdown.ParseArgs(typed) // The command line is incomplete.
		flags := projectFlags{Process: p, root: args.Root}
		catalog, err := flags.openCatalog()
		if err != nil {
			return nil, noFileCompletion
		}
		option, prefix := findOpenOption(typed, word)
		c := &completer{project: catalog.Project(), prefix: prefix}
		if option == "" && !strings.HasPrefix(prefix, "-") {
			operands.addOperands(c, args)
			return c.candidates, noFileCompletion
		}
		var prompt *breakdown.Prompt
		var variants []breakdown.File
		if request, err := operands.selectPrompt(c.project, args); err == nil {
			prompt, variants = loadForCompletion(c.project, request)
		}
		directive := c.addOptionCandidates(option, prompt, variants)
		return c.candidates, directive
	}
}

// findOpenOption returns the long name of the option whose value word is, if any, and the part of word to complete.
func findOpenOption(typed []string, word string) (longName, prefix string) {
	spelling, value, hasValue := strings.Cut(word, "=")
	if option, isKnown := breakdown.FindOption(spelling); isKnown && hasValue {
		return option.Long, value
	}
	if len(typed) == 0 || strings.Contains(typed[len(typed)-1], "=") {
		return "", word
	}
	if option, isKnown := breakdown.FindOption(typed[len(typed)-1]); isKnown && option.ValueName != "" {
		return option.Long, word
	}
	return "", word
}

// loadForCompletion returns the prompt of a request, or nil, and the variants of its command.
func loadForCompletion(project *breakdown.Project, request breakdown.Request) (*breakdown.Prompt, []breakdown.File) {
	file, variants, err := render.SelectFileForHelp(project, request)
	if err != nil {
		return nil, variants
	}
	prompt, _ := breakdown.LoadPrompt(file) // Completion cannot show errors.
	return prompt, variants
}

// addOptionCandidates adds the values of an option, or the options if it is empty. prompt may be nil.
func (c *completer) addOptionCandidates(option string, prompt *breakdown.Prompt, variants []breakdown.File) cobra.ShellCompDirective {
	var declared breakdown.Options
	var variables []breakdown.Variable
	if prompt != nil {
		declared.Editions = prompt.Options.Editions
		variables = prompt.ListVariables()
	}
	editions, adaptations := breakdown.ListEditionsAndAdaptations(variants, declared)
	var values []string
	switch option {
	case "":
		c.addOptions(variables)
	case "--config":
		c.addProfiles("")
	case "--edition":
		values = editions
	case "--adaptation":
		values = adaptations
	case "--root":
		return cobra.ShellCompDirectiveFilterDirs
	default:
		values = listVariableChoices(variables, strings.TrimPrefix(option, breakdown.VariableOptionPrefix))
		if values == nil {
			return cobra.ShellCompDirectiveDefault
		}
	}
	for _, value := range values {
		c.addCandidate(value, "")
	}
	return noFileCompletion
}

func (c *completer) addOptions(variables []breakdown.Variable) {
	for _, variable := range variables {
		c.addCandidate(breakdown.VariableOptionPrefix+variable.Name, cmp.Or(breakdown.FormatVariableHelp(variable), "a variable of this prompt"))
	}
	for _, option := range breakdown.RenderOptions {
		if !strings.HasPrefix(option.Long, breakdown.VariableOptionPrefix) {
			c.addCandidate(option.Long, option.Help)
		}
	}
}

// listVariableChoices returns the values that the named variable accepts, or nil if it accepts any text.
func listVariableChoices(variables []breakdown.Variable, name string) []string {
	index := slices.IndexFunc(variables, func(variable breakdown.Variable) bool { return variable.Name == name })
	if index < 0 {
		return nil
	}
	variable := &variables[index]
	if variable.Items != nil {
		variable = variable.Items
	}
	return variable.ListChoices()
}
