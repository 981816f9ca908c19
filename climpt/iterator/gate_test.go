//go:build unix

package iterator_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/climpt-go/climpt/climpt/internal/fixture"
	"github.com/climpt-go/climpt/climpt/iterator"
)

func TestGateSeparatesModelChangesFromUserChanges(t *testing.T) {
	const (
		modifyTracked   = "echo user >>README"
		createUntracked = "echo user >local.env"
		createIgnored   = "echo /private >.gitignore; git add .gitignore; git commit -qm ignore; mkdir private; echo user >private/key"
		commitAll       = "echo new >new.go; git add -A; git commit -qm work"
		uncommitted     = "some changes are uncommitted"
		forbidden       = "untracked or unstaged before the run: "
	)
	tests := []struct {
		name           string
		userScript     string
		modelScript    string
		expectedReason iterator.Reason
		expectedOutput string
	}{
		{"user's changes are untouched", modifyTracked + ";" + createUntracked, "commit_file", iterator.Completed, "commented"},
		{"uncommitted edit of a modified file", modifyTracked, "echo fix >>README", iterator.MaxIterations, uncommitted + `: ["README"]`},
		{"uncommitted mode change of a modified file", modifyTracked, "chmod +x README", iterator.MaxIterations, uncommitted},
		{"uncommitted deletion of a modified file", modifyTracked, "rm README", iterator.MaxIterations, uncommitted},
		{"committed edit of a modified file", modifyTracked, "echo fix >>README; git commit -qam fix", iterator.Completed, `your uncommitted changes to ["README"]`},
		{"commit of a staged file", createUntracked + "; git add local.env", "commit_file", iterator.Completed, `your uncommitted changes to ["local.env"]`},
		{"commit of an unedited modified file", modifyTracked, commitAll, iterator.Blocked, forbidden + `["README"]`},
		{"commit of an untracked file", createUntracked, commitAll, iterator.Blocked, forbidden + `["local.env"]`},
		{"commit of a file with a special name", `mkdir d; echo x >'d/新 "f"'`, commitAll, iterator.Blocked, `d/新 \"f\"`},
		{"commit and later removal", createUntracked, commitAll + "; git rm -q --cached local.env; git commit -qm undo", iterator.Blocked, "local.env"},
		{"amended commit", createUntracked, commitAll + "; git rm -q --cached local.env; git commit -q --amend -m work", iterator.Completed, "commented"},
		{"commit of an ignored file", createIgnored, "git add -f private; git commit -qm work", iterator.Blocked, forbidden + `["private/key"]`},
		{"first commit of the repository", "git checkout -q --orphan new; " + createUntracked, commitAll, iterator.Blocked, forbidden + `["local.env"]`},
		{
			"commit in a merge", createUntracked,
			"git switch -qc side; commit_file; git switch -q main; git merge -q --no-ff --no-commit side; git add -A; git commit -qm merge",
			iterator.Blocked, forbidden + `["local.env"]`,
		},
		{"removal of an ignore rule", createIgnored, "git rm -q .gitignore; git commit -qm work", iterator.Completed, "commented"},
		{"edit of an untracked file", createUntracked, "echo fix >>local.env", iterator.MaxIterations, "were modified or staged"},
		{"staging of an untracked file", createUntracked, "git add -A", iterator.MaxIterations, "were modified or staged"},
		{
			"untracked file becomes ignored", createUntracked,
			"echo generated >local.env; echo local.env >.gitignore; git add .gitignore; git commit -qm ignore",
			iterator.Completed, "commented",
		},
		{"modified file is reverted", modifyTracked, "git checkout -q README", iterator.MaxIterations, `were discarded: ["README"]`},
		{"untracked file is deleted", createUntracked, "rm local.env", iterator.MaxIterations, `were discarded: ["local.env"]`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			repository := newTestRepository(t, test.modelScript+"; print_status done")
			repository.runShell(test.userScript)
			stdout, stderr := repository.runIterator("-i 7 -m 1 --json", test.expectedReason.GetExitCode(nil))
			if reason := parseReport(t, stdout).Reason; reason != test.expectedReason {
				t.Errorf("got %s, expected %s\n%s", reason, test.expectedReason, stderr)
			}
			fixture.AssertContains(t, stderr, test.expectedOutput)
			isLabelledDone := strings.Contains(repository.readStubFile("gh"), "labels[]=done")
			if expected := test.expectedReason == iterator.Completed; isLabelledDone != expected {
				t.Errorf("the issue is labelled done: got %v, expected %v", isLabelledDone, expected)
			}
		})
	}
}

func TestCommitOfUserFileIsReportedAtEveryEnding(t *testing.T) {
	const commitAll = "git add -A; git commit -qm work; "
	tests := []struct {
		name, args     string
		scripts        []string
		expectedStatus int
	}{
		{"run without a goal", "-m 3", []string{commitAll + "print_status continue"}, 4},
		{"failed iteration", "--task x", []string{commitAll + "exit 1"}, 1},
		{"first issue of a project", "-p 5", []string{`print_answer '{"order":[]}'`, commitAll + "print_status blocked"}, 4},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			repository := newTestRepository(t, test.scripts...)
			repository.writeStubFile("project", formatProjectPage(false, formatProjectNode(7, "OPEN"), formatProjectNode(8, "OPEN")))
			repository.writeFiles(fixture.Files{"local.env": "x"})
			stdout, _ := repository.runIterator(test.args, test.expectedStatus)
			fixture.AssertContains(t, stdout, "local.env")
			repository.assertClaudeCallCount(len(test.scripts))
		})
	}
}

