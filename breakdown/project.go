package breakdown

import (
	"io/fs"
	"iter"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// Project is an ordered list of sources, of which the first has the project's own native
// prompts. It reads the current files on every call, and is safe for concurrent use.
type Project struct {
	native      Source
	loadSources SourceLoader
}

// SourceLoader returns the sources after a project's native one, in order of precedence,
// and the diagnostics of any that are unavailable. It is called only when the project's
// native prompts do not answer a request.
type SourceLoader func() ([]Source, frontmatter.Diagnostics)

// Open returns the native prompts of the project at an absolute root directory.
func Open(root string) *Project { return NewProject(NewFileTree(ProjectTree, root, ""), nil) }

// OpenFS returns the native prompts of the project at the top of fsys, such as an embedded
// library. fsys has .agent/climpt, or only prompts. The project's root is "/".
func OpenFS(fsys fs.FS) *Project { return NewProject(NewFileTreeFS(fsys), nil) }

// NewProject returns the project in tree, with the further sources of loadSources, which may be nil.
func NewProject(tree *FileTree, loadSources SourceLoader) *Project {
	native := Source{Name: ProjectSourceName, Tree: tree, Format: NativeFormat}
	return &Project{native: native, loadSources: loadSources}
}

// Tree returns the project's own files.
func (p *Project) Tree() *FileTree { return p.native.Tree }

// ListSources returns every source in order of precedence, and the diagnostics of any that are unavailable.
func (p *Project) ListSources() ([]Source, frontmatter.Diagnostics) {
	var diagnostics frontmatter.Diagnostics
	var sources []Source
	for source := range p.iterateSources(&diagnostics) {
		sources = append(sources, source)
	}
	return sources, diagnostics
}

// iterateSources loads the later sources only if the iteration reaches them, and then
// appends the diagnostics of that to *diagnostics.
func (p *Project) iterateSources(diagnostics *frontmatter.Diagnostics) iter.Seq[Source] {
	return func(yield func(Source) bool) {
		if !yield(p.native) || p.loadSources == nil {
			return
		}
		sources, loadDiagnostics := p.loadSources()
		*diagnostics = append(*diagnostics, loadDiagnostics...)
		for _, source := range sources {
			if !yield(source) {
				return
			}
		}
	}
}
