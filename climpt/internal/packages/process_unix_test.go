//go:build unix

package packages

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

// TestMain makes the test binary an installer process when it is called as "install ROOT CACHE".
func TestMain(m *testing.M) {
	if len(os.Args) != 4 || os.Args[1] != "install" {
		os.Exit(m.Run())
	}
	manager := &Manager{RootDirectory: os.Args[2], CacheDirectory: os.Args[3], Env: os.Environ(), ListPrompts: listTestPrompts}
	if _, err := manager.Install(context.Background(), false); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func (p *testProject) newInstallProcess() *exec.Cmd {
	executable, err := os.Executable()
	fixture.RequireNoError(p.t, err)
	command := exec.Command(executable, "install", p.RootDirectory, p.CacheDirectory)
	command.Env = p.Env
	return command
}

// writeScript writes an executable shell script to a new directory, and returns its path.
func writeScript(t *testing.T, name, body string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	fixture.RequireNoError(t, os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o755))
	return path
}

func waitForProcessID(t *testing.T, path string) int {
	t.Helper()
	processID := 0
	fixture.WaitUntil(t, "a process id in "+path, func() bool {
		content, _ := os.ReadFile(path)
		processID, _ = strconv.Atoi(strings.TrimSpace(string(content)))
		return processID > 0
	})
	return processID
}

func listTemporaryFiles(project *testProject, pattern string) []string {
	paths, _ := filepath.Glob(filepath.Join(project.CacheDirectory, cacheSubdirectory, "tmp", pattern))
	return paths
}

func TestKilledInstallLeavesNoPartialPackage(t *testing.T) {
	repository := createRepository(t, fixture.Files{"prompts/a.md": "a", "prompts/b.md": "b"})
	project := createProject(t, nil)
	project.addPackage(AddRequest{URL: repository.url})
	project.clearCache()
	gitPath, err := exec.LookPath("git")
	fixture.RequireNoError(t, err)
	// This git delivers the first file, and then stalls.
	stalledGit := writeScript(t, "git", fmt.Sprintf(
		`case "$*" in *--buffer) head -n 1 | %[1]q "$@"; echo $$ >"$0.pid"; exec sleep 600;; esac; exec %[1]q "$@"`, gitPath))
	installer := project.newInstallProcess()
	installer.Env = append(installer.Env, "PATH="+filepath.Dir(stalledGit)+":"+os.Getenv("PATH"))
	fixture.RequireNoError(t, installer.Start())
	stalledProcessID := waitForProcessID(t, stalledGit+".pid")
	fixture.WaitUntil(t, "the first extracted file", func() bool { return len(listTemporaryFiles(project, "*/tree/prompts/a.md")) == 1 })

	other := createProject(t, nil)
	other.CacheDirectory = project.CacheDirectory
	other.addPackage(AddRequest{URL: createRepository(t, fixture.Files{"prompts/c.md": "c"}).url})
	assertEqual(t, "temporary directories while the installer runs", len(listTemporaryFiles(project, "*")), 1)

	fixture.RequireNoError(t, installer.Process.Kill())
	_ = installer.Wait()
	fixture.RequireNoError(t, syscall.Kill(stalledProcessID, syscall.SIGKILL))
	_, err = project.locatePackages()
	assertErrorContains(t, err, "not installed")
	project.installPackages(true)
	assertEqual(t, "second file's text", project.readPackageFile("team", "prompts/b.md"), "b")
	assertEqual(t, "temporary directories after the next install", len(listTemporaryFiles(project, "*")), 0)
}

func TestConcurrentInstallsShareCache(t *testing.T) {
	files := fixture.Files{}
	for index := range 50 {
		files[fmt.Sprintf("prompts/%d.md", index)] = strconv.Itoa(index)
	}
	manifest := fixture.Files{ManifestPath: fmt.Sprintf("packages:\n  team: {git: %q}\n", createRepository(t, files).url)}
	projects := []*testProject{createProject(t, manifest), createProject(t, manifest), createProject(t, manifest)}
	var installers sync.WaitGroup
	for _, project := range projects {
		project.CacheDirectory = projects[0].CacheDirectory
		for range 2 {
			installer := project.newInstallProcess()
			installers.Go(func() {
				if output, err := installer.CombinedOutput(); err != nil {
					t.Errorf("install: %v\n%s", err, output)
				}
			})
		}
	}
	installers.Wait()
	for _, project := range projects {
		for path, expected := range files {
			assertEqual(t, path, project.readPackageFile("team", path), expected)
		}
	}
	assertEqual(t, "temporary directories", len(listTemporaryFiles(projects[0], "*")), 0)
}

func TestConcurrentAddsLoseNoEntry(t *testing.T) {
	const packageCount = 6
	repository := createRepository(t, fixture.Files{"prompts/a.md": "a"})
	project := createProject(t, nil)
	var writers sync.WaitGroup
	for index := range packageCount {
		writers.Go(func() {
			if _, err := project.Add(t.Context(), AddRequest{URL: repository.url, Name: strconv.Itoa(index)}); err != nil {
				t.Errorf("Add of package %d: %v", index, err)
			}
		})
	}
	writers.Wait()
	assertEqual(t, "package count", len(project.installPackages(true)), packageCount)
}

