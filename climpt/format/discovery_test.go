package format_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/format"
	"github.com/climpt-go/climpt/climpt/internal/export/lockfile"
	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

// assertNames checks the listed name of each path, and that each complete name finds the same file.
func assertNames(t *testing.T, project *breakdown.Project, expectedByPath map[string]string) {
	t.Helper()
	expectedByPath = maps.Clone(expectedByPath)
	maps.DeleteFunc(expectedByPath, func(_, name string) bool { return name == "" })
	files, diagnostics := project.ListFiles(breakdown.Name{})
	fixture.RequireNoError(t, diagnostics.Err())
	actualByPath := map[string]string{}
	for _, file := range files {
		path := project.Tree().GetRelativePath(file.Path)
		actualByPath[path] = strings.TrimSuffix(file.Name.String()+" "+file.Variant, " default")
		found, _ := project.ListFiles(file.Name)
		if !slices.ContainsFunc(found, func(other breakdown.File) bool { return other.Path == file.Path }) {
			t.Errorf("the name %q found %d files, expected them to include %s", file.Name, len(found), path)
		}
	}
	if !maps.Equal(actualByPath, expectedByPath) {
		t.Errorf("listed %q, expected %q", actualByPath, expectedByPath)
	}
}

func TestListFiles(t *testing.T) {
	tests := []struct {
		name        string
		kind        breakdown.TreeKind
		namesByPath map[string]string // "" if the file is not listed
	}{
		{"skills", breakdown.ProjectTree, map[string]string{
			".agents/skills/pdf/SKILL.md":                  "skill run pdf",
			".claude/skills/pdf/SKILL.md":                  "",
			".github/skills/office/word/docx/SKILL.md":     "skill office:word docx",
			".opencode/skills/a/SKILL.md":                  "skill run a",
			".opencode/skills/a/inner/SKILL.md":            "skill a inner",
			".opencode/skills/a/node_modules/lib/SKILL.md": "",
			".codex/skills/b/notes.md":                     "",
			".codex/skills/c/MY-SKILL.md":                  "",
			"skills/published/SKILL.md":                    "",
		}},
		{"commands", breakdown.ProjectTree, map[string]string{
			".claude/commands/git/commit.md":      "claude git commit",
			".claude/commands/a:b/colon.md":       "claude a:b colon",
			".claude/commands/top.md":             "claude run top",
			".claude/commands/run/top.md":         "",
			".claude/commands/run/tests.md":       "claude run tests",
			".claude/commands/v1.2.md":            "claude run v1.2",
			".claude/commands/._top.md":           "",
			".claude/commands/cafe\u0301.md":      "claude run caf\u00e9",
			".github/prompts/upgrade.prompt.md":   "copilot run upgrade",
			".github/prompts/README.md":           "",
			".cursor/commands/tidy.md":            "cursor run tidy",
			".gemini/commands/ops/deploy.toml":    "gemini ops deploy",
			".opencode/command/bench.md":          "opencode run bench",
			"patterns/summarize/system.md":        "fabric run summarize",
			"patterns/summarize/user.md":          "",
			"patterns/too/deep/system.md":         "",
			".config/fabric/patterns/x/system.md": "",
		}},
		{"dotprompt", breakdown.ProjectTree, map[string]string{
			".agent/climpt/prompts/greet.prompt": "prompt run greet",
			"prompts/greet.formal.prompt":        "prompt run greet formal",
			"prompts/greeting.prompt":            "prompt run greeting",
			"prompts/mail/reply.prompt":          "prompt mail reply",
			"prompts/_signature.prompt":          "",
		}},
		{"home directory", breakdown.UserTree, map[string]string{
			".copilot/skills/a/SKILL.md":          "skill run a",
			".config/opencode/skills/b/SKILL.md":  "skill run b",
			".config/opencode/commands/c.md":      "opencode run c",
			".config/fabric/patterns/d/system.md": "fabric run d",
			".github/prompts/e.prompt.md":         "",
			"patterns/f/system.md":                "",
			"prompts/g.prompt":                    "",
		}},
		{"package", breakdown.PackageTree, map[string]string{
			"SKILL.md":                  "skill run declared",
			"skills/a/SKILL.md":         "skill run a",
			".claude/commands/b.md":     "claude run b",
			"commands/c.md":             "claude run c",
			"commands/d.toml":           "gemini run d",
			"prompts/e.prompt":          "prompt run e",
			"prompts/f.prompt.md":       "copilot run f",
			"data/patterns/g/system.md": "fabric run g",
		}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			files := fixture.Files{}
			for path := range test.namesByPath {
				files[path] = "---\nname: declared\n---\nText\n"
			}
			assertNames(t, openTree(test.kind, fixture.CreateProject(t, files)), test.namesByPath)
		})
	}
}

