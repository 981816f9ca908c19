//go:build unix

package iterator_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/climpt-go/climpt/climpt/internal/fixture"
	"github.com/climpt-go/climpt/climpt/iterator"
)

func TestRunReportsReasonAndExitStatus(t *testing.T) {
	const (
		printPlan         = `print_answer '{"order":[7],"summary":"p"}'`
		printFailedReview = `print_answer '{"result":"fail","summary":"bad","issues":[{"number":7,"reason":"untested"}]}'`
		printOverloaded   = `print_result '"subtype":"success","is_error":true,"api_error_status":529'; exit 1`
		printRetry401     = `echo '{"type":"system","subtype":"api_retry","error_status":401}';`
		printMessage      = `echo '{"type":"assistant","message":{"content":[{"type":"text","text":"working"}]}}';`
		printDone         = "print_status done"
		commitAndContinue = "commit_file; print_status continue"
	)
	type outcome struct {
		reason         iterator.Reason
		exitStatus     int
		iterationCount int
	}
	tests := []struct {
		name           string
		args           string
		agentConfig    string
		scripts        []string
		expected       outcome
		expectedOutput []string
	}{
		{
			name: "done in the last iteration", args: "--task x -m 2",
			scripts:  []string{commitAndContinue, "echo not JSON; print_status done"},
			expected: outcome{iterator.Completed, 0, 2}, expectedOutput: []string{"step 1"},
		},
		{
			name: "iteration limit without a goal", args: "-m 2",
			scripts:  []string{commitAndContinue},
			expected: outcome{iterator.MaxIterations, 0, 2}, expectedOutput: []string{"step 2"},
		},
		{
			name: "iteration limit with a task", args: "--task x -m 1",
			scripts:  []string{commitAndContinue},
			expected: outcome{iterator.MaxIterations, 3, 1},
		},
		{
			name: "unstructured text is no answer", args: "--task x -m 1",
			scripts:  []string{`print_result '"subtype":"success","result":"status: done"'`},
			expected: outcome{iterator.MaxIterations, 3, 1},
		},
		{
			name: "turn limit ends only the iteration", args: "--task x",
			scripts:  []string{`print_result '"subtype":"error_max_turns","is_error":true'; exit 1`, printDone},
			expected: outcome{iterator.Completed, 0, 2},
		},
		{
			name: "second result adds its cost", args: "--task x",
			scripts:  []string{`print_status done; print_result '"subtype":"success"'`},
			expected: outcome{iterator.Completed, 0, 1}, expectedOutput: []string{`"costUsd": 0.5`},
		},
		{
			name: "budget exhausted between iterations", args: "--task x --max-budget-usd 0.5",
			scripts:  []string{commitAndContinue},
			expected: outcome{iterator.Budget, 3, 2}, expectedOutput: []string{`"costUsd": 0.5`},
		},
		{
			name: "budget exhausted during an iteration", args: "--task x --max-budget-usd 9",
			scripts:  []string{`print_result '"subtype":"error_max_budget_usd","is_error":true'; exit 1`},
			expected: outcome{iterator.Budget, 3, 1},
		},
		{
			name: "maximum duration", args: "--task x --max-duration 2s",
			scripts:  []string{"sleep 600"},
			expected: outcome{iterator.Duration, 3, 1},
		},
		{
			name: "iteration timeout", args: "--task x -m 1", agentConfig: `"iterationTimeout":"200ms"`,
			scripts:  []string{"sleep 600"},
			expected: outcome{iterator.MaxIterations, 3, 1}, expectedOutput: []string{"exceeded the timeout of 200ms"},
		},
		{
			name: "blocked", args: "-i 7",
			scripts:  []string{`print_status blocked 'need sesame\"open'`},
			expected: outcome{iterator.Blocked, 4, 1}, expectedOutput: []string{"need ***"},
		},
		{
			name: "stalled", args: "--task x",
			scripts:  []string{"echo same >f; print_status continue"},
			expected: outcome{iterator.Stalled, 4, 4},
		},
		{
			name: "changes in a nested repository are no stall", args: "-m 5",
			scripts:  []string{"git init -q sub; echo $call >sub/f; print_status continue"},
			expected: outcome{iterator.MaxIterations, 0, 5},
		},
		{
			name: "uncommitted file", args: "--task x", agentConfig: `"stallLimit":1`,
			scripts:  []string{"echo x >'新 f'; print_status done"},
			expected: outcome{iterator.Stalled, 4, 2},
		},
		{
			name: "verify command fails once", args: "--task x --verify 'cat f2'",
			scripts:  []string{"commit_file; print_status done"},
			expected: outcome{iterator.Completed, 0, 2},
		},
		{
			name: "review fails after two reworks", args: "-p 5",
			scripts:  []string{printPlan, printDone, printFailedReview, printDone, printFailedReview, printDone, printFailedReview},
			expected: outcome{iterator.ReviewFailed, 4, 7}, expectedOutput: []string{"#7: untested"},
		},
		{
			name: "API recovers", args: "--task x",
			scripts:  []string{printOverloaded, printOverloaded, printDone},
			expected: outcome{iterator.Completed, 0, 1}, expectedOutput: []string{"529"},
		},
		{
			name: "connection fails twice", args: "--task x",
			scripts: []string{
				`print_result '"subtype":"success","is_error":true,"api_error_status":null,"api_error":"connection_failed","result":"refused"'; exit 1`,
				`print_result '"subtype":"success","is_error":true,"api_error_status":null,"result":"Request timed out"'; exit 1`,
				printDone,
			},
			expected: outcome{iterator.Completed, 0, 1}, expectedOutput: []string{"refused; retrying", "timed out; retrying"},
		},
		{
			name: "invalid request is not retried", args: "--task x",
			scripts:  []string{`print_result '"subtype":"success","is_error":true,"api_error_status":400,"result":"API Error: 400"'; exit 1`, printDone},
			expected: outcome{iterator.Failed, 1, 1},
		},
		{
			name: "claude hangs after its answer", args: "--task x",
			scripts:  []string{"print_status done; exec sleep 600"},
			expected: outcome{iterator.Completed, 0, 1}, expectedOutput: []string{`"costUsd": 0.25,`},
		},
		{
			name: "iteration timeout after the answer", args: "--task x", agentConfig: `"iterationTimeout":"3s"`,
			scripts:  []string{"print_status done; " + printMessage + "exec sleep 600"},
			expected: outcome{iterator.Completed, 0, 1}, expectedOutput: []string{`"costUsd": 10,`, `"assumedCostUsd": 9.75,`},
		},
		{
			name: "default budget", args: "--task x",
			scripts:  []string{"COST=6; " + commitAndContinue},
			expected: outcome{iterator.Budget, 3, 2},
		},
		{
			name: "budget of the configuration", args: "--task x", agentConfig: `"maxBudgetUsd":15`,
			scripts:  []string{"COST=6; " + commitAndContinue},
			expected: outcome{iterator.Budget, 3, 3},
		},
		{
			name: "budget 0 removes the limit", args: "--task x -m 3 --max-budget-usd 0", agentConfig: `"maxBudgetUsd":1`,
			scripts:  []string{`! grep -q max-budget "$STUBS/args$call" || exit 1; COST=50; ` + commitAndContinue},
			expected: outcome{iterator.MaxIterations, 3, 3}, expectedOutput: []string{`"costUsd": 150,`},
		},
		{
			name: "unknown cost counts as the limit", args: "--task x --max-budget-usd 2", agentConfig: `"iterationTimeout":"200ms"`,
			scripts:  []string{"exec sleep 600"},
			expected: outcome{iterator.Budget, 3, 1}, expectedOutput: []string{`"costUsd": 2,`, `"assumedCostUsd": 2,`},
		},
		{
			name: "unknown cost without a limit", args: "--task x -m 2 --max-budget-usd 0", agentConfig: `"iterationTimeout":"200ms"`,
			scripts:  []string{"exec sleep 600"},
			expected: outcome{iterator.MaxIterations, 3, 2}, expectedOutput: []string{`"costUsd": 0,`},
		},
		{
			name: "crash after a model response", args: "--task x",
			scripts:  []string{printMessage + "exit 1"},
			expected: outcome{iterator.Failed, 1, 1}, expectedOutput: []string{`"assumedCostUsd": 10,`},
		},
		{
			name: "API stays unavailable", args: "--task x",
			scripts:  []string{printOverloaded},
			expected: outcome{iterator.Failed, 1, 1}, expectedOutput: []string{`"costUsd": 1,`},
		},
		{
			name: "API rejects the credentials", args: "--task x",
			scripts:  []string{printRetry401 + printRetry401 + printRetry401 + "exec sleep 600"},
			expected: outcome{iterator.Failed, 1, 1}, expectedOutput: []string{"log in", `"costUsd": 0,`},
		},
		{
			name: "not logged in", args: "--task x",
			scripts:  []string{`print_result '"subtype":"success","is_error":true,"api_error_status":null,"result":"Please run /login"'; exit 1`},
			expected: outcome{iterator.Failed, 1, 1}, expectedOutput: []string{"log in", `"costUsd": 0.25,`},
		},
		{
			name: "execution error", args: "--task x",
			scripts:  []string{`print_result '"subtype":"error_during_execution","is_error":true'`},
			expected: outcome{iterator.Failed, 1, 1}, expectedOutput: []string{"error_during_execution"},
		},
		{
			name: "exit without a result", args: "--task x",
			scripts:  []string{"echo unknown flag >&2; exit 1"},
			expected: outcome{iterator.Failed, 1, 1}, expectedOutput: []string{"unknown flag", `"costUsd": 0,`},
		},
		{
			name: "gh fails during the run", args: "-i 7",
			scripts:  []string{`echo 'echo HTTP 502 >&2; exit 1' >"$STUBS/gh-hook"; print_status continue`},
			expected: outcome{iterator.Failed, 1, 1}, expectedOutput: []string{"HTTP 502"},
		},
		{
			name: "gh prints nothing", args: "-i 7",
			scripts:  []string{`echo 'exit 0' >"$STUBS/gh-hook"; print_status continue`},
			expected: outcome{iterator.Failed, 1, 1}, expectedOutput: []string{"invalid JSON response"},
		},
		{
			name: "project is deleted during the run", args: "-p 5",
			scripts:  []string{printPlan, `echo '{"data":null}' >"$STUBS/project"; print_status done`},
			expected: outcome{iterator.Failed, 1, 2}, expectedOutput: []string{"no project 5"},
		},
		{
			name: "issue is closed during the run", args: "-i 7 -m 1",
			scripts:  []string{`echo '{"state":"closed"}' >"$STUBS/issue"; print_status continue`},
			expected: outcome{iterator.Completed, 0, 1},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			repository := newTestRepository(t, test.scripts...)
			repository.writeAgentConfig(test.agentConfig)
			stdout, stderr := repository.runIterator(test.args+" --json", test.expected.exitStatus)
			report := parseReport(t, stdout)
			actual := outcome{report.Reason, report.ExitCode, report.Iterations}
			if actual != test.expected {
				t.Errorf("%s: got %+v, expected %+v\n%s%s", test.args, actual, test.expected, stdout, stderr)
			}
			for _, expected := range test.expectedOutput {
				fixture.AssertContains(t, stdout, expected)
			}
			fixture.AssertNotContains(t, stdout+stderr+repository.readStubFile("gh")+readValidatedLog(t, report), "sesame")
		})
	}
}

