package packages

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

func TestInstallRestoresLockedCommitAfterTagMoved(t *testing.T) {
	repository := createRepository(t, fixture.Files{"prompts/a.md": "one"})
	repository.runGit("tag", "v1")
	project := createProject(t, nil)
	project.addPackage(AddRequest{URL: repository.url + "@v1"})
	repository.commitFiles(fixture.Files{"prompts/a.md": "two"})
	repository.runGit("tag", "--force", "v1")
	project.clearCache()

	_, err := project.locatePackages()
	assertEqual(t, "errors.Is(err, ErrNotInstalled)", errors.Is(err, ErrNotInstalled), true)
	assertErrorContains(t, err, ManifestPath+":2:3: package \"team\": not installed: run `climpt install`")
	project.installPackages(false)
	assertEqual(t, "prompt text", project.readPackageFile("team", "prompts/a.md"), "one")
}

func TestLineEndingSettingsChangeNothing(t *testing.T) {
	repository := createRepository(t, fixture.Files{"prompts/a.md": "a\n$Id$\n", ".gitattributes": "*.md text eol=crlf ident export-ignore\n"})
	reference := createProject(t, nil)
	reference.addPackage(AddRequest{URL: repository.url})
	project := createProject(t, nil)
	project.setGitConfiguration("[core]\nautocrlf = true\neol = crlf\n")
	project.addPackage(AddRequest{URL: repository.url})
	assertEqual(t, "prompt text", project.readPackageFile("team", "prompts/a.md"), "a\n$Id$\n")
	assertEqual(t, "lock file", project.readFile(lockFilePath), reference.readFile(lockFilePath))
}

func TestLockFileDoesNotDependOnOrder(t *testing.T) {
	repository := createRepository(t, fixture.Files{"prompts/a.md": "a"})
	added := createProject(t, nil)
	added.addPackage(AddRequest{URL: repository.url, Name: "b"})
	added.addPackage(AddRequest{URL: repository.url, Name: "a"})
	installed := createProject(t, fixture.Files{ManifestPath: fmt.Sprintf("packages:\n  a: {git: %[1]q}\n  b: {git: %[1]q}\n", repository.url)})
	installed.installPackages(false)
	assertEqual(t, "lock file", installed.readFile(lockFilePath), added.readFile(lockFilePath))
}

func TestUnchangedLockFileIsNotRewritten(t *testing.T) {
	repository := createRepository(t, fixture.Files{"prompts/a.md": "a"})
	project := createProject(t, nil)
	project.addPackage(AddRequest{URL: repository.url})
	project.replaceInFile(lockFilePath, "\n", "\r\n") // As a checkout on Windows has it.
	lockPath := filepath.Join(project.RootDirectory, lockFilePath)
	modificationTime := time.Unix(1e9, 0)
	fixture.RequireNoError(t, os.Chtimes(lockPath, modificationTime, modificationTime))

	project.clearCache()
	project.installPackages(true)
	project.installPackages(false)
	project.updatePackages()
	project.addPackage(AddRequest{URL: repository.url})
	info, err := os.Stat(lockPath)
	fixture.RequireNoError(t, err)
	assertEqual(t, "modification time", info.ModTime().Unix(), modificationTime.Unix())
}

func TestFrozenInstallRefusesDisagreement(t *testing.T) {
	repository := createRepository(t, fixture.Files{"prompts/a.md": "a", "sub/prompts/a.md": "b"})
	repository.runGit("tag", "v1")
	testCases := []struct{ name, oldText, newText, expected string }{
		{"ref", "ref: v1", "ref: main", `has ref "main", but the lock file has "v1"`},
		{"URL", `/team"`, `/team/.git"`, "has another URL"},
		{"path", "ref: v1", "ref: v1, path: sub", `has path "sub"`},
		{"added package", "  team:", "  other:", `"other": is not in the lock file`},
		{"removed package", "  team:", "#", `"team": is no git package of the manifest`},
	}
	for _, testCase := range testCases {
		t.Run(testCase.name, func(t *testing.T) {
			project := createProject(t, nil)
			project.addPackage(AddRequest{URL: repository.url + "@v1"})
			expectedLock := project.readFile(lockFilePath)
			project.replaceInFile(ManifestPath, testCase.oldText, testCase.newText)

			_, err := project.Install(t.Context(), true)
			assertErrorContains(t, err, testCase.expected)
			assertEqual(t, "lock file", project.readFile(lockFilePath), expectedLock)
			project.installPackages(false)
			project.installPackages(true)
		})
	}
}

func TestInstallWithFullCacheStartsNoProcess(t *testing.T) {
	repository := createRepository(t, fixture.Files{"prompts/a.md": "a"})
	project := createProject(t, nil)
	project.addPackage(AddRequest{URL: repository.url})
	t.Setenv("PATH", t.TempDir())
	assertEqual(t, "WasFetched", project.installPackages(false)[0].WasFetched, false)

	project.clearCache()
	_, err := project.Install(t.Context(), false)
	assertErrorContains(t, err, "git is required")
}

