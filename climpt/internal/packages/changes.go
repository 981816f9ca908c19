package packages

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// ChangeKind says how a prompt or a file differs between two versions.
type ChangeKind string

// The kinds of change.
const (
	Added   ChangeKind = "added"
	Changed ChangeKind = "changed"
	Removed ChangeKind = "removed"
)

// Change is a prompt or a file that differs between two versions of a package.
type Change struct {
	Kind ChangeKind
	Name string // a prompt's name, or a file's path in the package
}

// Changes is the difference between two versions of a package. Each list is sorted by name.
type Changes struct {
	PreviousCommit string // empty if the package was not locked
	Prompts        []Change
	OtherFiles     []Change // that belong to no prompt

	files             []Change
	pathsToReview     []string // the files of prompts that are new, or new to a prompt
	previousDirectory string
	directory         string
}

// packageVersion is an extracted package. Its zero value has no files.
type packageVersion struct {
	directory string
	prompts   []Prompt
}

func compareVersions(previous, current packageVersion) (*Changes, error) {
	changes := &Changes{previousDirectory: previous.directory, directory: current.directory}
	previousDigests, err := computeFileDigests(previous.directory)
	if err != nil {
		return nil, err
	}
	currentDigests, err := computeFileDigests(current.directory)
	if err != nil {
		return nil, err
	}
	changes.files = compareMaps(previousDigests, currentDigests, func(a, b fileDigest) bool { return a == b })

	previousFiles := resolvePromptFiles(previous, previousDigests)
	currentFiles := resolvePromptFiles(current, currentDigests)
	changes.Prompts = compareMaps(previousFiles, currentFiles, maps.Equal)

	isPromptFile := map[string]bool{}
	for _, change := range changes.Prompts {
		for path := range previousFiles[change.Name] {
			isPromptFile[path] = true
		}
		for path, digest := range currentFiles[change.Name] {
			isPromptFile[path] = true
			if previousFiles[change.Name][path] != digest {
				changes.pathsToReview = append(changes.pathsToReview, path)
			}
		}
	}
	for _, change := range changes.files {
		if !isPromptFile[change.Name] {
			changes.OtherFiles = append(changes.OtherFiles, change)
		}
	}
	return changes, nil
}

func compareMaps[Value any](previous, current map[string]Value, isEqual func(a, b Value) bool) []Change {
	var changes []Change
	for name, value := range current {
		previousValue, existed := previous[name]
		if !existed {
			changes = append(changes, Change{Kind: Added, Name: name})
		} else if !isEqual(previousValue, value) {
			changes = append(changes, Change{Kind: Changed, Name: name})
		}
	}
	for name := range previous {
		if _, exists := current[name]; !exists {
			changes = append(changes, Change{Kind: Removed, Name: name})
		}
	}
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.Name, b.Name) })
	return changes
}

// resolvePromptFiles maps each prompt's name to the digests of its files. It follows
// links, so that a prompt changes with the target of a link.
func resolvePromptFiles(version packageVersion, digests map[string]fileDigest) map[string]map[string]fileDigest {
	filesByPrompt := map[string]map[string]fileDigest{}
	for _, prompt := range version.prompts {
		if filesByPrompt[prompt.Name] == nil {
			filesByPrompt[prompt.Name] = map[string]fileDigest{}
		}
		for _, path := range prompt.Paths {
			if digest, exists := digests[path]; !exists || !digest.mode.IsRegular() {
				path = resolveLinks(version.directory, path)
			}
			filesByPrompt[prompt.Name][path] = digests[path]
		}
	}
	return filesByPrompt
}

// resolveLinks returns path with its links resolved, or unchanged if that fails.
func resolveLinks(directory, path string) string {
	resolvedDirectory, directoryError := filepath.EvalSymlinks(directory)
	resolvedPath, pathError := filepath.EvalSymlinks(filepath.Join(directory, path))
	if directoryError != nil || pathError != nil {
		return path
	}
	return filepath.ToSlash(strings.TrimPrefix(resolvedPath, resolvedDirectory+string(filepath.Separator)))
}
