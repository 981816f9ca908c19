// Package cli is the climpt command: rendering, and every subcommand.
//
// Main selects between the two. subcommands.go lists the subcommands, and each has one
// file with an options struct, a constructor and a run function.
package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/climpt-go/climpt/breakdown"
	render "github.com/climpt-go/climpt/breakdown/cli"
	"github.com/climpt-go/climpt/breakdown/spelling"
	"github.com/climpt-go/climpt/climpt/internal/cli/catalogs"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

// Main runs the climpt command and returns its exit status. Under the name
// climpt-<c1> it renders that profile.
func Main(ctx context.Context, p process.Process) int {
	if standalone, found := findStandaloneSubcommand(p.Program); found {
		return standalone.main(ctx, p)
	}
	if len(p.Args) > 0 && strings.HasPrefix(p.Args[0], cobra.ShellCompRequestCmd) {
		return executeCobra(ctx, p, p.Args)
	}
	// A subcommand's flags are not render options, so an error matters only for rendering.
	args, parseErr := breakdown.ParseArgs(p.Args)
	if profile, isProfileLink := strings.CutPrefix(p.Program, "climpt-"); isProfileLink && args.Request.Profile == "" {
		args.Request.Profile = profile
	}
	if selected, arguments, found := selectSubcommand(p, args); found {
		return runSubcommand(ctx, p, selected, arguments)
	}
	if parseErr != nil {
		return p.ReportError(suggestSubcommand(parseErr, args))
	}
	return p.ReportError(suggestSubcommand(newRenderProgram(p).Run(p, args), args))
}

func newRenderProgram(p process.Process) render.Program {
	rows := make([]render.Row, len(subcommands))
	for index, subcommand := range subcommands {
		rows[index] = render.Row{subcommand.name, subcommand.summary}
	}
	return render.Program{
		Title:       "Climpt",
		Name:        "climpt",
		Subcommands: rows,
		OpenProject: func(root string) *breakdown.Project { return catalogs.Open(p, root).Project() },
	}
}

// selectSubcommand returns the subcommand that the first word names, and its arguments.
func selectSubcommand(p process.Process, args breakdown.Args) (selected subcommand, arguments []string, found bool) {
	// Of the subcommands only run takes --config, which then follows it.
	acceptsProfile := len(p.Args) > 0 && p.Args[0] == "run" && !strings.HasPrefix(p.Program, "climpt-")
	if args.Request.Profile != "" && !acceptsProfile || len(args.Words) == 0 {
		return subcommand{}, nil, false
	}
	if len(args.Words) == 2 && args.Words[0] == "help" {
		selected, found = findSubcommand(args.Words[1])
		return selected, []string{"--help"}, found
	}
	selected, found = findSubcommand(args.Words[0])
	if !found || isShadowedByPrompt(p, selected, args) {
		return subcommand{}, nil, false
	}
	return selected, removeFirstWord(p.Args, selected.name), true
}

// isShadowedByPrompt reports whether the words render a native prompt whose first word is the subcommand's name.
func isShadowedByPrompt(p process.Process, selected subcommand, args breakdown.Args) bool {
	mayNamePrompt := len(args.Words) == 3 || len(args.Words) == 2 && selected.yieldsToTwoWords
	if !mayNamePrompt {
		return false
	}
	root, err := render.ResolveRoot(p, args.Root)
	if err != nil { // The subcommand reports it.
		return false
	}
	// Otherwise a package with prompts/remove/NAME could prevent its own removal.
	if len(args.Words) == 2 {
		projectTree := breakdown.NewFileTree(breakdown.ProjectTree, root, p.GetHomeDirectory())
		return render.MatchesNativePrompt(breakdown.NewProject(projectTree, nil), args)
	}
	return render.MatchesNativePrompt(catalogs.Open(p, root).Project(), args)
}

// removeFirstWord returns arguments without the first occurrence of word that is not the value of --root.
func removeFirstWord(arguments []string, word string) []string {
	for index, argument := range arguments {
		isRootValue := index > 0 && arguments[index-1] == "--root"
		if argument == word && !isRootValue {
			return slices.Delete(slices.Clone(arguments), index, index+1)
		}
	}
	return arguments
}

func runSubcommand(ctx context.Context, p process.Process, selected subcommand, arguments []string) int {
	if selected.main == nil {
		return executeCobra(ctx, p, append([]string{selected.name}, arguments...))
	}
	p.Program += " " + selected.name
	p.Args = arguments
	return selected.main(ctx, p)
}

// suggestSubcommand adds the subcommand that the first word resembles to an error about the words.
func suggestSubcommand(err error, args breakdown.Args) error {
	isAboutWords := errors.Is(err, breakdown.ErrUsage) || errors.Is(err, breakdown.ErrNotFound)
	if !isAboutWords || len(args.Words) == 0 || args.Request.Profile != "" {
		return err
	}
	for _, candidate := range subcommands {
		if candidate.name != args.Words[0] && spelling.FindSimilarWord(args.Words[0], candidate.name) != "" {
			return fmt.Errorf("%w\nDid you mean 'climpt %s'?", err, candidate.name) //nolint:staticcheck // It ends in a sentence.
		}
	}
	if len(args.Words) == 1 && !args.Help {
		return fmt.Errorf("%w\n'climpt run NAME' takes a short name, and 'climpt list' shows the commands", err)
	}
	return err
}