func TestSSHPortIsKept(t *testing.T) {
	repository := createRepository(t, fixture.Files{"prompts/a.md": "a"})
	ssh := writeScript(t, "ssh", `echo "$*" >>"$0.log"; for last; do :; done; exec sh -c "$last"`)
	project := createProject(t, nil)
	project.Env = append(project.Env, "GIT_SSH="+ssh)
	url := "ssh://git@host.invalid:2222" + repository.directory
	project.addPackage(AddRequest{URL: url + "@main"})
	project.clearCache()
	project.installPackages(true)

	fixture.AssertContains(t, project.readFile(lockFilePath), url)
	calls, err := os.ReadFile(ssh + ".log")
	fixture.RequireNoError(t, err)
	assertEqual(t, "connections to port 2222 in "+string(calls), strings.Count(string(calls), "-p 2222 git@host.invalid"), 3)
}

func TestSSHIsDetachedAndCancelledWithoutTerminal(t *testing.T) {
	ssh := writeScript(t, "ssh", `echo $$ >"$0.pid"; exec sleep 600`)
	project := createProject(t, nil)
	project.Env = append(project.Env, "GIT_SSH="+ssh)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	result := make(chan error)
	go func() {
		_, err := project.Add(ctx, AddRequest{URL: "git@host.invalid:team"})
		result <- err
	}()
	processGroupID, err := syscall.Getpgid(waitForProcessID(t, ssh+".pid"))
	fixture.RequireNoError(t, err)
	assertEqual(t, "ssh is in the caller's process group", processGroupID == syscall.Getpgrp(), false)
	cancel()
	assertEqual(t, "errors.Is(err, context.Canceled)", errors.Is(<-result, context.Canceled), true)
	assertEqual(t, "temporary directories", len(listTemporaryFiles(project, "*")), 0)
}

func TestNoHookFilterOrRemoteHelperRuns(t *testing.T) {
	repository := createRepository(t, fixture.Files{"prompts/a.md": "a", ".gitattributes": "*.md filter=marker\n"})
	marker := filepath.Join(t.TempDir(), "marker")
	hook := writeScript(t, "reference-transaction", fmt.Sprintf("touch %q", marker))
	remoteHelper := writeScript(t, "git-remote-custom", fmt.Sprintf("touch %q", marker))
	project := createProject(t, nil)
	project.Env = append(project.Env, "PATH="+filepath.Dir(remoteHelper)+":"+os.Getenv("PATH"))
	project.setGitConfiguration(fmt.Sprintf("[core]\nhooksPath = %s\n[filter \"marker\"]\nsmudge = %s\n", filepath.Dir(hook), hook))

	// An abbreviated id takes the fetch that writes refs.
	project.addPackage(AddRequest{URL: repository.url, Ref: repository.runGit("rev-parse", "--short", "HEAD")})
	_, err := project.Add(t.Context(), AddRequest{URL: "custom::other"})
	assertErrorContains(t, err, "transport 'custom' not allowed")
	_, err = os.Stat(marker)
	assertEqual(t, "the marker is absent", errors.Is(err, fs.ErrNotExist), true)
}

func TestExtractionKeepsLinksInsideAndFilesReadOnly(t *testing.T) {
	repository := createRepository(t, fixture.Files{"parts/a.md": "one", "prompts/run.sh": ""})
	fixture.RequireNoError(t, os.Chmod(filepath.Join(repository.directory, "prompts/run.sh"), 0o755))
	links := map[string]string{
		"prompts/inside.md": "../parts/a.md", "prompts/top": "..",
		"absolute": repository.directory, "parent": "..", "chained": "prompts/top/..", "indirect": "parent/x", "cycle": "cycle",
	}
	for path, target := range links {
		fixture.RequireNoError(t, os.Symlink(target, filepath.Join(repository.directory, path)))
	}
	repository.commitFiles(nil)
	project := createProject(t, nil)
	result := project.addPackage(AddRequest{URL: repository.url})

	extracted, err := os.ReadDir(result.Directory)
	fixture.RequireNoError(t, err)
	assertEqual(t, "top-level entries", fmt.Sprint(extracted), "[d parts/ d prompts/]")
	assertEqual(t, "warning count", len(result.Warnings), 5)
	assertEqual(t, "linked text", project.readPackageFile("team", "prompts/top/prompts/inside.md"), "one")
	for path, expected := range map[string]fs.FileMode{".": 0o500, "parts": 0o500, "parts/a.md": 0o400, "prompts/run.sh": 0o500} {
		info, err := os.Stat(filepath.Join(result.Directory, path))
		fixture.RequireNoError(t, err)
		assertEqual(t, "mode of "+path, info.Mode()&0o722, expected)
	}

	repository.commitFiles(fixture.Files{"parts/a.md": "two"})
	assertEqual(t, "changed prompts", fmt.Sprint(project.updatePackages()[0].Changes.Prompts), "[{changed inside}]")
}

func TestProjectLinksCannotLeaveProject(t *testing.T) {
	outside := fixture.CreateProject(t, fixture.Files{"lock": "", "prompts/a.md": "a"})
	const manifest = "packages:\n  a: {path: outside}\n  b: {path: metadata}\n"
	project := createProject(t, fixture.Files{ManifestPath: manifest, ".git/HEAD": ""})
	for path, target := range map[string]string{lockFilePath: filepath.Join(outside, "lock"), "outside": outside, "metadata": ".git"} {
		fixture.RequireNoError(t, os.Symlink(target, filepath.Join(project.RootDirectory, path)))
	}
	locations, err := project.locatePackages()
	assertErrorContains(t, err, "must resolve to a subdirectory of the project")
	assertEqual(t, "location count", len(locations), 0)

	_, err = project.Add(t.Context(), AddRequest{URL: createRepository(t, fixture.Files{"prompts/a.md": "a"}).url})
	assertErrorContains(t, err, lockFilePath)
	assertEqual(t, "manifest", project.readFile(ManifestPath), manifest)
	assertEqual(t, "link's target", project.readFile(lockFilePath), "")
}
