package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/climpt-go/climpt/climpt/internal/scaffold"
	"github.com/climpt-go/climpt/frontmatter2schema/disk"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

type initOptions struct {
	*process.Process
	root    string
	project scaffold.InitOptions
}

func newInitCommand(p *process.Process) *cobra.Command {
	options := &initOptions{Process: p}
	command := &cobra.Command{
		Use:               "init",
		Args:              requireOperands(0, 0, "no operands"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(command *cobra.Command, _ []string) error { return runInit(command.Context(), options) },
	}
	flags := command.Flags()
	flags.BoolVar(&options.project.AddStarters, "starters", false, "add the missing starter prompts to an existing project")
	flags.BoolVarP(&options.project.Force, "force", "f", false, "replace the files that init writes")
	flags.BoolVar(&options.project.SkipStarters, "skip-meta", false, "omit the starter prompts and meta-app.yml")
	flags.BoolVar(&options.project.SkipRegistry, "skip-registry", false, "omit registry.json and registry_config.json")
	flags.StringVar(&options.project.AgentDirectory, "working-dir", "", "put prompts/ and registry.json in `DIR` (default .agent/climpt)")
	flags.StringVar(&options.root, "root", "", "initialize `DIR`, instead of the working directory")
	return command
}

func runInit(ctx context.Context, options *initOptions) error {
	if options.project.AddStarters && options.project.SkipStarters {
		return process.NewUsageError(errors.New("--starters and --skip-meta are mutually exclusive"))
	}
	workingDirectory := disk.Dir(options.Dir)
	options.project.Root = workingDirectory.GetAbsolutePath(options.root)
	options.project.Home = options.GetHomeDirectory()
	result, err := scaffold.InitializeProject(ctx, options.project)
	for _, path := range result.WrittenPaths {
		fmt.Fprintln(options.Stdout, "wrote", frontmatter.EscapeControlCharacters(workingDirectory.GetRelativePath(path)))
	}
	options.PrintWarnings(result.Warnings)
	if err != nil {
		return err
	}
	nextCommand := `echo "Fix the login bug" | climpt git decide-branch working-branch`
	if options.project.SkipStarters {
		nextCommand = "climpt new code review patch"
	}
	_, err = fmt.Fprintf(options.Stdout, "\nTry it:\n  %s\n", nextCommand)
	return err
}
