package prompttest

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt"
	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

const testFilePath = Directory + "/a.yml"

// createProject returns the root of a project whose test file has the text tests.
func createProject(t *testing.T, tests string, extraFiles fixture.Files) string {
	t.Helper()
	files := fixture.Files{testFilePath: tests, Directory + "/fixtures/a.go": "package a\n"}
	files.Add("code review patch", "Review a diff", "Check {uv-focus}.\n{input_text}\n")
	files.Add("code show path", "Show where a file is", "File {input_text_file}\n")
	files.Add("code greet user", "Greet the author of a diff", "Hello 世界\n")
	maps.Copy(files, extraFiles)
	return fixture.CreateProject(t, files)
}

// runTests returns the report as text, without a line for a test that passes.
func runTests(t *testing.T, root string, update bool) string {
	t.Helper()
	printMessages := func(writer io.Writer, result breakdown.Result) error {
		return json.NewEncoder(writer).Encode(result.Messages)
	}
	report := Run(t.Context(), climpt.Open(root, nil), Options{Update: update, PrintMessages: printMessages})
	text := report.Diagnostics.Error()
	for _, result := range report.Results {
		for _, failure := range result.Failures {
			text += fmt.Sprintf("\n%s:%d: %s\n%s", result.Path, result.Pos.Line, failure.Message, failure.Detail)
		}
	}
	return text
}

func assertTestsPass(t *testing.T, root string, update bool) {
	t.Helper()
	if report := runTests(t, root, update); report != "" {
		t.Errorf("report = %q, expected no failure", report)
	}
}

func assertFileText(t *testing.T, path, expected string) {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil || string(content) != expected {
		t.Errorf("text of %s = %q, %v; expected %q", path, content, err, expected)
	}
}

func TestPassingTests(t *testing.T) {
	files := fixture.Files{
		Directory + "/values.yml": "focus: 1.10\n",
		Directory + "/windows.md": "\ufeffCheck a.\r\nb",
	}
	testCases := map[string]string{
		"stdin and variable":   "{prompt: code/review/patch, options: [--uv-focus=races], stdin: a diff, contains: [races, a diff], not_contains: TODO}",
		"arguments":            "{prompt: patch, options: [--uv-focus, a, two, words], contains: two words}",
		"file":                 "{prompt: review/patch, options: [--uv-focus=a, -f=fixtures/a.go], contains: package a}",
		"values file":          "{prompt: patch, options: [--vars=values.yml], stdin: a, contains: Check 1.10.}",
		"values on stdin":      "{prompt: patch, options: [--vars=-, word], stdin: 'focus: a', contains: Check a., not_contains: focus}",
		"root label":           "{prompt: path, options: [-f=fixtures/a.go], contains: File <root>}",
		"messages as JSON":     `{prompt: user, options: [--json], contains: '"role":"user"'}`,
		"exact token limit":    "{prompt: user, max_tokens: 4}",
		"snapshot's line ends": "{prompt: patch, options: [--uv-focus=a], stdin: b, snapshot: windows.md}",
		"search":               "{search: review a diff, expected: patch}",
	}
	for name, test := range testCases {
		t.Run(name, func(t *testing.T) {
			usedFiles := maps.Clone(files)
			maps.DeleteFunc(usedFiles, func(path, _ string) bool { return !strings.Contains(test, filepath.Base(path)) })
			assertTestsPass(t, createProject(t, "- "+test, usedFiles), false)
		})
	}
}

func TestFailingAndInvalidTests(t *testing.T) {
	testCases := []struct{ name, tests, expected string }{
		{"contains", "\n- {prompt: user, contains: Bye}", `a.yml:2: the prompt does not contain "Bye"`},
		{"not_contains", "- {prompt: patch, options: [--uv-focus=a], stdin: TODO, not_contains: TODO}", `contains "TODO" on line 2`},
		{"max_tokens", "- {prompt: user, max_tokens: 3}", "an estimated 4 tokens, more than max_tokens 3"},
		{"missing snapshot", "- {prompt: user, snapshot: none.md}", "none.md does not exist"},
		{"different snapshot", "- {prompt: user, snapshot: fixtures/a.go}", "-package a\n+Hello 世界\n"},
		{"ranking", "- {search: review a diff, expected: user}", "ranking is:\n1. code/review/patch (score "},
		{"no search result", "- {search: qqzzxx, expected: user}", "the search has no results"},
		{"unknown expected prompt", "- {search: diff, expected: code/review/pach}", "code/review/pach"},
		{"render error", "- {prompt: patch, stdin: a, not_contains: x}", "--uv-focus"},
		{"strict warning", "- {prompt: user, options: [--uv-other=a, --strict], not_contains: x}", "--uv-other"},

		{"no tests", "# none\n", "tests: no tests"},
		{"no list", "prompt: user\n", "a.yml:1:1: expected a list of tests"},
		{"unknown key", "- prompt: user\n  contain: a\n", `a.yml:2:3: unknown key "contain"`},
		{"prompt key in search test", "- {search: a, expected: user, contains: a}", `unknown key "contains"`},
		{"no assertion", "- {prompt: user, contains: []}", "a.yml:1:3: the test has no assertion"},
		{"search without expected", "- {search: a}", "the test has no assertion"},
		{"empty assertion", "- {prompt: user, contains: ['']}", "contains must not be empty"},
		{"mapping as assertion", "- prompt: user\n  not_contains:\n    - TODO: x\n", "a.yml:3:7: not_contains takes a string"},
		{"zero max_tokens", "- {prompt: user, max_tokens: 0}", "must be a positive integer"},
		{"path as prompt", "- {prompt: ./a.md, contains: a}", "not the path"},
		{"unknown option", "- {prompt: user, options: [--none], contains: a}", "unknown option --none"},
		{"root option", "- {prompt: user, options: [--root=..], contains: a}", "not available in a test"},
	}
	for _, testCase := range testCases {
		t.Run(testCase.name, func(t *testing.T) {
			fixture.AssertContains(t, runTests(t, createProject(t, testCase.tests, nil), false), testCase.expected)
		})
	}
}

