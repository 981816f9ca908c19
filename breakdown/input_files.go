package breakdown

import (
	"io/fs"
	"os"
	"strings"

	"github.com/climpt-go/climpt/frontmatter2schema/disk"
)

const stdinDevicePath = "/dev/stdin"

// inputFile is one value of -f, or one match of a glob.
type inputFile struct {
	path        string // absolute
	displayPath string // relative to the request's directory
	isDirectory bool
	isMissing   bool
	content     string // set by readInputFiles
}

// expandInputFiles returns the request's input files, each once, with globs expanded.
func (r *renderer) expandInputFiles() ([]inputFile, error) {
	values := r.request.listInputFiles()
	if len(values) > 0 && r.request.Remote {
		return nil, NewError(ErrRefused, "-f is not available on a remote server: pass the file's text as the input")
	}
	var files []inputFile
	isListed := map[string]bool{}
	for _, value := range values {
		if value == stdinDevicePath && r.request.Input != nil && r.prompt.TakesInput() {
			continue // It is read as stdin, and would then be empty.
		}
		matches, err := r.expandInputValue(value)
		if err != nil {
			return nil, err
		}
		for _, file := range matches {
			if !isListed[file.path] {
				isListed[file.path] = true
				file.displayPath = formatRelativePath(file.path, r.project.getBaseDirectory(r.request))
				files = append(files, file)
			}
		}
	}
	return files, nil
}

func (r *renderer) expandInputValue(value string) ([]inputFile, error) {
	path := r.project.resolveRequestPath(r.request, value)
	info, err := r.project.Tree().Stat(path)
	if err != nil && strings.ContainsAny(value, globCharacters) {
		return r.expandGlob(value)
	}
	if r.request.Confined {
		if err := r.project.ValidateConfinedPath(path); err != nil {
			return nil, NewError(ErrRefused, "-f %s: %v", value, err)
		}
	}
	return []inputFile{{path: path, isDirectory: err == nil && info.IsDir(), isMissing: IsNotExist(err)}}, nil
}

// readInputFiles sets the content of each file. Together they have at most maxSize bytes.
func (r *renderer) readInputFiles(files []inputFile, maxSize int) error {
	for index := range files {
		file := &files[index]
		if file.isDirectory {
			continue
		}
		text, err := r.readInputFile(file.path, maxSize)
		if err != nil {
			return NewError(ErrInput, "cannot read the input file %s: %v", file.displayPath, unwrapPathError(err))
		}
		maxSize -= len(text)
		file.content = trimInput(text)
	}
	return nil
}

func (r *renderer) readInputFile(path string, maxSize int) (string, error) {
	if !r.request.Confined {
		return r.project.readUserFile(path, maxSize)
	}
	tree := r.project.Tree()
	file, err := tree.openFile(path, tree.checkConfinedPath)
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", disk.ErrNotRegular
	}
	return readText(file, maxSize)
}

// readUserFile reads a file that the user named. It may be anywhere, and may be a pipe, as <(command) is.
func (p *Project) readUserFile(path string, maxSize int) (string, error) {
	var file fs.File
	var err error
	if tree := p.Tree(); tree.IsOnDisk() {
		file, err = os.Open(path)
	} else {
		file, err = tree.fsys.Open(tree.GetRelativePath(path))
	}
	if err != nil {
		return "", err
	}
	defer file.Close()
	return readText(file, maxSize)
}
