//go:build unix

package iterator_test

import (
	"strings"
	"testing"

	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

func TestRunStartsByPrintingSettingsWithSources(t *testing.T) {
	const source = " (from agents/iterator/config.json)"
	padding := strings.Repeat("x", 3000)
	tests := []struct {
		name, agentConfig, args string
		expectedLines           []string
	}{
		{"defaults", "", "", []string{"cost limit: $10 (the default"}},
		{
			"configuration", `"verify":"true","allowedTools":["Read","Bash(curl *)"],"disallowedTools":[],"permissionMode":"dontAsk","maxBudgetUsd":500`, "",
			[]string{
				"verify command: true" + source, `added tools: ["Bash(curl *)"]` + source, `no longer disallowed: ["Bash(gh *)" "Bash(git push *)"`,
				"permission mode: dontAsk" + source, "cost limit: $500" + source,
			},
		},
		{
			"flags", `"verify":"false"`, "--verify true --allow-tool WebFetch --max-budget-usd 0",
			[]string{"verify command: true (from --verify)", `added tools: ["WebFetch"] (from --allow-tool)`, "cost limit: none"},
		},
		{"long command with control characters", `"verify":": ` + padding + `\r\u001b\ntrue"`, "", []string{padding + `\r\x1b\ntrue` + source}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			repository := newTestRepository(t, "print_status done")
			repository.writeAgentConfig(test.agentConfig)
			_, stderr := repository.runIterator("--task x "+test.args, 0)
			beforeFirstIteration, _, _ := strings.Cut(stderr, "iteration 1 of")
			fixture.AssertContains(t, beforeFirstIteration, test.expectedLines...)
		})
	}
}

func TestNoWriteLeavesProject(t *testing.T) {
	setLogDirectory := func(directory string) string {
		return `mkdir iterate-agent; echo "{\"logging\":{\"directory\":\"` + directory + `\"}}" >iterate-agent/config.json`
	}
	const createLogDirectory = "mkdir -p " + logDirectory + "; "
	tests := []struct{ name, setup, args string }{
		{"relative log directory", setLogDirectory("../outside"), "-i 7"},
		{"absolute log directory", setLogDirectory("$PWD/../outside"), "-i 7"},
		{"log directory in .git", setLogDirectory(".git/hooks"), "-i 7"},
		{"linked log directory", "ln -s ../outside tmp", "-i 7"},
		{"linked .gitignore", createLogDirectory + `ln -s "$PWD/../outside/file" ` + logDirectory + ".gitignore", "-i 7"},
		{"linked state file", createLogDirectory + `ln -s "$PWD/../outside/file" ` + logDirectory + "goal-issue-7.json", "-i 7"},
		{"linked directory of --init", "ln -s ../outside .agent", "--init"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			repository := newTestRepository(t, "print_status done")
			repository.runShell("mkdir ../outside; " + test.setup)
			_, stderr := repository.runIterator(test.args, 1)
			fixture.AssertContains(t, stderr, "outside")
			repository.assertClaudeCallCount(0)
			if files := repository.runShell("echo ../outside/* .git/hooks/climpt*"); files != "../outside/* .git/hooks/climpt*\n" {
				t.Errorf("got the files %q, expected none", files)
			}
		})
	}
}

func TestLogDirectoryFlagMayLeaveProject(t *testing.T) {
	repository := newTestRepository(t, "print_status done")
	repository.runIterator("-i 7 --log-dir ../logs", 0)
	repository.runShell("cat ../logs/climpt/session-*.jsonl ../logs/climpt/goal-issue-7.json && test ! -e tmp")
}

func TestInvalidStateFileIsReplaced(t *testing.T) {
	repository := newTestRepository(t, "print_status done")
	repository.writeFiles(fixture.Files{logDirectory + "goal-issue-7.json": `{"sessions":`})
	_, stderr := repository.runIterator("-i 7", 0)
	fixture.AssertContains(t, stderr, "goal-issue-7.json is ignored")
	_, stderr = repository.runIterator("-i 7", 0)
	fixture.AssertNotContains(t, stderr, "is ignored")
}
