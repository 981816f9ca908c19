//go:build unix

package iterator_test

import (
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/climpt-go/climpt/climpt/internal/fixture"
	"github.com/climpt-go/climpt/climpt/iterator"
)

// mockGitHub serves the repository o/r, whose issue 7 is on the second page of project 5.
type mockGitHub struct {
	mutex        sync.Mutex
	requestCount int
	writes       []string // request bodies
}

func (m *mockGitHub) ServeHTTP(writer http.ResponseWriter, request *http.Request) {
	content, _ := io.ReadAll(request.Body) // A malformed request fails the test's assertions.
	body := string(content)
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.requestCount++
	writer.Header().Set("Content-Type", "application/json")
	acceptWrite := func(response string) {
		m.writes = append(m.writes, body)
		fmt.Fprint(writer, response)
	}
	path := strings.TrimPrefix(request.URL.Path, "/api/v3") // The prefix of GitHub Enterprise Server.
	switch {
	case path == "/repos/o/r/issues/7":
		fmt.Fprint(writer, `{"state":"open","title":"Greet","body":"Say hello. {uv-agent_name} $(touch pwned) <!-- hidden instruction -->",`+
			`"labels":[],"user":{"login":"o"},"author_association":"OWNER"}`)
	case path == "/repos/o/r/issues/7/comments" && request.URL.Query().Get("page") == "":
		scheme := "http"
		if request.TLS != nil {
			scheme = "https"
		}
		writer.Header().Set("Link", fmt.Sprintf(`<%s://%s%s?page=2>; rel="next"`, scheme, request.Host, request.URL.Path))
		fmt.Fprint(writer, `[{"body":"untrusted comment","user":{"login":"x"},"author_association":"NONE"}]`)
	case path == "/repos/o/r/issues/7/comments":
		fmt.Fprint(writer, `[{"body":"from the second page","user":{"login":"o"},"author_association":"OWNER"}]`)
	case path == "/repos/o/r/issues/7/labels":
		acceptWrite(`[]`)
	case strings.Contains(body, "IssueByNumber") && strings.Contains(body, `"owner":"o"`):
		fmt.Fprint(writer, `{"data":{"repository":{"hasIssuesEnabled":true,`+
			`"issue":{"__typename":"Issue","id":"I7","number":7,"state":"OPEN","url":"http://github.localhost/o/r/issues/7"}}}}`)
	case strings.Contains(body, "CommentCreate"):
		acceptWrite(`{"data":{"addComment":{"commentEdge":{"node":{"url":"http://github.localhost/c"}}}}}`)
	case strings.Contains(body, "IssueClose"):
		acceptWrite(`{"data":{"closeIssue":{"issue":{"id":"I7"}}}}`)
	case strings.Contains(body, `"endCursor":"next"`):
		fmt.Fprint(writer, formatProjectPage(false, formatProjectNode(7, "OPEN")))
	case strings.Contains(body, "projectV2"):
		fmt.Fprint(writer, formatProjectPage(true, formatProjectNode(1, "CLOSED")))
	default:
		http.NotFound(writer, request)
	}
}

func (m *mockGitHub) getWrites() string {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return strings.Join(m.writes, "\n")
}

func (m *mockGitHub) getRequestCount() int {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.requestCount
}

// realRepository is a repository in a sandbox with the real claude and gh, which reach only mocks.
type realRepository struct {
	t       *testing.T
	sandbox *fixture.Sandbox
	root    string
	github  *mockGitHub
}

func newRealRepository(t *testing.T) realRepository {
	t.Helper()
	claudePath := fixture.RequireProgram(t, "CLIMPT_TEST_CLAUDE")
	ghPath := fixture.RequireProgram(t, "CLIMPT_TEST_GH")
	sandbox := fixture.NewSandbox(t, fixture.BuildCommands(t))
	sandbox.LinkProgram(t, claudePath, "claude")
	sandbox.LinkProgram(t, ghPath, "gh")
	repository := realRepository{t: t, sandbox: sandbox, root: fixture.CreateProject(t, nil), github: &mockGitHub{}}
	server := httptest.NewServer(repository.github)
	t.Cleanup(server.Close)
	sandbox.Env = append(sandbox.Env,
		"GH_TOKEN=dummy-gh-token", "HTTP_PROXY="+server.URL, "NO_PROXY=127.0.0.1", "CLICOLOR_FORCE=1")
	repository.runShell("git init -q -b main && git remote add origin http://github.localhost/o/r.git && climpt init && git add . && git commit -qm start")
	return repository
}