func TestFileReachedTwiceCountsOnce(t *testing.T) {
	root := fixture.CreateProject(t, fixture.Files{".agents/skills/pdf/SKILL.md": "", ".claude/commands/git/commit.md": "", "README.md": ""})
	createLinks(t, root, map[string]string{
		".claude/skills":            "../.agents/skills",
		".claude/commands/g":        "git",
		".cursor/commands":          "../.claude/commands",
		".opencode/commands/one.md": "../../.claude/commands/git/commit.md",
		".opencode/command":         "..",
	})
	project := openTree(breakdown.ProjectTree, root)
	assertNames(t, project, map[string]string{".agents/skills/pdf/SKILL.md": "skill run pdf", ".claude/commands/git/commit.md": "claude git commit"})
	for _, name := range []breakdown.Name{{Profile: "claude", Action: "g", Target: "commit"}, {Profile: "cursor", Action: "git", Target: "commit"}, {Profile: "claude", Action: "..:..", Target: "README"}} {
		if files, _ := project.ListFiles(name); len(files) > 0 {
			t.Errorf("the unlisted name %q found %s, expected no file", name, files[0].Path)
		}
	}
}

func TestExportedFilesAreNotListed(t *testing.T) {
	lock := lockfile.Lock{".claude/skills/made/SKILL.md": lockfile.ComputeDigest(nil)}
	root := fixture.CreateProject(t, fixture.Files{lockfile.Path: string(lock.Format()), ".agents/skills/made/SKILL.md": "", ".agents/skills/own/SKILL.md": ""})
	createLinks(t, root, map[string]string{".claude/skills": "../.agents/skills", ".cursor/skills/alias": "../../.agents/skills/made"})
	assertNames(t, openTree(breakdown.ProjectTree, root), map[string]string{".agents/skills/own/SKILL.md": "skill run own"})
}

func TestResolveShortNameFindsNestedPrompts(t *testing.T) {
	files := fixture.Files{
		".agents/skills/outer/SKILL.md":                       "",
		".agents/skills/outer/inner/SKILL.md":                 "",
		".agents/skills/group/grouped/SKILL.md":               "",
		".agent/climpt/prompts/code/review/patch/deep.prompt": "",
	}
	project := createProject(t, files.Add("code review patch", "Review", "Text"))
	for shortName, expected := range map[string]string{"outer": "skill run outer", "inner": "skill outer inner", "grouped": "skill group grouped", "deep": "prompt code:review:patch deep"} {
		actual, err := project.ResolveShortName(shortName)
		if err != nil || actual.String() != expected {
			t.Errorf("%q resolves to %q (error %v), expected %q", shortName, actual, err, expected)
		}
	}
}

func TestPathSelectsFormat(t *testing.T) {
	project := createProject(t, nil)
	for path, expected := range map[string]string{
		"any/SKILL.md": "skill", "x/.claude/commands/a/b.md": "claude", "any/a.prompt.md": "copilot", ".cursor/commands/a.md": "cursor",
		".gemini/commands/a.toml": "gemini", ".config/opencode/command/a.md": "opencode", "data/patterns/a/system.md": "fabric",
		"a.prompt": "prompt", "docs/commands/a.md": "native", "docs/system.md": "native",
	} {
		file, _, err := project.SelectFile(breakdown.Request{Path: path})
		fixture.RequireNoError(t, err)
		if actual := file.Source.Format.Name(); actual != expected {
			t.Errorf("%s has the format %s, expected %s", path, actual, expected)
		}
	}
}

