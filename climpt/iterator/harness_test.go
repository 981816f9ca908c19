//go:build unix

package iterator_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/climpt-go/climpt/climpt/internal/cli/iteratecmd"
	"github.com/climpt-go/climpt/climpt/internal/fixture"
	"github.com/climpt-go/climpt/climpt/iterator"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

// TestMain runs the command if the test binary is called as climpt-iterator.
func TestMain(m *testing.M) {
	current := process.GetCurrent()
	if current.Program == "climpt-iterator" {
		iterator.ShortenDelays()
		os.Exit(iteratecmd.Main(context.Background(), current))
	}
	os.Exit(m.Run())
}

// claudeStub records its input under $STUBS, and runs the script for this call, or else the last script.
const claudeStub = `#!/bin/sh
[ "$1" != --version ] || exec cat "$STUBS/version"
echo >>"$STUBS/calls"
call=$(grep -c '' "$STUBS/calls")
printf '%s\n' "$@" >"$STUBS/args$call"
cat >"$STUBS/prompt$call"
while [ "$1" != --append-system-prompt-file ]; do shift; done
cat "$2" "$4/.mcp.json" >"$STUBS/system$call"

commit_file() { echo "$call" >"f$call"; git add "f$call"; git commit -qm "step $call"; }
print_result() {
	printf '{"type":"result","session_id":"s%s","num_turns":2,"total_cost_usd":99,' "$call"
	printf '"model_usage_since_last_result":{"m":{"inputTokens":10,"costUSD":%s}},%s}\n' "${COST:-0.25}" "$1"
}
print_answer() { print_result '"subtype":"success","is_error":false,"structured_output":'"$1"; }
print_status() { print_answer '{"status":"'"$1"'","summary":"'"${2-call $call}"'"}'; }

index=$call
while [ ! -f "$STUBS/script$index" ]; do index=$((index - 1)); done
. "$STUBS/script$index"
`

// ghStub records its calls and comments in $STUBS/gh, runs $STUBS/gh-hook if it exists, and responds from files.
const ghStub = `#!/bin/sh
echo "$1 $2 $3 $4" | grep -v '^ ' >>"$STUBS/gh"
echo "$GH_HOST" >>"$STUBS/gh-hosts"
[ ! -f "$STUBS/gh-hook" ] || . "$STUBS/gh-hook"
case "$*" in
"api graphql"*) cat "$STUBS/project" ;;
*/comments) cat "$STUBS/comments" ;;
*/labels*) ;;
"issue comment"*) cat >>"$STUBS/gh" ;;
"api repos"*) cat "$STUBS/issue" ;;
esac
`

const logDirectory = "tmp/logs/agents/climpt/"

func formatProjectNode(number int, state string) string {
	return fmt.Sprintf(`{"content":{"__typename":"Issue","number":%d,"title":"t","state":%q,"authorAssociation":"MEMBER","author":null,`+
		`"repository":{"nameWithOwner":"O/r"},"labels":{"nodes":[]}},"fieldValueByName":null}`, number, state)
}

func formatProjectPage(hasNextPage bool, nodes ...string) string {
	return fmt.Sprintf(`{"data":{"repositoryOwner":{"projectV2":{"items":{"pageInfo":{"hasNextPage":%v,"endCursor":"next"},"nodes":[%s]}}}}}`,
		hasNextPage, strings.Join(nodes, ","))
}

// testRepository is a git repository in a sandbox with stubs for claude and gh.
type testRepository struct {
	t             *testing.T
	sandbox       *fixture.Sandbox
	root          string
	stubDirectory string
}

// newTestRepository takes one shell script for each call of claude.
func newTestRepository(t *testing.T, claudeScripts ...string) testRepository {
	t.Helper()
	repository := testRepository{
		t:             t,
		sandbox:       fixture.NewSandbox(t, t.TempDir()),
		root:          filepath.Join(fixture.CreateProject(t, fixture.Files{"repo/README": "x\n"}), "repo"),
		stubDirectory: t.TempDir(),
	}
	sandbox := repository.sandbox
	sandbox.Env = append(sandbox.Env, "STUBS="+repository.stubDirectory, "BIN="+sandbox.Bin, `MY_TOKEN=sesame"open`, "GORACE=atexit_sleep_ms=0")
	testBinary, err := os.Executable()
	fixture.RequireNoError(t, err)
	sandbox.LinkProgram(t, testBinary, "climpt-iterator")
	sandbox.LinkProgram(t, testBinary, "climpt")
	for name, script := range map[string]string{"claude": claudeStub, "gh": ghStub} {
		fixture.RequireNoError(t, os.WriteFile(filepath.Join(sandbox.Bin, name), []byte(script), 0o777))
	}

	repository.writeStubFile("issue", `{"state":"open","title":"t","body":null,"labels":["x",{"name":"y"}],"user":null,"author_association":"OWNER"}`)
	repository.writeStubFile("version", "2.1.358 (Claude Code)\n")
	repository.writeStubFile("comments", "[][]")
	repository.writeStubFile("project", formatProjectPage(false, formatProjectNode(7, "OPEN")))
	for index, script := range claudeScripts {
		repository.writeStubFile("script"+strconv.Itoa(index+1), script)
	}
	repository.runShell("git init -q -b main && git remote add origin https://git.example.test/o/r.git && git add . && git commit -qm start")
	return repository
}