func TestStartFailureRunsNoIteration(t *testing.T) {
	writeConfig := func(content string) string {
		return `mkdir iterate-agent; echo '` + content + `' >iterate-agent/config.json`
	}
	const promptDirectory = ".agent/iterator/prompts/dev/start/default"
	tests := []struct{ name, args, setup, expectedError string }{
		{"unknown agent", "--task x -n ops", "", `unknown --name "ops"`},
		{"no claude", "--task x", `rm "$BIN/claude"`, "install Claude Code"},
		{"old claude", "--task x", `echo '2.1.99 (Claude Code)' >"$STUBS/version"`, "is version 2.1.99, but 2.1.321 or later is required"},
		{"no gh", "-i 1", `rm "$BIN/gh"`, "install the GitHub CLI"},
		{"gh is not logged in", "-i 1", `echo 'exit 4' >"$STUBS/gh-hook"`, "gh auth login"},
		{"pull request", "-i 1", `echo '{"state":"open","pull_request":{}}' >"$STUBS/issue"`, "is a pull request"},
		{"incomplete project", "-p 1", `echo '` + formatProjectPage(true) + `' >"$STUBS/project"`, "incomplete item list"},
		{"no remote", "-i 1", "git remote remove origin", `the remote "origin" does not exist; pass --repo`},
		{"local remote", "-i 1", "git remote set-url origin ../other", "pass --repo"},
		{"configuration is a device", "--task x", "mkdir iterate-agent; ln -s /dev/zero iterate-agent/config.json", "not a regular file"},
		{"tracked state file", "-i 1", "mkdir -p " + logDirectory + "; echo {} >" + logDirectory + "goal-issue-1.json; git add tmp", "is tracked by git"},
		{"no repository", "--task x", "rm -rf .git", "git init"},
		{"invalid value", "--task x", writeConfig(`{"agents":{"b":{"maxTurns":"9"}}}`), "config.json:1:28: maxTurns must be a positive integer"},
		{"bypassPermissions", "--task x", writeConfig(`{"agents":{"climpt":{"permissionMode":"bypassPermissions"}}}`), "--allow-bypass"},
		{"invalid prompt", "--task x", "mkdir -p " + promptDirectory + "; echo '{include:absent.md}' >" + promptDirectory + "/f_default.md", "absent.md"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			repository := newTestRepository(t, "print_status done")
			repository.runShell(test.setup)
			_, stderr := repository.runIterator(test.args, 1)
			fixture.AssertContains(t, stderr, test.expectedError)
			repository.assertClaudeCallCount(0)
		})
	}
}

