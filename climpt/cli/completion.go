package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

var shells = []string{"bash", "zsh", "fish", "powershell"}

func newCompletionCommand(p *process.Process) *cobra.Command {
	return &cobra.Command{
		Use: "completion " + strings.Join(shells, "|"),
		Example: `  source <(climpt completion bash)     # in ~/.bashrc; requires bash-completion
  source <(climpt completion zsh)      # in ~/.zshrc, after compinit
  climpt completion fish | source      # in ~/.config/fish/config.fish
  climpt completion powershell | Out-String | Invoke-Expression`,
		Args:      requireOperands(1, 1, "one of "+strings.Join(shells, ", ")),
		ValidArgs: shells,
		RunE: func(command *cobra.Command, operands []string) error {
			return printCompletionScript(p.Stdout, command.Root(), operands[0])
		},
	}
}

func printCompletionScript(writer io.Writer, root *cobra.Command, shell string) error {
	switch shell {
	case "bash":
		return root.GenBashCompletionV2(writer, true)
	case "zsh":
		return root.GenZshCompletion(writer)
	case "fish":
		return root.GenFishCompletion(writer, true)
	case "powershell":
		return root.GenPowerShellCompletionWithDesc(writer)
	}
	return process.NewUsageError(fmt.Errorf("unknown shell %q: expected one of %s", shell, strings.Join(shells, ", ")))
}
