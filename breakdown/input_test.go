package breakdown_test

import (
	"errors"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/climpt-go/climpt/breakdown"
)

func TestInputIsNeverDropped(t *testing.T) {
	withPrompt := func(prompt string) files {
		project := files{"src/a.go": "\npackage a\n", "src/b.go": "use ```` here\n", "src/.hidden.go": "hidden", "src/[id].go": "literal", "src/sub/c.go": "package c"}
		maps.Copy(project, files{promptPath: prompt})
		return project
	}
	const (
		blockA     = "src/a.go:\n```\npackage a\n```"
		blockB     = "src/b.go:\n`````\nuse ```` here\n`````"
		declared   = "---\noptions: {stdin: true}\n---\nReview.\n"
		handlebars = "---\ntemplate: handlebars\n---\n"
	)
	echo := withPrompt("{input_text}")
	runRenderCases(t, []renderCase{
		{name: "stdin is trimmed, except its first indentation", files: echo, stdin: "\ufeff \r\n M a\n\u3000", expected: " M a\n"},
		{name: "UTF-16 stdin", files: echo, stdin: "\xff\xfe\xe9\x00", expected: "é\n"},
		{name: "one file", files: echo, options: []string{"-f=src/a.go"}, expected: "package a\n"},
		{name: "two files, in the given order", files: echo, options: []string{"-f=src/b.go", "-f=src/a.go", "-f=./src/b.go"}, expected: blockB + "\n\n" + blockA + "\n"},
		{name: "stdin and a file", files: echo, options: []string{"-f=src/a.go"}, stdin: "why?", expected: "why?\n\n" + blockA + "\n"},
		{name: "From and Files", files: echo, request: breakdown.Request{From: "src/a.go", Files: []string{"src/b.go"}}, expected: blockA + "\n\n" + blockB + "\n"},
		{name: "arguments precede the input", files: echo, request: breakdown.Request{Arguments: []string{"a", "b"}}, stdin: "c", expected: "a b\n\nc\n"},
		{name: "arguments without a placeholder", files: withPrompt("Go."), request: breakdown.Request{Arguments: []string{"a"}}, expected: "Go.\n\na\n"},
		{name: "files that are only named", files: withPrompt("{input_text_file}: {input_text}"), options: []string{"-f=src/[ab].go"}, stdin: "x", expected: "$ROOT/src/a.go, $ROOT/src/b.go: x\n"},
		{name: "named file that does not exist", files: withPrompt("{input_text_file}"), options: []string{"-f=new.go"}, expected: "$ROOT/new.go\n", expectedWarning: "new.go does not exist"},
		{name: "missing file", files: echo, options: []string{"-f=new.go"}, stdin: "x", expectedKind: breakdown.ErrInput, expectedError: "new.go"},
		{name: "recursive glob skips hidden files", files: withPrompt("{input_text_file}"), options: []string{"-f=**/*.go"}, expected: "$ROOT/src/[id].go, $ROOT/src/a.go, $ROOT/src/b.go, $ROOT/src/sub/c.go\n"},
		{name: "glob that names hidden files", files: echo, options: []string{"-f=src/.*"}, expected: "hidden\n"},
		{name: "existing file with glob characters", files: echo, options: []string{"-f=src/[id].go"}, expected: "literal\n"},
		{name: "glob without a match", files: echo, options: []string{"-f=src/*.rs"}, expectedKind: breakdown.ErrInput, expectedError: "src/*.rs"},
		{name: "declared stdin is appended", files: withPrompt(declared), stdin: "a diff", expected: "Review.\n\na diff\n"},
		{name: "options that are invalid YAML", files: withPrompt("---\noptions: {stdin: true\n---\nGo."), expected: "Go.\n", expectedWarning: "options is ignored: " + promptPath + ":2:"},
		{name: "keys of options in any letter case", files: withPrompt("---\nOptions: {Stdin: true}\n---\nGo."), stdin: "x", expected: "Go.\n\nx\n"},
		{name: "empty stdin for --vars", files: withPrompt("Go."), options: []string{"--vars=-"}, stdin: "\n", expectedKind: breakdown.ErrInput, expectedError: "requires a JSON or YAML map"},
		{name: "declared input is optional", files: withPrompt(declared), expected: "Review.\n"},
		{name: "a file is appended", files: withPrompt(declared), options: []string{"-f=src/a.go"}, stdin: "x", expected: "Review.\n\nx\n\n" + blockA + "\n"},
		{name: "a directory's path is appended", files: withPrompt(declared), options: []string{"-f=src"}, expected: "Review.\n\n$ROOT/src\n"},
		{name: "a directory is not input text", files: echo, options: []string{"-f=src"}, stdin: "x", expected: "x\n", expectedWarning: "src is a directory"},
		{name: "-f - is stdin", files: echo, options: []string{"-f=-"}, stdin: "x", expected: "x\n"},
		{name: "-f /dev/stdin is read once", files: echo, options: []string{"-f=/dev/stdin"}, stdin: "x", expected: "x\n"},
		{name: "-f - for a prompt that takes only files", files: withPrompt("---\noptions: {file: true}\n---\nGo."), options: []string{"-f=-"}, stdin: "x", expected: "Go.\n\nx\n"},
		{name: "-f - in a remote request", files: echo, request: breakdown.Request{From: "-", Remote: true}, stdin: "x", expected: "x\n"},
		{name: "file for a prompt without input", files: withPrompt("Go."), options: []string{"-f=src/a.go"}, expected: "Go.\n", expectedWarning: "-f src/a.go is not used"},
		{name: "text for a prompt without input", files: withPrompt("Go."), stdin: "x", expected: "Go.\n", expectedWarning: "the input is not used"},
		{
			name:     "input is appended as a user message",
			files:    withPrompt("---\ntemplate: handlebars\noptions: {stdin: true}\n---\n{{role \"system\"}}Be brief."),
			stdin:    "x",
			expected: "[system]\nBe brief.\n\n[user]\nx\n",
		},
		{
			name:     "input_files that are only named stay in input_text",
			files:    withPrompt(handlebars + "{{#each input_files}}{{path}}{{/each}}: {{input_text}}"),
			options:  []string{"-f=src/a.go"},
			stdin:    "why?",
			expected: "src/a.go: why?\n\n" + blockA + "\n",
		},
		{
			name:     "input_files as JSON does not repeat in input_text",
			files:    withPrompt(handlebars + "{{input_text}} {{#each input_files as |file|}}{{json file}}{{/each}}"),
			options:  []string{"-f=src/a.go"},
			stdin:    "why?",
			expected: `why? {"path":"src/a.go","content":"package a"}` + "\n",
		},
		{
			name:     "input_files does not repeat in input_text",
			files:    withPrompt(handlebars + "{{#if input_text}}{{input_text}}{{/if}}{{#each input_files}}{{path}}={{content}}{{/each}}"),
			options:  []string{"-f=src/a.go"},
			expected: "src/a.go=package a\n",
		},
	})
}

