package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/climpt-go/climpt/breakdown"
	render "github.com/climpt-go/climpt/breakdown/cli"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

const runUsageFormat = `Render a prompt of any format and print it.

Usage:
  climpt run NAME [ARGS...] [options]
  climpt run NAME --help                 describe one prompt

NAME is the last one, two or three words of a command, joined by / (pdf, git/commit,
code/review/patch), or a path that starts with ., / or ~/. ARGS fill the prompt's
placeholders, and text on stdin is its input. -- ends the options.

Options:
%s`

func newRunCommand(p *process.Process) *cobra.Command {
	return &cobra.Command{
		Use:                "run NAME [ARGS...]",
		DisableFlagParsing: true, // --uv-NAME is open-ended.
		ValidArgsFunction:  newOptionCompletion(p, operandCompleter{addOperands: addShortNames, selectPrompt: createRunRequest}),
		RunE: func(_ *cobra.Command, arguments []string) error {
			return runPrompt(p, arguments)
		},
	}
}

func runPrompt(p *process.Process, arguments []string) error {
	args, err := breakdown.ParseArgs(arguments)
	if err != nil {
		return fmt.Errorf("%w\nARGS that start with - go after --", err)
	}
	if args.Version {
		_, err := fmt.Fprintln(p.Stdout, "Climpt", process.GetVersion())
		return err
	}
	if args.Help && len(args.Words) == 0 {
		_, err := fmt.Fprintf(p.Stdout, runUsageFormat, render.FormatOptions())
		return err
	}
	flags := projectFlags{Process: p, root: args.Root}
	catalog, err := flags.openCatalog()
	if err != nil {
		return err
	}
	project := catalog.Project()
	args.Request, err = createRunRequest(project, args)
	if err != nil {
		return err
	}
	if args.Help {
		args.Request.Dir = p.Dir
		return render.PrintCommandHelp(p.Stdout, project, args.Request, "climpt run "+args.Words[0]+" [ARGS...]")
	}
	return render.Render(*p, project, args)
}

// createRunRequest returns the request in which the first word is NAME and the others are ARGS.
func createRunRequest(project *breakdown.Project, args breakdown.Args) (breakdown.Request, error) {
	if len(args.Words) == 0 {
		return breakdown.Request{}, process.NewUsageError(errors.New("expected the name or path of a prompt; 'climpt list' shows the names"))
	}
	request := args.Request
	request.Arguments = args.Words[1:]
	if isPathOperand(args.Words[0]) {
		request.Path = args.Words[0]
		return request, nil
	}
	var err error
	request.Name, err = project.ResolveShortNameInProfile(request.Profile, args.Words[0])
	if errors.Is(err, breakdown.ErrNotFound) && len(args.Words) >= 3 {
		name := newName(args.Words)
		if files, _ := project.ListFiles(name); len(files) > 0 { // err has the diagnostics.
			return request, process.NewUsageError(fmt.Errorf("NAME is one operand: write %s", name.FormatPath()))
		}
	}
	return request, err
}

func isPathOperand(operand string) bool {
	isInHome := len(operand) > 1 && operand[0] == '~' && os.IsPathSeparator(operand[1])
	return isInHome || strings.HasPrefix(operand, ".") || strings.HasPrefix(operand, "/") || filepath.IsAbs(operand)
}

// addShortNames completes NAME with the shortest name of each command that no other has,
// or with a longer one if only that starts with the prefix.
func addShortNames(c *completer, args breakdown.Args) {
	if len(args.Words) > 0 {
		return
	}
	files, _ := c.project.ListFiles(breakdown.Name{Profile: args.Request.Profile}) // Completion cannot show errors.
	commands := breakdown.GroupFilesByName(files)
	countByName := make(map[string]int, 3*len(commands))
	for _, variants := range commands {
		for _, shortName := range listShortNames(variants[0].Name) {
			countByName[shortName]++
		}
	}
	c.addCommands(commands, func(name breakdown.Name) string {
		for _, shortName := range listShortNames(name) {
			if countByName[shortName] == 1 && strings.HasPrefix(shortName, c.prefix) {
				return shortName
			}
		}
		return name.FormatPath()
	})
}

func listShortNames(name breakdown.Name) [2]string {
	return [2]string{name.Target, name.Action + "/" + name.Target}
}
