package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/climpt-go/climpt/climpt/internal/check"
	"github.com/climpt-go/climpt/frontmatter2schema/disk"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

type checkOptions struct {
	projectFlags
	strict bool
	all    bool
	format reportFormat
}

func newCheckCommand(p *process.Process) *cobra.Command {
	options := &checkOptions{projectFlags: projectFlags{Process: p}}
	command := &cobra.Command{
		Use:               "check",
		Args:              requireOperands(0, 0, "no operands"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(command *cobra.Command, _ []string) error { return runCheck(command.Context(), options) },
	}
	command.Flags().BoolVar(&options.strict, "strict", false, "treat warnings as errors")
	command.Flags().BoolVar(&options.all, "all", false, "also check the skills and commands of other clients")
	addFormatFlag(command, &options.format)
	command.Flags().StringVar(&options.agent, "agent", "", "check only the agent `NAME`")
	_ = command.RegisterFlagCompletionFunc("agent", options.completeAgents) // It fails only for an unknown flag.
	options.addRootFlag(command)
	return command
}

func runCheck(ctx context.Context, options *checkOptions) error {
	if err := options.format.validate(); err != nil {
		return err
	}
	catalog, err := options.openCatalog()
	if err != nil {
		return err
	}
	diagnostics, err := check.Run(ctx, catalog.WithoutHome(), check.Options{Agent: options.agent, AllFormats: options.all})
	if err != nil {
		return err
	}
	tree := catalog.Project().Tree()
	for index, diagnostic := range diagnostics {
		diagnostics[index].Path = disk.Dir(options.Dir).GetRelativePath(tree.GetAbsolutePath(diagnostic.Path))
	}
	if err := printDiagnostics(options.Stdout, diagnostics, options.format); err != nil {
		return err
	}
	if diagnostics.Err() != nil || options.strict && len(diagnostics) > 0 {
		return process.ErrReported
	}
	return nil
}
