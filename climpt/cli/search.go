package cli

import (
	"context"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/spf13/cobra"

	render "github.com/climpt-go/climpt/breakdown/cli"
	"github.com/climpt-go/climpt/climpt/internal/reply"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

type searchOptions struct {
	projectFlags
	json  bool
	limit int
}

func newSearchCommand(p *process.Process) *cobra.Command {
	options := &searchOptions{projectFlags: projectFlags{Process: p}}
	command := &cobra.Command{
		Use:               "search WORDS...",
		Example:           "  climpt search split my changes into commits",
		Args:              requireOperands(1, math.MaxInt, "the words to search for"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, operands []string) error {
			return runSearch(command.Context(), options, strings.Join(operands, " "))
		},
	}
	command.Flags().IntVar(&options.limit, "limit", reply.DefaultLimit, "print at most `N` results")
	command.Flags().BoolVar(&options.json, "json", false, jsonFlagHelp)
	options.addAgentFlag(command)
	options.addRootFlag(command)
	return command
}

func runSearch(ctx context.Context, options *searchOptions, query string) error {
	if options.limit < 1 {
		return process.NewUsageError(fmt.Errorf("--limit must be positive, got %d", options.limit))
	}
	catalog, err := options.openCatalog()
	if err != nil {
		return err
	}
	library, err := catalog.Library(ctx, options.agent)
	if err != nil {
		return err
	}
	options.printProblems(library)
	if options.json {
		return render.PrintJSON(options.Stdout, reply.SearchLibrary(library, query, options.limit))
	}
	var rows []render.Row
	for _, match := range library.Search(query, options.limit) {
		name := match.Name
		rows = append(rows, render.Row{name.String(), match.Description})
	}
	if len(rows) > 0 {
		_, err = io.WriteString(options.Stdout, render.FormatTable("", rows))
		return err
	}
	if library.CountNames() == 0 {
		fmt.Fprintln(options.Stderr, emptyLibraryMessage)
	} else {
		fmt.Fprintln(options.Stderr, "No command matches: try other words, or 'climpt list'.")
	}
	return nil
}
