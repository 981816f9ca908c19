package breakdown

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// FindFiles returns the variants of one command, at least one, and warnings of sources that
// could not be searched. The error for an unknown command names the nearest ones.
func (p *Project) FindFiles(name Name) (files []File, warnings []string, err error) {
	if err := name.Validate(); err != nil {
		return nil, nil, err
	}
	files, diagnostics := p.ListFiles(name)
	for _, diagnostic := range diagnostics {
		if errors.Is(diagnostic.Cause, ErrSettings) {
			return nil, nil, &Error{Kind: ErrSettings, Diagnostic: diagnostic}
		}
	}
	if len(files) == 0 {
		return nil, nil, p.newNotFoundError(name, name.String(), Name.String, diagnostics)
	}
	// The project's own files take precedence over any source that is unavailable.
	if files[0].Source.Tree != p.Tree() {
		warnings = formatDiagnostics(diagnostics)
	}
	return files, warnings, nil
}

// SelectFile returns the file that a request renders, and warnings about that choice.
func (p *Project) SelectFile(request Request) (File, []string, error) {
	if request.Path != "" {
		file, err := p.identifyPath(request)
		return file, nil, err
	}
	if err := validateWord("edition", cmp.Or(request.Edition, DefaultVariant)); err != nil {
		return File{}, nil, err
	}
	if err := validateWord("adaptation", cmp.Or(request.Adaptation, DefaultVariant)); err != nil {
		return File{}, nil, err
	}
	files, warnings, err := p.FindFiles(request.Name)
	if err != nil {
		return File{}, nil, err
	}
	if settings := files[0].settings; settings != nil {
		if err := settings.ValidateActionAndTarget(files[0].Name.Action, files[0].Name.Target); err != nil {
			return File{}, nil, err
		}
	}
	edition := norm.NFC.String(request.Edition)
	adaptation := norm.NFC.String(request.Adaptation)
	if file, found := findVariant(files, FormatVariant(edition, adaptation)); found {
		return file, warnings, nil
	}
	file, found := findVariant(files, FormatVariant(edition, ""))
	if !found {
		return File{}, nil, newMissingEditionError(files, edition)
	}
	if adaptation != DefaultVariant {
		warnings = append(warnings, fmt.Sprintf("adaptation %q has no file, so %q is used", adaptation, filepath.Base(file.Path)))
	}
	return file, warnings, nil
}

func newMissingEditionError(files []File, edition string) error {
	fileNames := make([]string, len(files))
	for index, file := range files {
		fileNames[index] = filepath.Base(file.Path)
	}
	first := files[0]
	missing := fmt.Sprintf("edition %q", cmp.Or(edition, DefaultVariant))
	if first.IsNative() {
		missing = FormatFileName(edition, "")
	}
	directory := first.Source.Tree.FormatPath(filepath.Dir(first.Path))
	return NewError(ErrNotFound, "%s has no %s in %s; it has: %s", first.Name, missing, directory, strings.Join(fileNames, ", "))
}

// identifyPath returns the file at request.Path, in the first format that matches its path.
func (p *Project) identifyPath(request Request) (File, error) {
	if request.Confined || request.Remote {
		return File{}, NewError(ErrRefused, "a confined request must name a command, not the path %q", request.Path)
	}
	if request.Edition != "" || request.Adaptation != "" {
		return File{}, NewError(ErrUsage, "--edition and --adaptation do not apply to the path %q", request.Path)
	}
	tree := p.Tree()
	path := p.resolveRequestPath(request, request.Path)
	if _, err := tree.Stat(filepath.Join(path, skillFileName)); err == nil {
		path = filepath.Join(path, skillFileName)
	}
	file := File{Variant: DefaultVariant, Path: path, Source: p.native}
	file.Name = Name{Profile: DefaultProfile, Action: "run", Target: filepath.Base(path)}
	sources, _ := p.ListSources() // Only their formats are needed.
	for _, source := range sources {
		if source.Format.MatchPath(path) {
			file.Source.Format = source.Format
			break
		}
	}
	agentDirectory := findAgentDirectory(path)
	if isInside(path, tree.directory) {
		file.WorkingDirectory = cmp.Or(agentDirectory, tree.directory)
		return file, nil
	}
	// A file elsewhere may be as untrusted as the project, so it gets a tree of its own.
	file.WorkingDirectory = cmp.Or(agentDirectory, filepath.Dir(path))
	file.Source.Tree = NewFileTree(PackageTree, file.WorkingDirectory, "")
	return file, nil
}

// findAgentDirectory returns the .agent/<name> directory that path is in, or "".
func findAgentDirectory(path string) string {
	for directory := filepath.Dir(path); directory != filepath.Dir(directory); directory = filepath.Dir(directory) {
		if filepath.Base(filepath.Dir(directory)) == agentsDirectory {
			return directory
		}
	}
	return ""
}