func TestListSelectsFormats(t *testing.T) {
	actual := format.List([]string{"prompt", "skill"})
	if expected := []breakdown.Format{breakdown.NativeFormat, format.Skill, format.Dotprompt}; !slices.Equal(actual, expected) {
		t.Errorf("got the formats %v, expected %v", actual, expected)
	}
}

func TestListSkillFiles(t *testing.T) {
	parent := fixture.CreateProject(t, fixture.Files{
		"secret.txt": "", "project/other.txt": "",
		"project/.agents/skills/a/SKILL.md":       "skill",
		"project/.agents/skills/a/scripts/run.sh": "script",
		"project/.agents/skills/a/.env.local":     "",
		"project/.agents/skills/a/.git/config":    "",
	})
	createLinks(t, filepath.Join(parent, "project/.agents/skills/a"), map[string]string{
		"alias": "scripts", "scripts/cycle": ".", "up": "..", "dangling": "missing", "to-env": ".env.local",
		"to-project": "../../../other.txt", "to-outside": "../../../../secret.txt",
	})
	skills, _ := openTree(breakdown.ProjectTree, filepath.Join(parent, "project")).ListFiles(breakdown.Name{Profile: "skill", Action: "run", Target: "a"})
	files, warnings := format.ListSkillFiles(skills[0])
	fixture.RequireNoError(t, warnings.Err())
	var actual []string
	for _, file := range files {
		content, err := file.ReadContent(100)
		fixture.RequireNoError(t, err)
		actual = append(actual, file.Path+"="+string(content))
	}
	if expected := []string{"SKILL.md=skill", "alias/run.sh=script", "scripts/run.sh=script"}; !slices.Equal(actual, expected) {
		t.Errorf("listed %q, expected %q", actual, expected)
	}
	fixture.AssertContains(t, warnings.Error(), "a/.env.local:", "a/.git:", "a/up:", "a/dangling:", "a/to-env:", "a/to-project:", "a/to-outside:", "a/scripts/cycle:")
}

func BenchmarkListSkills(b *testing.B) {
	project := createProject(b, generateSkills(400))
	for b.Loop() {
		files, _ := project.ListFiles(breakdown.Name{})
		for _, file := range files {
			_, err := breakdown.LoadPrompt(file)
			fixture.RequireNoError(b, err)
		}
	}
}

func BenchmarkResolveShortName(b *testing.B) {
	const promptCount = 10_000
	nativeFiles, nativeName, _ := fixture.GenerateLibrary(promptCount, false)
	nativeFiles[".claude/commands/unique.md"] = ""
	native := createProject(b, nativeFiles)
	skills := createProject(b, generateSkills(promptCount))
	tests := []struct {
		name, shortName string
		project         *breakdown.Project
	}{
		{"native library, one word", "unique", native},
		{"native library, three words", strings.ReplaceAll(nativeName, " ", "/"), native},
		{"skills, one word", "skill-7", skills},
		{"skills, two words", "run/skill-7", skills},
	}
	for _, test := range tests {
		b.Run(test.name, func(b *testing.B) {
			for b.Loop() {
				name, err := test.project.ResolveShortName(test.shortName)
				fixture.RequireNoError(b, err)
				_, _, err = test.project.FindFiles(name)
				fixture.RequireNoError(b, err)
			}
		})
	}
}

func generateSkills(count int) fixture.Files {
	files := fixture.Files{}
	body := strings.Repeat("Read the form, fill in each field, and save it.\n", 100)
	for index := range count {
		files[fmt.Sprintf(".agents/skills/skill-%d/SKILL.md", index)] = fmt.Sprintf("---\nname: skill-%d\ndescription: Fill in form %[1]d\n---\n%s", index, body)
	}
	return files
}
