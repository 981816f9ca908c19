package mcp

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"runtime"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/climpt-go/climpt/climpt"
	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

// createTeamCatalog returns a catalog with a vendored package, prompts outside the project
// and a personal library. All are below parentDirectory.
func createTeamCatalog(t *testing.T) (catalog *climpt.Catalog, parentDirectory string) {
	t.Helper()
	const invalidPrompt = "---\nc1: [\n"
	parentDirectory = fixture.CreateProject(t, fixture.Files{
		"home/" + fixture.FormatPromptPath("my own notes"):               "Personal notes.",
		"project/" + fixture.FormatPromptPath("show all paths"):          "{base_prompt_dir} | {destination_path}",
		"project/.agent/climpt/climpt.yml":                               "packages:\n  team: {path: vendor/team}\n",
		"project/vendor/team/prompts/team/write/notes/f_default.md":      "Team notes on {uv-topic} in {base_prompt_dir}",
		"project/vendor/team/prompts/team/invalid/file/f_default.md":     invalidPrompt,
		"project/vendor/team/prompts/team/missing/fragment/f_default.md": "{include:absent.md}",
		"project/vendor/team/prompts/team/write/notes/f_long.md":         "{include:absent.md}",
		"project/vendor/team/prompts/team/missing/outside/f_default.md":  "{include:/../../../absent.md}",
		"common/write/notes/f_default.md":                                "Common notes on {uv-topic} in {base_prompt_dir}",
		"common/invalid/file/f_default.md":                               invalidPrompt,
	})
	settings := fmt.Sprintf("app_prompt:\n  base_dir: %q\n", filepath.Join(parentDirectory, "common"))
	root := filepath.Join(parentDirectory, "project")
	fixture.Files{".agent/climpt/config/common-app.yml": settings}.Write(t, root)
	return climpt.Open(root, &climpt.Options{Home: filepath.Join(parentDirectory, "home")}), parentDirectory
}

func TestRemoteRepliesHaveNoAbsolutePath(t *testing.T) {
	catalog, parentDirectory := createTeamCatalog(t)
	client := connectHTTP(t, startHTTPServer(t, NewServer(catalog, nil), nil), "")
	const (
		teamNotes   = `"c1":"team","c2":"write","c3":"notes"`
		commonNotes = `"c1":"common","c2":"write","c3":"notes"`
		showPaths   = `"c1":"show","c2":"all","c3":"paths"`
	)
	tests := []struct{ name, tool, arguments, expected string }{
		{"search result in a package", "search", `{"query":"team notes"}`, `"path":"vendor/team/prompts/team/write/notes/f_default.md"`},
		{"search result outside the project", "search", `{"query":"common notes"}`, `"path":"../common/write/notes/f_default.md"`},
		{"search problems", "search", `{"query":"notes"}`, `"vendor/team/prompts/team/invalid/file/f_default.md:`},
		{"describe", "describe", `{` + teamNotes + `}`, `"path":"vendor/team/`},
		{"reload all agents", "reload", `{}`, `"../common/invalid/file/f_default.md:`},
		{"reload one agent", "reload", `{"agent":"climpt"}`, `"../common/invalid/file/f_default.md:`},
		{"prompt directory", "execute", `{` + commonNotes + `,"variables":{"topic":"x"}}`, "Common notes on x in ../common/write/notes\n"},
		{"missing variable", "execute", `{` + teamNotes + `}`, "vendor/team/prompts/team/write/notes/f_default.md:1:"},
		{"missing edition", "execute", `{` + commonNotes + `,"options":["-e=long"]}`, "../common/write/notes"},
		{"missing include", "execute", `{"c1":"team","c2":"missing","c3":"fragment"}`, "absent.md"},
		{"missing include outside the project", "execute", `{"c1":"team","c2":"missing","c3":"outside"}`, `": absent.md: `},
		{"relative destination", "execute", `{` + showPaths + `,"options":["-o=out/a.md"]}`, ".agent/climpt/prompts/show/all/paths | out/a.md\n"},
		{"absolute destination", "execute", `{` + showPaths + `,"options":["-o=/srv/a.md"]}`, "| /srv/a.md\n"},
		{"destination in the client's home", "execute", `{` + showPaths + `,"options":["-o=~/a.md"]}`, "| ~/a.md\n"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			text, _ := client.callTool(t, test.tool, test.arguments)
			fixture.AssertContains(t, text, test.expected)
			fixture.AssertNotContains(t, text, filepath.Base(filepath.Dir(parentDirectory)))
		})
	}
	t.Run("prompts/get", func(t *testing.T) {
		_, err := client.getPromptText(t, "team_write_notes", map[string]string{"topic": "x", "edition": "long"})
		fixture.AssertContains(t, fmt.Sprint(err), "vendor/team/prompts/team/write/notes")
		fixture.AssertNotContains(t, fmt.Sprint(err), parentDirectory)
	})
}

