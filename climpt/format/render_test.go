package format_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

// The path of the prompt "x" in each format.
const (
	skillPath     = ".agents/skills/x/SKILL.md"
	claudePath    = ".claude/commands/x.md"
	copilotPath   = ".github/prompts/x.prompt.md"
	cursorPath    = ".cursor/commands/x.md"
	geminiPath    = ".gemini/commands/x.toml"
	openCodePath  = ".opencode/commands/x.md"
	fabricPath    = "patterns/x/system.md"
	dotpromptPath = "prompts/x.prompt"
)

func renderPrompt(t *testing.T, project *breakdown.Project, request breakdown.Request) (breakdown.Result, error) {
	t.Helper()
	name, err := project.ResolveShortName("x")
	fixture.RequireNoError(t, err)
	request.Name = name
	return project.Render(request)
}

func TestRender(t *testing.T) {
	tests := []struct {
		name, path, content string
		arguments           string // separated by |
		input               string
		variables           map[string]string
		expected            string
		expectsWarning      bool
	}{
		{name: "arguments", path: claudePath, content: "[$ARGUMENTS]", arguments: "a|b c", expected: "[a b c]"},
		{name: "input fills one $ARGUMENTS", path: claudePath, content: "[$ARGUMENTS]", input: "in", expected: "[in]"},
		{name: "input is not repeated", path: claudePath, content: "[$ARGUMENTS][$ARGUMENTS]", input: "in", expected: "[][]\n\nin"},
		{name: "input follows arguments", path: claudePath, content: "[$ARGUMENTS]\n", arguments: "a", input: "in", expected: "[a]\n\nin"},
		{name: "no placeholder", path: claudePath, content: "Text\n", arguments: "a|b", input: "in", expected: "Text\n\na b\n\nin"},
		{name: "values are not parsed", path: claudePath, content: "$0 $1", arguments: "$1|$ARGUMENTS", expected: "$1 $ARGUMENTS"},
		{name: "positions", path: claudePath, content: "$0,$ARGUMENTS[1],$2,$ARGUMENTS[9],$1x", arguments: "a b|c", expected: "a b,c,$2,$ARGUMENTS[9],$1x"},
		{name: "unused positions", path: claudePath, content: "[$1]", arguments: "a|b|c", expected: "[b]\n\na c"},
		{name: "input fills no position", path: claudePath, content: "[$0]", input: "in", expected: "[$0]\n\nin"},
		{name: "huge position", path: claudePath, content: "$99999999999999999999", arguments: "a", expected: "$99999999999999999999\n\na"},
		{name: "names", path: claudePath, content: "---\narguments: from to-path\n---\n$from-$to-path $fromage", arguments: "a", expected: "a- $fromage"},
		{name: "escapes", path: claudePath, content: `\$0 \\$0 \$ARGUMENTS \$HOME`, arguments: "a", expected: `$0 \\a $ARGUMENTS \$HOME`},
		{name: "BOM and CRLF", path: claudePath, content: "\ufeff---\r\nargument-hint: [a] [b]\r\n---\r\n\r\n$0", arguments: "a", expected: "a"},
		{name: "shell directive", path: claudePath, content: "!`date` !`id`", expected: "!`date` !`id`", expectsWarning: true},
		{name: "shell fence", path: claudePath, content: "```!\ndate\n```", expected: "```!\ndate\n```", expectsWarning: true},
		{name: "macro name", path: claudePath, content: "`assert!` or `panic!`", expected: "`assert!` or `panic!`"},
		{name: "native syntax is text", path: claudePath, content: "{uv-a} {input_text} {include:/x}", expected: "{uv-a} {input_text} {include:/x}"},
		{name: "skill without positions", path: skillPath, content: `awk $0 \$1: $ARGUMENTS`, arguments: "a", expected: `awk $0 \$1: a`},
		{name: "skill with a hint", path: skillPath, content: "---\nargument-hint: file\n---\n$0", arguments: "a", expected: "a"},
		{name: "last position takes the rest", path: openCodePath, content: "$2|$1|$0\n\n", arguments: "a|b|c", expected: "b c|a|$0"},
		{name: "missing position is empty", path: openCodePath, content: "[$1][$2]", arguments: "a", expected: "[a][]"},
		{name: "inner shell directive", path: openCodePath, content: "a!`date`", expected: "a!`date`", expectsWarning: true},
		{name: "gemini", path: geminiPath, content: `prompt = "{{args}} {{ args }} $1"`, arguments: "a", expected: "a {{ args }} $1"},
		{name: "gemini directives", path: geminiPath, content: `prompt = "!{date} @{a.txt}"`, expected: "!{date} @{a.txt}", expectsWarning: true},
		{name: "copilot", path: copilotPath, content: "${input:a} ${input:a:hint} ${input:b} ${file}", variables: map[string]string{"a": "1"}, arguments: "c", expected: "1 1 ${input:b} ${file}\n\nc"},
		{name: "cursor", path: cursorPath, content: "# T\n\n$ARGUMENTS", arguments: "a", expected: "# T\n\n$ARGUMENTS\n\na"},
		{name: "fabric", path: fabricPath, content: "{{input}}|{{input}}|{{a}}|{{ a }}|{{a.b}}|{{{a}}}", variables: map[string]string{"a": "1"}, arguments: "b", input: "in", expected: "b\n\nin|b\n\nin|1|{{ a }}|{{a.b}}|{1}"},
		{name: "fabric appends", path: fabricPath, content: "{{plugin:sys:env:HOME}}", input: "in", expected: "{{plugin:sys:env:HOME}}\n\nin", expectsWarning: true},
		{name: "dotprompt", path: dotpromptPath, content: "---\ninput:\n  default:\n    a: 1\n---\n\n {{a}} {{input_text}} \n\n", arguments: "b", input: "in", expected: "1 b\n\nin"},
		{name: "dotprompt without frontmatter", path: dotpromptPath, content: " a ", expected: " a "},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			request := breakdown.Request{Input: strings.NewReader(test.input), Vars: test.variables}
			if test.arguments != "" {
				request.Arguments = strings.Split(test.arguments, "|")
			}
			result, err := renderPrompt(t, createProject(t, fixture.Files{test.path: test.content}), request)
			fixture.RequireNoError(t, err)
			if result.Text != test.expected+"\n" {
				t.Errorf("%q rendered %q, expected %q", test.content, result.Text, test.expected+"\n")
			}
			if len(result.Warnings) > 1 || (len(result.Warnings) == 1) != test.expectsWarning {
				t.Errorf("%q gave the warnings %q; expectsWarning is %v", test.content, result.Warnings, test.expectsWarning)
			}
		})
	}
}

