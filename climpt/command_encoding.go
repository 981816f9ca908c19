package climpt

import (
	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/breakdown/template"
	"github.com/climpt-go/climpt/climpt/internal/cache"
)

func encodeName(e *cache.Encoder, name breakdown.Name) {
	e.WriteString(name.Profile)
	e.WriteString(name.Action)
	e.WriteString(name.Target)
}

func decodeName(d *cache.Decoder) breakdown.Name {
	return breakdown.Name{Profile: d.ReadString(), Action: d.ReadString(), Target: d.ReadString()}
}

// encodeCommands encodes everything but the name, which the commands share.
func encodeCommands(commands []*Command) []byte {
	e := &cache.Encoder{}
	e.WriteInt(len(commands))
	for _, command := range commands {
		e.WriteString(command.Title)
		e.WriteString(command.Description)
		e.WriteString(command.Usage)
		e.WriteStrings(command.Options.Editions)
		e.WriteStrings(command.Options.Adaptations)
		e.WriteBool(command.Options.File)
		e.WriteBool(command.Options.Stdin)
		e.WriteBool(command.Options.Destination)
		e.WriteString(command.Format)
		e.WriteString(command.Source)
		e.WriteString(command.Path)
		e.WriteString(command.Variant)
		e.WriteBool(command.IsShadowed)
		e.WriteBytes(command.RegistryEntry)
		e.WriteInt(len(command.Variables))
		for _, variable := range command.Variables {
			encodeVariable(e, variable)
		}
	}
	return e.GetBytes()
}

func decodeCommands(name breakdown.Name, data []byte) []*Command {
	d := cache.NewDecoder(data)
	commands := make([]*Command, d.ReadCount())
	for index := range commands {
		command := &Command{Name: name}
		command.Title = d.ReadString()
		command.Description = d.ReadString()
		command.Usage = d.ReadString()
		command.Options.Editions = d.ReadStrings()
		command.Options.Adaptations = d.ReadStrings()
		command.Options.File = d.ReadBool()
		command.Options.Stdin = d.ReadBool()
		command.Options.Destination = d.ReadBool()
		command.Format = d.ReadString()
		command.Source = d.ReadString()
		command.Path = d.ReadString()
		command.Variant = d.ReadString()
		command.IsShadowed = d.ReadBool()
		command.RegistryEntry = d.ReadBytes()
		for range d.ReadCount() {
			command.Variables = append(command.Variables, decodeVariable(d))
		}
		commands[index] = command
	}
	return commands
}

func encodeVariable(e *cache.Encoder, variable Variable) {
	e.WriteString(variable.Name)
	e.WriteString(variable.Description)
	e.WriteString(string(variable.Type))
	e.WriteBool(variable.Required)
	e.WriteBytes(variable.Default)
	e.WriteBytes(variable.Enum)
	e.WriteString(variable.Help)
}

func decodeVariable(d *cache.Decoder) Variable {
	return Variable{
		Name:        d.ReadString(),
		Description: d.ReadString(),
		Type:        template.Type(d.ReadString()),
		Required:    d.ReadBool(),
		Default:     d.ReadBytes(),
		Enum:        d.ReadBytes(),
		Help:        d.ReadString(),
	}
}