func (r testRepository) runShell(commandLine string) string {
	r.t.Helper()
	return r.sandbox.RunShell(r.t, r.root, commandLine)
}

func (r testRepository) writeFiles(files fixture.Files) {
	r.t.Helper()
	files.Write(r.t, r.root)
}

// writeAgentConfig writes a config.json, with a BOM, whose default agent has the JSON fields.
func (r testRepository) writeAgentConfig(fields string) {
	r.t.Helper()
	r.writeFiles(fixture.Files{"agents/iterator/config.json": "\ufeff" + `{"version":"1","agents":{"climpt":{` + fields + `}}}`})
}

func (r testRepository) writeStubFile(name, content string) {
	r.t.Helper()
	fixture.Files{name: content}.Write(r.t, r.stubDirectory)
}

// readStubFile returns "" for a missing file.
func (r testRepository) readStubFile(name string) string {
	r.t.Helper()
	content, err := os.ReadFile(filepath.Join(r.stubDirectory, name))
	if !errors.Is(err, fs.ErrNotExist) {
		fixture.RequireNoError(r.t, err)
	}
	return string(content)
}

func (r testRepository) assertClaudeCallCount(expected int) {
	r.t.Helper()
	if actual := strings.Count(r.readStubFile("calls"), "\n"); actual != expected {
		r.t.Errorf("claude was called %d times, expected %d", actual, expected)
	}
}

// runIterator runs the command with the shell words args. expectedStatus is -1 for a killed process.
func (r testRepository) runIterator(args string, expectedStatus int) (stdout, stderr string) {
	r.t.Helper()
	var stdoutBuffer, stderrBuffer strings.Builder
	cmd := r.sandbox.NewShellCommand(r.root, "exec climpt-iterator "+args)
	cmd.Stdout = &stdoutBuffer
	cmd.Stderr = &stderrBuffer
	err := cmd.Run()
	if status := cmd.ProcessState.ExitCode(); status != expectedStatus {
		r.t.Fatalf("climpt-iterator %s: got status %d (%v), expected %d\n%s%s", args, status, err, expectedStatus, &stdoutBuffer, &stderrBuffer)
	}
	return stdoutBuffer.String(), stderrBuffer.String()
}

func parseReport(t *testing.T, text string) iterator.Report {
	t.Helper()
	var report iterator.Report
	if err := json.Unmarshal([]byte(text), &report); err != nil {
		t.Fatalf("invalid report %q: %v", text, err)
	}
	return report
}

// readValidatedLog returns the log of a run. It checks the file mode, the step numbers, and that the report is the last record.
func readValidatedLog(t *testing.T, report iterator.Report) string {
	t.Helper()
	content, err := os.ReadFile(report.Log)
	fixture.RequireNoError(t, err)
	var record struct {
		Step      int
		Timestamp time.Time
		Metadata  struct{ Reason iterator.Reason }
	}
	lineNumber := 0
	for line := range strings.Lines(string(content)) {
		lineNumber++
		fixture.RequireNoError(t, json.Unmarshal([]byte(line), &record))
		if record.Step != lineNumber {
			t.Errorf("line %d of the log has step %d", lineNumber, record.Step)
		}
	}
	if record.Metadata.Reason != report.Reason {
		t.Errorf("the last log record has the reason %q, expected %q", record.Metadata.Reason, report.Reason)
	}
	info, err := os.Stat(report.Log)
	fixture.RequireNoError(t, err)
	if info.Mode().Perm() != 0o600 {
		t.Errorf("the log has mode %v, expected 0600", info.Mode())
	}
	return string(content)
}
