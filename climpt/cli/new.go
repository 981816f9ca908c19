package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/internal/scaffold"
	"github.com/climpt-go/climpt/frontmatter2schema/disk"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

type newOptions struct {
	projectFlags
	global bool
	prompt scaffold.PromptOptions
}

func newNewCommand(p *process.Process) *cobra.Command {
	options := &newOptions{projectFlags: projectFlags{Process: p}}
	command := &cobra.Command{
		Use: "new {NAME | c1 c2 c3}",
		Example: `  climpt new explain --description "Explain a stack trace"
  climpt new code review patch --description "Review a patch for bugs"`,
		Args:              requireOneOrThreeWords,
		ValidArgsFunction: options.newWordCompletion(3),
		RunE: func(command *cobra.Command, operands []string) error {
			return runNew(command.Context(), options, operands)
		},
	}
	flags := command.Flags()
	flags.StringVarP(&options.prompt.Edition, "edition", "e", "", "create the edition `NAME`")
	flags.StringVarP(&options.prompt.Adaptation, "adaptation", "a", "", "create f_<edition>_`NAME`.md")
	flags.StringVar(&options.prompt.Description, "description", "", "the `TEXT` that describes the command, and that search matches")
	flags.BoolVarP(&options.global, "global", "g", false, "create the prompt in the home directory, for every project")
	options.addAgentFlag(command)
	options.addRootFlag(command)
	return command
}

func requireOneOrThreeWords(_ *cobra.Command, operands []string) error {
	if len(operands) != 1 && len(operands) != 3 {
		return process.NewUsageError(fmt.Errorf("expected one name, or three words (a profile, an action and a target), got %q", operands))
	}
	return nil
}

func runNew(ctx context.Context, options *newOptions, operands []string) error {
	tree, err := options.selectTree()
	if err != nil {
		return err
	}
	options.prompt.Words = operands
	options.prompt.Agent = options.agent
	result, err := scaffold.CreatePrompt(ctx, tree, options.prompt)
	for index, path := range result.WrittenPaths {
		if !options.global {
			path = disk.Dir(options.Dir).GetRelativePath(path)
		}
		path = frontmatter.EscapeControlCharacters(path)
		if index == 0 { // Only the prompt's path goes to stdout, for $(climpt new ...).
			fmt.Fprintln(options.Stdout, path)
		} else {
			fmt.Fprintln(options.Stderr, "also wrote", path)
		}
	}
	options.PrintWarnings(result.Warnings)
	return err
}

// selectTree returns the home directory under --global, and otherwise the project.
func (o *newOptions) selectTree() (*breakdown.FileTree, error) {
	home := o.GetHomeDirectory()
	if !o.global {
		root, err := o.resolveRoot()
		if err != nil {
			return nil, err
		}
		return breakdown.NewFileTree(breakdown.ProjectTree, root, home), nil
	}
	if o.root != "" {
		return nil, process.NewUsageError(errors.New("--global and --root are mutually exclusive"))
	}
	if home == "" {
		return nil, errors.New("--global requires a home directory, but HOME is not set")
	}
	return breakdown.NewFileTree(breakdown.UserTree, home, home), nil
}
