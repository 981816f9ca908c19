package packages

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

const (
	readOnlyFileMode      = 0o444
	readOnlyDirectoryMode = 0o555 // also of an executable file
)

// extractor writes one git tree to a new directory.
type extractor struct {
	directory      string
	subdirectories map[string]bool // that were created, by slash-separated path
	links          []symbolicLink  // created last, so that no file is written through one
	copyBuffer     []byte
	warnings       frontmatter.Diagnostics
}

type symbolicLink struct{ path, target string }

// extractTree creates directory with the read-only content of tree. The directory itself stays
// writable, which renaming it requires. Each skipped entry gets a warning.
func (g gitRunner) extractTree(ctx context.Context, tree, directory string) (frontmatter.Diagnostics, error) {
	entries, err := g.listTree(ctx, tree)
	if err != nil {
		return nil, err
	}
	if err := os.Mkdir(directory, 0o777); err != nil {
		return nil, err
	}
	e := &extractor{directory: directory, subdirectories: map[string]bool{}, copyBuffer: make([]byte, 64<<10)}
	blobEntries, err := e.createDirectories(entries)
	if err != nil {
		return nil, err
	}
	if err := g.readBlobs(ctx, blobEntries, e.extractBlob); err != nil {
		return nil, err
	}
	if err := e.createLinks(); err != nil {
		return nil, err
	}
	for subdirectory := range e.subdirectories {
		if err := os.Chmod(filepath.Join(directory, subdirectory), readOnlyDirectoryMode); err != nil {
			return nil, err
		}
	}
	return e.warnings, nil
}

// createDirectories creates the directories among entries, and returns the files and links to extract.
func (e *extractor) createDirectories(entries []treeEntry) ([]treeEntry, error) {
	var blobEntries []treeEntry
	for _, entry := range entries {
		parent, _ := path.Split(entry.path)
		switch {
		case parent != "" && !e.subdirectories[parent[:len(parent)-1]]:
			// The parent was skipped, with a warning.
		case !isSafePath(entry.path) || !filepath.IsLocal(entry.path):
			e.addWarning(entry.path, "the file name is not allowed")
		case entry.mode == modeSubmodule:
			e.addWarning(entry.path, "submodules are not fetched")
		case entry.mode == modeLink && entry.size > maxPathLength:
			e.addWarning(entry.path, fmt.Sprintf("the link's target is longer than %d bytes", maxPathLength))
		case entry.mode == modeDirectory:
			err := os.Mkdir(filepath.Join(e.directory, entry.path), 0o777)
			if err != nil && !errors.Is(err, fs.ErrExist) {
				return nil, err
			}
			e.subdirectories[entry.path] = true
		default:
			blobEntries = append(blobEntries, entry)
		}
	}
	return blobEntries, nil
}

func (e *extractor) extractBlob(entry treeEntry, content io.Reader) error {
	if entry.mode == modeLink {
		target, err := io.ReadAll(content)
		e.links = append(e.links, symbolicLink{path: entry.path, target: string(target)})
		return err
	}
	mode := fs.FileMode(readOnlyFileMode)
	if entry.mode == modeExecutable {
		mode = readOnlyDirectoryMode
	}
	file, err := os.OpenFile(filepath.Join(e.directory, entry.path), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if errors.Is(err, fs.ErrExist) {
		e.addWarning(entry.path, "another file has the same name on this file system")
		return nil
	}
	if err != nil {
		return err
	}
	// Hiding the file's ReadFrom method makes the copy use the shared buffer.
	_, copyError := io.CopyBuffer(struct{ io.Writer }{file}, content, e.copyBuffer)
	return errors.Join(copyError, file.Close())
}

// createLinks creates the links that resolve inside the package. A target cannot be
// judged by its text, because it may pass through other links.
func (e *extractor) createLinks() error {
	root, err := os.OpenRoot(e.directory)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	var createdLinks []symbolicLink
	for _, link := range e.links {
		if err := root.Symlink(filepath.FromSlash(link.target), link.path); err != nil {
			e.addWarning(link.path, fmt.Sprintf("cannot create the link: %v", errors.Unwrap(err)))
			continue
		}
		createdLinks = append(createdLinks, link)
	}
	for _, link := range createdLinks {
		if _, err := root.Stat(link.path); err == nil {
			continue
		}
		e.addWarning(link.path, fmt.Sprintf("the link's target %q is not in the package", link.target))
		if err := root.Remove(link.path); err != nil {
			return err
		}
	}
	return nil
}

func (e *extractor) addWarning(path, reason string) {
	e.warnings = append(e.warnings, frontmatter.NewDiagnostic(path, frontmatter.Pos{}, "skipped: %s", reason).AsWarning())
}
