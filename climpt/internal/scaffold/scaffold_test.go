package scaffold_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/internal/fixture"
	"github.com/climpt-go/climpt/climpt/internal/scaffold"
	"github.com/climpt-go/climpt/frontmatter2schema/disk"
)

func createPrompt(t *testing.T, root, name, description string) (scaffold.Result, error) {
	t.Helper()
	options := scaffold.PromptOptions{Words: strings.Fields(name), Agent: breakdown.DefaultAgent, Description: description}
	return scaffold.CreatePrompt(t.Context(), breakdown.NewFileTree(breakdown.ProjectTree, root, ""), options)
}

func initializeProject(t *testing.T) string {
	t.Helper()
	root := t.TempDir()
	_, err := scaffold.InitializeProject(t.Context(), scaffold.InitOptions{Root: root})
	fixture.RequireNoError(t, err)
	return root
}

func listPaths(t *testing.T, directory string) []string {
	t.Helper()
	var paths []string
	fixture.RequireNoError(t, fs.WalkDir(os.DirFS(directory), ".", func(path string, _ fs.DirEntry, err error) error {
		paths = append(paths, path)
		return err
	}))
	return paths
}

func TestDescriptionStaysText(t *testing.T) {
	for name, description := range map[string]string{
		"indicators":    `*Fix: "it" # now`,
		"boolean":       "no",
		"format verbs":  "100%s {input_text}",
		"several lines": "a\n---\n  b\n",
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			_, err := createPrompt(t, root, "a b c", description)
			fixture.RequireNoError(t, err)
			files, _, err := breakdown.Open(root).FindFiles(breakdown.Name{Profile: "a", Action: "b", Target: "c"})
			fixture.RequireNoError(t, err)
			prompt, err := breakdown.LoadPrompt(files[0])
			fixture.RequireNoError(t, err)
			if actual := prompt.Metadata.Get("description").String(); actual != description || len(prompt.Diagnostics) > 0 {
				t.Errorf("description = %q with diagnostics %v, expected %q", actual, prompt.Diagnostics, description)
			}
		})
	}
}

func TestWritesStayInsideProject(t *testing.T) {
	const configDirectory = "project/" + breakdown.ConfigDirectory
	operations := map[string]func(t *testing.T, root string) error{
		"init": func(t *testing.T, root string) error {
			_, err := scaffold.InitializeProject(t.Context(), scaffold.InitOptions{Root: root, AddStarters: true, Force: true})
			return err
		},
		"new": func(t *testing.T, root string) error {
			_, err := createPrompt(t, root, "git b c", "")
			return err
		},
	}
	for _, testCase := range []struct {
		name         string
		files        fixture.Files
		link, target string
	}{
		{name: "link at .agent", link: ".agent", target: "outside"},
		{name: "link at prompts", link: ".agent/climpt/prompts", target: "outside"},
		{name: "link into .git", link: ".agent/climpt/prompts", target: "project/.git"},
		{name: "link at the registry", link: ".agent/climpt/registry.json", target: "outside/registry.json"},
		{name: "settings", files: fixture.Files{configDirectory + "/git-app.yml": "working_dir: ../outside"}},
		{name: "list of agents", files: fixture.Files{configDirectory + "/registry_config.json": `{"registries": {"climpt": "../outside/registry.json"}}`}},
	} {
		for operationName, runOperation := range operations {
			t.Run(testCase.name+"/"+operationName, func(t *testing.T) {
				const registry = `{"tools": {"commands": []}}`
				parent := fixture.CreateProject(t, fixture.Files{"outside/registry.json": registry, "project/.git/registry.json": registry})
				testCase.files.Write(t, parent)
				root := filepath.Join(parent, "project")
				if testCase.link != "" {
					link := filepath.Join(root, testCase.link)
					fixture.RequireNoError(t, os.MkdirAll(filepath.Dir(link), 0o777))
					if err := os.Symlink(filepath.Join(parent, testCase.target), link); err != nil {
						t.Skipf("cannot create a symbolic link: %v", err)
					}
				}

				if err := runOperation(t, root); !errors.Is(err, disk.ErrOutsideRoot) {
					t.Errorf("error = %v, expected disk.ErrOutsideRoot", err)
				}
				for _, directory := range []string{filepath.Join(parent, "outside"), filepath.Join(root, ".git")} {
					content, err := os.ReadFile(filepath.Join(directory, "registry.json"))
					fixture.RequireNoError(t, err)
					if paths := listPaths(t, directory); len(paths) != 2 || string(content) != registry {
						t.Errorf("%s has %v and the registry %.40q, expected no change", directory, paths, content)
					}
				}
			})
		}
	}
}

func TestInitReportsOnlyChangedFiles(t *testing.T) {
	root := initializeProject(t)
	editedPath := fixture.FormatPromptPath("git merge-up base-branch")
	fixture.Files{editedPath: "Edited"}.Write(t, root)
	result, err := scaffold.InitializeProject(t.Context(), scaffold.InitOptions{Root: root, Force: true})
	fixture.RequireNoError(t, err)
	if expected := []string{filepath.Join(root, editedPath)}; !slices.Equal(result.WrittenPaths, expected) {
		t.Errorf("WrittenPaths = %v, expected %v", result.WrittenPaths, expected)
	}
}

func TestStartersMentionOptionalValuesOnlyIfGiven(t *testing.T) {
	root := initializeProject(t)
	project := breakdown.Open(root)
	files, _ := project.ListFiles(breakdown.Name{})
	if len(files) != 9 {
		t.Fatalf("%d starter prompts, expected 9", len(files))
	}
	for _, file := range files {
		t.Run(file.Name.String(), func(t *testing.T) {
			prompt, err := breakdown.LoadPrompt(file)
			fixture.RequireNoError(t, err)
			if len(prompt.Examples) < 2 {
				t.Errorf("examples = %q, expected at least two", prompt.Examples)
			}
			request := breakdown.Request{Name: file.Name, Strict: true, Values: map[string]any{"skill_name": "pdf"}}
			if prompt.RequiresInput() {
				request.Input = strings.NewReader("INPUT")
			}
			result, err := project.Render(request)
			fixture.RequireNoError(t, err)
			fixture.AssertNotContains(t, result.Text, "(none)", "{{", "{input_text", "{destination_path}", "{uv-", "\n\n\n")

			var expected []string
			if prompt.Options.Stdin {
				request.Input = strings.NewReader("INPUT")
				expected = append(expected, "INPUT")
			}
			if prompt.Options.File {
				request.From = breakdown.AgentListPath
				expected = append(expected, "registry_config.json")
			}
			if prompt.Options.Destination {
				request.Destination = "DESTINATION"
				expected = append(expected, "DESTINATION")
			}
			result, err = project.Render(request)
			fixture.RequireNoError(t, err)
			fixture.AssertContains(t, result.Text, expected...)
			fixture.AssertNotContains(t, result.Text, "\n\n\n")
		})
	}
}
