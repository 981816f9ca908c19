package git

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/climpt-go/climpt/frontmatter2schema/disk"
)

// maxHashedFileSize is the size above which a file's size and modification time replace its digest.
const maxHashedFileSize = 16 << 20

// ChangeKind is the relation of an uncommitted file to the index.
type ChangeKind string

// The kinds of uncommitted files.
const (
	Untracked ChangeKind = "untracked"
	Unstaged  ChangeKind = "unstaged" // tracked, with a change that is not in the index
	Staged    ChangeKind = "staged"   // every change is in the index
)

// Change is the state of an uncommitted file.
type Change struct {
	Kind   ChangeKind `json:"kind"`
	Digest string     `json:"digest"` // see [WorkTree.ComputeDigest]
}

// Status is a snapshot of a work tree.
type Status struct {
	Head    string // "" before the first commit
	Branch  string
	Changes map[string]Change // by path; without ignored files
}

// ReadStatus returns the current status of the work tree.
func (t *WorkTree) ReadStatus(ctx context.Context) (Status, error) {
	records, err := t.readStatusRecords(ctx, "--branch")
	if err != nil {
		return Status{}, err
	}
	status := Status{Changes: map[string]Change{}}
	for _, record := range records {
		if head, found := strings.CutPrefix(record, "# branch.oid "); found && head != "(initial)" {
			status.Head = head
		}
		if branch, found := strings.CutPrefix(record, "# branch.head "); found {
			status.Branch = branch
		}
		if path, kind := parseChangeRecord(record); path != "" {
			status.Changes[path] = Change{Kind: kind, Digest: t.ComputeDigest(ctx, path)}
		}
	}
	return status, nil
}

func (t *WorkTree) readStatusRecords(ctx context.Context, option string) ([]string, error) {
	output, err := t.runGit(ctx, "--no-optional-locks", "status", "--porcelain=v2", "-z", "--untracked-files=all", "--no-renames", option)
	return splitRecords(output, 0), err
}

// parseChangeRecord parses a record of the porcelain v2 format. The path is "" if it describes no change.
func parseChangeRecord(record string) (path string, kind ChangeKind) {
	const (
		ordinaryPathIndex = 8
		unmergedPathIndex = 10
	)
	switch record[0] {
	case '?':
		return strings.TrimSuffix(record[len("? "):], "/"), Untracked // A nested repository ends in "/".
	case 'u':
		return strings.SplitN(record, " ", unmergedPathIndex+1)[unmergedPathIndex], Unstaged
	case '1':
		fields := strings.SplitN(record, " ", ordinaryPathIndex+1)
		if strings.HasSuffix(fields[1], ".") {
			return fields[ordinaryPathIndex], Staged
		}
		return fields[ordinaryPathIndex], Unstaged
	}
	return "", ""
}

// ListIgnoredPaths returns the existing files and directories that match an ignore rule, without the contents of those directories.
func (t *WorkTree) ListIgnoredPaths(ctx context.Context) ([]string, error) {
	records, err := t.readStatusRecords(ctx, "--ignored=matching")
	var paths []string
	for _, record := range records {
		if path, found := strings.CutPrefix(record, "! "); found {
			paths = append(paths, strings.TrimSuffix(path, "/"))
		}
	}
	return paths, err
}

// CommittedPath says what a range of commits did to a path.
type CommittedPath struct {
	WasAdded bool // in any of the commits, even if a later one deleted it
}

// ListCommittedPaths returns the paths that the commits of base..HEAD changed.
// base may be "". Unless until is zero, it omits later commits.
func (t *WorkTree) ListCommittedPaths(ctx context.Context, base string, until time.Time) (map[string]CommittedPath, error) {
	options := []string{"--format=", "--name-status", "-z", "--no-renames", "--root", "-c"}
	if !until.IsZero() {
		options = append(options, "--until="+until.Format(time.RFC3339))
	}
	output, err := t.runLog(ctx, base, options...)
	if err != nil {
		return nil, err
	}
	paths := map[string]CommittedPath{}
	records := splitRecords(output, 0)
	for index := 0; index+1 < len(records); index += 2 {
		statusLetters := records[index] // A merge has one per parent.
		path := records[index+1]
		paths[path] = CommittedPath{WasAdded: paths[path].WasAdded || strings.Contains(statusLetters, "A")}
	}
	return paths, nil
}

// GetFileSystem returns the files of the work tree.
func (t *WorkTree) GetFileSystem() fs.FS { return disk.Dir(t.Root) }

// ComputeDigest returns a value that changes with the content, the type or the
// executable bit of the file at path. It is "" if the file does not exist.
func (t *WorkTree) ComputeDigest(ctx context.Context, path string) string {
	absolutePath := filepath.Join(t.Root, path)
	info, err := os.Lstat(absolutePath)
	switch {
	case err != nil:
		return ""
	case info.IsDir():
		return t.computeDirectoryDigest(ctx, absolutePath)
	case info.Mode()&fs.ModeSymlink != 0:
		target, _ := os.Readlink(absolutePath) // If it was just removed, the next status shows that.
		return "link " + target
	}
	content, err := disk.ReadFile(disk.HostFS{Dir: disk.Dir(t.Root)}, absolutePath, maxHashedFileSize)
	if err != nil {
		return fmt.Sprint("unread ", info.Mode(), info.Size(), info.ModTime().UnixNano())
	}
	if info.Mode()&0o100 != 0 {
		return "executable " + hashBytes(content)
	}
	return hashBytes(content)
}

func (t *WorkTree) computeDirectoryDigest(ctx context.Context, absolutePath string) string {
	if _, err := os.Stat(filepath.Join(absolutePath, ".git")); err != nil {
		return "directory"
	}
	nestedStatus, err := newWorkTree(t.git, absolutePath).ReadStatus(ctx)
	return "repository " + hashBytes(fmt.Append(nil, nestedStatus, err))
}

func hashBytes(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
