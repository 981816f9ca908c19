package plugin_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/climpt-go/climpt/climpt/cli"
	"github.com/climpt-go/climpt/climpt/internal/fixture"
	"github.com/climpt-go/climpt/climpt/plugin"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

func ExampleFS() {
	skills, _ := fs.ReadDir(plugin.FS(), "skills")
	for _, skill := range skills {
		fmt.Println(skill.Name())
	}
	// Output:
	// branch
	// commit
	// delegate-climpt-agent
	// reg
}

// readMatchingFiles returns the content of each file that matches pattern, by path.
func readMatchingFiles(t *testing.T, fsys fs.FS, pattern string) map[string][]byte {
	t.Helper()
	paths, err := fs.Glob(fsys, pattern)
	fixture.RequireNoError(t, err)
	if len(paths) == 0 {
		t.Fatalf("no file matches %s", pattern)
	}
	contents := map[string][]byte{}
	for _, filePath := range paths {
		contents[filePath], err = fs.ReadFile(fsys, filePath)
		fixture.RequireNoError(t, err)
	}
	return contents
}

// "claude plugin validate" accepts a skill whose YAML is invalid.
func TestSkillFrontmatterIsValid(t *testing.T) {
	for skillPath, content := range readMatchingFiles(t, plugin.FS(), "skills/*/SKILL.md") {
		name := path.Base(path.Dir(skillPath))
		t.Run(name, func(t *testing.T) {
			metadata, err := frontmatter.Parse(content)
			fixture.RequireNoError(t, err)
			expectedValues := map[string]string{"name": name, "context": "", "disable-model-invocation": "true"}
			if name == "delegate-climpt-agent" {
				// In the background, its commits would race with those of the main conversation.
				expectedValues = map[string]string{"name": name, "context": "fork", "background": "false", "disable-model-invocation": ""}
			}
			for key, expected := range expectedValues {
				if actual := metadata.Get(key).String(); actual != expected {
					t.Errorf("%s is %q, expected %q", key, actual, expected)
				}
			}
			for _, key := range []string{"description", "argument-hint"} {
				if metadata.Get(key).String() == "" {
					t.Errorf("%s is missing", key)
				}
			}
			allowedTools := metadata.Get("allowed-tools").String()
			fixture.AssertContains(t, allowedTools, "Bash(climpt ")
			fixture.AssertNotContains(t, allowedTools, "Bash(climpt *)", "iterate")
		})
	}
}

// With a version, Claude Code installs no update until it changes. Without one, it uses the commit.
func TestManifestHasNoVersion(t *testing.T) {
	manifest, err := fs.ReadFile(plugin.FS(), ".claude-plugin/plugin.json")
	fixture.RequireNoError(t, err)
	fixture.AssertNotContains(t, string(manifest), `"version"`)
}

func TestSkillsAndStartersUseExistingCommandsAndOptions(t *testing.T) {
	root := t.TempDir()
	runClimpt := func(args ...string) (output string, status int) {
		var buffer strings.Builder
		status = cli.Main(t.Context(), process.Process{Program: "climpt", Args: args, Stdout: &buffer, Stderr: &buffer, Dir: root})
		return buffer.String(), status
	}
	runClimpt("init")
	generalHelp, _ := runClimpt("--help")
	files := readMatchingFiles(t, os.DirFS(root), ".agent/climpt/prompts/*/*/*/*.md")
	maps.Copy(files, readMatchingFiles(t, plugin.FS(), "skills/*/SKILL.md"))

	commandPattern := regexp.MustCompile("(?m)(?:^|`)climpt ([a-z][^`\n<]*)")
	for filePath, content := range files {
		for _, match := range commandPattern.FindAllSubmatch(frontmatter.Split(content).Body, -1) {
			words := strings.Fields(string(match[1]))
			if words[0] == "c1" { // A placeholder for any command.
				continue
			}
			command := words[:1]
			if isSubcommand := strings.Contains(generalHelp, "\n  "+words[0]+" "); !isSubcommand {
				command = words[:min(3, len(words))]
			}
			help, status := runClimpt(slices.Concat(command, []string{"--help"})...)
			if status != 0 {
				t.Errorf("%s uses %q, whose help fails: %s", filePath, match[1], help)
			}
			for _, word := range words {
				option, _, _ := strings.Cut(word, "=")
				if strings.HasPrefix(option, "-") && !strings.Contains(help, option) {
					t.Errorf("%s uses %q, whose help has no option %s", filePath, match[1], option)
				}
			}
		}
	}
}