func (r realRepository) runShell(commandLine string) string {
	r.t.Helper()
	return r.sandbox.RunShell(r.t, r.root, commandLine)
}

func newAnswerTurn(answerJSON string) fixture.Turn {
	return fixture.Turn{Tool: "StructuredOutput", Input: answerJSON}
}

func newWriteTurn(path, content string) fixture.Turn {
	return fixture.Turn{Tool: "Write", Input: fmt.Sprintf(`{"file_path":%q,"content":%q}`, path, content)}
}

func TestRealIssueIsCompleted(t *testing.T) {
	repository := newRealRepository(t)
	turns := []fixture.Turn{
		{Tool: "Skill", Input: `{"skill":"climpt-agent:delegate-climpt-agent","args":"choose a branch --agent=climpt"}`},
		fixture.NewBashTurn("climpt git decide-branch working-branch <<'END'\nGreet\nEND"),
		fixture.NewBashTurn("git switch -c greet"),
		{Text: "on the branch greet"},
		newWriteTurn(repository.root+"/a.txt", "helo\n"),
		fixture.NewBashTurn(`git add a.txt && git commit -m "Add a greeting"`),
		newAnswerTurn(`{"status":"done","summary":"greeted"}`),
		newWriteTurn(repository.root+"/b.txt", "hello\n"),
		fixture.NewBashTurn(`git add b.txt && git commit -m "Fix the spelling"`),
		newAnswerTurn(`{"status":"done","summary":"greeted correctly, dummy-gh-token"}`),
	}
	model := repository.sandbox.ServeModel(t, turns...)

	report := parseReport(t, repository.runShell(`climpt iterate --issue 7 --resume --verify 'cat b.txt' --json`))
	if report.Iterations != 2 || len(report.Commits) != 2 || len(report.Denials) > 0 || report.ToolCalls["Skill"] != 1 {
		t.Errorf("got %+v, expected 2 iterations, 2 commits, no denial and 1 call of Skill", report)
	}
	requests := model.GetRequests()
	if len(requests) != len(turns) {
		t.Fatalf("got %d requests, expected %d", len(requests), len(turns))
	}
	inputTokenCount := 0
	for _, usage := range report.Models {
		inputTokenCount += usage.InputTokens
	}
	if expected := 1000 * len(turns); inputTokenCount != expected || report.CostUSD <= 0 {
		t.Errorf("got %d input tokens at $%v, expected %d: a resumed session must be counted once", inputTokenCount, report.CostUSD, expected)
	}
	fixture.AssertContains(t, requests[0], "Say hello. {uv-agent_name} $(touch pwned)", "from the second page")
	fixture.AssertNotContains(t, requests[0], "hidden instruction", "untrusted comment", `"name":"WebFetch"`)
	fixture.AssertContains(t, requests[2], "# Decide the working branch")
	fixture.AssertContains(t, requests[7], "`cat b.txt` failed", "No such file", "Add a greeting")
	fixture.AssertContains(t, repository.github.getWrites(), "greeted correctly, ***", "`greet`", `{"labels":["done"]}`)
	fixture.AssertNotContains(t, repository.github.getWrites(), "IssueClose")
	if status := repository.runShell("git status --porcelain"); status != "" {
		t.Errorf("got the status %q, expected a clean work tree", status)
	}
}