func TestPathsAreConfined(t *testing.T) {
	const secret = "focus: secret\n"
	outsidePath := filepath.Join(fixture.CreateProject(t, fixture.Files{"outside.txt": secret}), "outside.txt")
	root := createProject(t, "", fixture.Files{".env": secret, "a.pem": secret, "ignored.txt": secret, ".gitignore": "ignored.txt\n"})
	gitInit := exec.Command("git", "init", "--quiet", root)
	gitInit.Env = []string{"HOME=" + t.TempDir()}
	fixture.RequireNoError(t, gitInit.Run())
	paths := []string{outsidePath, "../../../.env", "../../../a.pem", "../../../ignored.txt", "../../../.git/HEAD"}
	if os.Symlink(outsidePath, filepath.Join(root, Directory, "link.txt")) == nil {
		paths = append(paths, "link.txt")
	}
	testFormats := map[string]string{
		"-f":       "- {prompt: patch, options: [--uv-focus=a, '-f=%s'], snapshot: leak.md}",
		"--vars":   "- {prompt: patch, options: ['--vars=%s'], stdin: a, snapshot: leak.md}",
		"snapshot": "- {prompt: user, snapshot: '%s'}",
	}
	for _, path := range paths {
		for name, testFormat := range testFormats {
			t.Run(name+" "+filepath.Base(path), func(t *testing.T) {
				fixture.Files{testFilePath: fmt.Sprintf(testFormat, path)}.Write(t, root)
				fixture.AssertNotContains(t, runTests(t, root, false), "secret", "does not exist")
				fixture.AssertContains(t, runTests(t, root, true), "a.yml:1: ")
			})
		}
	}
	assertFileText(t, outsidePath, secret)
	assertFileText(t, filepath.Join(root, "ignored.txt"), secret)
}

func TestSnapshotIsEqualInEveryClone(t *testing.T) {
	files := fixture.Files{
		".agent/climpt/climpt.yml":                   "packages: {team: {path: vendor}}",
		"vendor/prompts/team/show/file/f_default.md": "{input_text_file} {destination_path}\n",
	}
	root := createProject(t, "- {prompt: team/show/file, options: [-f=fixtures/a.go, -o=../../../vendor/out], snapshot: new/a.md}", files)
	assertTestsPass(t, root, true)
	assertFileText(t, filepath.Join(root, Directory, "new/a.md"), filepath.FromSlash("<root>/"+Directory+"/fixtures/a.go <package:team>/out\n"))

	clone := filepath.Join(t.TempDir(), "clone")
	fixture.RequireNoError(t, os.CopyFS(clone, os.DirFS(root)))
	assertTestsPass(t, clone, false)
}

func TestUpdateDestroysNoInput(t *testing.T) {
	testCases := []struct{ name, tests, expected string }{
		{"test file", "- {prompt: user, snapshot: a.yml}", "it is a test file"},
		{"fixture", "- {prompt: path, options: [-f=fixtures/a.go], snapshot: fixtures/a.go}", "the input of a test"},
		{"shared snapshot", "- {prompt: user, snapshot: s.md}\n- {prompt: path, snapshot: s.md}", "another test has the same snapshot"},
	}
	for _, testCase := range testCases {
		t.Run(testCase.name, func(t *testing.T) {
			root := createProject(t, testCase.tests, nil)
			fixture.AssertContains(t, runTests(t, root, true), testCase.expected)
			assertFileText(t, filepath.Join(root, testFilePath), testCase.tests)
			assertFileText(t, filepath.Join(root, Directory, "fixtures/a.go"), "package a\n")
		})
	}
}

func TestUpdateReplacesNoPromptFile(t *testing.T) {
	const text = "Template {input_text}\n"
	for _, path := range []string{".agent/climpt/prompts/code/fix/bug/f_default.md", ".claude/commands/fix.md"} {
		t.Run(path, func(t *testing.T) {
			root := createProject(t, "- {prompt: user, snapshot: ../../../"+path+"}", fixture.Files{path: text})
			fixture.AssertContains(t, runTests(t, root, true), "it is a prompt file")
			assertFileText(t, filepath.Join(root, path), text)
		})
	}
}

func TestHomeDirectoryIsNotTested(t *testing.T) {
	home := fixture.CreateProject(t, fixture.Files{}.Add("me write standup", "Standup", "Standup\n"))
	root := createProject(t, "- {prompt: me/write/standup, contains: Standup}", nil)
	report := Run(t.Context(), climpt.Open(root, &climpt.Options{Home: home}), Options{})
	if report.CountFailedTests() != 1 {
		t.Errorf("report = %+v, expected one failed test", report)
	}
}

func TestReplaceDirectory(t *testing.T) {
	testCases := map[string]string{
		"/app /app/a (/app), /app.":              "<root> <root>/a (<root>), <root>.",
		"/apple /src/app ./app /app.js /app/app": "/apple /src/app ./app /app.js <root>/app",
		`場所は/app/aです a\n/app`:                    `場所は<root>/aです a\n<root>`,
	}
	for text, expected := range testCases {
		t.Run(text, func(t *testing.T) {
			if actual := replaceDirectory(text, "/app", "<root>"); actual != expected {
				t.Errorf("replaceDirectory(%q) = %q, expected %q", text, actual, expected)
			}
		})
	}
}
