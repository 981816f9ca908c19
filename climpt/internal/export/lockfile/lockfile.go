// Package lockfile reads and formats export.lock, the list of the files that 'climpt export' wrote.
package lockfile

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"syscall"
	"unicode"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// Path is the lock file's path in a project.
const Path = breakdown.AgentDirectory + "/export.lock"

// maxSize is the size limit of the lock file, in bytes.
const maxSize = 64 << 20

const (
	headerComment  = "# Written by 'climpt export'. Commit it with the files that it lists.\n"
	versionPrefix  = "version "
	version        = "1"
	fieldSeparator = "  "
)

// Lock maps the path of each file, relative to the project root and with forward slashes, to its digest.
type Lock map[string]string

// ComputeDigest returns the SHA-256 of content with LF line endings, which a checkout on Windows does not change.
func ComputeDigest(content []byte) string {
	if bytes.Contains(content, []byte("\r\n")) {
		content = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
	}
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// IsValidPath reports whether a path can be listed: it is clean and relative on every system, and fits on a line.
func IsValidPath(path string) bool {
	return fs.ValidPath(path) && !strings.Contains(path, `\`) && !strings.ContainsFunc(path, unicode.IsControl)
}

// Read returns the lock file of a tree, which is empty if there is none. After an error it has the valid entries.
func Read(tree *breakdown.FileTree) (Lock, frontmatter.Diagnostics) {
	content, err := tree.ReadConfigFile(Path, maxSize)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return Lock{}, nil
	}
	if err != nil {
		return Lock{}, frontmatter.Diagnostics{frontmatter.ConvertError(tree.FormatPath(Path), err)}
	}
	return parseLock(tree.FormatPath(Path), string(frontmatter.Decode(content)))
}

// parseLock reports only the first invalid line.
func parseLock(displayPath, text string) (Lock, frontmatter.Diagnostics) {
	lock := Lock{}
	var diagnostics frontmatter.Diagnostics
	position := frontmatter.Pos{Col: 1}
	addError := func(format string, args ...any) {
		if diagnostics == nil {
			diagnostics = append(diagnostics, frontmatter.NewDiagnostic(displayPath, position, format, args...))
		}
	}
	hasVersion := false
	for line := range strings.Lines(text) {
		position.Line++
		line = strings.TrimRight(line, "\r\n")
		digest, path, _ := strings.Cut(line, fieldSeparator)
		switch {
		case line == "" || line[0] == '#':
		case line == versionPrefix+version:
			hasVersion = true
		case strings.HasPrefix(line, versionPrefix):
			addError("unsupported %s: this Climpt reads version %s", line, version)
			return Lock{}, diagnostics
		case !hasVersion:
			addError("expected %q before the first entry", versionPrefix+version)
		case !isDigest(digest):
			addError("expected a SHA-256 digest, two spaces and a path")
		case !IsValidPath(path):
			addError("path %q is outside the directories of the export targets", path)
		default:
			lock[path] = digest
		}
	}
	return lock, diagnostics
}

func isDigest(text string) bool {
	return len(text) == 2*sha256.Size && strings.Trim(text, "0123456789abcdef") == ""
}

// Format returns the content of the lock file, sorted by path.
func (l Lock) Format() []byte {
	content := []byte(headerComment + versionPrefix + version + "\n")
	for _, path := range slices.Sorted(maps.Keys(l)) {
		content = append(content, l[path]+fieldSeparator+path+"\n"...)
	}
	return content
}
