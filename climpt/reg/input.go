package reg

import (
	"errors"
	"io/fs"

	"github.com/climpt-go/climpt/breakdown"
	f2s "github.com/climpt-go/climpt/frontmatter2schema"
	"github.com/climpt-go/climpt/frontmatter2schema/disk"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// promptFS opens files by the access rule of prompt files, so that a link in a cloned
// repository cannot copy the frontmatter of any other file into the registry.
type promptFS struct {
	disk.HostFS
	tree *breakdown.FileTree
}

func (p promptFS) Open(name string) (fs.File, error) {
	return p.tree.OpenPromptFile(p.GetAbsolutePath(name))
}

// isForeignFile reports whether the access rule refuses a file that does not claim to be
// a prompt, such as the README of a linked library.
func (p promptFS) isForeignFile(name string) bool {
	if breakdown.NativeFormat.MatchPath(name) {
		return false
	}
	file, err := p.Open(name)
	if err != nil {
		return errors.Is(err, breakdown.ErrRefused)
	}
	defer file.Close()
	return false
}

// confineInput returns the file system from which to read the prompts, and makes options skip foreign files.
func (g *Generator) confineInput(options *f2s.Options) fs.FS {
	l := &g.layout
	if l.workingDirectory == "" {
		return l.fsys
	}
	// As for the output, only a given path that itself spells another location lifts the restriction.
	if l.paths.Input != "" && !isWritableInside(l.projectRoot, l.workingDirectory.GetAbsolutePath(g.Input)) {
		return l.fsys
	}
	fsys := promptFS{HostFS: disk.HostFS{Dir: l.workingDirectory}, tree: breakdown.NewFileTree(breakdown.ProjectTree, l.projectRoot, "")}
	getKnownFrontmatter := options.GetFrontmatter
	options.GetFrontmatter = func(name string) (*frontmatter.Value, bool) {
		if fsys.isForeignFile(name) {
			return nil, true
		}
		if getKnownFrontmatter == nil {
			return nil, false
		}
		return getKnownFrontmatter(name)
	}
	return fsys
}
