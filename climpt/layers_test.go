package climpt_test

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt"
	"github.com/climpt-go/climpt/climpt/internal/fixture"
	"github.com/climpt-go/climpt/climpt/internal/packages"
)

func TestLayerPrecedence(t *testing.T) {
	name := breakdown.Name{Profile: "code", Action: "review", Target: "patch"}
	const packagePrompt = "/prompts/code/review/patch/f_default.md"
	root := fixture.CreateProject(t, fixture.Files{
		packages.ManifestPath: "packages: {z: {path: z}, a: {path: a}}", "z" + packagePrompt: "z\n", "a" + packagePrompt: "a\n",
	}.Add(name.String(), "Review", "project\n"))
	home := fixture.CreateProject(t, fixture.Files{
		packages.ManifestPath: "packages: {mine: {path: mine}}", "mine" + packagePrompt: "mine\n",
	}.Add(name.String(), "Review", "user\n"))
	catalog := climpt.Open(root, &climpt.Options{Home: home})
	for _, expectedSource := range []string{"project", "z", "a", "user", "mine"} {
		result, err := catalog.Render(t.Context(), "", breakdown.Request{Name: name})
		fixture.RequireNoError(t, err)
		library, err := catalog.Library(t.Context(), "")
		fixture.RequireNoError(t, err)
		if listedSource := library.FindPrimary(name).Source; result.Text != expectedSource+"\n" || listedSource != expectedSource {
			t.Fatalf("rendered %q and listed the source %q, expected %q", result.Text, listedSource, expectedSource)
		}
		fixture.RequireNoError(t, os.Remove(result.File.Path))
	}
}

func TestShortNameDistinguishesPackagesOfOneName(t *testing.T) {
	const manifest = "packages: {team: {path: team}}"
	root := fixture.CreateProject(t, fixture.Files{packages.ManifestPath: manifest, "team/prompts/z/review/patch/f_default.md": "z"})
	home := fixture.CreateProject(t, fixture.Files{packages.ManifestPath: manifest, "team/prompts/a/review/patch/f_default.md": "a"})
	name, err := climpt.Open(root, &climpt.Options{Home: home}).Project().ResolveShortName("patch")
	if err != nil || name.Profile != "z" {
		t.Errorf("ResolveShortName(patch) = %v, %v; expected z review patch", name, err)
	}
}

func TestPackageSettingsStayInsidePackage(t *testing.T) {
	root := fixture.CreateProject(t, fixture.Files{
		packages.ManifestPath:                    "packages: {team: {path: team}}",
		"team/.agent/climpt/config/leak-app.yml": "working_dir: ..\napp_prompt: {base_dir: private}\n",
		"private/secret/name/f_default.md":       "text",
		"team/.agent/climpt/config/wide-app.yml": "working_dir: ..\napp_prompt: {base_dir: team/wide}\n",
		"team/wide/read/file/f_default.md":       "{include:/notes.md}",
		"notes.md":                               "secret",
	})
	library, err := climpt.Open(root, nil).Library(t.Context(), "")
	fixture.RequireNoError(t, err)
	if names := library.ListNames(); len(names) > 0 {
		t.Errorf("names = %v, expected none", names)
	}
	fixture.AssertContains(t, library.Problems.Error(), "a prompt directory outside the package", "outside the project or package")
	fixture.AssertNotContains(t, library.Problems.Error(), "secret")
}

func TestWatchFollowsPackagesAndHomeDirectory(t *testing.T) {
	name := breakdown.Name{Profile: "team", Action: "review", Target: "patch"}
	repository := t.TempDir()
	home := fixture.CreateProject(t, nil)
	env := []string{"PATH=" + os.Getenv("PATH"), "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"), "HOME=" + home, "GIT_CONFIG_NOSYSTEM=1"}
	commitPrompt := func(description string) {
		fixture.Files{}.Add(name.String(), description, "Text\n").Write(t, repository)
		identity := []string{"-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "maintenance.auto=false"}
		for _, args := range [][]string{{"init"}, {"add", "."}, {"commit", "--message=change"}} {
			command := exec.Command("git", append(identity, args...)...)
			command.Env = env
			fixture.RequireNoError(t, command.Run())
		}
	}
	manager := &packages.Manager{
		RootDirectory:  fixture.CreateProject(t, nil),
		CacheDirectory: t.TempDir(),
		Env:            env,
		ListPrompts:    func(string) ([]packages.Prompt, error) { return []packages.Prompt{{Name: name.String()}}, nil },
	}
	t.Cleanup(func() { // The directories of a package are read-only.
		_ = filepath.WalkDir(manager.CacheDirectory, func(path string, _ fs.DirEntry, _ error) error { return os.Chmod(path, 0o700) })
	})
	catalog := climpt.Open(manager.RootDirectory, &climpt.Options{Home: home, CacheDirectory: manager.CacheDirectory})
	ctx, cancel := context.WithCancel(t.Context())
	stopped := catalog.Watch(ctx)
	defer func() {
		cancel()
		<-stopped
	}()
	waitForDescription := func(expected string) {
		t.Helper()
		fixture.WaitUntil(t, "the description "+expected, func() bool {
			library, err := catalog.Library(ctx, "")
			fixture.RequireNoError(t, err)
			command := library.FindPrimary(name)
			return command == nil && expected == "" || command != nil && command.Description == expected
		})
	}

	waitForDescription("")
	fixture.Files{}.Add(name.String(), "created at home", "Text\n").Write(t, home)
	waitForDescription("created at home")
	fixture.Files{}.Add(name.String(), "edited at home", "Text\n").Write(t, home)
	waitForDescription("edited at home")
	commitPrompt("added")
	_, err := manager.Add(ctx, packages.AddRequest{URL: repository, Name: "team"})
	fixture.RequireNoError(t, err)
	waitForDescription("added")
	commitPrompt("updated")
	_, err = manager.Update(ctx, nil)
	fixture.RequireNoError(t, err)
	waitForDescription("updated")

	// An install changes only the cache.
	fixture.RequireNoError(t, os.Rename(filepath.Join(manager.CacheDirectory, "packages"), filepath.Join(manager.CacheDirectory, "moved")))
	waitForDescription("edited at home")
	_, err = manager.Install(ctx, true)
	fixture.RequireNoError(t, err)
	waitForDescription("updated")
	fixture.RequireNoError(t, manager.Remove(ctx, "team"))
	waitForDescription("edited at home")
}
