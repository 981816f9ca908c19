package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/climpt-go/climpt/climpt/internal/cli/iteratecmd"
	"github.com/climpt-go/climpt/climpt/internal/cli/mcpcmd"
	"github.com/climpt-go/climpt/climpt/internal/cli/regcmd"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

// subcommand is a first word that is not a profile.
type subcommand struct {
	name    string
	summary string
	// yieldsToTwoWords lets a two-word prompt of the project take precedence, as a three-word prompt always does.
	yieldsToTwoWords bool

	// One of these is set, unless the render command line handles the word.
	newCommand func(*process.Process) *cobra.Command
	main       func(context.Context, process.Process) int
	// standaloneProgram is the name of the program that is only main.
	standaloneProgram string
}

var subcommands = []subcommand{
	{name: "run", summary: "Render a prompt of any format by its short name or path", yieldsToTwoWords: true, newCommand: newRunCommand},
	{name: "list", summary: "List the commands", newCommand: newListCommand},
	{name: "search", summary: "Find the commands that match a request", newCommand: newSearchCommand},
	{name: "describe", summary: "Show a command's inputs and variables", newCommand: newDescribeCommand},

	{name: "init", summary: "Set up a prompt library in the working directory", newCommand: newInitCommand},
	{name: "new", summary: "Create a prompt file", newCommand: newNewCommand},
	{name: "export", summary: "Write the prompts as skills and commands for other clients", yieldsToTwoWords: true, newCommand: newExportCommand},
	{name: "check", summary: "Report errors in the library", newCommand: newCheckCommand},
	{name: "test", summary: "Run the tests of the prompts", newCommand: newTestCommand, yieldsToTwoWords: true},

	{name: "add", summary: "Add a package of prompts from a git repository", newCommand: newAddCommand, yieldsToTwoWords: true},
	{name: "install", summary: "Fetch the packages of the lock file", newCommand: newInstallCommand, yieldsToTwoWords: true},
	{name: "update", summary: "Move packages to the commits that their refs name now", newCommand: newUpdateCommand, yieldsToTwoWords: true},
	{name: "remove", summary: "Remove a package", newCommand: newRemoveCommand, yieldsToTwoWords: true},

	{name: "reg", summary: "Generate registry.json", main: regcmd.Main, standaloneProgram: "climpt-reg"},
	{name: "mcp", summary: "Serve the prompts to MCP clients", main: mcpcmd.Main, standaloneProgram: "climpt-mcp"},
	{name: "iterate", summary: "Run Claude Code until a task, issue or project is done", main: iteratecmd.Main, standaloneProgram: "climpt-iterator"},

	{name: "completion", summary: "Print a completion script for a shell", newCommand: newCompletionCommand},
	{name: "help", summary: "Show this help, or a subcommand's"},
	{name: "version", summary: "Show the version"},
}

// findSubcommand returns the named subcommand, unless the render command line handles it.
func findSubcommand(name string) (subcommand, bool) {
	for _, candidate := range subcommands {
		if candidate.name == name && (candidate.main != nil || candidate.newCommand != nil) {
			return candidate, true
		}
	}
	return subcommand{}, false
}

func findStandaloneSubcommand(program string) (subcommand, bool) {
	for _, candidate := range subcommands {
		if candidate.standaloneProgram != "" && candidate.standaloneProgram == program {
			return candidate, true
		}
	}
	return subcommand{}, false
}

// executeCobra builds the tree of subcommands, which rendering does not need, and runs one.
func executeCobra(ctx context.Context, p process.Process, arguments []string) int {
	doNothing := func(*cobra.Command, []string) {}
	root := &cobra.Command{
		Use:                "climpt",
		Args:               cobra.ArbitraryArgs,
		DisableFlagParsing: true,
		SilenceErrors:      true,
		SilenceUsage:       true,
		ValidArgsFunction:  newRenderCompletion(&p),
		Run:                doNothing,
	}
	for _, subcommand := range subcommands {
		// The others are in the tree only to be completed.
		command := &cobra.Command{Use: subcommand.name, Run: doNothing}
		if subcommand.newCommand != nil {
			command = subcommand.newCommand(&p)
			command.Flags().SortFlags = false
			command.Flags().BoolP("help", "h", false, "show this help")
		}
		command.Short = subcommand.summary
		if subcommand.name == "help" {
			root.SetHelpCommand(command)
		} else {
			root.AddCommand(command)
		}
	}
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return process.NewUsageError(err) })
	root.SetArgs(arguments)
	root.SetOut(p.Stdout)
	root.SetErr(p.Stderr)
	p.Program += " " + arguments[0]
	return p.ReportError(root.ExecuteContext(ctx))
}

// requireOperands accepts from minCount to maxCount operands. expected describes them in the error.
func requireOperands(minCount, maxCount int, expected string) cobra.PositionalArgs {
	return func(_ *cobra.Command, operands []string) error {
		if len(operands) < minCount || len(operands) > maxCount {
			return process.NewUsageError(fmt.Errorf("expected %s, got %q", expected, operands))
		}
		return nil
	}
}
