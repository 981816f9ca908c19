package breakdown

import (
	"os"
	"path/filepath"

	"github.com/climpt-go/climpt/frontmatter2schema/disk"
)

// Locations in a project, relative to its root.
const (
	// AgentDirectory is the default agent's directory, which marks a project root.
	AgentDirectory = agentsDirectory + "/" + DefaultAgent
	// ConfigDirectory has the settings files and the list of agents.
	ConfigDirectory = AgentDirectory + "/config"

	agentsDirectory = ".agent"
)

// FindRoot returns the project root for an absolute working directory. That is the
// nearest directory, from there upwards, that has [AgentDirectory]; else the working
// directory if it has prompts or .agent; else the nearest directory that has .git; else
// the working directory. homeDirectory, which may be empty, is the root only if it is
// the working directory.
func FindRoot(workingDirectory, homeDirectory string) string {
	if root := findAncestorWith(AgentDirectory, workingDirectory, homeDirectory); root != "" {
		return root
	}
	for _, marker := range []string{PromptDirectoryName, agentsDirectory} {
		info, err := os.Stat(filepath.Join(workingDirectory, marker))
		if err == nil && info.IsDir() {
			return workingDirectory
		}
	}
	if root := findAncestorWith(gitDirectoryName, workingDirectory, homeDirectory); root != "" {
		return root
	}
	return workingDirectory
}

// findAncestorWith returns the nearest directory from start upwards that has marker, or "".
func findAncestorWith(marker, start, homeDirectory string) string {
	for directory := start; ; directory = filepath.Dir(directory) {
		if _, err := os.Stat(filepath.Join(directory, marker)); err == nil {
			if directory != start && disk.IsSameFile(directory, homeDirectory) {
				return ""
			}
			return directory
		}
		if directory == filepath.Dir(directory) {
			return ""
		}
	}
}
