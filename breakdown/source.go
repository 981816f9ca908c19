package breakdown

import (
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// The names of the sources that are not packages.
const (
	ProjectSourceName = "project"
	UserSourceName    = "user"
)

// DefaultVariant is the variant that renders when a request names no edition.
const DefaultVariant = "default"

// Source is the prompts of one format in one file tree.
type Source struct {
	Name   string // [ProjectSourceName], [UserSourceName] or the name of a package
	Tree   *FileTree
	Format Format
}

// Format finds and parses one kind of prompt file. It accesses files only through the
// tree that it is given, and is safe for concurrent use.
type Format interface {
	// Name identifies the format in listings.
	Name() string
	// ListProfiles returns the profiles in which the tree may have prompts of this format.
	ListProfiles(tree *FileTree) []Profile
	// ListFiles returns the prompt files whose names match pattern, in any order. Of two
	// files with one name and variant, the earlier counts. pattern is normalized and has a
	// Profile. With all three words, the cost must not depend on the size of the library.
	// With a Target and no Action, it may omit the files inside another prompt's directory.
	ListFiles(tree *FileTree, pattern Name) ([]File, frontmatter.Diagnostics)
	// MatchPath reports whether an absolute path is that of a file of this format, by
	// the file's name and directory.
	MatchPath(path string) bool
	// ParsePrompt parses a file's content, which is UTF-8 without a byte order mark.
	ParsePrompt(file File, content []byte) (*Prompt, error)
}

// Profile is a first word, and the agent whose library lists its commands.
type Profile struct {
	Name  string
	Agent string
}

// File is the location of one variant of a prompt.
type File struct {
	Name Name // normalized
	// Variant is the edition, or "<edition>_<adaptation>".
	Variant string
	// Path is absolute.
	Path string
	// WorkingDirectory is the absolute directory that includes may not leave, and at
	// which an include with a leading slash starts.
	WorkingDirectory string

	// Source is set by [Project.ListFiles].
	Source Source
	// IsShadowed is set by [Project.ListAllFiles] if an earlier source has the name.
	IsShadowed bool

	settings *Settings // of the profile in the file's own tree; only native files have them
	// projectVariables are the variables of the profile in the project, for a file of another source.
	projectVariables *frontmatter.Value
}

// FormatPath returns the file's path as diagnostics show it.
func (f File) FormatPath() string { return f.Source.Tree.FormatPath(f.Path) }

// IsNative reports whether the file is in [NativeFormat].
func (f File) IsNative() bool { return f.Source.Format == NativeFormat }

// getProfileVariables returns the variables that settings give the file, or nil.
func (f File) getProfileVariables() *frontmatter.Value {
	if f.settings == nil {
		return f.projectVariables
	}
	return mergeObjects(f.projectVariables, f.settings.values.variables)
}