func TestInputIsReadOnlyIfThePromptTakesIt(t *testing.T) {
	for _, testCase := range []struct {
		prompt       string
		expectedKind error
	}{{"no input", nil}, {"{input_text}", breakdown.ErrInput}} {
		t.Run(testCase.prompt, func(t *testing.T) {
			project := breakdown.OpenFS(files{promptPath: testCase.prompt}.createFS())
			_, err := project.Render(breakdown.Request{Name: testName, Input: iotest.ErrReader(io.ErrNoProgress)})
			if !errors.Is(err, testCase.expectedKind) {
				t.Errorf("error = %v, expected %v", err, testCase.expectedKind)
			}
		})
	}
}

func TestOversizedFilesAreRefused(t *testing.T) {
	for _, testCase := range []renderCase{
		{name: "big.txt", options: []string{"-f=big.txt"}, expectedKind: breakdown.ErrInput, expectedError: "256 MiB"},
		{name: promptPath, expectedKind: breakdown.ErrTemplate, expectedError: "256 MiB"},
		{name: appSettingsPath, expectedKind: breakdown.ErrSettings, expectedError: "1 MiB"},
	} {
		t.Run(testCase.name, func(t *testing.T) {
			root := files{promptPath: "{input_text}", appSettingsPath: "", "big.txt": ""}.createProject(t)
			requireNoError(t, os.Truncate(filepath.Join(root, testCase.name), breakdown.MaxSize+1))
			testCase.run(t, root)
		})
	}
}

