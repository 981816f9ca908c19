package disk_test

import (
	"testing"

	"github.com/climpt-go/climpt/frontmatter2schema/disk"
)

func TestIsSensitiveName(t *testing.T) {
	for name, expected := range map[string]bool{
		".git": true, ".GIT": true, ".env": true, ".Env.local": true, ".envrc": true,
		".github": false, ".gitignore": false, "env": false, "a.env": false,
	} {
		t.Run(name, func(t *testing.T) {
			if actual := disk.IsSensitiveName(name); actual != expected {
				t.Errorf("IsSensitiveName(%q) = %t, expected %t", name, actual, expected)
			}
		})
	}
}
