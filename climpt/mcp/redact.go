package mcp

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt"
)

// pathDelimiters are the characters that may precede a path in a message.
const pathDelimiters = " \t\n\"'(=,"

// pathRedactor rewrites the absolute paths of a project's files: relative to the project
// root, or as package:NAME/PATH. It matches only the directories that the project uses and
// the paths of wrapped errors, so that a client's own value that looks like a path is unchanged.
type pathRedactor struct {
	library      *climpt.Library   // the cache key of catalogView
	replacements map[string]string // by absolute directory
	pattern      *regexp.Regexp    // nil without replacements
}

func newPathRedactor(replacements map[string]string) *pathRedactor {
	redactor := &pathRedactor{replacements: replacements}
	if len(redactor.replacements) == 0 {
		return redactor
	}
	// The first alternative that matches wins, so a directory must precede its ancestors.
	alternatives := slices.SortedFunc(maps.Keys(redactor.replacements), func(a, b string) int { return len(b) - len(a) })
	for index, directory := range alternatives {
		alternatives[index] = regexp.QuoteMeta(directory)
	}
	redactor.pattern = regexp.MustCompile(`(^|[` + pathDelimiters + `])(` + strings.Join(alternatives, "|") + `)([/\\]|[\s"'):;,]|$)`)
	return redactor
}

// listDirectoryReplacements maps each directory that a message may name to its relative form.
func listDirectoryReplacements(project *breakdown.Project, logFile string) map[string]string {
	tree := project.Tree()
	replacements := map[string]string{}
	addDirectory := func(directory, replacement string) {
		isFileSystemRoot := filepath.Dir(directory) == directory
		if filepath.IsAbs(directory) && !isFileSystemRoot && replacements[directory] == "" {
			replacements[directory] = replacement
		}
	}
	sources, _ := project.ListSources() // An unavailable source has no directory.
	for _, source := range sources {
		replacement := tree.GetRelativePath(source.Tree.Directory())
		if !filepath.IsLocal(replacement) {
			replacement = "package:" + source.Name
		}
		addDirectory(source.Tree.Directory(), replacement)
	}
	// Settings and the list of agents may name directories outside the project.
	directories := []string{filepath.Dir(logFile)}
	for _, profile := range project.ListProfiles() {
		if settings, err := tree.ReadSettings(profile.Name); err == nil {
			directories = append(directories, settings.WorkingDirectory, settings.PromptDirectory)
		}
	}
	agents, _ := tree.ListAgents() // An invalid list names no directory.
	for _, agent := range agents {
		directories = append(directories, agent.Directory, filepath.Dir(agent.Registry))
	}
	for _, directory := range directories {
		addDirectory(directory, tree.GetRelativePath(directory))
	}
	return replacements
}

// mayContainAbsolutePath is a fast test that avoids constructing a redactor for most texts.
func mayContainAbsolutePath(text string) bool {
	isDelimiter := func(character rune) bool { return strings.ContainsRune(pathDelimiters, character) }
	for word := range strings.FieldsFuncSeq(text, isDelimiter) {
		if filepath.IsAbs(word) {
			return true
		}
	}
	return false
}

func (r *pathRedactor) redactPaths(text string) string {
	return redactErrorPaths(r.replaceDirectories(text))
}

// redactErrorPaths reduces the absolute PATH of a wrapped error, "context: PATH: cause", to its
// base name. A missing include may be anywhere, so no list of directories covers its path.
func redactErrorPaths(text string) string {
	const separator = ": "
	segments := strings.Split(text, separator)
	for index := 1; index < len(segments)-1; index++ {
		if filepath.IsAbs(segments[index]) && !strings.Contains(segments[index], "\n") {
			segments[index] = filepath.Base(segments[index])
		}
	}
	return strings.Join(segments, separator)
}

func (r *pathRedactor) replaceDirectories(text string) string {
	if r.pattern == nil {
		return text
	}
	return r.pattern.ReplaceAllStringFunc(text, func(match string) string {
		groups := r.pattern.FindStringSubmatch(match)
		preceding := groups[1]
		replacement := r.replacements[groups[2]]
		following := groups[3]
		if replacement == "." && (following == "/" || following == `\`) {
			return preceding
		}
		return preceding + replacement + following
	})
}
