package mcp

import (
	"fmt"
	"slices"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

const typedPrompt = `---
template: handlebars
input:
  schema:
    language(enum, The language): [en, ja]
    count?: integer
    strict?: boolean
    rules?(array): string
    extra?: any
  default:
    language: en
---
{{language}}|{{count}}|{{#if strict}}strict{{/if}}|{{#each rules}}<{{this}}>{{/each}}|{{#each extra}}{{@key}}{{/each}}`

const rolesPrompt = `---
template: handlebars
---
{{role "system"}}Be brief.{{role "user"}}{{input_text}}{{role "assistant"}}Summary:`

func connectTypedProject(t *testing.T) *testClient {
	t.Helper()
	return connectStdio(t, newTestServer(fixture.CreateProject(t, fixture.Files{
		fixture.FormatPromptPath("a b typed"): typedPrompt,
		fixture.FormatPromptPath("a b roles"): rolesPrompt,
		fixture.FormatPromptPath("a b text"):  "<{uv-note}>",
		".claude/commands/fix.md":             "---\nargument-hint: ISSUE NOTE\n---\n<$0> <$1> <$ARGUMENTS>",
	})))
}

func TestExecuteWithVariablesAndArguments(t *testing.T) {
	client := connectTypedProject(t)
	const typed = `"c1":"a","c2":"b","c3":"typed"`
	tests := []struct {
		name, arguments, expected string
		isError                   bool
	}{
		{name: "typed values", arguments: typed + `,"variables":{"count":3,"strict":true,"rules":["a","b"]}`, expected: "en|3|strict|<a><b>|\n"},
		{name: "object as a string", arguments: typed + `,"variables":"{\"language\":\"ja\"}"`, expected: "ja||||\n"},
		{name: "values as strings", arguments: typed + `,"variables":{"count":"3","strict":"false","rules":"[\"a\"]"}`, expected: "en|3||<a>|\n"},
		{name: "blank values", arguments: typed + `,"variables":{"language":"","count":"","strict":"","rules":""}`, expected: "en||||\n"},
		{name: "empty string is a value", arguments: `"c1":"a","c2":"b","c3":"text","variables":{"note":""}`, expected: "<>\n"},
		{name: "key order", arguments: typed + `,"stdin":"","variables":{"extra":{"z":1,"a":2}}`, expected: "en||||za\n"},
		{name: "large integer", arguments: typed + `,"variables":{"count":9007199254740993}`, expected: "|9007199254740993|"},
		{name: "option takes precedence", arguments: typed + `,"variables":{"count":1},"options":["--uv-count=2"]`, expected: "en|2|"},
		{name: "unknown variable", arguments: typed + `,"variables":{"unrelated":1}`, expected: "warning: --uv-unrelated"},
		{name: "misspelled variable", arguments: typed + `,"variables":{"lang":"ja"}`, expected: "--uv-language", isError: true},
		{name: "value outside the enum", arguments: typed + `,"variables":{"language":"fr"}`, expected: "language", isError: true},
		{name: "values file", arguments: typed + `,"options":["--vars=a.json"]`, expected: "--vars is not allowed", isError: true},
		{name: "JSON output", arguments: typed + `,"options":["--json"]`, expected: "--json", isError: true},
		{name: "roles", arguments: `"c1":"a","c2":"b","c3":"roles","stdin":"x"`, expected: "[system]\nBe brief.\n\n[user]\nx\n"},
		{name: "arguments", arguments: `"c1":"claude","c2":"run","c3":"fix","arguments":"#12 'a b'"`, expected: "<#12> <a b> <#12 'a b'>\n"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			text, isError := client.callTool(t, "execute", "{"+test.arguments+"}")
			if isError != test.isError {
				t.Errorf("execute {%s} = %q with isError %v, expected %v", test.arguments, text, isError, test.isError)
			}
			fixture.AssertContains(t, text, test.expected)
		})
	}
}

