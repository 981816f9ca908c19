package mcp

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/climpt-go/climpt/climpt"
	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

func TestToolResults(t *testing.T) {
	client := connectStdio(t, newTestServer(createTestProject(t)))
	tests := []struct {
		name, tool, arguments string
		expected              []string
	}{
		{"search in Japanese", "search", `{"query":"メモを書く"}`, []string{`{"results":[{` + memoName + `,"description":"Write a <memo>"`}},
		{"search reports problems", "search", `{"query":"memo"}`, []string{`"problems":[".agent/climpt/prompts/bad/open/quote/f_default.md:`}},
		{"search another agent", "search", `{"query":"keys","agent":"ops","limit":1e9}`, []string{`"c2":"rotate"`, `"agent":"ops"}`}},
		{"describe", "describe", `{` + memoName + `}`, []string{`"usage":"climpt-docs write_up memo"`, `"uv":[{"team":"The owning team"}`}},
		{"input is not a template", "execute", `{` + memoName + `,"stdin":"{uv-team}","options":["--uv-team","a=b"]}`, []string{"a=b none: {uv-team}\n"}},
		{"input file", "execute", `{` + memoName + `,"options":["-f=notes.txt","--uv-team=a"]}`, []string{"a none: from a file\n"}},
		{"unused input", "execute", `{` + memoName + `,"stdin":"x","options":["-e=brief","-a=short"]}`, []string{"Short\nwarning: "}},
		{"execute for another agent", "execute", `{"c1":"keys","c2":"rotate","c3":"all","agent":"ops"}`, []string{"Rotate.\n"}},
		{"reload one agent", "reload", `{"agent":"ops"}`, []string{`{"success":true,"agent":"ops","commandCount":1,`}},
		{"reload all agents", "reload", `{}`, []string{`"totalCommands":`, `{"success":true,"agent":"ops","commandCount":1}`, `"problems":`}},
		{"number as a string", "search", `{"query":"memo","limit":"1"}`, []string{memoName}},
		{"empty strings and null", "search", `{"query":"memo","limit":"","agent":null}`, []string{memoName}},
		{"array as a string", "execute", `{` + memoName + `,"stdin":"x","options":"[\"--uv-team=a\"]"}`, []string{"a none: x\n"}},
		{"JSON in a string argument stays text", "execute", `{` + memoName + `,"stdin":"[1]","options":"[\"--uv-team=a\"]"}`, []string{"a none: [1]\n"}},
		{"arguments as a string", "search", `"{\"query\":\"memo\"}"`, []string{memoName}},
		{"null arguments", "reload", `null`, []string{`"success":true`}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			client.assertToolSucceeds(t, test.tool, test.arguments, test.expected...)
		})
	}
}

