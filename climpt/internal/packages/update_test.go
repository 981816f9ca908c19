package packages

import (
	"fmt"
	"testing"

	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

func TestUpdateMovesOnlyNamedPackage(t *testing.T) {
	repository := createRepository(t, fixture.Files{"prompts/a.md": "one"})
	project := createProject(t, nil)
	project.addPackage(AddRequest{URL: repository.url, Name: "first"})
	project.addPackage(AddRequest{URL: repository.url, Name: "second"})
	repository.commitFiles(fixture.Files{"prompts/a.md": "two"})

	project.updatePackages("first")
	project.addPackage(AddRequest{URL: repository.url, Name: "third"})
	project.installPackages(false)
	assertEqual(t, "first's text", project.readPackageFile("first", "prompts/a.md"), "two")
	assertEqual(t, "second's text", project.readPackageFile("second", "prompts/a.md"), "one")
	_, err := project.Update(t.Context(), []string{"second", "none"})
	assertErrorContains(t, err, `no package "none"`)
}

func TestUpdateReportsChanges(t *testing.T) {
	repository := createRepository(t, fixture.Files{
		"prompts/changed.md": "one\n", "prompts/removed.md": "removed\n", "prompts/same.md": "\u200b\n", "README.md": "one\n",
	})
	project := createProject(t, nil)
	added := project.addPackage(AddRequest{URL: repository.url})
	assertEqual(t, "warnings of add", added.Warnings.Error(), "team/prompts/same.md:1:1: warning: invisible character U+200B")
	repository.runGit("rm", "prompts/removed.md")
	repository.commitFiles(fixture.Files{"prompts/changed.md": "two\n", "prompts/added.md": "a\nb\u202e\n", "README.md": "two\n", "logo.png": "\x89PNG\x00"})
	project.clearCache() // The previous version has to be fetched too.

	result := project.updatePackages()[0]
	assertEqual(t, "previous commit", result.Changes.PreviousCommit, added.Commit)
	assertEqual(t, "prompts", fmt.Sprint(result.Changes.Prompts), "[{added added} {changed changed} {removed removed}]")
	assertEqual(t, "other files", fmt.Sprint(result.Changes.OtherFiles), "[{changed README.md} {added logo.png}]")
	assertEqual(t, "warnings of update", result.Warnings.Error(), "team/prompts/added.md:2:2: warning: bidirectional control character U+202E")
	diff, err := result.Changes.FormatDiff()
	fixture.RequireNoError(t, err)
	fixture.AssertContains(t, diff, "--- a/prompts/changed.md\n+++ b/prompts/changed.md\n@@ -1 +1 @@\n-one\n+two\n", "+++ /dev/null\n", "and b/logo.png differ")
	fixture.AssertNotContains(t, diff, "same.md")
}

func TestUpdateRecoversFromRewrittenHistory(t *testing.T) {
	repository := createRepository(t, fixture.Files{"prompts/a.md": "one"})
	project := createProject(t, nil)
	project.addPackage(AddRequest{URL: repository.url})
	fixture.Files{"prompts/a.md": "two"}.Write(t, repository.directory)
	repository.runGit("commit", "--all", "--amend", "--no-edit")
	repository.runGit("reflog", "expire", "--expire=now", "--all")
	repository.runGit("prune")
	project.clearCache()

	_, err := project.Install(t.Context(), true)
	assertErrorContains(t, err, "run `climpt update team`")
	fixture.AssertContains(t, project.updatePackages()[0].Warnings.Error(), "team: warning: the previous commit")
	assertEqual(t, "prompt text", project.readPackageFile("team", "prompts/a.md"), "two")
}

func TestUpdateToVersionWithoutPromptsKeepsLockedCommit(t *testing.T) {
	repository := createRepository(t, fixture.Files{"prompts/a.md": "one"})
	project := createProject(t, nil)
	project.addPackage(AddRequest{URL: repository.url})
	repository.runGit("mv", "prompts", "moved")
	repository.commitFiles(nil)
	_, err := project.Update(t.Context(), nil)
	assertErrorContains(t, err, "has no prompts")
	assertEqual(t, "prompt text", project.readPackageFile("team", "prompts/a.md"), "one")
}
