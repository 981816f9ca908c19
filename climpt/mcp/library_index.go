package mcp

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt"
	"github.com/climpt-go/climpt/climpt/format"
	"github.com/climpt-go/climpt/climpt/internal/reply"
)

// libraryIndex maps the MCP names of prompts and skills to the commands of one library.
type libraryIndex struct {
	library *climpt.Library

	prompts           map[string]breakdown.Name
	sortedPromptNames []string

	skills          map[string]breakdown.Name // by the URI of the skill's directory
	sortedSkillURIs []string
}

func newLibraryIndex(library *climpt.Library) *libraryIndex {
	names := library.ListNames()
	index := &libraryIndex{library: library, prompts: assignPromptNames(names), skills: map[string]breakdown.Name{}}
	for _, name := range names {
		if name.Profile == format.Skill.Name() && library.FindPrimary(name).Format == format.Skill.Name() {
			index.skills[format.GetSkillURI(name)] = name
		}
	}
	index.sortedPromptNames = slices.Sorted(maps.Keys(index.prompts))
	index.sortedSkillURIs = slices.Sorted(maps.Keys(index.skills))
	return index
}

// assignPromptNames names each command c1_c2_c3. The words may contain "_" themselves,
// so names can collide: a later command gets the first unused suffix of _2, _3 and so on.
func assignPromptNames(commands []breakdown.Name) map[string]breakdown.Name {
	prompts := make(map[string]breakdown.Name, len(commands))
	var colliding []breakdown.Name
	for _, command := range commands {
		name := reply.FormatPromptName(command)
		if _, exists := prompts[name]; exists {
			colliding = append(colliding, command)
			continue
		}
		prompts[name] = command
	}
	for _, command := range colliding {
		for suffix := 2; ; suffix++ {
			name := reply.FormatPromptName(command) + "_" + strconv.Itoa(suffix)
			if _, exists := prompts[name]; !exists {
				prompts[name] = command
				break
			}
		}
	}
	return prompts
}

// findPrompt returns the command of a prompt, or an error that suggests similar commands.
func (i *libraryIndex) findPrompt(promptName string) (*climpt.Command, error) {
	if name, exists := i.prompts[promptName]; exists {
		return i.library.FindPrimary(name), nil
	}
	profile, remainder, _ := strings.Cut(promptName, "_")
	action, target, _ := strings.Cut(remainder, "_")
	notFound := breakdown.NewError(breakdown.ErrNotFound, "unknown prompt %q", promptName)
	notFound.Details = breakdown.FormatSuggestions(breakdown.Name{Profile: profile, Action: action, Target: target}, i.library.ListNames())
	return nil, newInvalidParamsError("%v", notFound)
}
