package mcpcmd

import (
	"strings"
	"testing"

	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

// claudeSession is a real Claude Code that has the server at a URL, and a mocked model.
type claudeSession struct {
	sandbox   *fixture.Sandbox
	model     *fixture.MockModel
	directory string
}

func newClaudeSession(t *testing.T, claudePath, url string, script ...fixture.Turn) claudeSession {
	t.Helper()
	sandbox := fixture.NewSandbox(t, t.TempDir())
	sandbox.LinkProgram(t, claudePath, "claude")
	session := claudeSession{sandbox: sandbox, model: sandbox.ServeModel(t, script...), directory: t.TempDir()}
	sandbox.RunShell(t, session.directory, "claude mcp add --transport http climpt "+url+" --header 'Authorization: Bearer "+testToken+"'")
	return session
}

// sendPrompt returns Claude Code's output and the requests that reached the model.
func (s claudeSession) sendPrompt(t *testing.T, prompt string) string {
	t.Helper()
	s.sandbox.Env = append(s.sandbox.Env, "PROMPT="+prompt)
	output, err := s.sandbox.NewShellCommand(s.directory, `claude -p "$PROMPT" --permission-mode default --allowedTools mcp__climpt,ReadMcpResourceTool`).CombinedOutput()
	if err != nil {
		t.Logf("claude: %v", err)
	}
	return string(output) + strings.Join(s.model.GetRequests(), "\n")
}

func TestRealClaudeOverHTTP(t *testing.T) {
	claudePath := fixture.RequireProgram(t, "CLIMPT_TEST_CLAUDE")
	files := fixture.Files{}
	files.Add("code review patch", "Review a patch", "BEGIN({input_text})END")
	files.Add("code explain error", "Explain an error", "BEGIN({input_text}|{uv-language})END")
	files[".agents/skills/fill-pdf/SKILL.md"] = "---\nname: fill-pdf\ndescription: Fill in a form\nargument-hint: FORM NOTE\n---\nBEGIN($0|$1)END"
	files[".agents/skills/fill-pdf/references/fields.md"] = "The fields of the form."
	_, url := startHTTPServer(t, fixture.BuildCommands(t), fixture.CreateProject(t, files))
	finalTurn := fixture.Turn{Text: "done"}

	t.Run("tools", func(t *testing.T) {
		session := newClaudeSession(t, claudePath, url,
			fixture.Turn{Tool: "mcp__climpt__search", Input: `{"query":"review"}`},
			fixture.Turn{Tool: "mcp__climpt__execute", Input: `{"c1":"code","c2":"review","c3":"patch","stdin":"a diff"}`},
			finalTurn)
		fixture.AssertContains(t, session.sendPrompt(t, "Review it"), `\"description\":\"Review a patch\"`, "BEGIN(a diff)END")
	})

	t.Run("skill files", func(t *testing.T) {
		session := newClaudeSession(t, claudePath, url,
			fixture.Turn{Tool: "mcp__climpt__execute", Input: `{"c1":"skill","c2":"run","c3":"fill-pdf"}`},
			fixture.Turn{Tool: "ReadMcpResourceTool", Input: `{"server":"climpt","uri":"skill://fill-pdf/references/fields.md"}`},
			finalTurn)
		fixture.AssertContains(t, session.sendPrompt(t, "Fill it in"), `server:\nskill://fill-pdf/references/fields.md`, "The fields of the form.")
	})

	tests := []struct{ name, prompt, expected string }{
		{"unquoted words", "code_review_patch fix the login bug", "BEGIN(fix the login bug)END"},
		{"apostrophe", "code_review_patch don't break it", "BEGIN(don't break it)END"},
		{"quoted lines", "code_review_patch \"one  two\nthree\"", `BEGIN(one  two\nthree)END`},
		{"too many unquoted words", "code_review_patch" + strings.Repeat(" word", 50), "double quotes"},
		{"positions of a skill", `skill_run_fill-pdf "tax form.pdf" urgent`, "BEGIN(tax form.pdf|urgent)END"},
		{"two arguments", `code_explain_error "no such file" Japanese`, "BEGIN(no such file|Japanese)END"},
		{"two arguments unquoted", "code_explain_error no such file Japanese", "double quotes"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			session := newClaudeSession(t, claudePath, url, finalTurn)
			fixture.AssertContains(t, session.sendPrompt(t, "/mcp__climpt__"+test.prompt), test.expected)
		})
	}
}
