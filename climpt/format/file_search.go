package format

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/frontmatter2schema/disk"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// fileSearch is the state of one call of [layout.ListFiles].
type fileSearch struct {
	*layout
	tree    *breakdown.FileTree
	pattern breakdown.Name

	excluded    *excludedFiles // nil until a file is found
	files       []breakdown.File
	diagnostics frontmatter.Diagnostics
}

// searchRoot is one of a layout's directories in a tree.
type searchRoot struct {
	path, resolvedPath string // absolute
	workingDirectory   string // see [breakdown.File]
}

func (s *fileSearch) searchDirectory(directory string) {
	root := searchRoot{path: s.tree.GetAbsolutePath(directory), workingDirectory: s.tree.Directory()}
	if !s.tree.IsDirectory(root.path) {
		return
	}
	var err error
	root.resolvedPath, err = s.tree.ResolveLinks(root.path)
	if err != nil {
		s.diagnostics = append(s.diagnostics, frontmatter.ConvertError(s.tree.FormatPath(root.path), err))
		return
	}
	if !isSearchable(s.tree, root.resolvedPath) {
		return
	}
	if strings.HasPrefix(directory, breakdown.AgentDirectory+"/") {
		root.workingDirectory = s.tree.GetAbsolutePath(breakdown.AgentDirectory)
	}
	entries, isComplete := s.findEntries(root)
	if !isComplete {
		entries = s.walkDirectory(root)
	}
	for _, entry := range entries {
		s.addEntry(root, entry)
	}
}

// isSearchable refuses a link to an ancestor of the tree, whose walk could cover the whole
// disk, and a link that leaves a package.
func isSearchable(tree *breakdown.FileTree, resolvedDirectory string) bool {
	if _, isInside := cutDirectory(resolvedDirectory, tree.Directory()); isInside {
		return true
	}
	_, isAncestor := cutDirectory(tree.Directory(), resolvedDirectory)
	return tree.Kind() != breakdown.PackageTree && !isAncestor && resolvedDirectory != tree.Directory()
}

func (s *fileSearch) walkDirectory(root searchRoot) []disk.WalkEntry {
	options := &disk.WalkOptions{}
	if s.isFlat {
		options.MaxDepth = 1 + strings.Count(s.suffix, "/")
	}
	if s.pattern.Action == "" && s.pattern.Target != "" && s.ownerFileName != "" {
		options.SkipDirectory = s.isOtherPrompt
	}
	entries, diagnostics := s.tree.Walk(root.path, filepath.Base(s.suffix), options)
	s.diagnostics = append(s.diagnostics, diagnostics...)
	// A top-level prompt takes precedence over one in a subdirectory named like TopLevelAction.
	var preferred, others []disk.WalkEntry
	conflictingPrefix := filepath.Join(root.path, TopLevelAction) + string(filepath.Separator)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Path, conflictingPrefix) {
			others = append(others, entry)
		} else {
			preferred = append(preferred, entry)
		}
	}
	return append(preferred, others...)
}

// isOtherPrompt reports whether a directory is that of a skill or native command without the
// pattern's target. Nearly all directories are, and one Stat is several times faster than reading them.
func (s *fileSearch) isOtherPrompt(directory string) bool {
	if norm.NFC.String(path.Base(directory)) == s.pattern.Target {
		return false
	}
	_, err := s.tree.Stat(directory + "/" + s.ownerFileName)
	return err == nil
}

// findEntries finds the files of a complete name without a walk. isComplete is false if only
// a walk can decide: the path has a link, which may be a second path to a directory, or the
// name has several possible spellings on disk.
func (s *fileSearch) findEntries(root searchRoot) (entries []disk.WalkEntry, isComplete bool) {
	if s.pattern.Action == "" || s.pattern.Target == "" {
		return nil, false
	}
	subdirectories := []string{strings.ReplaceAll(s.pattern.Action, actionSeparator, "/")}
	if s.pattern.Action == TopLevelAction {
		subdirectories = []string{"", TopLevelAction}
	}
	for _, subdirectory := range subdirectories {
		if s.isFlat && subdirectory != "" {
			continue
		}
		for _, candidate := range s.listCandidatePaths(root, subdirectory) {
			relativePath, _ := cutDirectory(candidate, root.path)
			resolvedDirectory, err := s.tree.ResolveLinks(filepath.Dir(candidate))
			if err != nil || resolvedDirectory != filepath.Dir(filepath.Join(root.resolvedPath, relativePath)) {
				return nil, false
			}
			// The file itself may be a link.
			entries = append(entries, disk.WalkEntry{Path: candidate, ThroughLink: true})
		}
	}
	words := s.pattern.Action + s.pattern.Target
	hasOneSpelling := utf8.RuneCountInString(words) == len(words) && !strings.Contains(s.pattern.Action, actionSeparator)
	return entries, len(entries) > 0 || hasOneSpelling
}

// listCandidatePaths returns the files in a subdirectory that may have the pattern's target.
func (s *fileSearch) listCandidatePaths(root searchRoot, subdirectory string) []string {
	relativePath := strings.TrimPrefix(subdirectory+"/"+s.pattern.Target+s.suffix, "/")
	if !isWalkable(relativePath) {
		return nil
	}
	if !s.hasVariants {
		candidate := filepath.Join(root.path, relativePath)
		info, err := s.tree.Stat(candidate)
		if err != nil || !info.Mode().IsRegular() {
			return nil
		}
		return []string{candidate}
	}
	directory := filepath.Join(root.path, subdirectory)
	entries, err := s.tree.ReadDirectory(directory)
	if err != nil {
		s.diagnostics = append(s.diagnostics, frontmatter.ConvertError(s.tree.FormatPath(directory), err))
	}
	var paths []string
	prefix := s.pattern.Target + "."
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) && s.hasSuffix(entry.Name()) && !entry.IsDir() {
			paths = append(paths, filepath.Join(directory, entry.Name()))
		}
	}
	return paths
}

// isWalkable reports whether [disk.Walk] would reach a path that the words of a name form.
func isWalkable(relativePath string) bool {
	components := strings.Split(relativePath, "/")
	for _, directory := range components[:len(components)-1] {
		if slices.Contains([]string{"", ".", "..", "node_modules"}, directory) || strings.EqualFold(directory, ".git") {
			return false
		}
	}
	return len(components) <= disk.MaxWalkDepth
}

func (s *fileSearch) addEntry(root searchRoot, entry disk.WalkEntry) {
	relativePath, _ := cutDirectory(entry.Path, root.path)
	name, variant, isPrompt := s.parsePath(relativePath)
	if !isPrompt || !name.Matches(s.pattern) {
		return
	}
	if s.excluded == nil {
		s.excluded = newExcludedFiles(s.tree, s.earlierLayouts)
	}
	if s.excluded.containsFile(root.resolvedPath, relativePath, entry.ThroughLink) {
		return
	}
	s.files = append(s.files, breakdown.File{Name: name, Variant: variant, Path: entry.Path, WorkingDirectory: root.workingDirectory})
}
