// Package cli is the breakdown command, and the parts of it that the climpt
// command shares: rendering, help and tables.
package cli

import (
	"fmt"
	"slices"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

// Program is a command that renders prompts.
type Program struct {
	Title string // as in "Breakdown v1.2.3"
	Name  string // as it is typed
	// Subcommands are the rows that the general help lists after the options.
	Subcommands []Row
	// OpenProject returns the project at an absolute root.
	OpenProject func(root string) *breakdown.Project
}

// Main runs the breakdown command and returns its exit status.
func Main(p process.Process) int {
	args, err := breakdown.ParseArgs(p.Args)
	if err != nil {
		return p.ReportError(err)
	}
	program := Program{
		Title:       "Breakdown",
		Name:        "breakdown",
		Subcommands: []Row{{"help", "Show this help"}, {"version", "Show the version"}},
		OpenProject: func(root string) *breakdown.Project { return openWithUserLibrary(root, p.GetHomeDirectory()) },
	}
	return p.ReportError(program.Run(p, args))
}

// openWithUserLibrary returns the native prompts of the project, and then those of the home directory.
func openWithUserLibrary(root, homeDirectory string) *breakdown.Project {
	tree := breakdown.NewFileTree(breakdown.ProjectTree, root, homeDirectory)
	if homeDirectory == "" {
		return breakdown.NewProject(tree, nil)
	}
	userSource := breakdown.Source{
		Name:   breakdown.UserSourceName,
		Tree:   breakdown.NewFileTree(breakdown.UserTree, homeDirectory, homeDirectory),
		Format: breakdown.NativeFormat,
	}
	return breakdown.NewProject(tree, func() ([]breakdown.Source, frontmatter.Diagnostics) {
		return []breakdown.Source{userSource}, nil
	})
}

// Run renders the prompt that args name, or prints help or the version.
func (program Program) Run(p process.Process, args breakdown.Args) error {
	root, err := ResolveRoot(p, args.Root)
	if err != nil {
		return err
	}
	project := program.OpenProject(root)
	if isBuiltinSubcommand(project, args) {
		args.Help = args.Words[0] == "help"
		args.Version = args.Words[0] == "version"
		args.Words = args.Words[1:]
	}
	if args.Version {
		_, err := fmt.Fprintln(p.Stdout, program.Title, process.GetVersion())
		return err
	}
	if args.Help || len(p.Args) == 0 {
		return program.printHelp(p.Stdout, project, args)
	}
	args.Request.Name, err = args.ParseName()
	if err != nil {
		return err
	}
	return Render(p, project, args)
}

func isBuiltinSubcommand(project *breakdown.Project, args breakdown.Args) bool {
	if args.Request.Profile != "" || len(args.Words) == 0 || !slices.Contains([]string{"help", "version"}, args.Words[0]) {
		return false
	}
	return len(args.Words) != 3 || !MatchesNativePrompt(project, args)
}

// MatchesNativePrompt reports whether the words of args name an existing native prompt,
// which takes precedence over a subcommand with the same first word.
func MatchesNativePrompt(project *breakdown.Project, args breakdown.Args) bool {
	name, err := args.ParseName()
	if err != nil || name.Validate() != nil {
		return false
	}
	files, _ := project.ListFiles(name) // If the words are a subcommand, errors of that profile are irrelevant.
	return len(files) > 0 && files[0].IsNative()
}
