package cli

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	render "github.com/climpt-go/climpt/breakdown/cli"
	"github.com/climpt-go/climpt/climpt/internal/packages"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

// maxListedFileCount is how many changed files are named that belong to no prompt.
const maxListedFileCount = 10

type updateOptions struct {
	packageFlags
	names []string
	diff  bool
}

func newUpdateCommand(p *process.Process) *cobra.Command {
	options := &updateOptions{packageFlags: newPackageFlags(p)}
	command := &cobra.Command{
		Use:               "update [NAME...]",
		Long:              "Resolve the refs of the named packages again, or of all, and lock the commits that they name now.",
		Args:              requireOperands(0, math.MaxInt, "package names"),
		ValidArgsFunction: options.completePackageNames,
		RunE: func(command *cobra.Command, operands []string) error {
			options.names = operands
			return options.runManager(command.Context(), options.runUpdate)
		},
	}
	command.Flags().BoolVar(&options.diff, "diff", false, "also show a unified diff of every changed file")
	options.addManifestFlags(command)
	return command
}

func (o *updateOptions) runUpdate(ctx context.Context, manager *packages.Manager) error {
	results, updateError := manager.Update(ctx, o.names)
	if len(results) == 0 && updateError == nil {
		fmt.Fprintln(o.Stdout, "No git package to update")
	}
	for _, result := range results {
		fmt.Fprint(o.Stdout, formatUpdate(result))
		if o.diff && result.Changes != nil {
			diff, err := result.Changes.FormatDiff()
			if err != nil {
				return err
			}
			fmt.Fprint(o.Stdout, escapeMultilineText(diff))
		}
		o.printPackageWarnings(result)
	}
	return updateError
}

func formatUpdate(result packages.Result) string {
	changes := result.Changes
	if changes == nil {
		return fmt.Sprintf("%s is up to date at %s\n", result.Name, formatPackageVersion(result))
	}
	var text strings.Builder
	if changes.PreviousCommit == "" {
		fmt.Fprintf(&text, "Locked %s %s\n", result.Name, formatPackageVersion(result))
	} else {
		fmt.Fprintf(&text, "Updated %s from %s to %s\n", result.Name, changes.PreviousCommit[:abbreviatedCommitLength], formatPackageVersion(result))
	}
	var rows []render.Row
	for _, change := range changes.Prompts {
		rows = append(rows, render.Row{string(change.Kind), change.Name})
	}
	listedFileCount := min(len(changes.OtherFiles), maxListedFileCount)
	for _, change := range changes.OtherFiles[:listedFileCount] {
		rows = append(rows, render.Row{string(change.Kind), "file " + change.Name})
	}
	text.WriteString(render.FormatTable("  ", rows))
	if omittedCount := len(changes.OtherFiles) - listedFileCount; omittedCount > 0 {
		fmt.Fprintf(&text, "  and %s\n", render.FormatCount(omittedCount, "more file"))
	}
	return text.String()
}