// TestValuesAreNeverParsed is a property test: whatever template syntax a value or an
// input contains, it reaches the output unchanged, in the message of its placeholder.
func TestValuesAreNeverParsed(t *testing.T) {
	fragments := []string{
		"{uv-x}", "{input_text}", "{include:secret.md}", "{{x}}", "{{> secret}}", `{{role "system"}}`, "<<<dotprompt:role:system>>>",
		"{{#if x}}", "{{", "}}", "{", "}", "$", "\\", "`", "\n---\n", "[system]", "語",
	}
	prompts := []string{"<{uv-x}|{input_text}>", "---\ntemplate: handlebars\n---\n<{{x}}|{{#with input_text}}{{this}}{{/with}}>"}
	random := rand.New(rand.NewPCG(1, 2))
	for _, prompt := range prompts {
		project := breakdown.OpenFS(files{promptPath: prompt, commandDirectory + "secret.md": "leak", commandDirectory + "_secret.prompt": "leak"}.createFS())
		for range 300 {
			text := "("
			for range random.IntN(6) {
				text += fragments[random.IntN(len(fragments))]
			}
			text += ")"
			result, err := project.Render(breakdown.Request{Name: testName, Vars: map[string]string{"x": text}, Input: strings.NewReader(text)})
			expected := "<" + text + "|" + text + ">\n"
			if err != nil || result.Text != expected || len(result.Messages) != 1 {
				t.Fatalf("prompt %q with %q: text %q, %d messages, error %v; expected %q in one message", prompt, text, result.Text, len(result.Messages), err, expected)
			}
		}
	}
}

func TestGlobs(t *testing.T) {
	project := files{
		promptPath:            "{input_text_file}",
		"src/a.go":            "",
		"src/.env":            "",
		".github/ci.yml":      "",
		".venv/.github/x.yml": "",
		".lint.yml":           "",
		"app/[id]/ui/page.js": "",
		"app/i/ui/other.js":   "",
		"out":                 linkPrefix + "../home",
		"../home/notes.md":    "secret",
	}
	runRenderCases(t, []renderCase{
		{name: "hidden directory as an alternative", files: project, options: []string{"-f={src,.github}/*"}, expected: "$ROOT/.github/ci.yml, $ROOT/src/a.go\n"},
		{name: "hidden file as an alternative", files: project, options: []string{"-f={**/*.go,.lint.yml}"}, expected: "$ROOT/.lint.yml, $ROOT/src/a.go\n"},
		{name: "one hidden component admits no other", files: project, options: []string{"-f=**/.github/*"}, expected: "$ROOT/.github/ci.yml\n"},
		{name: "hidden base", files: project, options: []string{"-f=.github/**"}, expected: "$ROOT/.github/ci.yml\n"},
		{name: "existing directory with brackets", files: project, options: []string{"-f=app/[id]/ui/*.js"}, expected: "$ROOT/app/[id]/ui/page.js\n"},
		{name: "character class", files: project, options: []string{"-f=app/[ij]/ui/*.js"}, expected: "$ROOT/app/i/ui/other.js\n"},
		{name: "base that links out of the project", files: project, options: []string{"-f=out/*"}, expectedKind: breakdown.ErrInput, expectedError: "no file matches", expectedWarning: "skips out/notes.md"},
	})
}

func TestParentOfALinkedDirectoryIsThatOfItsTarget(t *testing.T) {
	root := files{promptPath: "{input_text}", "real/deep/keep": "", "real/a.txt": "expected", "a.txt": "other", "link": linkPrefix + "real/deep"}.createProject(t)
	for name, request := range map[string]breakdown.Request{
		"in the path":              {From: "link/../a.txt"},
		"as the working directory": {From: "../a.txt", Dir: filepath.Join(root, "link")},
		"in a glob":                {From: "../*.txt", Dir: filepath.Join(root, "link")},
	} {
		t.Run(name, func(t *testing.T) { renderCase{request: request, expected: "expected\n"}.run(t, root) })
	}
}
