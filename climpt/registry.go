package climpt

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/breakdown/template"
	"github.com/climpt-go/climpt/climpt/internal/dependency"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// The keys of a registry entry, and of its options, that the catalog derives from the prompt file.
var (
	standardEntryKeys  = []string{"c1", "c2", "c3", "description", "usage", "options", "uv"}
	standardOptionKeys = []string{"edition", "adaptation", "file", "stdin", "destination"}
)

// registryEntry is an item of tools.commands. Registries add three things to prompt files: extra keys,
// descriptions of files without frontmatter, and the commands of an agent that has no prompts directory.
type registryEntry struct {
	name   breakdown.Name
	source string
	json   []byte // compact
	// hasExtraKeys is set if the entry or its options have a key beyond the standard ones.
	hasExtraKeys bool
	// isStandalone is set if the agent has no prompts directory. Beside prompt files, an entry without a file is a stale one.
	isStandalone bool
}

// registryEntries are sorted by name, and then by the precedence of their sources.
type registryEntries []registryEntry

// readRegistries reads an agent's registries in the project and the home directory.
func (c *Catalog) readRegistries(agentName string, recorder *dependency.Recorder) (registryEntries, frontmatter.Diagnostics) {
	var userTree *breakdown.FileTree
	if c.sources.userTree != nil {
		userTree = recorder.ObserveTree(c.sources.userTree)
	}
	var entries registryEntries
	var problems frontmatter.Diagnostics
	for _, owner := range c.sources.listManifestOwners() {
		tree := recorder.ObserveTree(owner.tree)
		agent, found := findAgent(tree, userTree, agentName)
		if !found {
			continue
		}
		values, err := readRegistry(tree, agent.Registry)
		if err != nil {
			problems = append(problems, frontmatter.ConvertError(tree.FormatPath(agent.Registry), err))
		}
		isStandalone := !tree.IsDirectory(filepath.Join(agent.Directory, breakdown.PromptDirectoryName))
		var buffer []byte
		for _, value := range values {
			name := getEntryName(value)
			if name.Profile == "" || name.Action == "" || name.Target == "" {
				continue
			}
			buffer = value.AppendJSON(buffer[:0], false)
			entries = append(entries, registryEntry{
				name:         name,
				source:       owner.name,
				json:         bytes.Clone(buffer),
				hasExtraKeys: hasOtherKey(value, standardEntryKeys) || hasOtherKey(value.Get("options"), standardOptionKeys),
				isStandalone: isStandalone,
			})
		}
	}
	slices.SortStableFunc(entries, func(a, b registryEntry) int { return a.name.Compare(b.name) })
	return entries, problems
}

// readRegistry returns the entries of a registry file, which need not exist.
func readRegistry(tree *breakdown.FileTree, path string) ([]*frontmatter.Value, error) {
	content, err := tree.ReadConfigFile(path, breakdown.MaxRegistrySize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	registry, err := frontmatter.ParseJSON(content)
	if err != nil {
		return nil, err
	}
	commands := registry.Get("tools", "commands")
	if !commands.Is(frontmatter.List) {
		return nil, errors.New("a registry must have a list at tools.commands")
	}
	return commands.Items, nil
}

func getEntryName(entry *frontmatter.Value) breakdown.Name {
	name := breakdown.Name{Profile: entry.Get("c1").String(), Action: entry.Get("c2").String(), Target: entry.Get("c3").String()}
	return name.Normalize()
}

func (r registryEntry) getJSONIfExtended() json.RawMessage {
	if r.hasExtraKeys {
		return r.json
	}
	return nil
}

// buildCommand returns the command that the entry describes by itself.
func (r registryEntry) buildCommand() *Command {
	entry, _ := frontmatter.ParseJSON(r.json) // It was encoded from a value.
	command := &Command{
		Name:          r.name,
		Description:   entry.Get("description").String(),
		Usage:         entry.Get("usage").String(),
		Options:       breakdown.ParseOptions(entry.Get("options")),
		Format:        breakdown.NativeFormat.Name(),
		Source:        r.source,
		RegistryEntry: r.getJSONIfExtended(),
	}
	for _, item := range entry.Get("uv").Elements() {
		for _, field := range item.Entries() {
			declared := breakdown.Variable{Name: field.Key, Description: field.Value.String(), Type: template.TypeString}
			command.Variables = append(command.Variables, newVariable(declared))
		}
	}
	return command
}

func hasOtherKey(object *frontmatter.Value, keys []string) bool {
	return slices.ContainsFunc(object.Entries(), func(field frontmatter.Field) bool { return !slices.Contains(keys, field.Key) })
}

// completeCommand adds what the registry knows of a prompt, and its file does not say.
// The entries have the command's name.
func (r registryEntries) completeCommand(command *Command, prompt *breakdown.Prompt) {
	entryIndex := slices.IndexFunc(r, func(entry registryEntry) bool { return entry.source == command.Source })
	if entryIndex < 0 || !prompt.File.IsNative() {
		return
	}
	command.RegistryEntry = r[entryIndex].getJSONIfExtended()
	if prompt.Description != "" || prompt.Title != "" {
		return
	}
	described := r[entryIndex].buildCommand()
	command.Description = cmp.Or(described.Description, command.Description)
	if prompt.Metadata != nil {
		return
	}
	command.Usage = cmp.Or(described.Usage, command.Usage)
	command.Options.Editions = described.Options.Editions
	command.Options.Adaptations = described.Options.Adaptations
	for index, variable := range command.Variables {
		for _, declared := range described.Variables {
			if declared.Name == variable.Name {
				command.Variables[index].Description = declared.Description
				command.Variables[index].Help = declared.Description + " " + variable.Help
			}
		}
	}
}

func (r registryEntries) computeHash() hash {
	var texts []string
	for _, entry := range r {
		texts = append(texts, entry.source, string(entry.json))
	}
	return computeHash(texts...)
}

// buildStandaloneEntries returns an entry for each name that a registry without prompt files has.
func (r registryEntries) buildStandaloneEntries() []*entry {
	var groups [][]*Command
	for _, registered := range r {
		if !registered.isStandalone {
			continue
		}
		lastIndex := len(groups) - 1
		if lastIndex < 0 || groups[lastIndex][0].Name != registered.name {
			groups = append(groups, []*Command{registered.buildCommand()})
		} else if groups[lastIndex][0].Source == registered.source {
			groups[lastIndex] = append(groups[lastIndex], registered.buildCommand())
		}
	}
	entries := make([]*entry, len(groups))
	for index, commands := range groups {
		entries[index] = &entry{name: commands[0].Name, encodedCommands: encodeCommands(commands)}
	}
	return entries
}
