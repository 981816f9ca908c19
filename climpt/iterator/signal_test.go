//go:build unix

package iterator_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/climpt-go/climpt/climpt/internal/fixture"
	"github.com/climpt-go/climpt/climpt/internal/shell"
	"github.com/climpt-go/climpt/climpt/iterator"
)

func TestSignalTerminatesProcessGroup(t *testing.T) {
	tests := []struct {
		signal         syscall.Signal
		expectedStatus int
	}{
		{syscall.SIGINT, 130},
		{syscall.SIGTERM, 143},
	}
	for _, test := range tests {
		t.Run(test.signal.String(), func(t *testing.T) {
			// The pipe stays open until claude and its child, which ignores SIGINT, have both exited.
			repository := newTestRepository(t,
				`trap 'print_status done; exit 0' INT; exec 9>"$STUBS/pipe"; sleep 600 >/dev/null 2>&1 & echo >"$STUBS/ready"; wait`)
			pipePath := filepath.Join(repository.stubDirectory, "pipe")
			fixture.RequireNoError(t, syscall.Mkfifo(pipePath, 0o600))
			var stdout strings.Builder
			cmd := repository.sandbox.NewShellCommand(repository.root, "exec climpt-iterator -i 7 --json")
			cmd.Stdout = &stdout
			fixture.RequireNoError(t, cmd.Start())
			pipe, err := os.Open(pipePath)
			fixture.RequireNoError(t, err)
			fixture.WaitUntil(t, "claude has started", func() bool { return repository.readStubFile("ready") != "" })

			_, concurrentRunError := repository.runIterator("--task y", 1)
			fixture.AssertContains(t, concurrentRunError, "another run has locked")

			fixture.RequireNoError(t, cmd.Process.Signal(test.signal))
			err = cmd.Wait()
			if cmd.ProcessState.ExitCode() != test.expectedStatus {
				t.Errorf("got %v, expected exit status %d", err, test.expectedStatus)
			}
			_, err = io.Copy(io.Discard, pipe)
			fixture.RequireNoError(t, err)
			fixture.RequireNoError(t, pipe.Close())

			report := parseReport(t, stdout.String())
			if report.Reason != iterator.Interrupted || report.CostUSD != 0.25 {
				t.Errorf("got %s at $%v, expected interrupted at $0.25", report.Reason, report.CostUSD)
			}
			readValidatedLog(t, report)
			fixture.AssertNotContains(t, repository.readStubFile("gh"), "comment 7")
		})
	}
}

func TestSecondSignalKillsChildProcess(t *testing.T) {
	// The child records SIGTERM, which follows SIGINT only if the grace period elapses.
	const ignoreSignals = `trap '' INT; trap 'echo >"$STUBS/terminated"' TERM; echo >"$STUBS/ready"; sleep 600 & wait`
	tests := []struct{ name, claudeScript, ghHook, args string }{
		{name: "claude", claudeScript: ignoreSignals, args: "--task x"},
		{name: "gh", claudeScript: "print_status done", ghHook: `if [ "$2" = comment ]; then ` + ignoreSignals + `; fi`, args: "-i 7"},
		{name: "verify command", claudeScript: "print_status done", args: "--task x --verify " + shell.QuoteArgument(ignoreSignals)},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			repository := newTestRepository(t, test.claudeScript)
			repository.writeStubFile("gh-hook", test.ghHook)
			cmd := repository.sandbox.NewShellCommand(repository.root, `exec climpt-iterator `+test.args+` >"$STUBS/output" 2>&1`)
			fixture.RequireNoError(t, cmd.Start())
			fixture.WaitUntil(t, "the child has started", func() bool { return repository.readStubFile("ready") != "" })
			fixture.RequireNoError(t, cmd.Process.Signal(syscall.SIGINT))
			fixture.WaitUntil(t, "the stop is announced", func() bool { return strings.Contains(repository.readStubFile("output"), "Ctrl-C again") })
			fixture.RequireNoError(t, cmd.Process.Signal(syscall.SIGINT))
			err := cmd.Wait()
			if cmd.ProcessState.ExitCode() != 130 {
				t.Errorf("got %v, expected exit status 130", err)
			}
			if repository.readStubFile("terminated") != "" {
				t.Error("the child received SIGTERM, expected SIGKILL within the grace period")
			}
			fixture.AssertContains(t, repository.readStubFile("output"), "interrupted")
		})
	}
}

func TestRepeatedSIGTERMKeepsGracePeriod(t *testing.T) {
	const reportWhenReleased = `until [ -f "$STUBS/released" ]; do sleep 0.05; done; print_status continue; exit 0`
	repository := newTestRepository(t, `report() { `+reportWhenReleased+`; }; trap report INT; echo >"$STUBS/ready"; sleep 600 & wait`)
	cmd := repository.sandbox.NewShellCommand(repository.root, `exec climpt-iterator --task x --json >"$STUBS/report" 2>"$STUBS/progress"`)
	fixture.RequireNoError(t, cmd.Start())
	fixture.WaitUntil(t, "claude has started", func() bool { return repository.readStubFile("ready") != "" })
	fixture.RequireNoError(t, cmd.Process.Signal(syscall.SIGTERM))
	fixture.WaitUntil(t, "the stop is announced", func() bool { return strings.Contains(repository.readStubFile("progress"), "stopping") })
	fixture.RequireNoError(t, cmd.Process.Signal(syscall.SIGTERM))
	repository.writeStubFile("released", "")
	_ = cmd.Wait() // The report has the exit status.
	if report := parseReport(t, repository.readStubFile("report")); report.CostUSD != 0.25 || report.ExitCode != 143 {
		t.Errorf("got status %d at $%v, expected 143 at the $0.25 that claude reports when it exits", report.ExitCode, report.CostUSD)
	}
}
