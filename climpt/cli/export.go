package cli

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/climpt-go/climpt/breakdown"
	render "github.com/climpt-go/climpt/breakdown/cli"
	"github.com/climpt-go/climpt/climpt/format"
	"github.com/climpt-go/climpt/climpt/internal/export"
	"github.com/climpt-go/climpt/climpt/internal/packages"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

type exportOptions struct {
	projectFlags
	targetNames []string
	check       bool
	force       bool
}

func newExportCommand(p *process.Process) *cobra.Command {
	options := &exportOptions{projectFlags: projectFlags{Process: p}}
	command := &cobra.Command{
		Use: "export [NAME...]",
		Long: "Write the prompts of the project and its packages as skills and commands for other clients.\n" +
			"NAME is as for 'climpt run'; the default is every prompt.\n\nTargets:\n" + formatTargetTable(),
		Args:              requireOperands(0, math.MaxInt, "names"),
		ValidArgsFunction: options.completeNames,
		RunE: func(_ *cobra.Command, operands []string) error {
			return runExport(options, operands)
		},
	}
	command.Flags().StringSliceVar(&options.targetNames, "to", nil, "the `TARGETS`, separated by commas (default: export of climpt.yml)")
	_ = command.RegisterFlagCompletionFunc("to", completeTargets) // It fails only for an unknown flag.
	command.Flags().BoolVar(&options.check, "check", false, "write nothing, and fail if a file is missing, stale or left over")
	command.Flags().BoolVar(&options.force, "force", false, "also replace or remove files that were edited, or that export did not write")
	options.addRootFlag(command)
	return command
}

func runExport(options *exportOptions, names []string) error {
	catalog, err := options.openCatalog()
	if err != nil {
		return err
	}
	targets, err := selectTargets(options.targetNames, catalog.Project().Tree())
	if err != nil {
		return err
	}
	plan, err := export.CreatePlan(catalog, export.Options{Targets: targets, Names: names})
	if err != nil {
		return err
	}
	if err := printDiagnostics(options.Stderr, plan.Warnings, textReport); err != nil {
		return err
	}
	if options.check {
		err = plan.Check().Err()
	} else {
		err = plan.Apply(options.force)
	}
	if err != nil {
		return err
	}
	_, err = io.WriteString(options.Stdout, formatExportSummary(plan, options.check))
	return err
}

// selectTargets returns the named targets, or else those of the project's manifest, each once.
func selectTargets(names []string, tree *breakdown.FileTree) ([]*format.Target, error) {
	if len(names) == 0 {
		manifest, err := packages.ReadManifest(tree.FS())
		if err != nil {
			return nil, err
		}
		names = manifest.ExportTargets
	}
	validNames := format.ListTargetNames()
	if len(names) == 0 {
		return nil, process.NewUsageError(fmt.Errorf("no target: give --to, or list them under export in %s; the targets are %s",
			packages.ManifestPath, strings.Join(validNames, ", ")))
	}
	isSelected := map[string]bool{}
	for _, name := range names {
		name = strings.TrimSpace(name)
		if !slices.Contains(validNames, name) {
			return nil, process.NewUsageError(fmt.Errorf("unknown target %q: expected one of %s", name, strings.Join(validNames, ", ")))
		}
		isSelected[name] = true
	}
	return slices.DeleteFunc(format.ListTargets(), func(target *format.Target) bool { return !isSelected[target.Name] }), nil
}

func formatTargetTable() string {
	var rows []render.Row
	for _, target := range format.ListTargets() {
		rows = append(rows, render.Row{target.Name, target.FormatPath("NAME")})
	}
	return render.FormatTable("  ", rows)
}

func formatExportSummary(plan *export.Plan, isCheck bool) string {
	var rows []render.Row
	for _, target := range plan.Targets {
		status := "up to date"
		writeCount, removalCount := target.CountChanges()
		if !isCheck && writeCount+removalCount > 0 {
			status = fmt.Sprintf("%s written, %d removed", render.FormatCount(writeCount, "file"), removalCount)
		}
		rows = append(rows, render.Row{target.Name, target.Directory, render.FormatCount(len(target.Entries), "prompt") + ", " + status})
	}
	summary := render.FormatTable("", rows)
	if delegations := listDelegations(plan); len(delegations) > 0 && !isCheck {
		summary += "\nThese tell the agent to run 'climpt run', so they need Climpt:\n" + render.FormatTable("  ", delegations)
	}
	return summary
}

// listDelegations returns a row for each command and reason, with the targets that it applies to.
func listDelegations(plan *export.Plan) []render.Row {
	type delegation struct{ command, reason string }
	targetsByDelegation := map[delegation][]string{}
	for _, target := range plan.Targets {
		for _, entry := range target.Entries {
			if entry.DelegationReason != "" {
				key := delegation{command: entry.Command.FormatPath(), reason: entry.DelegationReason}
				targetsByDelegation[key] = append(targetsByDelegation[key], target.Name)
			}
		}
	}
	var rows []render.Row
	for key, targetNames := range targetsByDelegation {
		rows = append(rows, render.Row{key.command, key.reason + " (" + strings.Join(targetNames, ", ") + ")"})
	}
	slices.SortFunc(rows, slices.Compare)
	return rows
}

func (o *exportOptions) completeNames(_ *cobra.Command, _ []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	catalog, err := o.openCatalog()
	if err != nil {
		return nil, noFileCompletion
	}
	c := &completer{project: catalog.WithoutHome().Project(), prefix: prefix}
	addShortNames(c, breakdown.Args{})
	return c.candidates, noFileCompletion
}

// completeTargets completes the name after the last comma.
func completeTargets(_ *cobra.Command, _ []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	typedTargets := prefix[:strings.LastIndexByte(prefix, ',')+1]
	c := &completer{prefix: prefix}
	for _, target := range format.ListTargets() {
		if !slices.Contains(strings.Split(typedTargets, ","), target.Name) {
			c.addCandidate(typedTargets+target.Name, target.Directory)
		}
	}
	return c.candidates, noFileCompletion
}
