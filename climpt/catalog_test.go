package climpt_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt"
	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

const registryPath = ".agent/climpt/registry.json"

func loadLibrary(t testing.TB, files fixture.Files) *climpt.Library {
	t.Helper()
	library, err := climpt.Open(fixture.CreateProject(t, files), nil).Library(t.Context(), climpt.DefaultAgent)
	fixture.RequireNoError(t, err)
	return library
}

// formatEntries returns a line for each entry of the library, and then its problems.
func formatEntries(library *climpt.Library) string {
	var lines strings.Builder
	for _, command := range library.ListCommands() {
		fmt.Fprintf(&lines, "%s: %s\n", command.Name, command.Description)
	}
	return lines.String() + library.Problems.Error()
}

func TestLibraryEntries(t *testing.T) {
	const registry = `{"tools":{"commands":[
		{"c1":"a","c2":"b","c3":"described","description":"stale"},
		{"c1":"a","c2":"b","c3":"bare","description":"from the registry","uv":"","options":{"stdin":""}},
		{"c1":"a","c2":"b","c3":"deleted"}, {"c1":"","c2":"b","c3":"step"}, 7]}}`
	const commandDirectory = ".agent/climpt/prompts/a/b/c/"
	for _, testCase := range []struct {
		name     string
		files    fixture.Files
		expected string
	}{
		{"registry alone", fixture.Files{registryPath: "\ufeff" + registry}, "a b bare: from the registry\na b deleted: \na b described: stale\n"},
		{
			"registry beside prompt files",
			fixture.Files{registryPath: registry, fixture.FormatPromptPath("a b bare"): "No frontmatter."}.Add("a b described", "current", ""),
			"a b bare: from the registry\na b described: current\n",
		},
		{"the path gives the name", fixture.Files{fixture.FormatPromptPath("a b c"): fixture.FormatPrompt("x y z", "text", "")}, "a b c: text\n"},
		{"variant without frontmatter", fixture.Files{commandDirectory + "f_bug.md": "Bug."}.Add("a b c", "text", ""), "a b c: text\n"},
		{"no variant has frontmatter", fixture.Files{commandDirectory + "f_bug.md": "Bug.", commandDirectory + "f_default.md": "Plain."}, "a b c: Plain.\n"},
		{"step of an agent", fixture.Files{commandDirectory + "f_default.md": "---\nstepId: x\n---\n"}, ""},
		{"default profile", fixture.Files{"prompts/b/c/f_default.md": "x", ".agent/climpt/config/default-app.yml": ""}, ""},
	} {
		t.Run(testCase.name, func(t *testing.T) {
			if actual := formatEntries(loadLibrary(t, testCase.files)); actual != testCase.expected {
				t.Errorf("entries = %q, expected %q", actual, testCase.expected)
			}
		})
	}
}

func TestCommandJSON(t *testing.T) {
	library := loadLibrary(t, fixture.Files{
		registryPath:                      `{"tools":{"commands":[{"c1":"a","c2":"b","c3":"c","options":{"input":["x"]},"own":1.5}]}}`,
		fixture.FormatPromptPath("a b c"): "---\ndescription: D\ninput:\n  schema:\n    size(enum, The size): [s, m]\n  default: {size: s}\n---\n{uv-size}{input_text}",
	})
	const expected = `{"c1":"a","c2":"b","c3":"c","description":"D","usage":"climpt-a b c",` +
		`"options":{"edition":["default"],"adaptation":["default"],"file":false,"stdin":true,"destination":false,"input":["x"]},` +
		`"uv":[{"size":"The size"}],"variables":[{"name":"size","description":"The size","type":"enum","required":false,"default":"s","enum":["s","m"]}],` +
		`"format":"native","source":"project","path":".agent/climpt/prompts/a/b/c/f_default.md","own":1.5}`
	actual, err := json.Marshal(library.ListCommands()[0])
	if string(actual) != expected {
		t.Errorf("JSON = %s, error %v; expected %s", actual, err, expected)
	}
}

