package climpt

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// ErrUnknownAgent is the error, for [errors.Is], of a name that no agent has.
var ErrUnknownAgent = errors.New("unknown agent")

// ListAgents returns the names of the agents of all sources, the default one first.
func (c *Catalog) ListAgents() ([]string, error) {
	layers, _, _ := c.sources.listLayers() // A library reports the unavailable ones.
	var names []string
	for _, layer := range layers {
		agents, err := layer.tree.ListAgents()
		if err != nil {
			return []string{DefaultAgent}, err
		}
		for _, agent := range agents {
			if !slices.Contains(names, agent.Name) {
				names = append(names, agent.Name)
			}
		}
	}
	return names, nil
}

// validateAgent returns an [ErrUnknownAgent] that lists the agents, unless name is one of them.
func (c *Catalog) validateAgent(name string) error {
	names, err := c.ListAgents()
	if err != nil || slices.Contains(names, name) {
		return err
	}
	known := frontmatter.EscapeControlCharacters(strings.Join(names, ", "))
	hint := ""
	tree := c.project.Tree()
	if filepath.IsLocal(name) && tree.HasAgent(tree.NewAgent(name)) {
		hint = "; to use .agent/" + name + ", list it in " + breakdown.AgentListPath
	}
	return fmt.Errorf("%w %q: the agents are %s%s", ErrUnknownAgent, name, known, hint)
}

// findAgent returns the location of the named agent in the project or the home directory.
// A project without a list of agents uses the paths in the home directory's list. userTree may be nil.
func findAgent(tree, userTree *breakdown.FileTree, name string) (breakdown.Agent, bool) {
	if agent, found := findListedAgent(tree, name); found {
		return agent, true
	}
	if userTree == nil || tree == userTree {
		return breakdown.Agent{}, false
	}
	agent, found := findListedAgent(userTree, name)
	agent.Directory = tree.GetAbsolutePath(userTree.GetRelativePath(agent.Directory))
	agent.Registry = tree.GetAbsolutePath(userTree.GetRelativePath(agent.Registry))
	return agent, found
}

func findListedAgent(tree *breakdown.FileTree, name string) (breakdown.Agent, bool) {
	agents, _ := tree.ListAgents() // validateAgent reports an invalid list.
	for _, agent := range agents {
		if agent.Name == name {
			return agent, true
		}
	}
	return breakdown.Agent{}, false
}
