package packages

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

func formatTreeEntries(count int, modeAndType, objectID string) string {
	var entries strings.Builder
	for index := range count {
		fmt.Fprintf(&entries, "%s %s\t%d\n", modeAndType, objectID, index)
	}
	return entries.String()
}

func TestAddEnforcesLimits(t *testing.T) {
	repository := createRepository(t, nil)
	nestedTree := repository.runGit("mktree")
	for range 5 {
		nestedTree = repository.runGitWithInput(formatTreeEntries(100, "040000 tree", nestedTree), "mktree")
	}
	mebibyteBlob := repository.runGitWithInput(strings.Repeat("a", 1<<20), "hash-object", "-w", "--stdin")
	testCases := []struct{ name, entries, expected string }{
		{"entry count", formatTreeEntries(1, "040000 tree", nestedTree), "limit of 100000 files and directories"},
		{"total size", formatTreeEntries(513, "100644 blob", mebibyteBlob), "limit of 512 MiB"},
		{"path length", "100644 blob " + mebibyteBlob + "\t" + strings.Repeat("a", maxPathLength+1) + "\n", "limit of 1024 bytes"},
	}
	for _, testCase := range testCases {
		t.Run(testCase.name, func(t *testing.T) {
			repository.commitTree(testCase.entries)
			_, err := createProject(t, nil).Add(t.Context(), AddRequest{URL: repository.url})
			assertErrorContains(t, err, testCase.expected)
		})
	}
}

func TestExtractionSkipsUnsafeEntries(t *testing.T) {
	repository := createRepository(t, fixture.Files{"prompts/a.md": "a"})
	promptsTree := repository.runGit("rev-parse", "HEAD:prompts")
	entries := "160000 commit " + repository.runGit("rev-parse", "HEAD") + "\tsubmodule\n"
	for _, name := range []string{"prompts", "..", ".", ".Git", `a\b`} {
		entries += "040000 tree " + promptsTree + "\t" + name + "\n"
	}
	repository.commitTree(entries)

	result := createProject(t, nil).addPackage(AddRequest{URL: repository.url})
	fixture.AssertContains(t, result.Warnings.Error(), "team/..: warning: skipped", "team/.Git: warning: skipped", "team/submodule: warning: skipped")
	extracted, err := os.ReadDir(result.Directory)
	fixture.RequireNoError(t, err)
	assertEqual(t, "extracted entries", fmt.Sprint(extracted), "[d prompts/]")
}
