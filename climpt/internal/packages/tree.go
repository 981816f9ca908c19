package packages

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// Limits on one package, which are checked before any file is extracted.
const (
	maxEntryCount = 100_000 // files, links and directories
	maxTotalSize  = 512 << 20
	maxPathLength = 1024 // bytes; also of a link's target
)

// The modes of git tree entries. Any other is a regular file.
const (
	modeDirectory  = "040000"
	modeExecutable = "100755"
	modeLink       = "120000"
	modeSubmodule  = "160000"
)

type treeEntry struct {
	mode     string
	objectID string
	size     int64
	path     string
}

// listTree returns every entry below tree, each directory before its content.
func (g gitRunner) listTree(ctx context.Context, tree string) ([]treeEntry, error) {
	var entries []treeEntry
	command := newGitCommand("ls-tree", "-r", "-t", "--long", "-z", tree)
	// The limits apply while reading, because a few nested trees can describe billions of entries.
	command.consumeStdout = func(stdout io.Reader) (err error) {
		entries, err = parseTreeListing(stdout)
		return err
	}
	err := g.run(ctx, command)
	return entries, err
}

func parseTreeListing(listing io.Reader) ([]treeEntry, error) {
	const hint = "select a directory with path"
	var entries []treeEntry
	var totalSize int64
	reader := bufio.NewReaderSize(listing, 64<<10)
	for {
		record, err := reader.ReadSlice(0)
		if errors.Is(err, io.EOF) {
			return entries, nil
		}
		metadata, path, _ := strings.Cut(string(bytes.TrimSuffix(record, []byte{0})), "\t")
		if len(path) > maxPathLength {
			return nil, fmt.Errorf("path %.80q... is longer than the limit of %d bytes", path, maxPathLength)
		}
		if err != nil {
			return nil, err
		}
		fields := strings.Fields(metadata) // mode, type, object id, size
		if len(fields) != 4 {
			return nil, fmt.Errorf("git ls-tree: unexpected output %q", metadata)
		}
		size, _ := strconv.ParseInt(fields[3], 10, 64) // A directory has "-".
		entries = append(entries, treeEntry{mode: fields[0], objectID: fields[2], size: size, path: path})
		if len(entries) > maxEntryCount {
			return nil, fmt.Errorf("has more than the limit of %d files and directories: %s", maxEntryCount, hint)
		}
		if size > maxTotalSize-totalSize {
			return nil, fmt.Errorf("is larger than the limit of %d MiB: %s", maxTotalSize>>20, hint)
		}
		totalSize += size
	}
}

// readBlobs calls consume with the content of each entry, in order. The bytes are
// the object's own: no attribute, filter or line-ending setting applies.
func (g gitRunner) readBlobs(ctx context.Context, entries []treeEntry, consume func(treeEntry, io.Reader) error) error {
	var objectIDs bytes.Buffer
	for _, entry := range entries {
		objectIDs.WriteString(entry.objectID + "\n")
	}
	command := newGitCommand("cat-file", "--batch", "--buffer")
	command.stdin = &objectIDs
	command.consumeStdout = func(stdout io.Reader) error {
		reader := bufio.NewReaderSize(stdout, 64<<10)
		for _, entry := range entries {
			header, _ := reader.ReadString('\n') // After a read error, the header does not match.
			if header != fmt.Sprintf("%s blob %d\n", entry.objectID, entry.size) {
				return fmt.Errorf("git cat-file: cannot read %q: unexpected output %q", entry.path, header)
			}
			content := &io.LimitedReader{R: reader, N: entry.size}
			if err := consume(entry, content); err != nil {
				return err
			}
			// A line feed follows the content.
			if _, err := reader.Discard(int(content.N) + 1); err != nil {
				return fmt.Errorf("git cat-file: cannot read %q: %w", entry.path, err)
			}
		}
		return nil
	}
	return g.run(ctx, command)
}
