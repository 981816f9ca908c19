package cli

import (
	"context"
	"fmt"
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

const (
	emptyLibraryMessage = "There are no commands yet: 'climpt init' adds some, and 'climpt new' creates your own."
	jsonFlagHelp        = "print JSON, as the MCP tools reply"
)

type listOptions struct {
	projectFlags
	json bool
	all  bool
}

func newListCommand(p *process.Process) *cobra.Command {
	options := &listOptions{projectFlags: projectFlags{Process: p}}
	command := &cobra.Command{
		Use:               "list [c1]",
		Args:              requireOperands(0, 1, "at most one profile"),
		ValidArgsFunction: options.newWordCompletion(1),
		RunE: func(command *cobra.Command, operands []string) error {
			return runList(command.Context(), options, operands)
		},
	}
	command.Flags().BoolVar(&options.all, "all", false, "also list the commands that an earlier source shadows")
	command.Flags().BoolVar(&options.json, "json", false, jsonFlagHelp)
	options.addAgentFlag(command)
	options.addRootFlag(command)
	return command
}

func runList(ctx context.Context, options *listOptions, operands []string) error {
	catalog, err := options.openCatalog()
	if err != nil {
		return err
	}
	selectCommands := catalog.Select
	if options.all {
		selectCommands = catalog.SelectAll
	}
	library, err := selectCommands(ctx, options.agent, newName(operands))
	if err != nil {
		return err
	}
	options.printProblems(library)
	commands := library.ListCommands()
	if len(commands) == 0 && len(operands) > 0 {
		if err := checkProfileExists(ctx, catalog, options.agent, operands[0]); err != nil {
			return err
		}
	}
	if options.json {
		return render.PrintJSON(options.Stdout, reply.Commands{Commands: append([]*climpt.Command{}, commands...), Agent: library.Agent})
	}
	if len(commands) == 0 && len(library.Problems) == 0 {
		fmt.Fprintln(options.Stderr, emptyLibraryMessage)
	}
	_, err = io.WriteString(options.Stdout, formatListing(library))
	return err
}

// checkProfileExists returns an error that lists the profiles, unless the library is empty.
func checkProfileExists(ctx context.Context, catalog *climpt.Catalog, agent, profile string) error {
	library, err := catalog.Library(ctx, agent)
	if err != nil || library.CountNames() == 0 {
		return err
	}
	var profiles []string
	for _, name := range library.ListNames() {
		profiles = append(profiles, name.Profile)
	}
	return fmt.Errorf("profile %q has no commands: the profiles are %s", profile, render.FormatSingleLine(strings.Join(slices.Compact(profiles), ", ")))
}

// formatListing returns a row for each name, and one for each source whose command of that name is shadowed.
func formatListing(library *climpt.Library) string {
	commands := library.ListCommands()
	var listed []*climpt.Command
	for _, command := range commands {
		if len(listed) == 0 || !isSameCommand(listed[len(listed)-1], command) {
			listed = append(listed, command)
		} else if command.Variant == breakdown.DefaultVariant {
			listed[len(listed)-1] = command
		}
	}
	showsSource := slices.ContainsFunc(listed, func(command *climpt.Command) bool {
		return command.Source != listed[0].Source || command.IsShadowed
	})
	rows := make([]render.Row, len(listed))
	for index, command := range listed {
		name := command.Name
		switch {
		case command.IsShadowed:
			rows[index] = render.Row{name.String(), command.Source + " (shadowed)", command.Description}
		case showsSource:
			rows[index] = render.Row{name.String(), command.Source, command.Description}
		default:
			rows[index] = render.Row{name.String(), command.Description}
		}
	}
	return render.FormatTable("", rows)
}

// isSameCommand reports whether two entries are variants of one prompt.
func isSameCommand(a, b *climpt.Command) bool {
	return a.Name == b.Name && a.Source == b.Source && a.Format == b.Format
}
