package plugin_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/climpt-go/climpt/climpt/internal/fixture"
	"github.com/climpt-go/climpt/climpt/internal/shell"
	"github.com/climpt-go/climpt/climpt/plugin"
)

// pluginProject is a project in a sandbox where the real claude has installed the plugin.
type pluginProject struct {
	sandbox     *fixture.Sandbox
	root        string
	marketplace string
	model       *fixture.MockModel
}

// installPlugin installs the plugin from a git repository with a copy of the marketplace.
func installPlugin(t *testing.T, turns ...fixture.Turn) pluginProject {
	t.Helper()
	claudePath := fixture.RequireProgram(t, "CLIMPT_TEST_CLAUDE")
	sandbox := fixture.NewSandbox(t, fixture.BuildCommands(t))
	sandbox.LinkProgram(t, claudePath, "claude")
	project := pluginProject{sandbox: sandbox, root: t.TempDir(), marketplace: t.TempDir(), model: sandbox.ServeModel(t, turns...)}
	fixture.RequireNoError(t, os.CopyFS(filepath.Join(project.marketplace, ".claude-plugin"), os.DirFS("../../.claude-plugin")))
	fixture.RequireNoError(t, os.CopyFS(filepath.Join(project.marketplace, "climpt/plugin"), plugin.FS()))
	sandbox.RunShell(t, project.marketplace, "git init -q && git add . && git commit -qm start")
	sandbox.RunShell(t, project.root, "claude plugin marketplace add "+shell.QuoteArgument(project.marketplace))
	sandbox.RunShell(t, project.root, "claude plugin install climpt-agent@climpt-marketplace && git init -q && climpt init")
	return project
}

// runPrompt fails the test if claude reports an error or a denied call.
func (p pluginProject) runPrompt(t *testing.T, prompt string) {
	t.Helper()
	const flags = " --output-format json --permission-mode default --allowedTools Skill"
	output := p.sandbox.RunShell(t, p.root, "claude -p "+shell.QuoteArgument(prompt)+flags)
	var result struct {
		IsError bool              `json:"is_error"`
		Denials []json.RawMessage `json:"permission_denials"`
	}
	fixture.RequireNoError(t, json.Unmarshal([]byte(output), &result))
	if result.IsError || len(result.Denials) > 0 {
		t.Errorf("prompt %q: got %s, expected no error and no denied call", prompt, output)
	}
}

func TestRealClaudeValidatesAndUpdatesPlugin(t *testing.T) {
	project := installPlugin(t)
	for _, directory := range []string{".", "climpt/plugin"} {
		output := project.sandbox.RunShell(t, project.marketplace, "claude plugin validate "+directory)
		fixture.AssertContains(t, output, "Found 1 warning", "No version specified") // See TestManifestHasNoVersion.
	}
	project.sandbox.RunShell(t, project.marketplace, "echo updated-line >>climpt/plugin/skills/reg/SKILL.md && git commit -qam update")
	project.sandbox.RunShell(t, project.root, "claude plugin update climpt-agent@climpt-marketplace")
	project.sandbox.RunShell(t, project.root, `grep -r updated-line "$HOME/.claude/plugins/cache"`)
}

func TestRealClaudeDelegatesToSkill(t *testing.T) {
	turns := []fixture.Turn{
		{Tool: "Skill", Input: `{"skill":"climpt-agent:delegate-climpt-agent","args":"ログイン修正のブランチを決めて"}`},
		fixture.NewBashTurn("climpt search decide branch --json"),
		fixture.NewBashTurn("climpt describe git decide-branch working-branch --json"),
		fixture.NewBashTurn("climpt run git/decide-branch/working-branch <<'CLIMPT_INPUT'\nFix $HOME `login` {input_text}\nCLIMPT_INPUT"),
		{Tool: "mcp__plugin_climpt-agent_climpt__execute", Input: `{"c1":"code","c2":"review","c3":"patch","stdin":"a sample diff"}`},
		{Text: "followed"},
		{Text: "done"},
	}
	project := installPlugin(t, turns...)
	project.sandbox.RunShell(t, project.root, "climpt new code review patch")
	project.runPrompt(t, "Use Climpt to choose a branch")
	requests := project.model.GetRequests()
	if len(requests) != len(turns) {
		t.Fatalf("got %d requests, expected %d", len(requests), len(turns))
	}
	fixture.AssertContains(t, requests[1], "ログイン修正のブランチを決めて", "## 1. Search")
	fixture.AssertContains(t, requests[2], `\"score\"`)
	fixture.AssertContains(t, requests[3], `\"stdin\": true`)
	fixture.AssertContains(t, requests[4], "# Decide the working branch", "<task>\\nFix $HOME `login` {input_text}\\n</task>")
	fixture.AssertContains(t, requests[5], `<input>\na sample diff\n</input>`)
}

func TestRealClaudeRunsPromptsOfEverySource(t *testing.T) {
	tests := []struct{ name, shellCommand, expectedOutput string }{
		{"another client's command", "climpt run opencode/run/fix -- '123' 'high priority'", "Fix issue 123 with high priority"},
		{"home directory", "climpt run skill/run/notes", "Instructions of the user"},
		{"package", "climpt run fabric/run/summarize <<'CLIMPT_INPUT'\nthe report\nCLIMPT_INPUT", "Summarize the report"},
		{"another agent", "climpt run ops-check/run/deploy", "Instructions of the agent"},
	}
	turns := []fixture.Turn{{Tool: "Skill", Input: `{"skill":"climpt-agent:delegate-climpt-agent","args":"a task"}`}}
	for _, test := range tests {
		turns = append(turns, fixture.NewBashTurn(test.shellCommand))
	}
	project := installPlugin(t, append(turns, fixture.Turn{Text: "followed"}, fixture.Turn{Text: "done"})...)
	project.sandbox.RunShell(t, project.root, `climpt new --agent ops check run deploy && mkdir -p "$HOME/.agents/skills/notes" && `+
		`echo 'Instructions of the user' >"$HOME/.agents/skills/notes/SKILL.md"`)
	fixture.Files{
		".opencode/commands/fix.md":                        "Fix issue $1 with $2",
		".agent/climpt/climpt.yml":                         "packages:\n  team: {path: third_party/team}\n",
		"third_party/team/patterns/summarize/system.md":    "Summarize {{input}}",
		".agent/ops/prompts/check/run/deploy/f_default.md": "Instructions of the agent",
	}.Write(t, project.root)
	project.runPrompt(t, "Use Climpt")
	requests := project.model.GetRequests()
	for index, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			const precedingRequestCount = 2 // The prompt, and the start of the skill.
			fixture.AssertContains(t, requests[precedingRequestCount+index], test.expectedOutput)
		})
	}
}

func TestRealClaudeRunsSlashCommands(t *testing.T) {
	tests := []struct{ prompt, shellCommand, expectedOutput string }{
		{"/reg", "climpt reg", "9 commands"},
		{"/climpt-agent:commit", "climpt git group-commit unstaged-changes", "# Commit changes in groups"},
		{"/climpt-agent:branch add search", "climpt git decide-branch working-branch <<'CLIMPT_INPUT'\nadd search\nCLIMPT_INPUT", "# Decide the working branch"},
	}
	for _, test := range tests {
		t.Run(test.prompt, func(t *testing.T) {
			project := installPlugin(t, fixture.NewBashTurn(test.shellCommand), fixture.Turn{Text: "done"})
			project.runPrompt(t, test.prompt)
			fixture.AssertContains(t, project.model.GetRequests()[1], test.expectedOutput)
		})
	}
}
