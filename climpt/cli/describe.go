package cli

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/climpt-go/climpt/breakdown"
	render "github.com/climpt-go/climpt/breakdown/cli"
	"github.com/climpt-go/climpt/climpt"
	"github.com/climpt-go/climpt/climpt/internal/reply"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

type describeOptions struct {
	projectFlags
	json bool
}

func newDescribeCommand(p *process.Process) *cobra.Command {
	options := &describeOptions{projectFlags: projectFlags{Process: p}}
	command := &cobra.Command{
		Use:               "describe c1 c2 c3",
		Args:              requireOperands(3, 3, "the three words of a command ('climpt run NAME --help' takes a short name)"),
		ValidArgsFunction: options.newWordCompletion(3),
		RunE: func(command *cobra.Command, operands []string) error {
			return runDescribe(command.Context(), options, newName(operands))
		},
	}
	command.Flags().BoolVar(&options.json, "json", false, jsonFlagHelp)
	options.addAgentFlag(command)
	options.addRootFlag(command)
	return command
}

func runDescribe(ctx context.Context, options *describeOptions, name breakdown.Name) error {
	catalog, err := options.openCatalog()
	if err != nil {
		return err
	}
	library, err := catalog.Select(ctx, options.agent, name)
	// Only the whole library can suggest the nearest commands.
	if err == nil && library.FindPrimary(name) == nil {
		library, err = catalog.Library(ctx, options.agent)
	}
	if err != nil {
		return err
	}
	options.printProblems(library)
	commands, err := library.Describe(name)
	if err != nil {
		return err
	}
	if options.json {
		return render.PrintJSON(options.Stdout, reply.Commands{Commands: commands, Agent: library.Agent})
	}
	tables := make([]string, len(commands))
	for index, command := range commands {
		tables[index] = formatDescription(library.Agent, command)
	}
	_, err = io.WriteString(options.Stdout, strings.Join(tables, "\n"))
	return err
}

func formatDescription(agent string, command *climpt.Command) string {
	var inputs []string
	if command.Options.Stdin {
		inputs = append(inputs, "stdin")
	}
	if command.Options.File || command.Options.Stdin {
		inputs = append(inputs, "files (-f)")
	}
	if command.Options.Destination {
		inputs = append(inputs, "a destination (-o)")
	}
	name := command.Name
	name.Profile = breakdown.FormatProfile(agent, name.Profile)
	rows := []render.Row{
		{"Command:", "climpt " + name.String()},
		{"Title:", command.Title},
		{"Description:", command.Description},
		{"File:", command.Path},
		{"Format:", command.Format},
		{"Source:", command.Source},
		{"Takes:", strings.Join(inputs, ", ")},
		{"Editions (-e):", strings.Join(command.Options.Editions, ", ")},
		{"Adaptations (-a):", strings.Join(command.Options.Adaptations, ", ")},
	}
	rows = slices.DeleteFunc(rows, func(row render.Row) bool { return row[1] == "" })
	for _, variable := range command.Variables {
		rows = append(rows, render.Row{breakdown.VariableOptionPrefix + variable.Name, variable.Help})
	}
	return render.FormatTable("", rows)
}
