package reg_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/internal/fixture"
	"github.com/climpt-go/climpt/climpt/reg"
)

func TestLinkedFilesFollowTheAccessRule(t *testing.T) {
	outside := fixture.CreateProject(t, fixture.Files{"notes.md": formatPrompt("description: linked"), "f_shared.md": formatPrompt("description: linked")})
	for _, testCase := range []struct {
		name, linkName, target string
		expectedCount          int
		expectedErr            error
	}{
		{"shared prompt", "f_default.md", "f_shared.md", 1, nil},
		{"other file is skipped", "notes.md", "notes.md", 0, nil},
		{"other file under a prompt's name", "f_default.md", "notes.md", 0, breakdown.ErrRefused},
	} {
		t.Run(testCase.name, func(t *testing.T) {
			root := fixture.CreateProject(t, fixture.Files{filepath.Dir(promptPath) + "/keep": ""})
			if err := os.Symlink(filepath.Join(outside, testCase.target), filepath.Join(root, filepath.Dir(promptPath), testCase.linkName)); err != nil {
				t.Skipf("requires symbolic links: %v", err)
			}
			generator, err := reg.New(root, nil)
			fixture.RequireNoError(t, err)
			result, err := generator.Generate(t.Context(), nil)
			if !errors.Is(err, testCase.expectedErr) || result.CountCommands() != testCase.expectedCount {
				t.Errorf("%d commands, error %v; expected %d and %v", result.CountCommands(), err, testCase.expectedCount, testCase.expectedErr)
			}
		})
	}
}
