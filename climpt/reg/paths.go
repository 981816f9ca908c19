package reg

import (
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/climpt-go/climpt/breakdown"
	f2s "github.com/climpt-go/climpt/frontmatter2schema"
	"github.com/climpt-go/climpt/frontmatter2schema/disk"
)

// Paths names the files of a registry as the flags of 'climpt reg' do. The zero value
// selects the default agent of the project.
//
// A path other than Base is relative to the agent directory, unless it starts with "."
// or is absolute, or Base is a project root.
type Paths struct {
	Base     string // the agent directory, or a project root
	Input    string // a file, directory or glob; by default the .md and .markdown files below prompts
	Output   string // by default registry.json
	Schema   string // by default frontmatter-to-schema/registry.schema.json, else the built-in schema
	Template string // the container template, or the schema

	// WorkingDirectory is the absolute directory at which Base, and each path that is not relative
	// to the agent directory, starts. The default is the project root. [NewFS] ignores it.
	WorkingDirectory string
}

// layout resolves Paths to names in fsys.
type layout struct {
	paths             Paths
	fsys              fs.FS
	workingDirectory  disk.Dir // "" unless fsys is the disk
	projectRoot       string   // absolute; "" unless fsys is the disk
	agentDirectory    string
	baseIsProjectRoot bool
}

func newDiskLayout(root string, paths Paths) (layout, error) {
	directory := disk.Dir(filepath.Clean(cmp.Or(paths.WorkingDirectory, root)))
	l := layout{
		paths:            paths,
		fsys:             disk.HostFS{Dir: directory},
		workingDirectory: directory,
		projectRoot:      filepath.Clean(root),
	}
	if paths.Base != "" {
		l.applyBase()
		if base := directory.GetAbsolutePath(paths.Base); l.baseIsProjectRoot || !isWritableInside(l.projectRoot, base) {
			l.projectRoot = base
		}
		return l, nil
	}
	agentDirectory, err := findDefaultAgentDirectory(breakdown.NewFileTree(breakdown.ProjectTree, l.projectRoot, ""))
	if err != nil {
		return layout{}, err
	}
	l.agentDirectory = directory.GetRelativePath(agentDirectory)
	return l, nil
}

// findDefaultAgentDirectory follows the list of agents, in which 'init --working-dir' records
// another directory, unless only the conventional directory has prompts.
func findDefaultAgentDirectory(tree *breakdown.FileTree) (string, error) {
	hasPrompts := func(agent breakdown.Agent) bool {
		return tree.IsDirectory(filepath.Join(agent.Directory, breakdown.PromptDirectoryName))
	}
	agents, err := tree.ListAgents()
	if err == nil && hasPrompts(agents[0]) {
		return agents[0].Directory, nil
	}
	if conventional := tree.NewAgent(breakdown.DefaultAgent); hasPrompts(conventional) {
		return conventional.Directory, nil
	}
	return agents[0].Directory, err
}

func newFSLayout(fsys fs.FS, paths Paths) layout {
	l := layout{paths: paths, fsys: fsys, agentDirectory: breakdown.AgentDirectory}
	if paths.Base != "" {
		l.applyBase()
	} else if !l.hasPath(path.Join(breakdown.AgentDirectory, breakdown.PromptDirectoryName)) && l.hasPath(breakdown.PromptDirectoryName) {
		l.agentDirectory = "."
	}
	return l
}

// applyBase sets the agent directory from paths.Base.
func (l *layout) applyBase() {
	l.agentDirectory = l.canonicalizeName(l.paths.Base)
	if nested := path.Join(l.agentDirectory, breakdown.AgentDirectory); l.hasPath(nested) {
		l.agentDirectory = nested
		l.baseIsProjectRoot = true
	}
}

func (l *layout) hasPath(name string) bool {
	if l.workingDirectory != "" {
		return l.workingDirectory.HasPath(name)
	}
	_, err := fs.Stat(l.fsys, name)
	return err == nil
}

// canonicalizeName returns the clean, slash-separated name in fsys of a path.
func (l *layout) canonicalizeName(name string) string {
	if l.workingDirectory != "" {
		return l.workingDirectory.GetRelativePath(name)
	}
	return path.Clean(filepath.ToSlash(name))
}

// getFullPath returns name, a name in fsys, with all its known parent directories and with slashes.
func (l *layout) getFullPath(name string) string {
	if l.workingDirectory != "" {
		return filepath.ToSlash(l.workingDirectory.GetAbsolutePath(name))
	}
	return path.Join("/", name)
}

func (l *layout) isRelativeToAgent(given string) bool {
	return !l.baseIsProjectRoot && !strings.HasPrefix(given, ".") && !filepath.IsAbs(given)
}

// resolvePath returns the name in fsys of a field of Paths.
func (l *layout) resolvePath(given string) string {
	if l.isRelativeToAgent(given) {
		given = path.Join(l.agentDirectory, given)
	}
	return l.canonicalizeName(given)
}

func (l *layout) resolveOutput() string {
	if l.paths.Output == "" {
		return path.Join(l.agentDirectory, breakdown.RegistryFileName)
	}
	return l.resolvePath(l.paths.Output)
}

// resolveInput is resolvePath for a glob, in which the agent directory must stay literal.
func (l *layout) resolveInput() string {
	given := l.paths.Input
	if given == "" {
		return path.Join(l.agentDirectory, breakdown.PromptDirectoryName)
	}
	if name := l.resolvePath(given); !l.isRelativeToAgent(given) || l.hasPath(name) {
		return name
	}
	return path.Join(f2s.QuoteGlob(l.agentDirectory), filepath.ToSlash(given))
}

// getWriteRoot returns the directory that a write of output must stay in, or "" for no restriction.
// Only a given path that itself spells another location lifts the restriction: a link in a cloned
// repository must not redirect even a path that the user gave.
func (l *layout) getWriteRoot(output string) string {
	if l.paths.Output != "" && !isWritableInside(l.projectRoot, l.workingDirectory.GetAbsolutePath(output)) {
		return ""
	}
	return l.projectRoot
}

// isWritableInside reports whether absolutePath, without resolving links, is inside root and outside .git.
func isWritableInside(root, absolutePath string) bool {
	relativePath, err := filepath.Rel(root, absolutePath)
	if err != nil || !filepath.IsLocal(relativePath) {
		return false
	}
	return !slices.Contains(strings.Split(filepath.ToSlash(relativePath), "/"), ".git")
}
