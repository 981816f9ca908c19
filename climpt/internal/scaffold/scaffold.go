// Package scaffold creates the initial files of a library ('climpt init') and new prompts ('climpt new').
package scaffold

import (
	"bytes"
	"os"
	"path/filepath"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/frontmatter2schema/disk"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// Result is what an operation did, even if it then failed.
type Result struct {
	WrittenPaths []string // absolute; without the files that already had their content
	Warnings     []string
}

// scaffolder changes the files of one agent in a project or in the home directory.
type scaffolder struct {
	result Result
	tree   *breakdown.FileTree
	agent  breakdown.Agent

	// givenDirectory is the agent directory if the user named it. It takes precedence over
	// the conventional directories, and may be outside the project.
	givenDirectory string
	// hadPrompts is false if the agent had no prompts directory, and thus only the commands of its registry.
	hadPrompts bool
}

func newScaffolder(tree *breakdown.FileTree, agent breakdown.Agent) *scaffolder {
	hadPrompts := tree.IsDirectory(filepath.Join(agent.Directory, breakdown.PromptDirectoryName))
	return &scaffolder{tree: tree, agent: agent, hadPrompts: hadPrompts}
}

// hasPath reports whether path exists. A dangling link counts.
func (s *scaffolder) hasPath(path string) bool { return disk.Dir(s.tree.Directory()).HasPath(path) }

// getWriteRoot returns the directory that the absolute path must resolve into, or "" for no restriction.
func (s *scaffolder) getWriteRoot(path string) string {
	switch {
	case s.tree.Kind() == breakdown.UserTree: // The user's own links are followed.
		return ""
	case s.givenDirectory != "" && isInside(path, s.givenDirectory) && !isInside(path, s.tree.Directory()):
		return s.givenDirectory
	}
	return s.tree.Directory()
}

func isInside(path, directory string) bool {
	relativePath, err := filepath.Rel(directory, path)
	return err == nil && filepath.IsLocal(relativePath)
}

// validateWritePath returns an error if a link or a setting leads the absolute path out of its write root.
func (s *scaffolder) validateWritePath(path string) error {
	root := s.getWriteRoot(path)
	if root == "" {
		return nil
	}
	_, err := disk.ResolveInside(root, path)
	return s.wrapWriteError(path, err)
}

func (s *scaffolder) createDirectory(path string) error {
	path = s.tree.GetAbsolutePath(path)
	if err := s.validateWritePath(path); err != nil {
		return err
	}
	return s.wrapWriteError(path, os.MkdirAll(path, 0o777))
}

// writeFile writes content to path and records that, unless the file already has the content.
func (s *scaffolder) writeFile(path string, content []byte) error {
	path = s.tree.GetAbsolutePath(path)
	existing, err := disk.ReadFile(disk.HostFS{Dir: disk.Dir(s.tree.Directory())}, path, int64(len(content)))
	if err == nil && bytes.Equal(existing, content) {
		return nil
	}
	if root := s.getWriteRoot(path); root != "" {
		err = disk.WriteFileInside(root, path, content)
	} else {
		err = disk.WriteFile(path, content)
	}
	if err != nil {
		return s.wrapWriteError(path, err)
	}
	s.result.WrittenPaths = append(s.result.WrittenPaths, path)
	return nil
}

// wrapWriteError attributes err, which may be nil, to path.
func (s *scaffolder) wrapWriteError(path string, err error) error {
	if err == nil {
		return nil
	}
	diagnostic := frontmatter.ConvertError(s.tree.FormatPath(path), err)
	diagnostic.Message = "cannot be written: " + diagnostic.Message
	return frontmatter.Diagnostics{diagnostic}
}

func (s *scaffolder) addWarning(warning string) {
	s.result.Warnings = append(s.result.Warnings, frontmatter.EscapeControlCharacters(warning))
}