func TestLibraryIsolatesInvalidFile(t *testing.T) {
	invalidPath := fixture.FormatPromptPath("a b invalid")
	for _, testCase := range []struct {
		name, path, content, expectedProblem string
		expectedCount                        int
	}{
		{"unclosed frontmatter", invalidPath, "---\nc1: a\n", "invalid/f_default.md:1:1", 1},
		{"missing include", invalidPath, "{include:absent.md}", "invalid/f_default.md:1:1", 1},
		{"recovered value", invalidPath, "---\ndescription: Fix: it\n---\n", "invalid/f_default.md:2:", 2},
		{"registry", registryPath, "{\n,", "registry.json:2:1", 1},
		{"settings", ".agent/climpt/config/other-app.yml", "a: [", "other-app.yml:1:4", 1},
	} {
		t.Run(testCase.name, func(t *testing.T) {
			library := loadLibrary(t, fixture.Files{testCase.path: testCase.content}.Add("a b valid", "listed", ""))
			fixture.AssertContains(t, formatEntries(library), "a b valid: listed", testCase.expectedProblem)
			if names := library.ListNames(); len(names) != testCase.expectedCount {
				t.Errorf("names = %q, expected %d", names, testCase.expectedCount)
			}
		})
	}
}

func TestAgents(t *testing.T) {
	const registryFormat = `{"tools":{"commands":[{"c1":"a","c2":"b","c3":"c","description":"%s"}]}}`
	home := fixture.CreateProject(t, fixture.Files{
		breakdown.AgentListPath:                 `{"registries":{"ops":"ops.json","far":".agent/far/registry.json"}}`,
		"ops.json":                              fmt.Sprintf(registryFormat, "home"),
		".agent/far/prompts/a/b/c/f_default.md": "Personal.",
	})
	root := fixture.CreateProject(t, fixture.Files{"ops.json": fmt.Sprintf(registryFormat, "project"), ".agent/near/prompts/a/b/c/f_default.md": "Near."})
	catalog := climpt.Open(root, &climpt.Options{Home: home})
	for agent, expected := range map[string]string{"ops": "a b c: project\n", "far": "a b c: Personal.\n", "near": "a b c: Near.\n", "climpt": ""} {
		t.Run(agent, func(t *testing.T) {
			library, err := catalog.Library(t.Context(), agent)
			fixture.RequireNoError(t, err)
			if actual := formatEntries(library); actual != expected {
				t.Errorf("entries = %q, expected %q", actual, expected)
			}
		})
	}
	t.Run("agent of the home directory renders", func(t *testing.T) {
		result, err := catalog.Render(t.Context(), "far", breakdown.Request{Name: breakdown.Name{Profile: "a", Action: "b", Target: "c"}})
		if result.Text != "Personal.\n" {
			t.Errorf("text = %q, error %v; expected the personal prompt", result.Text, err)
		}
	})
	t.Run("without the home directory", func(t *testing.T) {
		names, err := catalog.WithoutHome().ListAgents()
		if expected := []string{"climpt", "near"}; !slices.Equal(names, expected) {
			t.Errorf("agents = %q, error %v; expected %q", names, err, expected)
		}
	})
	t.Run("agent that the list omits", func(t *testing.T) {
		fixture.Files{breakdown.AgentListPath: `{"registries":{}}`}.Write(t, root)
		_, err := catalog.Library(t.Context(), "near")
		if !errors.Is(err, climpt.ErrUnknownAgent) || !strings.Contains(err.Error(), "to use .agent/near") {
			t.Errorf("error = %v, expected ErrUnknownAgent with a remedy", err)
		}
	})
	t.Run("invalid list", func(t *testing.T) {
		fixture.Files{breakdown.AgentListPath: `{"registries":[]}`}.Write(t, root)
		_, err := catalog.Library(t.Context(), climpt.DefaultAgent)
		fixture.AssertContains(t, fmt.Sprint(err), "registry_config.json:1:15")
	})
}

func TestSearchListsEachCommandOnceAndTiesByName(t *testing.T) {
	files := fixture.Files{".agent/climpt/prompts/a/b/n00/f_bug.md": fixture.FormatPrompt("a b n00", "Same words", "")}
	for index := range 30 {
		files.Add(fmt.Sprintf("a b n%02d", index), "Same words", "")
	}
	var targets []string
	for _, match := range loadLibrary(t, files).Search("words", 3) {
		targets = append(targets, match.Target)
	}
	if expected := []string{"n00", "n01", "n02"}; !slices.Equal(targets, expected) {
		t.Errorf("targets = %q, expected %q", targets, expected)
	}
}
