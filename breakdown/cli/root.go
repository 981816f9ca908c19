package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

// ResolveRoot returns the project root: the directory that the --root option names,
// or else the one that [breakdown.FindRoot] finds from the working directory.
func ResolveRoot(p process.Process, option string) (string, error) {
	if option == "" {
		return breakdown.FindRoot(p.Dir, p.GetHomeDirectory()), nil
	}
	root := filepath.Clean(option)
	if !filepath.IsAbs(root) {
		root = filepath.Join(p.Dir, root)
	}
	info, err := os.Stat(root)
	if err != nil || !info.IsDir() {
		return "", fmt.Errorf("--root %q is not a directory", option)
	}
	return root, nil
}
