package climpt

import (
	"slices"
	"sync"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/internal/search"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// Library is an immutable snapshot of an agent's commands. It is safe for concurrent
// use; treat what it returns as read-only.
type Library struct {
	Agent string
	// Problems are the errors in the agent's files.
	Problems frontmatter.Diagnostics

	entries []*entry // sorted by name; each has a command that is not shadowed

	// These compute their results on first use, which keeps the cost of an edit low.
	listNames    func() []breakdown.Name
	listCommands func() []*Command
	getIndex     func() *search.Index
}

// Match is a result of a search.
type Match struct {
	breakdown.Name
	Description string
	Score       float64  // positive; comparable only within one search
	Command     *Command // the entry that [Library.FindPrimary] returns
}

// newLibrary returns a library without an index. entries are sorted by name.
func newLibrary(agent string, entries []*entry, problems frontmatter.Diagnostics, includesShadowed bool) *Library {
	library := &Library{Agent: agent, Problems: problems, entries: entries}
	if includesShadowed {
		library.entries = slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return len(e.listVariants()) == 0 })
	}
	library.listNames = sync.OnceValue(func() []breakdown.Name {
		names := make([]breakdown.Name, len(library.entries))
		for index, e := range library.entries {
			names[index] = e.name
		}
		return names
	})
	library.listCommands = sync.OnceValue(func() []*Command {
		commands := make([]*Command, 0, len(entries))
		for _, e := range entries {
			commands = append(commands, e.listCommands()...)
		}
		return commands
	})
	return library
}

// deriveIndex makes the library's index an update of that of previous, which may be nil.
func (l *Library) deriveIndex(previous *Library) {
	var previousEntries []*entry
	previousIndex := new(search.Index)
	if previous != nil {
		previousEntries = previous.entries
		previousIndex = previous.getIndex() // Deferring this would retain every earlier library.
	}
	origins := make([]int32, len(l.entries))
	var added []search.Document
	origin := 0
	for index, e := range l.entries {
		for origin < len(previousEntries) && previousEntries[origin] != e && previousEntries[origin].name.Compare(e.name) <= 0 {
			origin++
		}
		if origin < len(previousEntries) && previousEntries[origin] == e {
			origins[index] = int32(origin)
			origin++
			continue
		}
		origins[index] = search.Added
		added = append(added, e.takeDocument())
	}
	l.getIndex = sync.OnceValue(func() *search.Index { return previousIndex.Update(origins, added) })
}

// hasSameListing reports whether two libraries differ at most in the text that only search uses.
func (l *Library) hasSameListing(other *Library) bool {
	return l == other || hasSameProblems(l.Problems, other.Problems) && slices.EqualFunc(l.entries, other.entries, (*entry).hasSameCommands)
}

func hasSameProblems(a, b frontmatter.Diagnostics) bool {
	return slices.EqualFunc(a, b, func(a, b frontmatter.Diagnostic) bool { return a.String() == b.String() })
}

// ListNames returns the name of each command once, in order.
func (l *Library) ListNames() []breakdown.Name { return l.listNames() }

// CountNames returns the length of [Library.ListNames].
func (l *Library) CountNames() int { return len(l.entries) }

// ListCommands returns every entry, sorted by name.
func (l *Library) ListCommands() []*Command { return l.listCommands() }

func (l *Library) findEntry(name breakdown.Name) *entry {
	index, found := slices.BinarySearchFunc(l.entries, name.Normalize(), compareEntryWithName)
	if !found {
		return nil
	}
	return l.entries[index]
}

func compareEntryWithName(e *entry, name breakdown.Name) int { return e.name.Compare(name) }

// Describe returns the entries of a command. The error is a [breakdown.ErrNotFound]
// that names the nearest commands.
func (l *Library) Describe(name breakdown.Name) ([]*Command, error) {
	e := l.findEntry(name)
	if e == nil {
		err := breakdown.NewError(breakdown.ErrNotFound, "agent %s has no command %q", l.Agent, name)
		err.Details = breakdown.FormatSuggestions(name, l.ListNames())
		return nil, err
	}
	return e.listVariants(), nil
}

// FindPrimary returns the entry that represents a command as a whole: that of its default
// variant, or else its first. It returns nil for an unknown name.
func (l *Library) FindPrimary(name breakdown.Name) *Command {
	e := l.findEntry(name)
	if e == nil {
		return nil
	}
	return selectPrimary(e.listVariants())
}

func selectPrimary(variants []*Command) *Command {
	for _, command := range variants {
		if command.Variant == breakdown.DefaultVariant {
			return command
		}
	}
	return variants[0]
}

// Search returns up to limit commands that match a request in English or Japanese,
// the best first and ties in name order.
func (l *Library) Search(query string, limit int) []Match {
	hits := l.getIndex().Search(query, limit)
	matches := make([]Match, len(hits))
	for index, hit := range hits {
		command := selectPrimary(l.entries[hit.Document].listVariants())
		matches[index] = Match{Name: command.Name, Description: command.Description, Score: hit.Score, Command: command}
	}
	return matches
}
