package export_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/climpt-go/climpt/climpt/internal/fixture"
	"github.com/climpt-go/climpt/climpt/internal/shell"
)

// claudeProject is a project in a sandbox that has climpt and the real claude.
type claudeProject struct {
	sandbox *fixture.Sandbox
	root    string
}

func createClaudeProject(t *testing.T, files fixture.Files) claudeProject {
	t.Helper()
	claudePath := fixture.RequireProgram(t, "CLIMPT_TEST_CLAUDE")
	project := claudeProject{sandbox: fixture.NewSandbox(t, fixture.BuildCommands(t)), root: fixture.CreateProject(t, files)}
	project.sandbox.LinkProgram(t, claudePath, "claude")
	project.sandbox.RunShell(t, project.root, "git init -q")
	return project
}

// sendPrompt returns the requests that claude makes to a model that responds with turns.
func (p claudeProject) sendPrompt(t *testing.T, prompt string, turns ...fixture.Turn) []string {
	t.Helper()
	model := p.sandbox.ServeModel(t, append(turns, fixture.Turn{Text: "done"})...)
	p.sandbox.RunShell(t, p.root, "claude -p "+shell.QuoteArgument(prompt)+" --permission-mode default --allowedTools 'Bash(climpt run:*)'")
	requests := model.GetRequests()
	if len(requests) != len(turns)+1 {
		t.Fatalf("%q made %d requests, expected %d", prompt, len(requests), len(turns)+1)
	}
	return requests
}

// extractBody returns the text between BEGIN and END in a request.
func extractBody(t *testing.T, request string) string {
	t.Helper()
	_, rest, _ := strings.Cut(request, "BEGIN ")
	encoded, _, found := strings.Cut(rest, " END")
	if !found {
		t.Fatalf("the request has no text between BEGIN and END: %s", request)
	}
	var body string
	fixture.RequireNoError(t, json.Unmarshal([]byte(`"`+encoded+`"`), &body))
	return body
}

func TestRealClaudeReceivesExportedText(t *testing.T) {
	const literal = "awk '{print $1}' costs $5.00, $0x or $12; $ARGUMENTS, $ARGUMENTS[0], $HOME, \\$HOME, @{u}, {{args}}, 日本語:"
	files := fixture.Files{}.Add("code review patch", "Review: find --- bugs", "BEGIN "+literal+" [{input_text}] END\n")
	project := createClaudeProject(t, files)
	project.sandbox.RunShell(t, project.root, "climpt export --to claude")
	for name, input := range map[string]string{"with input": `fix "the parser" now`, "without input": ""} {
		t.Run(name, func(t *testing.T) {
			request := project.sendPrompt(t, strings.TrimSpace("/code-review-patch "+input))[0]
			expected := literal + " [" + input + "]"
			if actual := extractBody(t, request); actual != expected {
				t.Errorf("with input %q the model received %q, expected %q", input, actual, expected)
			}
			fixture.AssertContains(t, request, "code-review-patch: Review: find --- bugs")
		})
	}
}

func TestRealClaudeRunsDelegatedPrompt(t *testing.T) {
	project := createClaudeProject(t, fixture.Files{}.Add("code review patch", "Review", "Ticket {uv-ticket}: {input_text}\n"))
	project.sandbox.RunShell(t, project.root, "climpt export --to claude")
	const commandLine = "climpt run code/review/patch --uv-ticket=VALUE -- INPUT"
	turn := fixture.NewBashTurn(strings.NewReplacer("VALUE", "T-7", "INPUT", "'-the parser'").Replace(commandLine))
	requests := project.sendPrompt(t, "/code-review-patch T-7 the parser", turn)
	fixture.AssertContains(t, requests[0], commandLine, "Request: T-7 the parser")
	fixture.AssertContains(t, requests[1], "Ticket T-7: -the parser")
}

func TestRealClaudeFillsPlaceholdersLikeClimpt(t *testing.T) {
	const command = "---\narguments: [source, target, absent]\n---\n" +
		`BEGIN $0|$ARGUMENTS[1]|$2|$ARGUMENTS[7]|$source|$target.|$absent|$sources|\$1|\\$1|\$source|\$other|$1x|\$1x|$ARGUMENTS END`
	project := createClaudeProject(t, fixture.Files{".claude/commands/move.md": command})
	expected := extractBody(t, project.sendPrompt(t, "/move a b")[0])
	actual := project.sandbox.RunShell(t, project.root, "climpt run move a b")
	if actual != "BEGIN "+expected+" END\n" {
		t.Errorf("climpt printed %q, but claude sent %q", actual, expected)
	}
}
