package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	render "github.com/climpt-go/climpt/breakdown/cli"
	"github.com/climpt-go/climpt/climpt/internal/packages"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

type removeOptions struct {
	packageFlags
	name string
}

func newRemoveCommand(p *process.Process) *cobra.Command {
	options := &removeOptions{packageFlags: newPackageFlags(p)}
	command := &cobra.Command{
		Use:  "remove NAME",
		Args: requireOperands(1, 1, "one package name"),
		ValidArgsFunction: func(command *cobra.Command, operands []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
			if len(operands) > 0 {
				return nil, noFileCompletion
			}
			return options.completePackageNames(command, operands, prefix)
		},
		RunE: func(command *cobra.Command, operands []string) error {
			options.name = operands[0]
			return options.runManager(command.Context(), options.runRemove)
		},
	}
	options.addManifestFlags(command)
	return command
}

func (o *removeOptions) runRemove(ctx context.Context, manager *packages.Manager) error {
	if err := manager.Remove(ctx, o.name); err != nil {
		return err
	}
	_, err := fmt.Fprintf(o.Stdout, "Removed %s\n", render.FormatSingleLine(o.name))
	return err
}
