package iterator

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/climpt-go/climpt/climpt/internal/shell"
	"github.com/climpt-go/climpt/climpt/iterator/internal/claude"
)

// dryRunModel prints the first request, and ends the run.
type dryRunModel struct {
	output      io.Writer
	maskSecrets func(string) string
}

func (m dryRunModel) RunRequest(_ context.Context, request claude.Request) (claude.Response, error) {
	args := request.BuildArgs("SYSTEM_PROMPT_FILE", "PLUGIN_DIR")
	for index, argument := range args {
		args[index] = shell.QuoteArgument(argument)
	}
	text := fmt.Sprintf("claude %s\n\n--- system prompt ---\n%s\n--- prompt (stdin) ---\n%s",
		strings.Join(args, " "), request.SystemPrompt, request.Prompt)
	if _, err := io.WriteString(m.output, m.maskSecrets(text)); err != nil {
		return claude.Response{}, err
	}
	return claude.Response{}, Completed
}
