package breakdown

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// Names of agents and of their files.
const (
	DefaultAgent        = "climpt"
	AgentListPath       = ConfigDirectory + "/registry_config.json"
	RegistryFileName    = "registry.json"
	PromptDirectoryName = "prompts"
)

// MaxRegistrySize is the size limit of an agent's registry, in bytes.
const MaxRegistrySize = 256 << 20

// Agent is a named library of commands. Its paths are absolute, and need not exist.
type Agent struct {
	Name      string
	Directory string // has the prompts directory
	Registry  string
}

// FormatProfile returns the profile that renders the named agent's commands whose first word is c1.
func FormatProfile(agent, c1 string) string {
	if agent == "" || agent == DefaultAgent {
		return c1
	}
	return agent + "-" + c1
}

// NewAgent returns the named agent at its conventional location, .agent/<name>.
func (t *FileTree) NewAgent(name string) Agent {
	directory := t.findEntry(t.GetAbsolutePath(agentsDirectory), name)
	return Agent{Name: name, Directory: directory, Registry: filepath.Join(directory, RegistryFileName)}
}

// HasAgent reports whether the agent has a prompts directory or a registry.
func (t *FileTree) HasAgent(agent Agent) bool {
	if t.IsDirectory(filepath.Join(agent.Directory, PromptDirectoryName)) {
		return true
	}
	_, err := t.Stat(agent.Registry)
	return err == nil
}

// ListAgents returns the tree's agents, the default one first: those in [AgentListPath],
// or without that file each .agent/<name> that has prompts or a registry. After an error
// it still returns the default agent.
func (t *FileTree) ListAgents() ([]Agent, error) {
	agents := []Agent{t.NewAgent(DefaultAgent)}
	list, err := t.ReadAgentList()
	if err != nil {
		return agents, err
	}
	if list == nil {
		return append(agents, t.discoverAgents()...), nil
	}
	for _, field := range list.Get("registries").Entries() {
		agent := t.NewAgent(field.Key)
		agent.Registry = t.GetAbsolutePath(t.normalizeSettingsPath(field.Value.Text))
		// Prompts beside a registry with another name may belong to another agent.
		if filepath.Base(agent.Registry) == RegistryFileName {
			agent.Directory = filepath.Dir(agent.Registry)
		}
		if agent.Name == DefaultAgent {
			agents[0] = agent
		} else {
			agents = append(agents, agent)
		}
	}
	return agents, nil
}

// discoverAgents returns the agents at conventional locations, except the default one.
func (t *FileTree) discoverAgents() []Agent {
	names, _ := t.listSubdirectories(t.GetAbsolutePath(agentsDirectory)) // An unreadable directory has no agents.
	var agents []Agent
	for _, name := range names {
		agent := t.NewAgent(name)
		if name != DefaultAgent && t.HasAgent(agent) {
			agents = append(agents, agent)
		}
	}
	return agents
}

// listAllAgents returns the listed agents, and then the others that exist. Those render,
// although the catalog omits them.
func (t *FileTree) listAllAgents() []Agent {
	agents, _ := t.ListAgents() // The catalog reports an invalid list.
	for _, discovered := range t.discoverAgents() {
		if !slices.Contains(agents, discovered) {
			agents = append(agents, discovered)
		}
	}
	return agents
}

// ReadAgentList reads and validates [AgentListPath]. It returns nil if the file does not exist.
func (t *FileTree) ReadAgentList() (*frontmatter.Value, error) {
	content, err := t.ReadConfigFile(AgentListPath, MaxSettingsSize)
	if IsNotExist(err) {
		return nil, nil
	}
	var list *frontmatter.Value
	if err == nil {
		list, err = parseAgentList(content)
	}
	if err != nil {
		return nil, newFileError(ErrSettings, t.FormatPath(AgentListPath), err)
	}
	return list, nil
}

func parseAgentList(content []byte) (*frontmatter.Value, error) {
	list, err := frontmatter.ParseJSON(content)
	if err != nil {
		return nil, err
	}
	registries := list.Get("registries")
	if !registries.Is(frontmatter.Object) {
		return nil, new(frontmatter.NewDiagnostic("", cmp.Or(registries, list).Pos,
			`"registries" must map each agent name to the path of its registry`))
	}
	for _, field := range registries.Fields {
		if !field.Value.Is(frontmatter.String) || field.Value.Text == "" {
			return nil, new(frontmatter.NewDiagnostic("", field.Value.Pos, "registries.%s must be the path of a registry", field.Key))
		}
	}
	return list, nil
}
