package breakdown_test

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// addSecrets adds the files that a cloned repository must not expose.
func addSecrets(project files) files {
	maps.Copy(project, files{
		"../home/.ssh/id_rsa": "secret",
		"../home/notes.md":    "secret",
		"../home/ci.yml":      "variables: {x: secret}",
		".env":                "secret",
		"deploy/.env.local":   "secret",
	})
	return project
}

func TestClonedRepositoryCannotExposeFiles(t *testing.T) {
	const rootSettings = "working_dir: .\napp_prompt: {base_dir: .agent/climpt/prompts/a}"
	const parentSettings = "working_dir: ..\napp_prompt: {base_dir: project/.agent/climpt/prompts/a}"
	var testCases []renderCase
	for name, project := range map[string]files{
		"template links to the home directory": {promptPath: linkPrefix + "../home/notes.md"},
		"template links to .env":               {promptPath: linkPrefix + ".env"},
		"template links into .git":             {promptPath: linkPrefix + ".git/config", ".git/config": "secret"},
		"include leaves the working directory": {promptPath: "{include:/../../notes.md}", "notes.md": "secret"},
		"include links out":                    {promptPath: "{include:x.md}", commandDirectory + "x.md": linkPrefix + "../home/notes.md"},
		"include passes a linked directory":    {promptPath: "{include:x/id_rsa}", commandDirectory + "x": linkPrefix + "../home/.ssh"},
		"include of .env":                      {promptPath: "{include:/deploy/.env.local}", appSettingsPath: rootSettings},
		"working_dir above the project":        {promptPath: "{include:/home/notes.md}", appSettingsPath: parentSettings},
		"working_dir that is a link":           {promptPath: "{include:/notes.md}", "w": linkPrefix + "../home", appSettingsPath: "working_dir: w\napp_prompt: {base_dir: ../.agent/climpt/prompts/a}"},
		"partial links out":                    {promptPath: "---\ntemplate: handlebars\n---\n{{> p}}", "_p.prompt": linkPrefix + "../home/notes.md"},
		"template in .env* includes freely":    {".envs/b/c/f_default.md": "{include:/home/notes.md}", appSettingsPath: "working_dir: ..\napp_prompt: {base_dir: project/.envs}"},
		"another clone's template":             {"../home/other/b/c/f_default.md": "{include:/notes.md}", appSettingsPath: "working_dir: '~/'\napp_prompt: {base_dir: other}"},
		"working_dir above a package":          {"../home/.cache/pkg/b/c/f_default.md": "{include:/tool/token}", "../home/.cache/tool/token": "secret", appSettingsPath: "working_dir: ~/.cache\napp_prompt: {base_dir: pkg}"},
		"hidden file of a shared library":      {"../lib/b/c/f_default.md": "{include:/.token}", "../lib/.token": "secret", appSettingsPath: "working_dir: ../lib\napp_prompt: {base_dir: .}"},
	} {
		testCases = append(testCases, renderCase{name: name, files: addSecrets(project), expectedKind: breakdown.ErrRefused, expectedError: "resolves to"})
	}
	runRenderCases(t, append(testCases,
		renderCase{name: "settings link to another YAML file", files: addSecrets(files{promptPath: "{uv-x}", appSettingsPath: linkPrefix + "../home/ci.yml"}), expectedKind: breakdown.ErrSettings, expectedError: "resolves to"},
		renderCase{
			name:            "glob reaches a link",
			files:           addSecrets(files{promptPath: "{input_text}", "src/a.go": "a", "src/b.go": linkPrefix + "../home/.ssh/id_rsa"}),
			options:         []string{"-f=src/*.go"},
			expected:        "a\n",
			expectedWarning: "skips src/b.go",
		},
	))
}

