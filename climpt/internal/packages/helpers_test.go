package packages

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/climpt-go/climpt/climpt/internal/fixture"
	"github.com/climpt-go/climpt/frontmatter2schema/disk"
)

func assertErrorContains(t *testing.T, err error, expected string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), expected) {
		t.Fatalf("error = %v, expected it to contain %q", err, expected)
	}
}

func assertEqual[Value comparable](t *testing.T, subject string, actual, expected Value) {
	t.Helper()
	if actual != expected {
		t.Errorf("%s = %#v, expected %#v", subject, actual, expected)
	}
}

// buildTestEnvironment returns an environment without the machine's git configuration.
func buildTestEnvironment(homeDirectory string) []string {
	return []string{
		"PATH=" + os.Getenv("PATH"), "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"), "HOME=" + homeDirectory, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	}
}

// testRepository is the source repository of a package.
type testRepository struct {
	t         testing.TB
	directory string
	url       string
	env       []string
}

// createRepository returns a repository with one commit of files on the branch main.
func createRepository(t testing.TB, files fixture.Files, initOptions ...string) *testRepository {
	t.Helper()
	directory := filepath.Join(t.TempDir(), "team")
	fixture.RequireNoError(t, os.Mkdir(directory, 0o777))
	repository := &testRepository{t: t, directory: directory, url: "file://" + filepath.ToSlash(directory), env: buildTestEnvironment(t.TempDir())}
	repository.runGit(append([]string{"init", "--initial-branch=main"}, initOptions...)...)
	repository.commitFiles(files)
	return repository
}

func (r *testRepository) runGit(args ...string) string {
	r.t.Helper()
	return r.runGitWithInput("", args...)
}

func (r *testRepository) runGitWithInput(stdin string, args ...string) string {
	r.t.Helper()
	command := exec.Command("git", append([]string{"-c", "gc.auto=0", "-c", "maintenance.auto=false"}, args...)...)
	command.Dir = r.directory
	command.Env = r.env
	command.Stdin = strings.NewReader(stdin)
	var stderr strings.Builder
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err != nil {
		r.t.Fatalf("git %q: %v\n%s", args, err, &stderr)
	}
	return strings.TrimSpace(string(stdout))
}

// commitFiles commits files with any other change in the work tree, and returns the commit's id.
func (r *testRepository) commitFiles(files fixture.Files) string {
	r.t.Helper()
	files.Write(r.t, r.directory)
	r.runGit("add", "--all")
	r.runGit("commit", "--quiet", "--allow-empty", "--message=change")
	return r.runGit("rev-parse", "HEAD")
}

// commitTree makes the tree with the given entries, in the format of git mktree, the tip of main.
func (r *testRepository) commitTree(entries string) {
	r.t.Helper()
	tree := r.runGitWithInput(entries, "mktree")
	r.runGit("update-ref", "refs/heads/main", r.runGit("commit-tree", "-m", "change", tree))
}

// testProject is a project with its own home directory and cache.
type testProject struct {
	*Manager
	t             testing.TB
	homeDirectory string
}

func createProject(t testing.TB, files fixture.Files) *testProject {
	t.Helper()
	homeDirectory := t.TempDir()
	t.Cleanup(func() { removeReadOnlyTree(homeDirectory) })
	manager := &Manager{
		RootDirectory:  fixture.CreateProject(t, files),
		CacheDirectory: filepath.Join(homeDirectory, "cache"),
		Env:            buildTestEnvironment(homeDirectory),
		ListPrompts:    listTestPrompts,
	}
	return &testProject{Manager: manager, t: t, homeDirectory: homeDirectory}
}

// listTestPrompts takes each prompts/NAME.md as a prompt.
func listTestPrompts(directory string) ([]Prompt, error) {
	paths, err := fs.Glob(os.DirFS(directory), "prompts/*.md")
	var prompts []Prompt
	for _, path := range paths {
		prompts = append(prompts, Prompt{Name: strings.TrimSuffix(filepath.Base(path), ".md"), Paths: []string{path}})
	}
	return prompts, err
}

func (p *testProject) setGitConfiguration(text string) {
	fixture.Files{".gitconfig": text}.Write(p.t, p.homeDirectory)
}

func (p *testProject) addPackage(request AddRequest) Result {
	p.t.Helper()
	result, err := p.Add(p.t.Context(), request)
	fixture.RequireNoError(p.t, err)
	return result
}

func (p *testProject) installPackages(frozen bool) []Result {
	p.t.Helper()
	results, err := p.Install(p.t.Context(), frozen)
	fixture.RequireNoError(p.t, err)
	return results
}

func (p *testProject) updatePackages(names ...string) []Result {
	p.t.Helper()
	results, err := p.Update(p.t.Context(), names)
	fixture.RequireNoError(p.t, err)
	return results
}

func (p *testProject) clearCache() { removeReadOnlyTree(p.CacheDirectory) }

// readFile returns a project file's text, or "" if it does not exist.
func (p *testProject) readFile(path string) string {
	p.t.Helper()
	content, err := readStoredFile(disk.Dir(p.RootDirectory), path)
	fixture.RequireNoError(p.t, err)
	return string(content)
}

func (p *testProject) replaceInFile(path, oldText, newText string) {
	p.t.Helper()
	fixture.AssertContains(p.t, p.readFile(path), oldText)
	fixture.Files{path: strings.ReplaceAll(p.readFile(path), oldText, newText)}.Write(p.t, p.RootDirectory)
}

func (p *testProject) locatePackages() ([]Location, error) {
	p.t.Helper()
	manifest, err := ReadManifest(disk.Dir(p.RootDirectory))
	fixture.RequireNoError(p.t, err)
	locations, diagnostics := LocatePackages(p.RootDirectory, p.CacheDirectory, manifest)
	return locations, diagnostics.Err()
}

// readPackageFile returns the text of a file in an installed package.
func (p *testProject) readPackageFile(name, path string) string {
	p.t.Helper()
	locations, err := p.locatePackages()
	for _, location := range locations {
		if location.Name == name {
			content, err := os.ReadFile(filepath.Join(location.Directory, path))
			fixture.RequireNoError(p.t, err)
			return string(content)
		}
	}
	p.t.Fatalf("package %q is not among %v: %v", name, locations, err)
	return ""
}
