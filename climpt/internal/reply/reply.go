// Package reply has the parts of the MCP server's replies that subcommands also use: the JSON
// that --json prints, and the prompt names that check compares.
package reply

import (
	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// DefaultLimit is the default number of results of a search.
const DefaultLimit = 3

const maxProblemCount = 5

// Match is one result of a search.
type Match struct {
	C1          string  `json:"c1"`
	C2          string  `json:"c2"`
	C3          string  `json:"c3"`
	Description string  `json:"description"`
	Score       float64 `json:"score"`
	Format      string  `json:"format"`
	Source      string  `json:"source"`
	Path        string  `json:"path,omitempty"`
}

// Results is the reply of search.
type Results struct {
	Results  []Match  `json:"results"`
	Agent    string   `json:"agent"`
	Problems []string `json:"problems,omitempty"`
}

// SearchLibrary returns the reply to a search.
func SearchLibrary(library *climpt.Library, query string, limit int) Results {
	reply := Results{Results: []Match{}, Agent: library.Agent, Problems: FormatProblems(library.Problems)}
	for _, match := range library.Search(query, limit) {
		reply.Results = append(reply.Results, Match{
			C1:          match.Profile,
			C2:          match.Action,
			C3:          match.Target,
			Description: match.Description,
			Score:       match.Score,
			Format:      match.Command.Format,
			Source:      match.Command.Source,
			Path:        match.Command.Path,
		})
	}
	return reply
}

// Commands is the reply of describe and list.
type Commands struct {
	Commands []*climpt.Command `json:"commands"`
	Agent    string            `json:"agent"`
}

// FormatProblems returns the first few diagnostics as lines.
func FormatProblems(diagnostics frontmatter.Diagnostics) []string {
	var lines []string
	for _, diagnostic := range diagnostics[:min(maxProblemCount, len(diagnostics))] {
		lines = append(lines, diagnostic.String())
	}
	return lines
}

// FormatPromptName returns the MCP prompt name of a command, before any suffix that resolves a collision.
func FormatPromptName(name breakdown.Name) string {
	return name.Profile + "_" + name.Action + "_" + name.Target
}