func TestSharedLibrariesRender(t *testing.T) {
	runRenderCases(t, []renderCase{
		{name: "linked template", files: files{promptPath: linkPrefix + "../home/f_team.md", "../home/f_team.md": "shared"}, expected: "shared\n"},
		{name: "working_dir that is only ~", files: files{appSettingsPath: "working_dir: '~'", "../home/prompts/a/b/c/f_default.md": "shared"}, expected: "shared\n"},
		{name: "linked settings", files: files{promptPath: "{uv-x}", userSettingsPath: linkPrefix + "../home/a-user.yml", "../home/a-user.yml": "variables: {x: 1}"}, expected: "1\n"},
		{
			name:     "linked profile with includes",
			files:    files{".agent/climpt/prompts/a": linkPrefix + "../lib", "../lib/b/c/f_default.md": "{include:../../x.md}", "../lib/x.md": "shared"},
			expected: "shared\n",
		},
		{
			name:     "data file in the prompt directory",
			files:    files{appSettingsPath: "working_dir: ~/lib", "../home/lib/prompts/a/b/c/f_default.md": "{include:/prompts/a/x.json}", "../home/lib/prompts/a/x.json": "{}"},
			expected: "{}\n",
		},
		{
			name:     "working_dir outside the project",
			files:    files{appSettingsPath: "working_dir: ~/lib", "../home/lib/prompts/a/b/c/f_default.md": "{include:/parts/x.md}", "../home/lib/parts/x.md": "shared"},
			expected: "shared\n",
		},
	})
}

func TestProjectRootMayBeALink(t *testing.T) {
	root := files{promptPath: "{include:x.md} {input_text}", commandDirectory + "x.md": linkPrefix + ".agent/climpt/y.md", ".agent/climpt/y.md": "y", "a.txt": "a", "../alias": linkPrefix + "."}.createProject(t)
	renderCase{request: breakdown.Request{From: "a.txt", Confined: true}, expected: "y a\n"}.run(t, filepath.Join(root, "../alias"))
}

func TestPackageReadsNothingOutsideItself(t *testing.T) {
	for name, content := range map[string]files{
		"link":     {"pkg/prompts/a/b/c/f_default.md": linkPrefix + "f_other.md", "f_other.md": "secret"},
		"include":  {"pkg/prompts/a/b/c/f_default.md": "{include:/../notes.md}", "notes.md": "secret"},
		"settings": {"pkg/" + appSettingsPath: "working_dir: ..", "prompts/a/b/c/f_default.md": "secret"},
	} {
		t.Run(name, func(t *testing.T) {
			root := content.createProject(t)
			source := breakdown.Source{Name: "pkg", Tree: breakdown.NewFileTree(breakdown.PackageTree, filepath.Join(root, "pkg"), ""), Format: breakdown.NativeFormat}
			loadSources := func() ([]breakdown.Source, frontmatter.Diagnostics) { return []breakdown.Source{source}, nil }
			project := breakdown.NewProject(breakdown.NewFileTree(breakdown.ProjectTree, root, ""), loadSources)
			result, err := project.Render(breakdown.Request{Name: testName})
			if err == nil || !strings.Contains(err.Error(), "outside the") {
				t.Errorf("text %q, error %v; expected an error about a path outside the package", result.Text, err)
			}
		})
	}
}

