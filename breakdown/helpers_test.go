package breakdown_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/climpt-go/climpt/breakdown"
)

const (
	commandDirectory = ".agent/climpt/prompts/a/b/c/"
	promptPath       = commandDirectory + "f_default.md"
	appSettingsPath  = ".agent/climpt/config/a-app.yml"
	userSettingsPath = ".agent/climpt/config/a-user.yml"
	// linkPrefix marks the content of a file as the target of a symbolic link.
	linkPrefix = "link:"
)

var testName = breakdown.Name{Profile: "a", Action: "b", Target: "c"}

// files maps paths, relative to a project root, to contents.
type files map[string]string

func (f files) createFS() fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, content := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return fsys
}

// createProject writes the files below a temporary root. "../home" is the home directory.
func (f files) createProject(t testing.TB) (root string) {
	t.Helper()
	parent, err := filepath.EvalSymlinks(t.TempDir())
	requireNoError(t, err)
	root = filepath.Join(parent, "project")
	requireNoError(t, os.Mkdir(root, 0o777))
	for name, content := range f {
		path := filepath.Join(root, name)
		requireNoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
		target, isLink := strings.CutPrefix(content, linkPrefix)
		if !isLink {
			requireNoError(t, os.WriteFile(path, []byte(content), 0o666))
			continue
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(root, target)
		}
		if err := os.Symlink(target, path); err != nil {
			t.Skipf("requires symbolic links: %v", err)
		}
	}
	return root
}

func openProject(root string) *breakdown.Project {
	return breakdown.NewProject(breakdown.NewFileTree(breakdown.ProjectTree, root, filepath.Join(root, "../home")), nil)
}

func requireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// renderCase renders the command "a b c" of a project on disk.
type renderCase struct {
	name    string
	files   files
	options []string // render options, as on the command line
	stdin   string
	request breakdown.Request // used if there are no options

	expected        string // the text, in which $ROOT is the project root
	expectedWarning string // a substring of the warnings; empty for none
	expectedKind    error
	expectedError   string // a substring of the error
}

func runRenderCases(t *testing.T, testCases []renderCase) {
	t.Helper()
	for _, testCase := range testCases {
		t.Run(testCase.name, func(t *testing.T) { testCase.run(t, testCase.files.createProject(t)) })
	}
}

func (c renderCase) run(t *testing.T, root string) {
	t.Helper()
	request := c.request
	if c.options != nil {
		args, err := breakdown.ParseArgs(c.options)
		requireNoError(t, err)
		request = args.Request
	}
	if request.Name == (breakdown.Name{}) {
		request.Name = testName
	}
	if c.stdin != "" {
		request.Input = strings.NewReader(c.stdin)
	}
	result, err := openProject(root).Render(request)
	if !errors.Is(err, c.expectedKind) || err != nil && !strings.Contains(err.Error(), c.expectedError) {
		t.Fatalf("files %q: text %q, error %v; expected kind %v with %q", c.files, result.Text, err, c.expectedKind, c.expectedError)
	}
	if actual := strings.ReplaceAll(result.Text, root, "$ROOT"); actual != c.expected {
		t.Errorf("files %q: text %q, expected %q", c.files, actual, c.expected)
	}
	warnings := strings.Join(result.Warnings, "\n")
	if !strings.Contains(warnings, c.expectedWarning) || c.expectedWarning == "" && warnings != "" {
		t.Errorf("files %q: warnings %q, expected %q", c.files, warnings, c.expectedWarning)
	}
}
