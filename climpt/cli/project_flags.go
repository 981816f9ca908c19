package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/climpt-go/climpt/breakdown"
	render "github.com/climpt-go/climpt/breakdown/cli"
	"github.com/climpt-go/climpt/climpt"
	"github.com/climpt-go/climpt/climpt/internal/cli/catalogs"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

// projectFlags is the process, and the flags that select a project and one of its agents.
// The options of most subcommands embed it.
type projectFlags struct {
	*process.Process
	root  string
	agent string
}

func (f *projectFlags) addRootFlag(command *cobra.Command) {
	command.Flags().StringVar(&f.root, "root", "", "use `DIR` as the project root, instead of searching upwards")
	_ = command.MarkFlagDirname("root") // It fails only for an unknown flag.
}

func (f *projectFlags) addAgentFlag(command *cobra.Command) {
	command.Flags().StringVar(&f.agent, "agent", climpt.DefaultAgent, "use the library of the agent `NAME`")
	_ = command.RegisterFlagCompletionFunc("agent", f.completeAgents) // It fails only for an unknown flag.
}

func (f *projectFlags) resolveRoot() (string, error) { return render.ResolveRoot(*f.Process, f.root) }

// openCatalog returns the catalog of the selected project, with the home directory.
func (f *projectFlags) openCatalog() (*climpt.Catalog, error) {
	root, err := f.resolveRoot()
	if err != nil {
		return nil, err
	}
	return catalogs.Open(*f.Process, root), nil
}

// printProblems reports the files that a library omits.
func (f *projectFlags) printProblems(library *climpt.Library) {
	if len(library.Problems) > 0 {
		fmt.Fprintln(f.Stderr, library.Problems.Error())
	}
}

// newName returns the name, or the pattern, whose first words are given.
func newName(words []string) breakdown.Name {
	var padded [3]string
	copy(padded[:], words)
	return breakdown.Name{Profile: padded[0], Action: padded[1], Target: padded[2]}
}