func TestConfinedInputFiles(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", home)
	root := addSecrets(files{
		promptPath:          "{input_text}",
		".gitignore":        "local.*\nignored-clone/\n",
		"src/a.txt":         "a",
		"src/local.txt":     "secret",
		"src/tls.PEM":       "secret",
		"src/tls.key":       "secret",
		"src/to-env.txt":    linkPrefix + ".env",
		"src/to-home.txt":   linkPrefix + "../home/notes.md",
		"src/to-local.txt":  linkPrefix + "src/local.txt",
		"src/dangling.txt":  linkPrefix + "../home/absent",
		"local.tracked":     "tracked",
		":colon.txt":        "colon",
		"clone/.gitignore":  "own.txt",
		"clone/own.txt":     "secret",
		"ignored-clone/a.c": "secret",
	}).createProject(t)
	for _, arguments := range [][]string{{"init"}, {"add", "--force", "local.tracked"}, {"init", "clone"}, {"init", "ignored-clone"}} {
		output, err := exec.Command("git", append([]string{"-C", root}, arguments...)...).CombinedOutput()
		if err != nil {
			t.Fatalf("git %q: %v\n%s", arguments, err, output)
		}
	}
	for value, expected := range map[string]string{"src/a.txt": "a\n", "src/**": "a\n", "local.tracked": "tracked\n", ":colon.txt": "colon\n"} {
		t.Run(value, func(t *testing.T) {
			renderCase{request: breakdown.Request{From: value, Confined: true}, expected: expected}.run(t, root)
		})
	}
	for _, value := range []string{
		".env", "deploy/.env.local", ".git/config", "src/local.txt", "src/tls.PEM", "src/tls.key", "src/to-env.txt", "src/to-home.txt", "src/to-local.txt",
		"src/dangling.txt", "clone/own.txt", "ignored-clone/a.c", "../home/notes.md", "~/notes.md", "../home/absent", "../home/*.md", ".git/*",
	} {
		t.Run(value, func(t *testing.T) {
			renderCase{request: breakdown.Request{From: value, Confined: true}, expectedKind: breakdown.ErrRefused, expectedError: value}.run(t, root)
		})
	}
	t.Run("remote", func(t *testing.T) {
		renderCase{request: breakdown.Request{From: "src/a.txt", Remote: true}, expectedKind: breakdown.ErrRefused, expectedError: "-f"}.run(t, root)
	})
	t.Run("the user's own choice", func(t *testing.T) {
		renderCase{request: breakdown.Request{From: ".env"}, expected: "secret\n"}.run(t, root)
	})
}

func TestLogIsNotWrittenThroughALinkOutOfTheProject(t *testing.T) {
	root := files{promptPath: "x", "calls.log": linkPrefix + "../home/.bashrc", "../home/.bashrc": "kept"}.createProject(t)
	renderCase{request: breakdown.Request{Log: breakdown.Log{File: "calls.log"}}, expected: "x\n", expectedWarning: "cannot write the log"}.run(t, root)
	content, err := os.ReadFile(filepath.Join(root, "../home/.bashrc"))
	if string(content) != "kept" {
		t.Errorf("content = %q, error %v; expected it unchanged", content, err)
	}
}

func TestFindRoot(t *testing.T) {
	for _, testCase := range []struct {
		name             string
		paths            []string // files, relative to the home directory
		workingDirectory string
		expected         string
	}{
		{"nearest marker", []string{"a/.agent/climpt/x", "a/b/.agent/climpt/x"}, "a/b/c", "a/b"},
		{"marker above a repository", []string{"a/.agent/climpt/x", "a/b/.git/x"}, "a/b", "a"},
		{"home directory as the working directory", []string{".agent/climpt/x"}, ".", "."},
		{"repository below the home directory", []string{".agent/climpt/x", "a/.git"}, "a/b", "a"},
		{"prompts directory", []string{".agent/climpt/x", "a/.git/x", "a/b/prompts/x"}, "a/b", "a/b"},
		{"home directory that is a repository", []string{".git/x"}, "a/b", "a/b"},
	} {
		t.Run(testCase.name, func(t *testing.T) {
			content := files{testCase.workingDirectory + "/keep": ""}
			for _, path := range testCase.paths {
				content[path] = ""
			}
			home := content.createProject(t)
			actual := breakdown.FindRoot(filepath.Join(home, testCase.workingDirectory), home)
			if expected := filepath.Join(home, testCase.expected); actual != expected {
				t.Errorf("FindRoot(%q) = %q, expected %q", testCase.workingDirectory, actual, expected)
			}
		})
	}
}

func TestLogPathMayStartAtTheHomeDirectory(t *testing.T) {
	root := files{promptPath: "x"}.createProject(t)
	renderCase{request: breakdown.Request{Log: breakdown.Log{File: "~/calls.log"}}, expected: "x\n"}.run(t, root)
	_, err := os.Stat(filepath.Join(root, "../home/calls.log"))
	requireNoError(t, err)
}
