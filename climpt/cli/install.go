package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	render "github.com/climpt-go/climpt/breakdown/cli"
	"github.com/climpt-go/climpt/climpt/internal/packages"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

type installOptions struct {
	packageFlags
	frozen bool
}

func newInstallCommand(p *process.Process) *cobra.Command {
	options := &installOptions{packageFlags: newPackageFlags(p)}
	command := &cobra.Command{
		Use:               "install",
		Long:              "Fetch the commits of climpt.lock that the cache lacks, and lock what climpt.yml has added.",
		Args:              requireOperands(0, 0, "no operands ('climpt add' adds a package)"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, _ []string) error {
			return options.runManager(command.Context(), options.runInstall)
		},
	}
	command.Flags().BoolVar(&options.frozen, "frozen", false, "never write the lock file, and fail if it disagrees with the manifest")
	options.addManifestFlags(command)
	return command
}

func (o *installOptions) runInstall(ctx context.Context, manager *packages.Manager) error {
	results, err := manager.Install(ctx, o.frozen)
	for _, result := range results {
		if result.WasLocked {
			fmt.Fprintf(o.Stdout, "Locked %s %s\n", result.Name, formatPackageVersion(result))
		} else if result.WasFetched {
			fmt.Fprintf(o.Stdout, "Fetched %s %s\n", result.Name, formatPackageVersion(result))
		}
		o.printPackageWarnings(result)
	}
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(o.Stdout, "%s installed\n", render.FormatCount(len(results), "git package"))
	return err
}
