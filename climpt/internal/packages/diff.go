package packages

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"github.com/climpt-go/climpt/frontmatter2schema/disk"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// maxTextFileSize is the size up to which a file is diffed.
const maxTextFileSize = 4 << 20

// FormatDiff returns a unified diff of every changed file. The text is the package's own: the
// caller escapes its control characters.
func (c *Changes) FormatDiff() (string, error) {
	var diff strings.Builder
	for _, change := range c.files {
		previous, err := readDiffSide(c.previousDirectory, "a/", change.Name, change.Kind != Added)
		if err != nil {
			return "", err
		}
		current, err := readDiffSide(c.directory, "b/", change.Name, change.Kind != Removed)
		if err != nil {
			return "", err
		}
		if previous.isOpaque || current.isOpaque {
			fmt.Fprintf(&diff, "Binary or large files %s and %s differ\n", previous.label, current.label)
			continue
		}
		diff.WriteString(udiff.Unified(previous.label, current.label, previous.text, current.text))
	}
	return diff.String(), nil
}

// diffSide is one version of a file.
type diffSide struct {
	label    string
	text     string
	isOpaque bool // binary, or larger than maxTextFileSize
}

func readDiffSide(directory, labelPrefix, path string, exists bool) (diffSide, error) {
	if !exists {
		return diffSide{label: "/dev/null"}, nil
	}
	side := diffSide{label: labelPrefix + path}
	fsys := os.DirFS(directory)
	if target, err := fs.ReadLink(fsys, path); err == nil {
		side.text = "link to " + target + "\n"
		return side, nil
	}
	content, err := disk.ReadFile(fsys, path, maxTextFileSize)
	if err != nil && !errors.Is(err, disk.ErrTooLarge) {
		return diffSide{}, err
	}
	content = frontmatter.Decode(content)
	side.text = string(content)
	side.isOpaque = err != nil || isBinary(content)
	return side, nil
}

// isBinary requires both signs, so that one invalid byte cannot hide a prompt's text from review.
func isBinary(content []byte) bool {
	return bytes.IndexByte(content, 0) >= 0 && !utf8.Valid(content)
}
