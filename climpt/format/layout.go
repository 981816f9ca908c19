package format

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// TopLevelAction is the action (c2) of a prompt that is in no subdirectory.
const TopLevelAction = "run"

// actionSeparator joins nested subdirectories into one action.
const actionSeparator = ":"

// layout is where the files of a format are, and how their paths give their names. It
// implements all of [breakdown.Format] except ParsePrompt. Its paths have forward slashes.
type layout struct {
	name string
	// A package has projectDirectories, and then collectionDirectories.
	projectDirectories, homeDirectories, collectionDirectories []string
	// suffix follows the target in a file's path, as in ".md" and "/SKILL.md".
	suffix string
	// isFlat excludes subdirectories.
	isFlat bool
	// hasVariants reads <target>.<variant><suffix>, and excludes the partials, _<name><suffix>.
	hasVariants bool
	// ownerFileName marks a directory that belongs to one prompt; see [fileSearch.isOtherPrompt].
	ownerFileName string
	// earlierLayouts have the same suffix, so a team may link to their files. Such a file counts only there.
	earlierLayouts []*layout
}

func (l *layout) Name() string { return l.name }

func (l *layout) listDirectories(tree *breakdown.FileTree) []string {
	switch tree.Kind() {
	case breakdown.UserTree:
		return l.homeDirectories
	case breakdown.PackageTree:
		return slices.Concat(l.projectDirectories, l.collectionDirectories)
	default:
		return l.projectDirectories
	}
}

func (l *layout) ListProfiles(tree *breakdown.FileTree) []breakdown.Profile {
	if !slices.ContainsFunc(l.listDirectories(tree), tree.IsDirectory) {
		return nil
	}
	return []breakdown.Profile{{Name: l.name, Agent: breakdown.DefaultAgent}}
}

// MatchPath requires one of the client's directories, since the suffix alone is a common one.
func (l *layout) MatchPath(path string) bool {
	path = filepath.ToSlash(path)
	isInDirectory := func(directory string) bool { return strings.Contains(path, "/"+directory+"/") }
	return l.hasSuffix(path) && slices.ContainsFunc(slices.Concat(l.projectDirectories, l.homeDirectories), isInDirectory)
}

func (l *layout) hasSuffix(path string) bool {
	return strings.HasSuffix(filepath.ToSlash(path), l.suffix)
}

func (l *layout) ListFiles(tree *breakdown.FileTree, pattern breakdown.Name) ([]breakdown.File, frontmatter.Diagnostics) {
	if pattern.Profile != l.name {
		return nil, nil
	}
	search := &fileSearch{layout: l, tree: tree, pattern: pattern}
	for _, directory := range l.listDirectories(tree) {
		search.searchDirectory(directory)
	}
	if search.excluded != nil {
		search.diagnostics = append(search.diagnostics, search.excluded.diagnostics...)
	}
	return search.files, search.diagnostics
}

// parsePath returns the name and variant of the file at a path below one of the layout's directories.
func (l *layout) parsePath(relativePath string) (name breakdown.Name, variant string, isPrompt bool) {
	stem, hasSuffix := strings.CutSuffix(relativePath, l.suffix)
	if !hasSuffix {
		return breakdown.Name{}, "", false
	}
	name = breakdown.Name{Profile: l.name, Action: TopLevelAction, Target: stem}
	if index := strings.LastIndexByte(stem, '/'); index >= 0 {
		name.Action = strings.ReplaceAll(stem[:index], "/", actionSeparator)
		name.Target = stem[index+1:]
	}
	// An editor's lock file, or the resource fork of a file from macOS.
	isHidden := strings.HasPrefix(name.Target, ".#") || strings.HasPrefix(name.Target, "._")
	isPartial := l.hasVariants && strings.HasPrefix(name.Target, "_")
	if l.hasVariants {
		name.Target, variant, _ = strings.Cut(name.Target, ".")
	}
	isPrompt = !isHidden && !isPartial && name.Validate() == nil
	return name.Normalize(), cmp.Or(variant, breakdown.DefaultVariant), isPrompt
}

// cutDirectory returns the part of a clean absolute path below directory, with forward slashes.
func cutDirectory(path, directory string) (relativePath string, isInside bool) {
	separator := string(filepath.Separator)
	relativePath, isInside = strings.CutPrefix(path, strings.TrimSuffix(directory, separator)+separator)
	return filepath.ToSlash(relativePath), isInside
}