func TestRemoteEmptyProjectHasNoAbsolutePath(t *testing.T) {
	root := t.TempDir()
	client := connectHTTP(t, startHTTPServer(t, newTestServer(root), nil), "")
	text, _ := client.callTool(t, "search", `{"query":"x"}`)
	fixture.AssertContains(t, text, "climpt init")
	fixture.AssertNotContains(t, text, root)
}

func TestOnlyLocalClientsSeeTheHomeDirectory(t *testing.T) {
	catalog, _ := createTeamCatalog(t)
	server := NewServer(catalog, nil)
	host := sdk.NewServer(&sdk.Implementation{Name: "host"}, nil)
	server.Register(host)
	hostHTTPServer := httptest.NewServer(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return host }, nil))
	t.Cleanup(hostHTTPServer.Close)

	tests := []struct {
		name     string
		client   *testClient
		expected bool
	}{
		{"stdio", connectStdio(t, server), true},
		{"HTTP", connectHTTP(t, startHTTPServer(t, server, nil), ""), false},
		{"the caller's HTTP server", connectHTTP(t, hostHTTPServer.Listener.Addr().String(), "2025-11-25"), false},
		{"option Remote", connectStdio(t, NewServer(catalog, &Options{Remote: true})), false},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			for _, tool := range []string{"describe", "execute"} {
				text, isError := test.client.callTool(t, tool, `{"c1":"my","c2":"own","c3":"notes"}`)
				if isError == test.expected {
					t.Errorf("%s of a personal prompt = %q, expected success to be %v", tool, text, test.expected)
				}
			}
			text, err := test.client.getPromptText(t, "my_own_notes", nil)
			if (err == nil) != test.expected {
				t.Errorf("prompts/get of a personal prompt = %q, %v; expected success to be %v", text, err, test.expected)
			}
		})
	}
}

func TestRedactPaths(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the paths are not absolute on Windows")
	}
	redactor := newPathRedactor(map[string]string{"/app": ".", "/app/vendor/a": "vendor/a", "/var/cache/b": "package:b"})
	tests := []struct{ name, text, expected string }{
		{"in the project", "/app/a.md:1:2: invalid", "a.md:1:2: invalid"},
		{"the root itself", `open "/app": denied`, `open ".": denied`},
		{"nested directory", "in /app/vendor/a/x and /var/cache/b/y", "in vendor/a/x and package:b/y"},
		{"wrapped error", `cannot include "../x.md": /var/cache/x.md: not found`, `cannot include "../x.md": x.md: not found`},
		{"client's value", `invalid edition "/srv/a": must be a word`, `invalid edition "/srv/a": must be a word`},
		{"relative path", "src/app/a.md", "src/app/a.md"},
		{"longer name", "/application/a.md", "/application/a.md"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if actual := redactor.redactPaths(test.text); actual != test.expected {
				t.Errorf("redactPaths(%q) = %q, expected %q", test.text, actual, test.expected)
			}
		})
	}
}
