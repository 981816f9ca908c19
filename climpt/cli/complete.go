package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/climpt-go/climpt/breakdown"
	render "github.com/climpt-go/climpt/breakdown/cli"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
	"github.com/climpt-go/climpt/frontmatter2schema/parallel"
)

const (
	noFileCompletion = cobra.ShellCompDirectiveNoFileComp
	// maxListedTargetCount is how many targets describe an action.
	maxListedTargetCount = 4
)

// completer collects the candidates for one word. It reads only the prompt files of the candidates.
type completer struct {
	project    *breakdown.Project
	prefix     string
	candidates []cobra.Completion
}

func (c *completer) addCandidate(word, description string) {
	// A name is untrusted text, and a completion script may pass it to the shell unquoted.
	isSafe := !strings.ContainsAny(word, "$`;&|<>") && frontmatter.EscapeControlCharacters(word) == word
	if !isSafe || !strings.HasPrefix(word, c.prefix) {
		return
	}
	if description == "" {
		c.candidates = append(c.candidates, word)
		return
	}
	c.candidates = append(c.candidates, cobra.CompletionWithDesc(word, render.FormatSingleLine(description)))
}

// addNextWords adds the words that can follow the given first words of an agent's command.
// An empty agent adds the profiles of every agent.
func (c *completer) addNextWords(agent string, words []string) {
	if len(words) == 0 {
		c.addProfiles(agent)
		return
	}
	if len(words) > 2 {
		return
	}
	pattern := newName(words)
	pattern.Profile = breakdown.FormatProfile(agent, pattern.Profile)
	files, _ := c.project.ListFiles(pattern) // Completion cannot show errors.
	commands := breakdown.GroupFilesByName(files)
	if len(words) == 1 {
		c.addActions(commands)
		return
	}
	c.addCommands(commands, func(name breakdown.Name) string { return name.Target })
}

func (c *completer) addProfiles(agent string) {
	isNative := map[string]bool{}
	for _, profile := range breakdown.NativeFormat.ListProfiles(c.project.Tree()) {
		isNative[profile.Name] = true
	}
	for _, profile := range c.project.ListProfiles() {
		word := strings.TrimPrefix(profile.Name, breakdown.FormatProfile(agent, ""))
		if agent != "" && profile.Agent != agent || !strings.HasPrefix(word, c.prefix) {
			continue
		}
		// A format has its profile wherever its directory exists, and prompts/ always does.
		if isNative[profile.Name] || c.project.MayHaveCommands(profile.Name) {
			c.addCandidate(word, "")
		}
	}
	c.candidates = slices.Compact(c.candidates)
}

// addActions describes each action by its only command, or else by its first targets.
func (c *completer) addActions(commands [][]breakdown.File) {
	for len(commands) > 0 {
		first := commands[0]
		action := first[0].Name.Action
		var targets []string
		for len(commands) > 0 && commands[0][0].Name.Action == action {
			targets = append(targets, commands[0][0].Name.Target)
			commands = commands[1:]
		}
		switch {
		case !strings.HasPrefix(action, c.prefix):
		case len(targets) == 1:
			c.addCandidate(action, render.SummarizeFiles(first))
		case len(targets) > maxListedTargetCount:
			c.addCandidate(action, strings.Join(targets[:maxListedTargetCount], ", ")+", ...")
		default:
			c.addCandidate(action, strings.Join(targets, ", "))
		}
	}
}

// addCommands adds the word that formatWord gives for each command, with the command's summary.
func (c *completer) addCommands(commands [][]breakdown.File, formatWord func(breakdown.Name) string) {
	commands = slices.DeleteFunc(commands, func(files []breakdown.File) bool { return !strings.HasPrefix(formatWord(files[0].Name), c.prefix) })
	summaries := make([]string, len(commands))
	parallel.ForEachIndex(len(commands), func(index int) { summaries[index] = render.SummarizeFiles(commands[index]) })
	for index, files := range commands {
		c.addCandidate(formatWord(files[0].Name), summaries[index])
	}
}

// newWordCompletion completes the first maxCount words of a command as a subcommand's operands.
func (f *projectFlags) newWordCompletion(maxCount int) cobra.CompletionFunc {
	return func(command *cobra.Command, words []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
		catalog, err := f.openCatalog()
		if err != nil || len(words) >= maxCount {
			return nil, noFileCompletion
		}
		c := &completer{project: catalog.Project(), prefix: prefix}
		c.addNextWords(f.agent, words)
		if len(c.candidates) > 0 {
			return c.candidates, noFileCompletion
		}
		// An agent may have only a registry.
		library, err := catalog.Select(command.Context(), f.agent, newName(words))
		if err != nil {
			return nil, noFileCompletion
		}
		for _, name := range library.ListNames() {
			c.addCandidate([]string{name.Profile, name.Action, name.Target}[len(words)], "")
		}
		return slices.Compact(c.candidates), noFileCompletion
	}
}

func (f *projectFlags) completeAgents(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	catalog, err := f.openCatalog()
	if err != nil {
		return nil, noFileCompletion
	}
	names, _ := catalog.ListAgents() // After an error it has the default agent.
	c := &completer{}
	for _, name := range names {
		c.addCandidate(name, "")
	}
	return c.candidates, noFileCompletion
}