func TestProjectRunReadsEveryPage(t *testing.T) {
	repository := newTestRepository(t,
		`print_answer '{"order":[999,150],"summary":"p"}'`,
		"print_status done first",
		"print_status done",
		`print_answer '{"result":"pass","summary":"good"}'`)
	var nodes []string
	for number := 1; number <= 150; number++ {
		state := "CLOSED"
		if number == 2 || number == 150 {
			state = "OPEN"
		}
		nodes = append(nodes, formatProjectNode(number, state))
	}
	repository.writeStubFile("project", formatProjectPage(true, nodes[:100]...)+formatProjectPage(false, nodes[100:]...))

	stdout, _ := repository.runIterator("-p 5 --json", 0)
	report := parseReport(t, stdout)
	if !slices.Equal(report.Finished, []int{150, 2}) || len(report.Skipped) != 148 {
		t.Errorf("finished %v and skipped %d items, expected [150 2] and 148", report.Finished, len(report.Skipped))
	}
	fixture.AssertContains(t, repository.readStubFile("gh"), "issue comment 150 -R\n**Done.**\n\nfirst", "api repos/o/r/issues/150/labels -f labels[]=done")
	fixture.AssertContains(t, repository.readStubFile("prompt1"), "included: 22.")
}

func TestResumeContinuesStoredSession(t *testing.T) {
	repository := newTestRepository(t,
		"commit_file; print_status continue",
		"commit_file; print_status continue",
		`print_result '"subtype":"error_during_execution","is_error":true,"startup_failure_reason":"resume_target_not_found"'`,
		"print_status done")
	repository.runIterator("--task x -m 1", 3)
	_, stderr := repository.runIterator("--task x --resume", 0)
	fixture.AssertContains(t, stderr, "cannot find the session to resume")
	repository.assertClaudeCallCount(4)
	fixture.AssertNotContains(t, repository.readStubFile("args1"), "--resume")
	fixture.AssertContains(t, repository.readStubFile("args2"), "--resume\ns1\n")
	fixture.AssertContains(t, repository.readStubFile("args3"), "--resume\ns2\n")
	fixture.AssertNotContains(t, repository.readStubFile("args4"), "--resume")
}

