package packages

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	maxStderrSize = 4 << 10
	// pipeCloseTimeout bounds the wait for a process that outlives git with its stderr, as an SSH control master does.
	pipeCloseTimeout = time.Second
)

// gitRunner runs git on one temporary bare repository.
type gitRunner struct {
	workingDirectory string // contains the repository
	env              []string
	terminal         io.Writer // nil without a terminal
}

// gitCommand is one run of git.
type gitCommand struct {
	args          []string
	stdin         io.Reader
	showsProgress bool
	consumeStdout func(io.Reader) error // if it fails, git is killed
}

func newGitCommand(args ...string) gitCommand { return gitCommand{args: args} }

// buildGitEnvironment returns the caller's environment, which has the user's credentials,
// proxies and SSH settings, without what would redirect git or make it prompt.
func buildGitEnvironment(env []string, hasTerminal bool) []string {
	// git exports these to its hooks, where `climpt install` is commonly run.
	removedNames := []string{
		"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_NAMESPACE", "GIT_OBJECT_DIRECTORY",
		"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_SHALLOW_FILE", "GIT_GRAFT_FILE", "GIT_DEFAULT_HASH",
	}
	added := []string{
		"GIT_PROTOCOL_FROM_USER=0", // A remote helper runs only if the user's configuration allows it.
		"GIT_NO_LAZY_FETCH=1",      // A local source repository cannot run the commands of its promisor remote.
	}
	if !hasTerminal {
		added = append(added, "GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never")
		// A desktop session sets SSH_ASKPASS to a dialog. A CI system that sets it to a script also sets this.
		if !slices.Contains(env, "SSH_ASKPASS_REQUIRE=force") {
			removedNames = append(removedNames, "SSH_ASKPASS")
			added = append(added, "SSH_ASKPASS_REQUIRE=never")
		}
	}
	kept := slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(removedNames, name)
	})
	return append(kept, added...)
}

func (g gitRunner) run(ctx context.Context, command gitCommand) error {
	commandContext, cancel := context.WithCancel(ctx)
	defer cancel()
	globalOptions := []string{
		// An explicit directory also keeps git from discovering the configuration of an enclosing repository.
		"--git-dir=" + filepath.Join(g.workingDirectory, "repository"),
		"-c", "core.hooksPath=" + os.DevNull,
		"-c", "protocol.ext.allow=never",
		"-c", "protocol.file.allow=always",
		// The repository is deleted after one use.
		"-c", "fetch.unpackLimit=1",
		"-c", "core.fsync=none",
		"-c", "gc.auto=0",
		"-c", "maintenance.auto=false",
	}
	process := exec.CommandContext(commandContext, "git", append(globalOptions, command.args...)...)
	process.Dir = g.workingDirectory
	process.Env = buildGitEnvironment(g.env, g.terminal != nil)
	process.Stdin = command.stdin
	process.WaitDelay = pipeCloseTimeout
	stderr := &tailBuffer{}
	process.Stderr = stderr
	if g.terminal == nil {
		detachFromTerminal(process)
	} else if command.showsProgress {
		process.Stderr = io.MultiWriter(stderr, g.terminal)
	}
	stdout, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return fmt.Errorf("git is required to fetch packages: %w", err)
	}

	var consumeError error
	if command.consumeStdout != nil {
		consumeError = command.consumeStdout(stdout)
	}
	if consumeError != nil {
		cancel()
	}
	_, _ = io.Copy(io.Discard, stdout) // Unread output would block git.
	waitError := process.Wait()
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case consumeError != nil:
		return consumeError
	case waitError != nil && !errors.Is(waitError, exec.ErrWaitDelay):
		return fmt.Errorf("git %s: %s", command.args[0], summarizeStderr(string(stderr.content), waitError))
	}
	return nil
}

// readOutput runs git and returns its stdout without the final line end.
func (g gitRunner) readOutput(ctx context.Context, command gitCommand) (string, error) {
	var output bytes.Buffer
	command.consumeStdout = func(stdout io.Reader) error {
		_, err := output.ReadFrom(stdout)
		return err
	}
	err := g.run(ctx, command)
	return strings.TrimSpace(output.String()), err
}

// summarizeStderr joins git's messages into one line, without progress updates.
func summarizeStderr(stderr string, exitError error) string {
	var messages []string
	for line := range strings.Lines(stderr) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.Contains(line, "\r") {
			messages = append(messages, line)
		}
	}
	if len(messages) == 0 {
		return exitError.Error()
	}
	return strings.Join(messages, " ")
}

// tailBuffer keeps the last maxStderrSize bytes written to it.
type tailBuffer struct{ content []byte }

func (b *tailBuffer) Write(data []byte) (int, error) {
	b.content = append(b.content, data...)
	b.content = b.content[max(0, len(b.content)-maxStderrSize):]
	return len(data), nil
}
