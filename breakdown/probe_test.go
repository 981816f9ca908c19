package breakdown

import (
	"fmt"
	"testing"
	"testing/fstest"
)

func TestMayHaveCommands(t *testing.T) {
	files := fstest.MapFS{"prompts/small/b/c/f_default.md": {}, "prompts/empty/b/c/notes.txt": {}}
	for index := range maxProbedDirectoryCount {
		files[fmt.Sprintf("prompts/large/b/%d/notes.txt", index)] = &fstest.MapFile{}
	}
	for profile, expected := range map[string]bool{"small": true, "empty": false, "missing": false, "large": true} {
		t.Run(profile, func(t *testing.T) {
			if result := OpenFS(files).MayHaveCommands(profile); result != expected {
				t.Errorf("MayHaveCommands(%q) = %t, expected %t", profile, result, expected)
			}
		})
	}
}