func TestPromptNamesUserFiles(t *testing.T) {
	repository := newTestRepository(t)
	repository.writeFiles(fixture.Files{"local.env": "x", "README": "modified"})
	stdout, _ := repository.runIterator("--task x --dry-run", 0)
	fixture.AssertContains(t, stdout, "untracked files", `["local.env"]`, "unstaged changes", `["README"]`)
}

func TestProgressFileInWorkTreeIsNoModelChange(t *testing.T) {
	for _, redirection := range []string{">>run.log 2>&1", "2>&1 | tee -a run.log"} {
		t.Run(redirection, func(t *testing.T) {
			repository := newTestRepository(t, "commit_file; print_status done")
			repository.writeFiles(fixture.Files{"run.log": "earlier output\n"})
			log := repository.runShell("climpt-iterator --task x -m 1 " + redirection + "; cat run.log")
			fixture.AssertContains(t, log, "completed")
		})
	}
}

func TestGateChecksModelChangesOfEarlierRun(t *testing.T) {
	tests := []struct{ name, userScript, modelScript, path string }{
		{"new file", "", "echo x >new.go", "new.go"},
		{"modified file", "echo user >>README", "echo fix >>README", "README"},
		{"untracked file", "echo user >draft.go", "echo fix >>draft.go", "draft.go"},
	}
	endings := []struct {
		name, script   string
		expectedStatus int
	}{
		{"iteration limit", "print_status done", 3},
		{"SIGKILL", "kill -9 $PPID", -1},
	}
	for _, test := range tests {
		for _, ending := range endings {
			t.Run(test.name+" after "+ending.name, func(t *testing.T) {
				repository := newTestRepository(t, test.modelScript+"; "+ending.script, "print_status done", "git commit -qm fix; print_status done")
				repository.runShell("echo user >local.env; " + test.userScript)
				repository.runIterator("--task x -m 1", ending.expectedStatus)
				_, stderr := repository.runIterator("--task x -m 1", 3)
				fixture.AssertContains(t, stderr, "not done", `["`+test.path+`"]`)
				repository.runShell("git add " + test.path)
				repository.runIterator("--task x -m 1", 0)
			})
		}
	}
}

func TestResumeAfterSIGKILLUsesStoredSession(t *testing.T) {
	repository := newTestRepository(t, "kill -9 $PPID", "print_status done")
	repository.runIterator("--task x", -1)
	repository.runIterator("--task x --resume", 0)
	arguments := repository.readStubFile("args1")
	match := regexp.MustCompile(`--session-id\n([0-9a-f-]{36})\n`).FindStringSubmatch(arguments)
	if match == nil {
		t.Fatalf("got the arguments %q, expected a session id", arguments)
	}
	fixture.AssertContains(t, repository.readStubFile("args2"), "--resume\n"+match[1]+"\n")
}

func TestFileCreatedAfterSIGKILLBelongsToUser(t *testing.T) {
	repository := newTestRepository(t, "echo x >partial.go; kill -9 $PPID", "git add partial.go; git commit -qm work; print_status done")
	repository.runIterator("--task x", -1)
	repository.writeFiles(fixture.Files{"local.env": "x"})
	later := time.Now().Add(time.Hour)
	fixture.RequireNoError(t, os.Chtimes(filepath.Join(repository.root, "local.env"), later, later))
	_, stderr := repository.runIterator("--task x -m 1", 0)
	fixture.AssertContains(t, stderr, `its uncommitted files are ["partial.go"]`)
}

func TestCommitOfUserFileByKilledRunIsReported(t *testing.T) {
	repository := newTestRepository(t, "git add -A; git commit -qm work; kill -9 $PPID")
	repository.writeFiles(fixture.Files{"local.env": "x"})
	repository.runIterator("--task x", -1)
	stdout, _ := repository.runIterator("--task x", 4)
	fixture.AssertContains(t, stdout, "local.env")
	repository.assertClaudeCallCount(1)
}

func TestEachTaskHasOwnSessionAndBranch(t *testing.T) {
	repository := newTestRepository(t, "print_status done")
	for _, task := range []string{"Fix the parser", "Fix the parser!", "パーサーを直す", " Fix  the parser "} {
		repository.runIterator("--resume --worktree --task '"+task+"'", 0)
	}
	fixture.AssertNotContains(t, repository.readStubFile("args2")+repository.readStubFile("args3"), "--resume")
	fixture.AssertContains(t, repository.readStubFile("args4"), "--resume\ns1\n")
	branches := repository.runShell("git branch --format='%(refname:short)' --list 'climpt/*' --sort=refname")
	namedCount := strings.Count(branches, "climpt/task-fix-the-parser-")
	if strings.Count(branches, "\n") != 3 || namedCount != 2 {
		t.Errorf("got the branches %q, expected 3, of which 2 are named after the English task", branches)
	}
}
