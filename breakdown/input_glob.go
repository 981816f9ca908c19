package breakdown

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/climpt-go/climpt/frontmatter2schema/disk"
)

const globCharacters = "*?[{"

// inputGlob is a glob of -f, split where its first wildcard starts to apply.
type inputGlob struct {
	text    string // as the request has it
	base    string // absolute
	pattern string // relative to base
	// hiddenPrefixes are the literal starts of the pattern's components that begin with a dot.
	hiddenPrefixes []string
}

// expandGlob returns the files that match a glob, sorted by path.
func (r *renderer) expandGlob(text string) ([]inputFile, error) {
	tree := r.project.Tree()
	glob := r.parseGlob(text)
	if !doublestar.ValidatePattern(glob.pattern) {
		return nil, NewError(ErrInput, "-f %s: no such file, and not a valid glob", text)
	}
	if r.request.Confined {
		if _, err := tree.resolveConfinedPath(glob.base); err != nil {
			return nil, NewError(ErrRefused, "-f %s: %v", text, err)
		}
	}
	matches, err := glob.findMatches(tree)
	if err != nil {
		return nil, err
	}
	paths, err := r.filterMatches(glob, matches)
	if err != nil {
		return nil, NewError(ErrRefused, "-f %s: %v", text, err)
	}
	if len(paths) == 0 {
		return nil, NewError(ErrInput, "-f %s: no file matches the glob", text)
	}
	files := make([]inputFile, len(paths))
	for index, path := range paths {
		files[index] = inputFile{path: path}
	}
	return files, nil
}

func (r *renderer) parseGlob(text string) inputGlob {
	literalPrefix, pattern := doublestar.SplitPattern(filepath.ToSlash(text))
	base := r.project.resolveRequestPath(r.request, literalPrefix+"/")
	// An existing directory such as app/[id] is a name, not a character class.
	for {
		component, rest, hasRest := strings.Cut(pattern, "/")
		directory := filepath.Join(base, component)
		if !hasRest || strings.ContainsAny(component, "*?") || !r.project.Tree().IsDirectory(directory) {
			break
		}
		base = directory
		pattern = rest
	}
	return inputGlob{text: text, base: base, pattern: pattern, hiddenPrefixes: listHiddenPrefixes(pattern)}
}

func listHiddenPrefixes(pattern string) []string {
	var prefixes []string
	isBoundary := func(character rune) bool { return strings.ContainsRune("/{,}", character) }
	for token := range strings.FieldsFuncSeq(pattern, isBoundary) {
		if wildcardIndex := strings.IndexAny(token, globCharacters+`\`); wildcardIndex >= 0 {
			token = token[:wildcardIndex]
		}
		if strings.HasPrefix(token, ".") {
			prefixes = append(prefixes, token)
		}
	}
	return prefixes
}

// isHidden reports whether the glob omits an entry because, as in a shell, no wildcard
// matches the leading dot of its name.
func (g inputGlob) isHidden(path string) bool {
	name := filepath.Base(path)
	return strings.HasPrefix(name, ".") && !slices.ContainsFunc(g.hiddenPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func (g inputGlob) findMatches(tree *FileTree) ([]disk.WalkEntry, error) {
	options := &disk.WalkOptions{SkipDirectory: g.isHidden}
	if !strings.Contains(g.pattern, "**") {
		options.MaxDepth = strings.Count(g.pattern, "/") + 1
	}
	entries, diagnostics := tree.Walk(g.base, "", options)
	if diagnostics.Err() != nil {
		return nil, &Error{Kind: ErrInput, Diagnostic: diagnostics[0]}
	}
	return slices.DeleteFunc(entries, func(entry disk.WalkEntry) bool {
		relative, _ := cutDirectory(entry.Path, g.base)
		return g.isHidden(entry.Path) || !doublestar.MatchUnvalidated(g.pattern, filepath.ToSlash(relative))
	}), nil
}

// filterMatches returns the sorted paths of the matches that the request may read.
func (r *renderer) filterMatches(glob inputGlob, matches []disk.WalkEntry) ([]string, error) {
	tree := r.project.Tree()
	resolvedBase, _ := tree.ResolveLinks(glob.base) // After an error each match is examined.
	var paths []string
	for _, match := range matches {
		mayHaveLink := match.ThroughLink || resolvedBase != glob.base
		if !r.request.Confined && mayHaveLink && tree.isLinkOutOfProject(match.Path) {
			r.addWarning("-f %s skips %s, which resolves to a file outside the project, in .git, or named .env*",
				glob.text, tree.FormatPath(match.Path))
			continue
		}
		paths = append(paths, match.Path)
	}
	slices.Sort(paths)
	if r.request.Confined {
		return tree.filterConfinedPaths(paths)
	}
	return paths, nil
}

// isLinkOutOfProject reports whether a link of the project leads a glob to a file that the user did not name.
func (t *FileTree) isLinkOutOfProject(path string) bool {
	if !isInside(path, t.directory) {
		return false
	}
	resolved, err := t.ResolveLinks(path)
	return err == nil && resolved != path && !isReadableInside(resolved, t.directory)
}