func TestInvalidPackageDoesNotStopOthers(t *testing.T) {
	repository := createRepository(t, fixture.Files{"prompts/a.md": "a"})
	manifest := fmt.Sprintf("packages:\n  a: {git: \"ext::true\"}\n  b: {git: %[1]q, ref: none}\n  c: {path: ../x}\n  team: {git: %[1]q}\n  local: {path: vendor}\n", repository.url)
	project := createProject(t, fixture.Files{ManifestPath: manifest, "vendor/prompts/a.md": "vendored"})
	_, err := project.Install(t.Context(), false)
	assertErrorContains(t, err, `:2:3: package "a": the transport ext::`)
	fixture.AssertContains(t, err.Error(), `:3:3: package "b"`, `:4:3: package "c": invalid path`)
	assertEqual(t, "git package's text", project.readPackageFile("team", "prompts/a.md"), "a")
	assertEqual(t, "vendored package's text", project.readPackageFile("local", "prompts/a.md"), "vendored")
}

// Each lock file claims objects of a cached package for a source that does not have them.
func TestLockFileCannotSelectOrPoisonCachedTree(t *testing.T) {
	private := createRepository(t, fixture.Files{"prompts/a.md": "private", "sub/prompts/a.md": "sub"})
	public := createRepository(t, fixture.Files{"prompts/a.md": "public"})
	owner := createProject(t, nil)
	cached := owner.addPackage(AddRequest{URL: private.url})
	publicCommit := public.runGit("rev-parse", "HEAD")
	testCases := []struct{ name, url, path, commit, expected string }{
		{"tree of another repository", public.url, "", publicCommit, "but the repository has"},
		{"commit and tree of another repository", public.url, "", cached.Commit, "not found in the repository"},
		{"tree of another path", private.url, "sub", cached.Commit, "but the repository has"},
	}
	for _, testCase := range testCases {
		t.Run(testCase.name, func(t *testing.T) {
			declared := Package{Name: "team", Git: testCase.url, Path: testCase.path}
			lock := lockFile{"team": {Package: declared, commit: testCase.commit, tree: cached.tree}}
			project := createProject(t, fixture.Files{ManifestPath: "packages:\n  " + formatPackageEntry(declared), lockFilePath: string(lock.format())})
			project.CacheDirectory = owner.CacheDirectory

			_, err := project.Install(t.Context(), true)
			assertErrorContains(t, err, testCase.expected)
			_, err = project.locatePackages()
			assertErrorContains(t, err, "not installed")
			assertEqual(t, "cached text", owner.readPackageFile("team", "prompts/a.md"), "private")
		})
	}
}

func TestInvalidLockFileIsReported(t *testing.T) {
	objectID := strings.Repeat("a", sha1Length)
	testCases := []struct{ name, text, expected string }{
		{"newer version", "version: 2\n", ":1:10: format version 2 is newer"},
		{"unknown key", "packages:\n  team: {hash: x}\n", `:2:10: unknown key "hash"`},
		{"path as tree", "packages:\n  team: {commit: " + objectID + ", tree: ../..}\n", ":2:3: tree of package"},
		{"option as commit", "packages:\n  team: {commit: --all, tree: " + objectID + "}\n", ":2:3: commit of package"},
		{"merge conflict", "packages:\n<<<<<<< HEAD\n", ":2:1: unresolved merge conflict"},
	}
	for _, testCase := range testCases {
		t.Run(testCase.name, func(t *testing.T) {
			project := createProject(t, fixture.Files{ManifestPath: "packages:\n  team: {git: ./x}\n  local: {path: vendor}\n", lockFilePath: testCase.text, "vendor/a": ""})
			_, err := project.Install(t.Context(), false)
			assertErrorContains(t, err, lockFilePath+testCase.expected)
			locations, err := project.locatePackages()
			assertErrorContains(t, err, lockFilePath+testCase.expected)
			assertEqual(t, "location count", len(locations), 1)
		})
	}
}

func TestInstallInsideGitHookLeavesRepositoryUnchanged(t *testing.T) {
	repository := createRepository(t, fixture.Files{"prompts/a.md": "a"})
	enclosing := createRepository(t, nil)
	expectedCounts := enclosing.runGit("count-objects", "--verbose")
	project := createProject(t, nil)
	gitDirectory := filepath.Join(enclosing.directory, ".git")
	project.Env = append(project.Env, "GIT_DIR="+gitDirectory, "GIT_WORK_TREE="+enclosing.directory, "GIT_OBJECT_DIRECTORY="+filepath.Join(gitDirectory, "objects"))
	project.addPackage(AddRequest{URL: repository.url})
	assertEqual(t, "object counts", enclosing.runGit("count-objects", "--verbose"), expectedCounts)
}

func BenchmarkAdd(b *testing.B) {
	for _, promptCount := range []int{10, 10_000} {
		b.Run(fmt.Sprint(promptCount), func(b *testing.B) {
			files, _, _ := fixture.GenerateLibrary(promptCount, false)
			files["prompts/a.md"] = "a"
			repository := createRepository(b, files)
			repository.runGit("repack", "-adq")
			for b.Loop() {
				createProject(b, nil).addPackage(AddRequest{URL: repository.url})
			}
		})
	}
}
