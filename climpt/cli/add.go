package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	render "github.com/climpt-go/climpt/breakdown/cli"
	"github.com/climpt-go/climpt/climpt/internal/packages"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

type addOptions struct {
	packageFlags
	request packages.AddRequest
}

func newAddCommand(p *process.Process) *cobra.Command {
	options := &addOptions{packageFlags: newPackageFlags(p)}
	command := &cobra.Command{
		Use: "add URL[@REF]",
		Long: "Fetch a git repository of prompts, and record it in climpt.yml and climpt.lock.\n" +
			"URL is anything that git clones; OWNER/REPO means GitHub.",
		Example:           "  climpt add acme/prompts@v1.4.0\n  climpt add git@git.example.com:acme/tools.git --path plugins/review --name review",
		Args:              requireOperands(1, 1, "one URL"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, operands []string) error {
			options.request.URL = operands[0]
			options.request.WorkingDirectory = p.Dir
			return options.runManager(command.Context(), options.runAdd)
		},
	}
	command.Flags().StringVar(&options.request.Ref, "ref", "", "the tag, branch or commit `REF`; the default is the remote's HEAD")
	command.Flags().StringVar(&options.request.Name, "name", "", "the package's `NAME`; the default is the repository's")
	command.Flags().StringVar(&options.request.Path, "path", "", "use only the directory `DIR` of the repository")
	options.addManifestFlags(command)
	return command
}

func (o *addOptions) runAdd(ctx context.Context, manager *packages.Manager) error {
	result, err := manager.Add(ctx, o.request)
	if err != nil {
		return err
	}
	rows := make([]render.Row, len(result.Prompts))
	for index, prompt := range result.Prompts {
		rows[index] = render.Row{prompt.Name, prompt.Description}
	}
	_, err = fmt.Fprintf(o.Stdout, "Added %s %s with %s:\n%s",
		result.Name, formatPackageVersion(result), render.FormatCount(len(rows), "prompt"), render.FormatTable("  ", rows))
	o.printPackageWarnings(result) // Last, where a long listing cannot hide them.
	return err
}
