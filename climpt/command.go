package climpt

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/breakdown/template"
	"github.com/climpt-go/climpt/climpt/format"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// Command is the catalog's entry for one prompt file. A name has one for each variant that describes itself.
type Command struct {
	// Name is c1, c2 and c3. For an agent other than the default one, the profile that
	// renders it is "<agent>-<c1>".
	breakdown.Name
	Title       string
	Description string
	Usage       string
	Options     breakdown.Options
	Variables   []Variable

	// Format is the name of the file's [breakdown.Format], and Source that of its [breakdown.Source].
	Format, Source string
	// Path is relative to the project root, or absolute for a file outside it. It is empty
	// if only a registry has the command.
	Path    string
	Variant string
	// IsShadowed is set if an earlier source has the same name; see [Catalog.SelectAll].
	IsShadowed bool
	// RegistryEntry is the command's entry in registry.json, if that has keys beyond the standard ones.
	RegistryEntry json.RawMessage
}

// Variable describes a variable of a command.
type Variable struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Type        template.Type   `json:"type"`
	Required    bool            `json:"required"`
	Default     json.RawMessage `json:"default,omitempty"`
	Enum        json.RawMessage `json:"enum,omitempty"`
	// Help is the description, type and default on one line.
	Help string `json:"-"`
}

// newCommand returns the entry of a loaded prompt in the named agent's library.
func newCommand(prompt *breakdown.Prompt, agent string, name breakdown.Name) *Command {
	command := &Command{
		Name:        name,
		Title:       prompt.Title,
		Description: prompt.Summarize(),
		Usage:       cmp.Or(prompt.Metadata.Get("usage").String(), formatUsage(prompt, agent, name)),
		Options:     prompt.Options,
		Format:      prompt.File.Source.Format.Name(),
		Source:      prompt.File.Source.Name,
		Path:        prompt.File.FormatPath(),
		Variant:     prompt.File.Variant,
		IsShadowed:  prompt.File.IsShadowed,
	}
	command.Options.Stdin = prompt.TakesInput()
	command.Options.File = prompt.Options.File || prompt.Uses(template.VarInputFile) || prompt.Uses(template.VarInputFiles)
	command.Options.Destination = prompt.Options.Destination || prompt.Uses(template.VarDestination)
	for _, variable := range prompt.ListVariables() {
		command.Variables = append(command.Variables, newVariable(variable))
	}
	return command
}

func formatUsage(prompt *breakdown.Prompt, agent string, name breakdown.Name) string {
	if prompt.File.IsNative() {
		return agent + "-" + name.String() // the form of registry.json
	}
	return strings.TrimSpace("climpt run " + name.FormatPath() + " " + format.GetArgumentHint(prompt))
}

func newVariable(declared breakdown.Variable) Variable {
	variable := Variable{
		Name:        declared.Name,
		Description: declared.Description,
		Type:        declared.Type,
		Required:    declared.Required,
		Help:        breakdown.FormatVariableHelp(declared),
	}
	if declared.Default != nil {
		variable.Default = declared.Default.AppendJSON(nil, false)
	}
	if len(declared.Enum) > 0 {
		variable.Enum = frontmatter.NewList(declared.Enum...).AppendJSON(nil, false)
	}
	return variable
}
