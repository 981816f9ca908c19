package frontmatter2schema

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/climpt-go/climpt/frontmatter2schema/disk"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// FindFiles lists the files that the inputs name. An input is a file, a directory
// (every file below it for which [IsMarkdownFile] holds) or a glob (its Markdown
// matches, or all of them if it names an extension). Inputs keep their order, the
// files of one are sorted, and a path is listed once. Directories are read as by
// [disk.Walk].
//
// The error is [Problems], for inputs that yield nothing and directories that cannot
// be read. The files that were found are returned with it.
func FindFiles(fsys fs.FS, inputs ...string) ([]string, error) {
	paths, problems := findFiles(fsys, inputs, nil)
	return paths, problems.Err()
}

// IsMarkdownFile reports whether fileName ends in .md, .markdown, .mdx or .mdc, in any letter case.
func IsMarkdownFile(fileName string) bool {
	switch strings.ToLower(path.Ext(fileName)) {
	case ".md", ".markdown", ".mdx", ".mdc":
		return true
	}
	return false
}

// QuoteGlob returns a glob that matches only name, for use as the prefix of a pattern.
func QuoteGlob(name string) string {
	var quoted strings.Builder
	for _, character := range []byte(name) {
		if strings.IndexByte(`*?[]{}\`, character) >= 0 {
			quoted.WriteByte('\\')
		}
		quoted.WriteByte(character)
	}
	return quoted.String()
}

func findFiles(fsys fs.FS, inputs, excludeGlobs []string) ([]string, Problems) {
	exclusions, problems := parseExclusions(excludeGlobs)
	if len(problems) > 0 {
		return nil, problems
	}
	var paths []string
	for _, input := range inputs {
		search := inputSearch{fsys: fsys, exclusions: exclusions}
		matches, inputProblems := search.listFiles(path.Clean(input))
		if len(matches) == 0 && len(inputProblems) == 0 && !search.hasExcludedPath.Load() {
			inputProblems = Problems{{Path: input, Message: "no Markdown file matches this input"}}
		}
		paths = append(paths, matches...)
		problems = append(problems, inputProblems...)
	}
	if len(inputs) > 1 {
		paths = removeDuplicatePaths(paths)
	}
	return paths, problems.SortAndDeduplicate()
}

func removeDuplicatePaths(paths []string) []string {
	unique := make([]string, 0, len(paths))
	seen := make(map[string]bool, len(paths))
	for _, filePath := range paths {
		if !seen[filePath] {
			seen[filePath] = true
			unique = append(unique, filePath)
		}
	}
	return unique
}

// inputSearch finds the files of one input.
type inputSearch struct {
	fsys            fs.FS
	exclusions      exclusionList
	hasExcludedPath atomic.Bool // an input is not misspelled if it has excluded files
}

func (s *inputSearch) listFiles(input string) ([]string, Problems) {
	info, err := fs.Stat(s.fsys, input)
	switch {
	case err == nil && s.isExcludedWithAncestors(input):
		return nil, nil
	case err == nil && info.IsDir():
		return s.listMatches(input, "**")
	case err == nil && info.Mode().IsRegular():
		return []string{input}, nil
	case err == nil:
		err = disk.ErrNotRegular
	case strings.ContainsAny(input, "*?[{") && doublestar.ValidatePattern(input):
		directory, glob := doublestar.SplitPattern(input)
		if s.isExcludedWithAncestors(directory) {
			return nil, nil
		}
		return s.listMatches(directory, glob)
	case strings.ContainsAny(input, "*?[{"):
		err = errors.New("no such file, and not a valid glob")
	}
	return nil, Problems{frontmatter.ConvertError(input, err)}
}

// listMatches returns the files below directory whose path from there matches glob.
func (s *inputSearch) listMatches(directory, glob string) ([]string, Problems) {
	prefix := strings.TrimSuffix(directory, "/") + "/"
	if directory == "." {
		prefix = ""
	}
	directoryGlobs := listDirectoryGlobs(glob)
	options := &disk.WalkOptions{SkipDirectory: func(subdirectory string) bool {
		depth := strings.Count(subdirectory[len(prefix):], "/")
		if depth < len(directoryGlobs) && !doublestar.MatchUnvalidated(directoryGlobs[depth], path.Base(subdirectory)) {
			return true
		}
		return s.isExcluded(subdirectory)
	}}
	if !strings.Contains(glob, "**") {
		options.MaxDepth = strings.Count(glob, "/") + 1
	}
	entries, problems := disk.Walk(s.fsys, directory, options)
	acceptsAnyExtension := hasExplicitExtension(glob)
	var matches []string
	for _, entry := range entries {
		if !acceptsAnyExtension && !IsMarkdownFile(entry.Path) {
			continue
		}
		if doublestar.MatchUnvalidated(glob, entry.Path[len(prefix):]) && !s.isExcluded(entry.Path) {
			matches = append(matches, entry.Path)
		}
	}
	return matches, problems
}

// listDirectoryGlobs returns the leading components of glob that each match exactly
// one directory level.
func listDirectoryGlobs(glob string) []string {
	components := strings.Split(glob, "/")
	components = components[:len(components)-1]
	// A component is invalid on its own if a brace in it spans a slash.
	end := slices.IndexFunc(components, func(component string) bool {
		return strings.Contains(component, "**") || !doublestar.ValidatePattern(component)
	})
	if end < 0 {
		return components
	}
	return components[:end]
}

// hasExplicitExtension holds for *.txt and *.{md,txt}, but not for * or *.*.
func hasExplicitExtension(glob string) bool {
	extension := path.Ext(glob)
	return extension != "" && !strings.ContainsAny(extension, "*?")
}

func (s *inputSearch) isExcluded(filePath string) bool {
	if !s.exclusions.matchesPath(filePath) {
		return false
	}
	s.hasExcludedPath.Store(true)
	return true
}

func (s *inputSearch) isExcludedWithAncestors(filePath string) bool {
	for filePath != "." && filePath != "/" && path.Base(filePath) != ".." {
		if s.isExcluded(filePath) {
			return true
		}
		filePath = path.Dir(filePath)
	}
	return false
}