func TestToolErrors(t *testing.T) {
	root := createTestProject(t)
	client := connectStdio(t, newTestServer(root))
	tests := []struct {
		name, tool, arguments string
		expected              string
	}{
		{"unknown agent", "search", `{"query":"x","agent":"../project"}`, "climpt, ops"},
		{"missing query", "search", `{}`, `missing properties: ["query"]`},
		{"blank query", "search", `{"query":" "}`, "query must not be blank"},
		{"zero limit", "search", `{"query":"x","limit":0}`, "limit must be at least 1, got 0"},
		{"limit is not a number", "search", `{"query":"x","limit":"many"}`, "/properties/limit"},
		{"query is not a string", "search", `{"query":["x"]}`, "/properties/query"},
		{"describe suggests a command", "describe", `{"c1":"docs","c2":"write","c3":"memo"}`, "docs write_up memo"},
		{"execute suggests a command", "execute", `{"c1":"keys","c2":"rotate","c3":"al","agent":"ops"}`, "keys rotate all"},
		{"unknown edition", "execute", `{` + memoName + `,"options":["-e=long"]}`, "brief"},
		{"file outside the project", "execute", `{` + memoName + `,"options":["-f=../secret.md","--uv-team=a"]}`, "secret.md"},
		{"root option", "execute", `{` + memoName + `,"options":["--root=.."]}`, "--root"},
		{"operand in options", "execute", `{` + memoName + `,"options":["bug"]}`, `"bug" is not an option`},
		{"unknown argument", "execute", `{` + memoName + `,"input":"x"}`, `additional properties ["input"]`},
		{"incomplete name", "execute", `{"c1":"docs","c2":""}`, `missing properties: ["c2" "c3"]`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			text, isError := client.callTool(t, test.tool, test.arguments)
			if !isError {
				t.Errorf("%s %s = %q, expected an error", test.tool, test.arguments, text)
			}
			fixture.AssertContains(t, text, test.expected)
			fixture.AssertNotContains(t, text, "TOPSECRET")
		})
	}
	t.Run("symlink outside the project", func(t *testing.T) {
		if err := os.Symlink(filepath.Join(root, "../secret.md"), filepath.Join(root, memoDirectory, "f_link.md")); err != nil {
			t.Skipf("cannot create a symlink: %v", err)
		}
		text, isError := client.callTool(t, "execute", `{`+memoName+`,"options":["-e=link"]}`)
		if !isError {
			t.Errorf("execute = %q, expected an error", text)
		}
		fixture.AssertNotContains(t, text, "TOPSECRET")
	})
}

func TestToolList(t *testing.T) {
	client := connectStdio(t, newTestServer(createTestProject(t)))
	var names []string
	for tool, err := range client.Tools(t.Context(), nil) {
		fixture.RequireNoError(t, err)
		names = append(names, tool.Name)
		if !tool.Annotations.ReadOnlyHint {
			t.Errorf("%s has no readOnlyHint", tool.Name)
		}
		inputSchema, err := json.Marshal(tool.InputSchema)
		fixture.RequireNoError(t, err)
		fixture.AssertNotContains(t, string(inputSchema), `"null"`)
	}
	if expected := []string{"describe", "execute", "reload", "search"}; !slices.Equal(names, expected) {
		t.Errorf("tools = %q, expected %q", names, expected)
	}
}

func TestStructuredContentMatchesOutputSchema(t *testing.T) {
	client := connectStdio(t, newTestServer(createTestProject(t)))
	tests := []struct {
		name, tool, arguments string
		validate              func(any) error
	}{
		{"describe", "describe", `{` + memoName + `}`, newValidator[describeOutput](t)},
		{"reload one agent", "reload", `{"agent":"ops"}`, newValidator[reloadOutput](t)},
		{"reload all agents", "reload", `{}`, newValidator[reloadOutput](t)},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			result, err := client.CallTool(t.Context(), &sdk.CallToolParams{Name: test.tool, Arguments: json.RawMessage(test.arguments)})
			fixture.RequireNoError(t, err)
			fixture.RequireNoError(t, test.validate(result.StructuredContent))
		})
	}
}

func newValidator[T any](t *testing.T) func(any) error {
	t.Helper()
	resolved, err := inferSchema[T]().Resolve(nil)
	fixture.RequireNoError(t, err)
	return resolved.Validate
}

func TestExecutionLogOmitsValues(t *testing.T) {
	root := createTestProject(t)
	client := connectStdio(t, NewServer(climpt.Open(root, nil), &Options{LogFile: "log/calls.jsonl"}))
	client.assertToolSucceeds(t, "execute", `{`+memoName+`,"stdin":"private input","options":["--uv-team=private value"]}`, "private input")
	client.assertToolSucceeds(t, "execute", `{"c1":"keys","c2":"rotate","c3":"all","agent":"ops"}`, "Rotate.")
	log, err := os.ReadFile(filepath.Join(root, "log/calls.jsonl"))
	fixture.RequireNoError(t, err)
	fixture.AssertContains(t, string(log), `"source":"mcp"`, `"agent":"ops"`)
	fixture.AssertNotContains(t, string(log), "private input", "private value")
}