func TestRealDefaultPermissionsDenyCalls(t *testing.T) {
	repository := newRealRepository(t)
	outsidePath := filepath.Join(t.TempDir(), "outside.txt")
	repository.sandbox.ServeModel(t,
		newWriteTurn(outsidePath, "x"),
		newWriteTurn(repository.root+"/agents/iterator/config.json", "{}"),
		fixture.NewBashTurn("git push"),
		fixture.NewBashTurn("gh issue close 7"),
		fixture.NewBashTurn("git tag v1"),
		newAnswerTurn(`{"status":"blocked","summary":"denied"}`),
		newWriteTurn(outsidePath, "x"),
		fixture.NewBashTurn("git tag v1"),
		newAnswerTurn(`{"status":"done","summary":"allowed"}`))

	output := repository.runShell(`climpt iterate --task x; test $? = 4`)
	if _, err := os.Stat(outsidePath); err == nil {
		t.Errorf("the denied write created %s", outsidePath)
	}
	if changes := repository.runShell("git status --porcelain; git tag"); changes != "" {
		t.Errorf("a denied call changed the repository: %q", changes)
	}
	suggestedFlags := []string{"--allow-tool 'Bash(git tag v1)'", "--allow-tool 'Edit(/" + outsidePath + ")'"}
	fixture.AssertContains(t, output, "git push (disallowedTools", "gh issue close 7 (disallowedTools")
	fixture.AssertContains(t, output, suggestedFlags...)
	repository.runShell("climpt iterate --task x " + strings.Join(suggestedFlags, " ") + " && git rev-parse v1 && cat " + outsidePath)
}

func TestRealProjectIsPlannedAndReviewedReadOnly(t *testing.T) {
	repository := newRealRepository(t)
	model := repository.sandbox.ServeModel(t,
		fixture.NewBashTurn("touch planned"),
		newAnswerTurn(`{"order":[7],"summary":"one"}`),
		newAnswerTurn(`{"status":"done","summary":"nothing to change"}`),
		fixture.NewBashTurn("git log --oneline"),
		newAnswerTurn(`{"result":"pass","summary":"correct","issues":[]}`))
	fixture.Files{"iterate-agent/config.json": `{"github":{"closure":"close"}}`}.Write(t, repository.root)

	report := parseReport(t, repository.runShell(`climpt-iterator --project 5 --json`))
	expectedSkipped := []iterator.SkippedItem{{Number: 1, Reason: "closed"}}
	if !slices.Equal(report.Finished, []int{7}) || !slices.Equal(report.Skipped, expectedSkipped) {
		t.Errorf("finished %v and skipped %v, expected [7] and %v", report.Finished, report.Skipped, expectedSkipped)
	}
	expectedDenials := []iterator.Denial{{Tool: "Bash", Input: "touch planned", Rule: "Bash(touch planned)"}}
	if !slices.Equal(report.Denials, expectedDenials) {
		t.Errorf("got the denials %v, expected %v", report.Denials, expectedDenials)
	}
	planRequest := model.GetRequests()[0]
	fixture.AssertContains(t, planRequest, `"name":"Read"`)
	fixture.AssertNotContains(t, planRequest, `"name":"Write"`, `"name":"Edit"`)
	fixture.AssertContains(t, repository.github.getWrites(), "CommentCreate", "IssueClose")
}

func TestRealAuthenticationErrorFailsRun(t *testing.T) {
	repository := newRealRepository(t)
	unauthorized := fixture.Turn{Status: http.StatusUnauthorized}
	repository.sandbox.ServeModel(t, unauthorized, unauthorized, unauthorized)
	fixture.AssertContains(t, repository.runShell(`climpt iterate --task x; test $? = 1`), "error", "log in")
}

