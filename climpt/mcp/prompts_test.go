package mcp

import (
	"fmt"
	"slices"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

const memoPromptName = "docs_write_up_memo"

// formatArguments returns the prompt's argument names, with "!" after each required one.
func formatArguments(t *testing.T, client *testClient, promptName string) []string {
	t.Helper()
	var names []string
	for prompt, err := range client.Prompts(t.Context(), nil) {
		fixture.RequireNoError(t, err)
		if prompt.Name != promptName {
			continue
		}
		for _, argument := range prompt.Arguments {
			name := argument.Name
			if argument.Required {
				name += "!"
			}
			names = append(names, name)
		}
	}
	return names
}

func TestPromptArguments(t *testing.T) {
	client := connectStdio(t, newTestServer(createTestProject(t)))
	names := formatArguments(t, client, memoPromptName)
	expected := []string{"input", "team!", "uv-file", "words", "file", "edition", "adaptation"}
	if !slices.Equal(names, expected) {
		t.Errorf("arguments of %s = %q, expected %q", memoPromptName, names, expected)
	}
}

func TestGetPrompt(t *testing.T) {
	client := connectStdio(t, newTestServer(createTestProject(t)))
	tests := []struct {
		name, prompt            string
		arguments               map[string]string
		expected, expectedError string
	}{
		{name: "blank optional argument", prompt: memoPromptName, arguments: map[string]string{"input": "text", "team": "ops", "edition": ""}, expected: "ops none: text\n"},
		{name: "variable of another edition", prompt: memoPromptName, arguments: map[string]string{"edition": "brief", "words": "9"}, expected: "Brief 9\n"},
		{name: "prefixed variable", prompt: memoPromptName, arguments: map[string]string{"input": "x", "team": "a", "uv-file": "b"}, expected: "a b: x\n"},
		{name: "missing variable", prompt: memoPromptName, arguments: map[string]string{"input": "text"}, expectedError: `argument "team" is required`},
		{name: "blank required argument", prompt: memoPromptName, arguments: map[string]string{"input": "text", "team": ""}, expectedError: `argument "team" is required`},
		{name: "unknown argument", prompt: memoPromptName, arguments: map[string]string{"team": "a", "tema": "b"}, expectedError: `unknown argument "tema"`},
		{name: "overflow with several arguments", prompt: memoPromptName, arguments: map[string]string{"team": "a", "_8": "b"}, expectedError: "double quotes"},
		{name: "unknown prompt", prompt: "docs_write_memo", expectedError: "docs write_up memo"},
		{name: "placeholder", prompt: placeholderPromptName, expectedError: "unknown prompt"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			text, err := client.getPromptText(t, test.prompt, test.arguments)
			if text != test.expected {
				t.Errorf("prompts/get %s %v = %q, %v; expected %q", test.prompt, test.arguments, text, err, test.expected)
			}
			if test.expectedError != "" {
				fixture.AssertContains(t, fmt.Sprint(err), test.expectedError)
			}
		})
	}
}

func TestOverflowArgumentsExtendTheOnlyArgument(t *testing.T) {
	root := fixture.CreateProject(t, fixture.Files{}.Add("a b c", "Echo", "{input_text}"))
	client := connectStdio(t, newTestServer(root))
	if names := formatArguments(t, client, "a_b_c"); len(names) != 1 {
		t.Errorf("arguments for a client other than Claude Code = %q, expected only input", names)
	}
	arguments := map[string]string{"input": "one", "_2": "two", "_10": "ten"}
	text, err := client.getPromptText(t, "a_b_c", arguments)
	if expected := "one two ten\n"; text != expected {
		t.Errorf("prompts/get with %v = %q, %v; expected %q", arguments, text, err, expected)
	}
}

func requestCompletion(t *testing.T, client *testClient, promptName, argumentName, prefix string) []string {
	t.Helper()
	result, err := client.Complete(t.Context(), &sdk.CompleteParams{
		Ref:      &sdk.CompleteReference{Type: "ref/prompt", Name: promptName},
		Argument: sdk.CompleteParamsArgument{Name: argumentName, Value: prefix},
	})
	fixture.RequireNoError(t, err)
	return result.Completion.Values
}

func TestCompletion(t *testing.T) {
	client := connectStdio(t, newTestServer(createTestProject(t)))
	tests := []struct {
		argument, prefix string
		expected         []string
	}{
		{"edition", "b", []string{"brief"}},
		{"adaptation", "", []string{"default", "short"}},
		{"input", "", nil},
	}
	for _, test := range tests {
		t.Run(test.argument, func(t *testing.T) {
			values := requestCompletion(t, client, memoPromptName, test.argument, test.prefix)
			if !slices.Equal(values, test.expected) {
				t.Errorf("completions of %q = %q, expected %q", test.prefix, values, test.expected)
			}
		})
	}
}

func TestCollidingPromptNamesGetSuffixes(t *testing.T) {
	files := fixture.Files{}
	expected := map[string]string{"a_b_c_d": "a b c_d", "a_b_c_d_2": "a b c_d_2", "a_b_c_d_3": "a b_c d", "a_b_c_d_4": "a_b c d"}
	for _, command := range expected {
		files.Add(command, "A command", command)
	}
	client := connectStdio(t, newTestServer(fixture.CreateProject(t, files)))
	for promptName, command := range expected {
		text, err := client.getPromptText(t, promptName, nil)
		if text != command+"\n" {
			t.Errorf("prompts/get %s = %q, %v; expected the text of %q", promptName, text, err, command)
		}
	}
}

func TestPromptListIsPaginatedAndFollowsChanges(t *testing.T) {
	files, _, _ := fixture.GenerateLibrary(promptPageSize+1, false)
	root := fixture.CreateProject(t, files)
	client := connectStdio(t, newTestServer(root))
	page, err := client.ListPrompts(t.Context(), nil)
	fixture.RequireNoError(t, err)
	if len(page.Prompts) != promptPageSize {
		t.Fatalf("the first page has %d prompts, expected %d", len(page.Prompts), promptPageSize)
	}
	if _, err := client.ListPrompts(t.Context(), &sdk.ListPromptsParams{Cursor: "?"}); err == nil {
		t.Error("prompts/list accepted an invalid cursor")
	}

	fixture.Files{}.Add("z z z", "New", "New.").Write(t, root)
	fixture.WaitUntil(t, "list_changed", func() bool { return client.promptChangeCount.Load() > 0 })
	fixture.WaitUntil(t, "the new prompt", func() bool { return slices.Contains(client.listPromptNames(t), "z_z_z") })
	if count := len(client.listPromptNames(t)); count != promptPageSize+2 {
		t.Errorf("all pages have %d prompts, expected %d", count, promptPageSize+2)
	}
}
