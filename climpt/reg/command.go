package reg

import (
	"strconv"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// Command is one entry of a registry. A command has one entry for each of its files.
type Command struct {
	// Name is c1, c2 and c3. For an agent other than the default one, the
	// profile that renders the command is "<agent>-<c1>".
	breakdown.Name
	Description string
	Usage       string
	Options     Options
	Variables   []Variable

	// Path and Title are those of the prompt file. A registry does not record them.
	Path  string
	Title string

	entry *frontmatter.Value // as generated, with any extra keys; nil in a caller's Command
}

// Options is the variants and the inputs that a command declares.
type Options struct {
	Editions, Adaptations    []string
	File, Stdin, Destination bool
}

// Variable is a declared variable, which --uv-NAME sets.
type Variable struct{ Name, Description string }

func newCommand(entry *frontmatter.Value) Command {
	options := entry.Get("options")
	command := Command{
		Name: breakdown.Name{
			Profile: entry.Get("c1").String(),
			Action:  entry.Get("c2").String(),
			Target:  entry.Get("c3").String(),
		},
		Description: entry.Get("description").String(),
		Usage:       entry.Get("usage").String(),
		Options: Options{
			Editions:    options.Get("edition").Strings(),
			Adaptations: options.Get("adaptation").Strings(),
			File:        options.Get("file").IsTrue(),
			Stdin:       options.Get("stdin").IsTrue(),
			Destination: options.Get("destination").IsTrue(),
		},
		entry: entry,
	}
	for _, item := range entry.Get("uv").Elements() {
		for _, field := range item.Entries() {
			command.Variables = append(command.Variables, Variable{Name: field.Key, Description: field.Value.String()})
		}
	}
	return command
}

// MarshalJSON encodes c as a registry entry. A generated command keeps the key order and the
// extra keys of its template. An empty list of editions or adaptations is ["default"].
func (c Command) MarshalJSON() ([]byte, error) {
	return c.entry.
		With(frontmatter.NewString(c.Profile), "c1").
		With(frontmatter.NewString(c.Action), "c2").
		With(frontmatter.NewString(c.Target), "c3").
		With(frontmatter.NewString(c.Description), "description").
		With(frontmatter.NewString(c.Usage), "usage").
		With(encodeVariants(c.Options.Editions), "options", "edition").
		With(encodeVariants(c.Options.Adaptations), "options", "adaptation").
		With(encodeBoolean(c.Options.File), "options", "file").
		With(encodeBoolean(c.Options.Stdin), "options", "stdin").
		With(encodeBoolean(c.Options.Destination), "options", "destination").
		With(encodeVariables(c.Variables), "uv").
		MarshalJSON()
}

func encodeBoolean(value bool) *frontmatter.Value {
	return &frontmatter.Value{Kind: frontmatter.Bool, Text: strconv.FormatBool(value)}
}

func encodeVariants(names []string) *frontmatter.Value {
	if len(names) == 0 {
		return defaultVariants
	}
	list := frontmatter.NewList()
	for _, name := range names {
		list.Items = append(list.Items, frontmatter.NewString(name))
	}
	return list
}

// encodeVariables returns the value of uv, or nil if there are no variables.
func encodeVariables(variables []Variable) *frontmatter.Value {
	if len(variables) == 0 {
		return nil
	}
	list := frontmatter.NewList()
	for _, variable := range variables {
		list.Items = append(list.Items, emptyMapping.With(frontmatter.NewString(variable.Description), variable.Name))
	}
	return list
}
