package breakdown_test

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// openLayers returns a project with a further source, named by its index, for each of lowerLayers.
func openLayers(projectFiles files, lowerLayers ...files) *breakdown.Project {
	var sources []breakdown.Source
	for index, layer := range lowerLayers {
		sources = append(sources, breakdown.Source{Name: fmt.Sprint(index), Tree: breakdown.NewFileTreeFS(layer.createFS()), Format: breakdown.NativeFormat})
	}
	loadSources := func() ([]breakdown.Source, frontmatter.Diagnostics) { return sources, nil }
	return breakdown.NewProject(breakdown.NewFileTreeFS(projectFiles.createFS()), loadSources)
}

func TestEarliestSourceProvidesAllVariants(t *testing.T) {
	project := openLayers(files{promptPath: "project"}, files{promptPath: "lower", commandDirectory + "f_bug.md": "lower"})
	result, err := project.Render(breakdown.Request{Name: testName})
	if result.Text != "project\n" {
		t.Errorf("text = %q, error %v; expected the project's prompt", result.Text, err)
	}
	if _, err := project.Render(breakdown.Request{Name: testName, Edition: "bug"}); !errors.Is(err, breakdown.ErrNotFound) {
		t.Errorf("edition of a shadowed command: error = %v, expected ErrNotFound", err)
	}
	all, _ := project.ListAllFiles(breakdown.Name{})
	if len(all) != 3 || all[0].IsShadowed || !all[1].IsShadowed || !all[2].IsShadowed {
		t.Errorf("ListAllFiles = %v, expected the project's file and then two shadowed ones", all)
	}
}

func TestProjectVariablesOverrideThoseOfASource(t *testing.T) {
	project := openLayers(
		files{appSettingsPath: "variables: {x: project}", ".agent/climpt/part.md": "project"},
		files{appSettingsPath: "variables: {x: lower, y: lower}", ".agent/climpt/part.md": "lower", promptPath: "{uv-x} {uv-y} {include:/part.md}"},
	)
	result, err := project.Render(breakdown.Request{Name: testName})
	if expected := "project lower lower\n"; result.Text != expected {
		t.Errorf("text = %q, error %v; expected %q", result.Text, err, expected)
	}
}

func TestInvalidSettingsDoNotFallThroughToALaterSource(t *testing.T) {
	project := openLayers(files{appSettingsPath: "["}, files{promptPath: "lower"})
	if result, err := project.Render(breakdown.Request{Name: testName}); !errors.Is(err, breakdown.ErrSettings) {
		t.Errorf("text = %q, error %v; expected ErrSettings", result.Text, err)
	}
}

func TestResolveShortName(t *testing.T) {
	project := openLayers(
		files{"prompts/a/x/one/f_default.md": "", "prompts/a/x/one/f_bug.md": "", "prompts/a/x/two/f_default.md": "", "prompts/b/y/two/f_default.md": ""},
		files{"prompts/c/z/one/f_default.md": "", "prompts/c/z/three/f_default.md": ""},
	)
	for shortName, expected := range map[string]string{
		"one":     "a x one",
		"three":   "c z three",
		"y/two":   "b y two",
		"c/z/one": "c z one",
		"two":     "ambiguous; use one of:\n  a/x/two\n  b/y/two",
		"thre":    "The nearest commands:\n  c/z/three",
		"c/z/on":  "The nearest commands:\n  c/z/one",
		"a/b/c/d": "one to three words",
		"x/..":    "invalid word",
	} {
		t.Run(shortName, func(t *testing.T) {
			name, err := project.ResolveShortName(shortName)
			if actual := fmt.Sprint(name, err); !strings.Contains(actual, expected) {
				t.Errorf("ResolveShortName(%q) = %q, expected %q", shortName, actual, expected)
			}
		})
	}
}

// recordingFS records the names that are opened.
type recordingFS struct {
	fsys  fs.FS
	names []string
}

func (r *recordingFS) Open(name string) (fs.File, error) {
	r.names = append(r.names, name)
	return r.fsys.Open(name)
}

// TestRenderCostIsIndependentOfLibrarySize is a property test: whatever else a library has, a
// render makes the same file accesses, lists only the command's directory, and loads no other source.
func TestRenderCostIsIndependentOfLibrarySize(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var expected []string
	for _, promptCount := range []int{0, 1, 30, 1000} {
		library := files{promptPath: "x", appSettingsPath: "variables: {x: 1}"}
		for index := range promptCount {
			library[fmt.Sprintf(".agent/climpt/prompts/%c/%c/n%d/f_default.md", 'a'+random.IntN(3), 'a'+random.IntN(3), index)] = "other"
		}
		recorder := &recordingFS{fsys: library.createFS()}
		project := breakdown.NewProject(breakdown.NewFileTreeFS(recorder), func() ([]breakdown.Source, frontmatter.Diagnostics) {
			t.Error("the later sources were loaded")
			return nil, nil
		})
		_, err := project.Render(breakdown.Request{Name: testName})
		requireNoError(t, err)
		if expected == nil {
			expected = recorder.names
		}
		if !slices.Equal(recorder.names, expected) || slices.Contains(recorder.names, ".agent/climpt/prompts/a/b") {
			t.Errorf("with %d other prompts: opened %q, expected %q", promptCount, recorder.names, expected)
		}
	}
}

func TestSummarize(t *testing.T) {
	for name, testCase := range map[string]struct{ content, expected string }{
		"description":    {"---\ntitle: T\nDescription: D\n---\nBody", "D"},
		"title":          {"---\ntitle: T\n---\nBody", "T"},
		"headings":       {"# A\n\nB\n===\n\nFirst\nparagraph.\n\nSecond.", "First paragraph."},
		"markup":         {"<!-- note\n\nmore -->\n```\ncode\n```\n<task>\nDo {uv-x} it.\n</task>", "Do it."},
		"Handlebars":     {"---\ntemplate: handlebars\n---\n{{role \"system\"}}\nBe {{#if x}}very {{/if}}brief.", "Be very brief."},
		"plain labels":   {"IDENTITY and GOAL:\n\n// Who you are\n\nReview this PR:", "Review this PR:"},
		"only a heading": {"# A", ""},
	} {
		t.Run(name, func(t *testing.T) {
			file, _, err := breakdown.OpenFS(files{promptPath: testCase.content}.createFS()).SelectFile(breakdown.Request{Name: testName})
			requireNoError(t, err)
			prompt, err := breakdown.LoadPrompt(file)
			requireNoError(t, err)
			if actual := prompt.Summarize(); actual != testCase.expected {
				t.Errorf("summary of %q = %q, expected %q", testCase.content, actual, testCase.expected)
			}
		})
	}
}

func TestListingSkipsDependenciesAndLinksToAncestors(t *testing.T) {
	root := files{
		promptPath: "x",
		".agent/climpt/prompts/node_modules/p/q/f_default.md": "x",
		".agent/climpt/prompts/parent":                        linkPrefix + "..",
		".agent/climpt/prompts/a/root":                        linkPrefix + ".",
		"../home/notes/f_default.md":                          "x",
		"docs/f_default.md":                                   "x",
	}.createProject(t)
	listed, diagnostics := openProject(root).ListFiles(breakdown.Name{})
	if len(listed) != 1 || listed[0].Name != testName || len(diagnostics) > 0 {
		t.Errorf("files %v, diagnostics %v; expected only %v", listed, diagnostics, testName)
	}
}