func TestGetPromptMessages(t *testing.T) {
	client := connectTypedProject(t)
	tests := []struct {
		name, prompt  string
		arguments     map[string]string
		expected      []string
		expectedError string
	}{
		{name: "typed arguments", prompt: "a_b_typed", arguments: map[string]string{"count": "3", "strict": "true", "rules": `["a","b"]`}, expected: []string{"user: en|3|strict|<a><b>|\n"}},
		{name: "one array element", prompt: "a_b_typed", arguments: map[string]string{"rules": "[x] y", "count": ""}, expected: []string{"user: en|||<[x] y>|\n"}},
		{name: "invalid integer", prompt: "a_b_typed", arguments: map[string]string{"count": "many"}, expectedError: "integer"},
		{name: "roles", prompt: "a_b_roles", arguments: map[string]string{"input": "x"}, expected: []string{"user: Be brief.", "user: x", "assistant: Summary:"}},
		{name: "missing input", prompt: "a_b_roles", expectedError: "input_text"},
		{name: "positions", prompt: "claude_run_fix", arguments: map[string]string{"input": `12 "a b"`}, expected: []string{"user: <12> <a b> <12 \"a b\">\n"}},
		{name: "positions from overflow arguments", prompt: "claude_run_fix", arguments: map[string]string{"input": "12", "_2": "a b"}, expected: []string{"user: <12> <a b> <12 \"a b\">\n"}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			result, err := client.GetPrompt(t.Context(), &sdk.GetPromptParams{Name: test.prompt, Arguments: test.arguments})
			if test.expectedError != "" {
				fixture.AssertContains(t, fmt.Sprint(err), test.expectedError)
				return
			}
			fixture.RequireNoError(t, err)
			var messages []string
			for _, message := range result.Messages {
				messages = append(messages, fmt.Sprintf("%s: %s", message.Role, message.Content.(*sdk.TextContent).Text))
			}
			if !slices.Equal(messages, test.expected) {
				t.Errorf("prompts/get %s %v = %q, expected %q", test.prompt, test.arguments, messages, test.expected)
			}
		})
	}
}

func TestGetPromptReportsWarnings(t *testing.T) {
	client := connectStdio(t, newTestServer(createTestProject(t)))
	arguments := map[string]string{"input": "x", "team": "a", "adaptation": "short"}
	result, err := client.GetPrompt(t.Context(), &sdk.GetPromptParams{Name: memoPromptName, Arguments: arguments})
	fixture.RequireNoError(t, err)
	lastMessage := result.Messages[len(result.Messages)-1]
	fixture.AssertContains(t, lastMessage.Content.(*sdk.TextContent).Text, `warning: adaptation "short"`)
}

func TestTypedArgumentCompletion(t *testing.T) {
	client := connectTypedProject(t)
	for argument, expected := range map[string][]string{"language": {"en", "ja"}, "strict": {"true", "false"}, "count": nil} {
		if values := requestCompletion(t, client, "a_b_typed", argument, ""); !slices.Equal(values, expected) {
			t.Errorf("completions of %s = %q, expected %q", argument, values, expected)
		}
	}
}

func TestSplitShellWords(t *testing.T) {
	tests := []struct {
		name, text string
		expected   []string
	}{
		{"blank", " \n", nil},
		{"white space", " a\tb\nc ", []string{"a", "b", "c"}},
		{"quotes", `"a b" 'c "d"' e"f g"h`, []string{"a b", `c "d"`, "ef gh"}},
		{"empty word", `a "" b`, []string{"a", "", "b"}},
		{"escapes", `a\ b "c\"d" 'e\'`, []string{"a b", `c"d`, `e\`}},
		{"operators and comments", "#1 a;b | $(c) >d", []string{"#1", "a;b", "|", "$(c)", ">d"}},
		{"Windows path", `C:\src\a.go`, []string{`C:\src\a.go`}},
		{"apostrophe", "don't break it", []string{"don't", "break", "it"}},
		{"other scripts", `修正 "a 表"`, []string{"修正", "a 表"}},
		{"joined words", joinShellWords([]string{`a "b\`, "c"}), []string{`a "b\`, "c"}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if words := splitShellWords(test.text); !slices.Equal(words, test.expected) {
				t.Errorf("splitShellWords(%q) = %q, expected %q", test.text, words, test.expected)
			}
		})
	}
}