func TestRenderErrors(t *testing.T) {
	tests := []struct {
		name, path, content string
		expectedKind        error
		expectedMessage     string
	}{
		{"fabric variable", fabricPath, "In\n{{lang}}", breakdown.ErrUnfilled, "system.md:2:1: no value for --uv-lang"},
		{"invalid TOML", geminiPath, "\nprompt = ", breakdown.ErrTemplate, "x.toml:2:"},
		{"no prompt key", geminiPath, `description = "a"`, breakdown.ErrTemplate, `"prompt" is missing`},
		{"prompt is a number", geminiPath, "prompt = 1", breakdown.ErrTemplate, `x.toml:1:10: "prompt" must be a string`},
		{"unclosed frontmatter", skillPath, "---\nname: x\n", breakdown.ErrTemplate, "SKILL.md:1:"},
		{"value from the application", dotpromptPath, "{{@state.user}}", breakdown.ErrTemplate, "x.prompt:1:3: unknown variable @state"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := renderPrompt(t, createProject(t, fixture.Files{test.path: test.content}), breakdown.Request{})
			if !errors.Is(err, test.expectedKind) {
				t.Fatalf("%q gave the error %v, expected %v", test.content, err, test.expectedKind)
			}
			fixture.AssertContains(t, err.Error(), test.expectedMessage)
		})
	}
}

func TestSkillNamesItsDirectory(t *testing.T) {
	project := createProject(t, fixture.Files{skillPath: "${CLAUDE_SKILL_DIR}", ".agents/skills/x/run.sh": ""})
	for directory, isRemote := range map[string]bool{filepath.Dir(project.Tree().GetAbsolutePath(skillPath)): false, "skill://x": true} {
		result, err := renderPrompt(t, project, breakdown.Request{Remote: isRemote})
		fixture.RequireNoError(t, err)
		if expected := "Base directory for this skill: " + directory + "\n\n" + directory + "\n"; result.Text != expected {
			t.Errorf("with Remote=%v rendered %q, expected %q", isRemote, result.Text, expected)
		}
	}
}

func TestSummary(t *testing.T) {
	tests := []struct{ name, path, content, expected string }{
		{"recovered YAML", claudePath, "---\ndescription: Fix: it\n---\nText", "Fix: it"},
		{"placeholders", claudePath, "# Title\n\n$ARGUMENTS\n\nMove $0 now.", "Move now."},
		{"TOML", geminiPath, "description = 'Explain'\nprompt = 'Text'", "Explain"},
		{"prompt that cannot render", dotpromptPath, "Greet {{@state.user}} now.", "Greet now."},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			files, _ := createProject(t, fixture.Files{test.path: test.content}).ListFiles(breakdown.Name{})
			prompt, err := breakdown.LoadPrompt(files[0])
			fixture.RequireNoError(t, err)
			fixture.RequireNoError(t, prompt.Diagnostics.Err())
			if actual := prompt.Summarize(); actual != test.expected {
				t.Errorf("%q has the summary %q, expected %q", test.content, actual, test.expected)
			}
		})
	}
}