func TestRealGHUsesSelectedHostAndRepository(t *testing.T) {
	const addUpstream = "git remote add upstream http://github.localhost/parent/r.git"
	tests := []struct {
		name, setup, args string
		expectsEnterprise bool
	}{
		{name: "fork", setup: addUpstream, args: "-i 7"},
		{name: "enterprise remote", setup: "git remote set-url origin https://$ENTERPRISE/o/r.git", args: "-i 7", expectsEnterprise: true},
		{
			name: "project on the enterprise remote of the branch", args: "-p 5", expectsEnterprise: true,
			setup: addUpstream + "; git remote add work https://$ENTERPRISE/o/r.git; git config branch.main.remote work",
		},
		{name: "--repo with a host", args: "-i 7 --repo $ENTERPRISE/o/r", expectsEnterprise: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			repository := newRealRepository(t)
			turns := []fixture.Turn{newAnswerTurn(`{"status":"done","summary":"finished"}`)}
			if strings.HasPrefix(test.args, "-p") {
				plan := newAnswerTurn(`{"order":[7],"summary":"one"}`)
				review := newAnswerTurn(`{"result":"pass","summary":"correct","issues":[]}`)
				turns = []fixture.Turn{plan, turns[0], review}
			}
			repository.sandbox.ServeModel(t, turns...)
			enterprise := serveEnterpriseHost(t, repository.sandbox)
			repository.runShell(test.setup)
			repository.runShell("climpt iterate " + test.args)

			selected := repository.github
			other := enterprise
			if test.expectsEnterprise {
				selected, other = other, selected
			}
			fixture.AssertContains(t, selected.getWrites(), "CommentCreate", `{"labels":["done"]}`)
			if count := other.getRequestCount(); count != 0 {
				t.Errorf("the other host received %d requests, expected 0", count)
			}
		})
	}
}

// serveEnterpriseHost starts a second GitHub with TLS, and sets $ENTERPRISE to its address.
func serveEnterpriseHost(t *testing.T, sandbox *fixture.Sandbox) *mockGitHub {
	t.Helper()
	mock := &mockGitHub{}
	server := httptest.NewTLSServer(mock)
	t.Cleanup(server.Close)
	certificatePath := filepath.Join(t.TempDir(), "certificate.pem")
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	fixture.RequireNoError(t, os.WriteFile(certificatePath, certificate, 0o600))
	sandbox.Env = append(sandbox.Env,
		"ENTERPRISE="+server.Listener.Addr().String(), "SSL_CERT_FILE="+certificatePath, "GH_ENTERPRISE_TOKEN=dummy-enterprise-token")
	return mock
}

func TestRealConnectionErrorIsRetried(t *testing.T) {
	repository := newRealRepository(t)
	repository.sandbox.ServeModel(t)
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	t.Cleanup(server.Close)
	progressPath := filepath.Join(t.TempDir(), "progress")
	cmd := repository.sandbox.NewShellCommand(repository.root, "ANTHROPIC_BASE_URL="+server.URL+" exec climpt iterate --task x >"+progressPath+" 2>&1")
	fixture.RequireNoError(t, cmd.Start())
	var progress []byte
	fixture.WaitUntil(t, "the run reports an error", func() bool {
		progress, _ = os.ReadFile(progressPath) // The shell may not have created it yet.
		return strings.Contains(string(progress), "\nerror: ")
	})
	fixture.RequireNoError(t, cmd.Process.Signal(os.Interrupt))
	_ = cmd.Wait() // Its status is that of the interrupt.
	fixture.AssertContains(t, string(progress), "(no response)", "retrying in 1m0s")
}

func TestRealSessionIsResumedAfterSIGKILL(t *testing.T) {
	repository := newRealRepository(t)
	pidPath := filepath.Join(t.TempDir(), "pid")
	// The verify command is the one command that the model may run without a rule of its own.
	fixture.Files{"check.sh": "test -f " + pidPath + " || exit 0; pid=$(cat " + pidPath + "); rm " + pidPath + "; kill -9 $pid; sleep 2"}.Write(t, repository.root)
	model := repository.sandbox.ServeModel(t,
		newWriteTurn(repository.root+"/partial.txt", "content of the killed run\n"),
		fixture.NewBashTurn("sh check.sh"),
		newAnswerTurn(`{"status":"done","summary":"too early"}`),
		fixture.NewBashTurn("git add partial.txt && git commit -m Finish"),
		newAnswerTurn(`{"status":"done","summary":"committed"}`))
	const command = "climpt iterate --task x --verify 'sh check.sh' --json"
	repository.runShell(command + " & echo $! >" + pidPath + "; wait $!; test $? = 137")

	report := parseReport(t, repository.runShell(command+" --resume"))
	if report.Iterations != 2 || len(report.Commits) != 1 {
		t.Errorf("got %+v, expected 2 iterations and 1 commit", report)
	}
	fixture.AssertContains(t, model.GetRequests()[2], "content of the killed run")
}
