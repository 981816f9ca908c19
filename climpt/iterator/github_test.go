//go:build unix

package iterator_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

func TestEveryGHCallUsesSelectedRepository(t *testing.T) {
	const addUpstream = "git remote add upstream https://upstream.example.test/parent/r.git"
	tests := []struct{ name, setup, args, expectedHost, expectedName string }{
		{"origin", "", "", "git.example.test", "o/r"},
		{"fork", addUpstream, "", "git.example.test", "o/r"},
		{"remote of the branch", addUpstream + "; git config branch.main.remote upstream", "", "upstream.example.test", "parent/r"},
		{"URL as the remote of the branch", "git config branch.main.remote https://fork.example.test/f/r.git", "", "fork.example.test", "f/r"},
		{"local upstream branch", "git config branch.main.remote .", "", "git.example.test", "o/r"},
		{"detached HEAD", addUpstream + "; git config branch.main.remote upstream; git switch -q --detach", "", "git.example.test", "o/r"},
		{"insteadOf", "git remote set-url origin short:o/r; git config url.https://long.example.test/.insteadOf short:", "", "long.example.test", "o/r"},
		{
			"SSH alias", `git remote set-url origin git@work:o/r; printf '#!/bin/sh\necho hostname alias.example.test' >"$BIN/ssh"; chmod +x "$BIN/ssh"`,
			"", "alias.example.test", "o/r",
		},
		{"--repo with a host", "", "--repo other.example.test/a/b", "other.example.test", "a/b"},
		{"--repo without a host", "", "--repo a/b", "git.example.test", "a/b"},
		{"--repo without a host or a remote", "git remote remove origin", "--repo a/b", "configured.example.test", "a/b"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			repository := newTestRepository(t, "print_status done")
			repository.sandbox.Env = append(repository.sandbox.Env, "GH_HOST=configured.example.test", "GH_ENTERPRISE_TOKEN=dummy-token")
			repository.writeStubFile("gh-hook", `echo "$5 token=$GH_ENTERPRISE_TOKEN" >>"$STUBS/gh"`)
			repository.runShell(test.setup)
			_, stderr := repository.runIterator("-i 7 "+test.args, 0)

			expectedRepository := test.expectedHost + "/" + test.expectedName
			fixture.AssertContains(t, stderr, "repository: "+expectedRepository+" (from ")
			calls := repository.readStubFile("gh")
			fixture.AssertContains(t, calls, "comment 7 -R\n"+expectedRepository+" ", "repos/"+test.expectedName+"/issues/7/labels")
			hosts := slices.Compact(strings.Split(strings.TrimSpace(repository.readStubFile("gh-hosts")), "\n"))
			if !slices.Equal(hosts, []string{test.expectedHost}) {
				t.Errorf("gh was called with the hosts %q, expected only %s", hosts, test.expectedHost)
			}
			hasToken := strings.Contains(calls, "dummy-token")
			if expected := test.expectedHost == "configured.example.test"; hasToken != expected {
				t.Errorf("gh received the token of GH_HOST: got %v, expected %v", hasToken, expected)
			}
		})
	}
}

func TestProjectOfRenamedRepository(t *testing.T) {
	repository := newTestRepository(t, `print_answer '{"order":[]}'`, "print_status done", `print_answer '{"result":"pass"}'`)
	repository.runShell("git remote set-url origin https://git.example.test/o/former.git")
	repository.writeStubFile("gh-hook", `[ "$2" != repos/o/former ] || { echo '{"full_name":"o/r"}'; exit; }`)
	stdout, _ := repository.runIterator("-p 5 --json", 0)
	if finished := parseReport(t, stdout).Finished; !slices.Equal(finished, []int{7}) {
		t.Errorf("finished %v, expected [7]", finished)
	}
}

func TestRerunFinishesFailedPost(t *testing.T) {
	const (
		failLabel   = `case "$2" in */labels) exit 1 ;; esac`
		failComment = `[ "$2" != comment ] || exit 1`
	)
	tests := []struct {
		name, args, ghHook string
		scripts            []string
		expectedStatus     int
		expectedLabel      string
	}{
		{"label fails", "-i 7", failLabel, []string{"commit_file; print_status done"}, 0, "done"},
		{"comment fails", "-i 7", failComment, []string{"commit_file; print_status done"}, 0, "done"},
		{"label of a blocked issue fails", "-i 7", failLabel, []string{"print_status blocked"}, 4, "need clearance"},
		{"label fails in a project", "-p 5", failLabel, []string{`print_answer '{"order":[]}'`, "print_status done"}, 0, "done"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			repository := newTestRepository(t, test.scripts...)
			repository.writeStubFile("gh-hook", test.ghHook)
			repository.runIterator(test.args, 1)
			firstRunCalls := repository.readStubFile("gh")
			repository.writeStubFile("gh-hook", "")
			repository.writeStubFile("gh", "")
			repository.runIterator(test.args+" --dry-run", 0)
			fixture.AssertNotContains(t, repository.readStubFile("gh"), "labels", "issue comment")

			repository.runIterator(test.args, test.expectedStatus)
			repository.assertClaudeCallCount(len(test.scripts))
			fixture.AssertContains(t, repository.readStubFile("gh"), "labels[]="+test.expectedLabel)
			calls := firstRunCalls + repository.readStubFile("gh")
			if commentCount := strings.Count(calls, "Written by Climpt"); commentCount != 1 {
				t.Errorf("got %d comments, expected 1:\n%s", commentCount, calls)
			}
		})
	}
}

func TestRerunSkipsCommentThatSucceededDespiteError(t *testing.T) {
	repository := newTestRepository(t, "print_status done")
	repository.writeStubFile("gh-hook", `[ "$2" != comment ] || { cat >"$STUBS/body"; exit 1; }`)
	repository.runIterator("-i 7", 1)
	comments, err := json.Marshal([]map[string]string{{"body": strings.TrimSpace(repository.readStubFile("body"))}})
	fixture.RequireNoError(t, err)
	repository.writeStubFile("comments", string(comments))
	_, stderr := repository.runIterator("-i 7", 0)
	fixture.AssertContains(t, stderr, "already has the comment")
}

func TestRerunRepeatsWorkIfPendingPostIsStale(t *testing.T) {
	tests := []struct{ name, setup, args string }{
		{"commit was removed", "git reset -q --hard HEAD~", ""},
		{"other verify command", "", "--verify true"},
		{"other repository", "", "--repo a/b"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			repository := newTestRepository(t, "commit_file; print_status done")
			repository.writeStubFile("gh-hook", `[ "$2" != comment ] || exit 1`)
			repository.runIterator("-i 7", 1)
			repository.writeStubFile("gh-hook", "")
			repository.runShell(test.setup)
			repository.runIterator("-i 7 "+test.args, 0)
			repository.assertClaudeCallCount(2)
		})
	}
}
