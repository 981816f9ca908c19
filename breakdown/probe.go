package breakdown

import (
	"io/fs"
	"sync/atomic"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// maxProbedDirectoryCount keeps the cost of [Project.MayHaveCommands] to a few milliseconds.
const maxProbedDirectoryCount = 200

// MayHaveCommands reports whether a profile has a command, or has too many directories to decide quickly.
// [Project.ListProfiles] also has empty profiles, and finding a .prompt file takes a walk of every native prompt.
func (p *Project) MayHaveCommands(profile string) bool {
	limit := &directoryLimit{}
	sources, _ := p.ListSources() // An unavailable source has no commands.
	for index := range sources {
		sources[index].Tree = sources[index].Tree.WithObserver(limit)
	}
	limited := NewProject(sources[0].Tree, func() ([]Source, frontmatter.Diagnostics) { return sources[1:], nil })
	files, _ := limited.ListFiles(Name{Profile: profile})
	return len(files) > 0 || limit.readCount.Load() > maxProbedDirectoryCount
}

// directoryLimit is a [FileObserver] for which every directory after the first maxProbedDirectoryCount is empty.
type directoryLimit struct{ readCount atomic.Int64 }

func (l *directoryLimit) ReadDirectory(tree *FileTree, path, _ string) ([]fs.DirEntry, error) {
	if l.readCount.Add(1) > maxProbedDirectoryCount {
		return nil, nil
	}
	return tree.ReadDirectory(path)
}

func (*directoryLimit) Stat(tree *FileTree, path string) (fs.FileInfo, error) { return tree.Stat(path) }

func (*directoryLimit) RecordOpenFile(*FileTree, string, fs.File, error) {}

func (*directoryLimit) RecordResolvedPath(string, string, error) {}
