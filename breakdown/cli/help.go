package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/climpt-go/climpt/breakdown"
)

const usageFormat = `Render a prompt from your library and print it.

Usage:
  %[1]s <c1> <c2> <c3> [options]            profile, action and target
  %[1]s --config=<c1> <c2> <c3> [options]
  %[1]s <c1> --help                         list a profile's commands
  %[1]s <c1> <c2> <c3> --help               describe one command

Text on stdin is the prompt's input.

Options:
%s
Subcommands:
%s`

// printHelp prints the help of the program, of a profile or of a command, by the number of words.
func (program Program) printHelp(writer io.Writer, project *breakdown.Project, args breakdown.Args) error {
	profile := args.Request.Profile
	if len(args.Words) == 0 && profile == "" {
		_, err := fmt.Fprintf(writer, usageFormat, program.Name, FormatOptions(), FormatTable("  ", program.Subcommands))
		return err
	}
	if len(args.Words) < 2 && profile != "" {
		return program.printProfileHelp(writer, project, profile)
	}
	isPartialName := len(args.Words) == 2 && profile == "" && !MatchesNativePrompt(project, args)
	if len(args.Words) == 1 || isPartialName {
		return program.printProfileHelp(writer, project, args.Words[0])
	}
	name, err := args.ParseName()
	if err != nil {
		return err
	}
	args.Request.Name = name
	return PrintCommandHelp(writer, project, args.Request, program.Name+" "+name.String())
}

// FormatOptions returns the table of render options.
func FormatOptions() string {
	rows := make([]Row, len(breakdown.RenderOptions))
	for index, option := range breakdown.RenderOptions {
		spellings := strings.TrimPrefix(option.Short+", "+option.Long+" "+option.ValueName, ", ")
		rows[index] = Row{spellings, option.Help}
	}
	return FormatTable("  ", rows)
}

func (program Program) printProfileHelp(writer io.Writer, project *breakdown.Project, profile string) error {
	files, diagnostics := project.ListFiles(breakdown.Name{Profile: profile})
	if errors.Is(diagnostics.Err(), breakdown.ErrSettings) {
		return diagnostics
	}
	var rows []Row
	for _, variants := range breakdown.GroupFilesByName(files) {
		name := variants[0].Name
		rows = append(rows, Row{name.Action + " " + name.Target, SummarizeFiles(variants)})
	}
	if len(rows) == 0 {
		profiles := cmp.Or(FormatSingleLine(strings.Join(listProfileNames(project), ", ")), "none")
		_, err := fmt.Fprintf(writer, "%q has no commands. The profiles here: %s\n", profile, profiles)
		return err
	}
	_, err := fmt.Fprintf(writer, "Usage: %s %s <c2> <c3> [options]\n\nCommands:\n%s", program.Name, profile, FormatTable("  ", rows))
	return err
}

// listProfileNames returns the profiles that have a command.
func listProfileNames(project *breakdown.Project) []string {
	files, _ := project.ListFiles(breakdown.Name{}) // The help of an invalid profile shows its error.
	var names []string
	for _, file := range files {
		names = append(names, file.Name.Profile)
	}
	return slices.Compact(names)
}

// SummarizeFiles returns the summary of the command that has the files, or its error in parentheses.
func SummarizeFiles(files []breakdown.File) string {
	prompt, err := breakdown.LoadPrompt(breakdown.SelectPrimaryFile(files))
	if prompt == nil {
		return "(" + err.Error() + ")"
	}
	return prompt.Summarize()
}

// SelectFileForHelp returns the file that request renders, and all the variants of its
// command. If it names no edition and there is no default one, the file is the first variant.
func SelectFileForHelp(project *breakdown.Project, request breakdown.Request) (breakdown.File, []breakdown.File, error) {
	if request.Path != "" {
		file, _, err := project.SelectFile(request)
		return file, []breakdown.File{file}, err
	}
	variants, _, err := project.FindFiles(request.Name)
	if err != nil {
		return breakdown.File{}, nil, err
	}
	if request.Edition == "" && request.Adaptation == "" {
		return breakdown.SelectPrimaryFile(variants), variants, nil
	}
	file, _, err := project.SelectFile(request)
	return file, variants, err
}

// PrintCommandHelp describes the prompt that request selects. invocation is the command line that renders it.
func PrintCommandHelp(writer io.Writer, project *breakdown.Project, request breakdown.Request, invocation string) error {
	file, variants, err := SelectFileForHelp(project, request)
	if err != nil {
		return err
	}
	prompt, includeErr := breakdown.LoadPrompt(file)
	if prompt == nil {
		return includeErr
	}
	var help strings.Builder
	for _, paragraph := range []string{prompt.Title, prompt.Description} {
		if paragraph != "" {
			help.WriteString(FormatSingleLine(paragraph) + "\n\n")
		}
	}
	fmt.Fprintf(&help, "Usage: %s [options]\n\n", FormatSingleLine(invocation))

	editions, adaptations := breakdown.ListEditionsAndAdaptations(variants, prompt.Options)
	facts := []Row{
		{"File:", file.FormatPath()},
		{"Editions (-e):", strings.Join(editions, ", ")},
		{"Adaptations (-a):", strings.Join(adaptations, ", ")},
	}
	if prompt.TakesInput() {
		facts = append(facts, Row{"Input:", "stdin, or -f FILE"})
	} else if prompt.TakesFiles() {
		facts = append(facts, Row{"Input:", "-f FILE"})
	}
	if includeErr != nil {
		facts = append(facts, Row{"Error:", includeErr.Error()})
	}
	for _, diagnostic := range prompt.Diagnostics {
		facts = append(facts, Row{"Diagnostic:", diagnostic.String()})
	}
	help.WriteString(FormatTable("", facts))

	var variables []Row
	for _, variable := range prompt.ListVariables() {
		variables = append(variables, Row{breakdown.VariableOptionPrefix + variable.Name, breakdown.FormatVariableHelp(variable)})
	}
	if len(variables) > 0 {
		help.WriteString("\nVariables:\n" + FormatTable("  ", variables))
	}
	_, err = io.WriteString(writer, help.String())
	return err
}