func TestWorktreeIsReusedAndLeavesMainBranchUnchanged(t *testing.T) {
	repository := newTestRepository(t, "commit_file; print_status done")
	for range 2 {
		repository.runIterator("-i 7 --worktree", 0)
	}
	history := repository.runShell("git log --format=%s%d climpt/issue-7")
	if expected := "step 2 (climpt/issue-7)\nstep 1\nstart (HEAD -> main)\n"; history != expected {
		t.Errorf("got the history %q, expected %q", history, expected)
	}
	repository.runShell("test -f ../repo.worktrees/issue-7/f2 && test ! -f f2")
}

func TestOldLogsAreRemovedAndLogsAreIgnored(t *testing.T) {
	repository := newTestRepository(t, "print_status done")
	repository.writeFiles(fixture.Files{
		".agent/iterator/config.json":       `{"logging":{"maxFiles":2}}`,
		logDirectory + ".gitignore":         "*.log",
		logDirectory + "session-1999.jsonl": "",
		logDirectory + "notes.txt":          "",
	})
	repository.runIterator("--task x", 0)
	repository.runShell("test -f " + logDirectory + "session-1999.jsonl")
	repository.runIterator("--task x", 0)
	repository.runShell("test ! -f " + logDirectory + "session-1999.jsonl && git check-ignore " + logDirectory + "a.log")
	status := repository.runShell("git status --porcelain -uall tmp")
	if expected := "?? " + logDirectory + "notes.txt\n"; status != expected {
		t.Errorf("got the status %q, expected %q", status, expected)
	}
}

