package scaffold

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/reg"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// registerAgent records the agent in the list of agents, with the other agents that exist.
func (s *scaffolder) registerAgent() error {
	list, _ := s.tree.ReadAgentList() // Only 'init --force' gets here with an invalid list, which it replaces.
	var agents []breakdown.Agent
	if list == nil {
		agents, _ = s.tree.ListAgents()
	}
	for _, agent := range append(agents, s.agent) {
		list = list.With(frontmatter.NewString(s.tree.FormatPath(agent.Registry)), "registries", agent.Name)
	}
	return s.writeFile(breakdown.AgentListPath, append(list.AppendJSON(nil, true), '\n'))
}

// updateRegistry generates the agent's registry. Unless force is set, it keeps a registry
// whose replacement would lose the only description of a command.
func (s *scaffolder) updateRegistry(ctx context.Context, force bool) error {
	generator, err := reg.New(s.tree.Directory(), &reg.Paths{Base: s.agent.Directory, Output: s.agent.Registry})
	if err != nil {
		return err
	}
	result, err := generator.Generate(ctx, nil)
	hasNoPrompts := result != nil && len(result.Problems) == 1 && result.Problems[0].Path == generator.Input
	if hasNoPrompts {
		result, err = generator.GenerateEmpty(ctx)
	}
	if problems, ok := errors.AsType[frontmatter.Diagnostics](err); ok {
		return append(problems, frontmatter.Diagnostic{Path: generator.Output, Message: "not written: fix the errors above, then run 'climpt reg'"})
	}
	if err != nil {
		return err
	}
	if !force {
		if err := s.validateReplacement(result.Commands()); err != nil {
			s.addWarning(fmt.Sprintf("%s is not updated: %v", generator.Output, err))
			return nil
		}
	}
	return s.writeFile(s.agent.Registry, result.JSON)
}

// validateReplacement returns an error if the current registry is unreadable, or describes
// a usable command that is not among commands.
func (s *scaffolder) validateReplacement(commands []reg.Command) error {
	content, err := s.tree.ReadConfigFile(s.agent.Registry, breakdown.MaxRegistrySize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	registry, _ := frontmatter.ParseJSON(content) // Invalid JSON has no entries.
	entries := registry.Get("tools", "commands")
	if !entries.Is(frontmatter.List) {
		return errors.New("it is not a valid registry; 'climpt reg' replaces it")
	}

	isGenerated := map[breakdown.Name]bool{}
	for _, command := range commands {
		isGenerated[command.Name] = true
	}
	for _, entry := range entries.Items {
		name := breakdown.Name{Profile: entry.Get("c1").String(), Action: entry.Get("c2").String(), Target: entry.Get("c3").String()}
		if isGenerated[name] || name.Profile == "" || name.Action == "" || name.Target == "" {
			continue
		}
		// Beside prompt files, an entry without a file is stale.
		if !s.hadPrompts || len(s.listCommandFiles(name)) > 0 {
			return fmt.Errorf("it has the only description of %q; add frontmatter to that prompt, then run 'climpt reg'", name)
		}
	}
	return nil
}
