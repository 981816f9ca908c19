package export

import (
	"strings"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/breakdown/template"
	"github.com/climpt-go/climpt/climpt/format"
	"github.com/climpt-go/climpt/climpt/internal/shell"
)

// formatDelegation returns a file that tells the agent to run 'climpt run' and to follow its output.
func formatDelegation(target *format.Target, prompt *breakdown.Prompt, document format.Document) (string, error) {
	document.Sections = []string{formatInstructions(prompt, true), "\n"}
	text, err := target.FormatDocument(document)
	if err == nil {
		return text, nil
	}
	// A variable's description or default has syntax of the client.
	document.Sections[0] = formatInstructions(prompt, false)
	return target.FormatDocument(document)
}

// formatInstructions returns the text that precedes the user's request.
func formatInstructions(prompt *breakdown.Prompt, describesVariables bool) string {
	var text strings.Builder
	text.WriteString("Run this shell command in the project, and then follow the instructions that it prints:\n\n")
	text.WriteString("```sh\n" + formatCommandLine(prompt) + "\n```\n\n")
	options := listOptions(prompt, describesVariables)
	if len(options) > 0 {
		text.WriteString("Take the values of these options from the request below, and ask the user for any required one that it lacks:\n\n")
		text.WriteString("- " + strings.Join(options, "\n- ") + "\n\n")
	}
	switch {
	case format.UsesPositions(prompt):
		text.WriteString("Replace ARGS by the arguments in the request, in order, each quoted for the shell.\n\n")
	case prompt.TakesInput():
		text.WriteString("Replace INPUT by the text of the request, quoted for the shell.\n\n")
	}
	text.WriteString("Request: ")
	return text.String()
}

func formatCommandLine(prompt *breakdown.Prompt) string {
	words := []string{"climpt", "run", shell.QuoteArgument(prompt.File.Name.FormatPath())}
	if prompt.File.Variant != breakdown.DefaultVariant {
		words = append(words, "--edition="+shell.QuoteArgument(prompt.File.Variant))
	}
	for _, variable := range prompt.ListVariables() {
		if variable.Required {
			words = append(words, shell.QuoteArgument(breakdown.VariableOptionPrefix+variable.Name)+"=VALUE")
		}
	}
	switch {
	case format.UsesPositions(prompt):
		words = append(words, "--", "ARGS")
	case prompt.TakesInput():
		words = append(words, "--", "INPUT")
	}
	return strings.Join(words, " ")
}

func listOptions(prompt *breakdown.Prompt, describesVariables bool) []string {
	var options []string
	for _, variable := range prompt.ListVariables() {
		option := "`" + breakdown.VariableOptionPrefix + variable.Name + "=VALUE`"
		help := strings.Join(strings.Fields(breakdown.FormatVariableHelp(variable)), " ")
		if describesVariables && help != "" {
			option += ": " + help
		}
		options = append(options, option)
	}
	if prompt.Uses(template.VarInputFile) || prompt.Uses(template.VarInputFiles) {
		options = append(options, "`--from=FILE`: an input file; may repeat")
	}
	if prompt.Uses(template.VarDestination) {
		options = append(options, "`--destination=PATH`: the output path")
	}
	return options
}