func TestConfigExtendsSystemPromptAndWarnsOfUnknownKey(t *testing.T) {
	repository := newTestRepository(t, "print_status done")
	repository.writeAgentConfig(`"systemPrompt":{"append":"Be brief."},"surplus":1`)
	_, stderr := repository.runIterator("--task x", 0)
	fixture.AssertContains(t, stderr, `unknown key "surplus"`)
	fixture.AssertContains(t, repository.readStubFile("system1"), "Be brief.", `"mcpServers"`)
}

func TestModelCannotStartNestedRun(t *testing.T) {
	repository := newTestRepository(t, `climpt-iterator -m 1 2>"$STUBS/nested"; print_status done`)
	repository.runIterator("--task x", 0)
	fixture.AssertContains(t, repository.readStubFile("nested"), "a run cannot start another run")
}

func TestDryRunPrintsRequestAndWritesNothing(t *testing.T) {
	repository := newTestRepository(t, "print_status done")
	stdout, _ := repository.runIterator("-i 7 --dry-run --verify 'go test ./...' --worktree", 0)
	fixture.AssertContains(t, stdout,
		"--tools Skill,Read,Write,Edit,Glob,Grep,Bash --allowedTools Skill 'Bash(git add *)'",
		"'Bash(go test ./...)'", "resolve issue #7", "UNTRUSTED-")
	if files := repository.runShell("git status --porcelain --ignored; echo ../*"); files != "../repo\n" {
		t.Errorf("got the files %q, expected only the repository", files)
	}
	repository.assertClaudeCallCount(0)
}

func TestInitKeepsExistingFiles(t *testing.T) {
	const promptPath = ".agent/iterator/prompts/dev/start/issue/f_default.md"
	repository := newTestRepository(t, "print_status done")
	repository.writeFiles(fixture.Files{promptPath: "Custom: {uv-completion_criteria}", "iterate-agent/config.json": "{}"})
	listing, _ := repository.runIterator("--init", 0)
	fixture.AssertContains(t, listing, "kept    "+promptPath, "kept    iterate-agent/config.json", "created .agent/climpt/config/iterator-dev-user.yml")
	fixture.AssertNotContains(t, listing, "agents/iterator")
	request, stderr := repository.runIterator("-i 7 --dry-run", 0)
	fixture.AssertContains(t, request, "Custom: resolve issue #7")
	fixture.AssertNotContains(t, stderr, "warning") // The prompt omits the input and two variables.
}

func TestInitOutsideWorkTreeDoesNotSelectHomeDirectory(t *testing.T) {
	repository := newTestRepository(t)
	repository.runShell(`mkdir -p "$HOME/.agent/climpt" "$HOME/work" && cd "$HOME/work" && climpt-iterator --init && test -f agents/iterator/config.json`)
}

func TestInstalledDefaultsMatchBuiltInOnes(t *testing.T) {
	repository := newTestRepository(t)
	readSystemPrompt := func(args string) string {
		stdout, stderr := repository.runIterator(args+" --dry-run", 0)
		fixture.AssertNotContains(t, stderr, "warning")
		_, prompts, _ := strings.Cut(stdout, "--- system prompt ---")
		systemPrompt, _, _ := strings.Cut(prompts, "--- prompt (stdin) ---")
		fixture.AssertContains(t, systemPrompt, "Your goal: ")
		return systemPrompt
	}
	builtInByArgs := map[string]string{}
	for _, args := range []string{"--task x", "-m 1", "-i 7", "-p 5"} {
		builtInByArgs[args] = readSystemPrompt(args)
	}
	repository.runIterator("--init", 0)
	for args, expected := range builtInByArgs {
		if actual := readSystemPrompt(args); actual != expected {
			t.Errorf("%s after --init: got %q, expected %q", args, actual, expected)
		}
	}
}

func TestDryRunMasksSecrets(t *testing.T) {
	stdout, _ := newTestRepository(t).runIterator(`--task "log in with $MY_TOKEN" --dry-run`, 0)
	fixture.AssertContains(t, stdout, "log in with ***")
	fixture.AssertNotContains(t, stdout, "sesame")
}

func TestSupportedOrUnknownVersionIsAccepted(t *testing.T) {
	for version, expectsWarning := range map[string]bool{"2.1.321": false, "2.10.0-beta": false, "10.0.0": false, "wrapper": true} {
		t.Run(version, func(t *testing.T) {
			repository := newTestRepository(t, "print_status done")
			repository.writeStubFile("version", version)
			_, stderr := repository.runIterator("--task x", 0)
			if hasWarning := strings.Contains(stderr, "cannot determine the version"); hasWarning != expectsWarning {
				t.Errorf("got the progress %q, expected a warning: %v", stderr, expectsWarning)
			}
		})
	}
}
