package repository

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

// listAnchors returns the fragment that GitHub gives each heading of a page.
func listAnchors(markdown string) []string {
	var anchors []string
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(markdown, -1) {
		anchors = append(anchors, strings.Map(func(character rune) rune {
			switch {
			case character == ' ':
				return '-'
			case unicode.IsLetter(character) || unicode.IsDigit(character) || character == '-' || character == '_':
				return unicode.ToLower(character)
			}
			return -1
		}, heading[1]))
	}
	return anchors
}

func TestDocumentationLinksResolve(t *testing.T) {
	link := regexp.MustCompile(`\[[^]\n]*\]\(([^):#]*[./][^):#]*)?(?:#([^)]+))?\)`)
	forEachFile(t, ".md", func(name, content string) {
		for _, match := range link.FindAllStringSubmatch(content, -1) {
			target := filepath.Join(findRepositoryRoot(t), name)
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(target), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %s links to no file", name, match[0])
			} else if match[2] != "" {
				page, err := os.ReadFile(target)
				if err != nil || !slices.Contains(listAnchors(string(page)), match[2]) {
					t.Errorf("%s: %s links to no heading", name, match[0])
				}
			}
		}
	})
}

// TestReadmeCommandsRun runs each line of the shell blocks: those of the go command at the
// repository root, and the others in a new directory with the programs that those installed.
func TestReadmeCommandsRun(t *testing.T) {
	root := findRepositoryRoot(t)
	isolateHome(t)
	binaryDirectory := t.TempDir()
	t.Setenv("GOBIN", binaryDirectory)
	t.Setenv("PATH", binaryDirectory+string(os.PathListSeparator)+os.Getenv("PATH"))
	for _, page := range []struct {
		path     string
		expected []string
	}{
		{"README.md", []string{"Explain this error", "<task>\nFix the login bug", "code review patch  "}},
		{"docs/README.ja.md", []string{"<task>\nログイン", "git group-commit unstaged-changes"}},
		{"examples/README.md", []string{"as an attacker would", "docs draft release-notes  ", "code review patch\n"}},
	} {
		t.Run(page.path, func(t *testing.T) {
			projectDirectory := t.TempDir()
			var output strings.Builder
			for line := range strings.Lines(strings.Join(readCodeBlocks(t, page.path, "sh"), "")) {
				switch {
				case strings.HasPrefix(line, "go test"): // It runs this test.
				case strings.Contains(line, "go run") || strings.Contains(line, "go install"):
					output.WriteString(runCommand(t, root, "sh", "-c", line))
				default:
					output.WriteString(runCommand(t, projectDirectory, "sh", "-c", line))
				}
			}
			fixture.AssertContains(t, output.String(), page.expected...)
		})
	}
	t.Run("transcript in README.md", func(t *testing.T) {
		expected := readCodeBlocks(t, "README.md", "console")[0]
		var transcript strings.Builder
		for line := range strings.Lines(expected) {
			if commandLine, isCommand := strings.CutPrefix(line, "$ "); isCommand {
				transcript.WriteString(line + runCommand(t, filepath.Join(root, "examples/mixed-formats"), "sh", "-c", commandLine))
			}
		}
		if transcript.String() != expected {
			t.Errorf("transcript:\n%s\nexpected:\n%s", &transcript, expected)
		}
	})
	t.Run("bundled libraries pass check", func(t *testing.T) {
		for _, library := range []string{"examples/library", "climpt/iterator/defaults"} {
			runCommand(t, root, "go", "run", "./climpt/cmd/climpt", "check", "--strict", "--root", library)
		}
	})
}
