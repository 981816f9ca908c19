package climpt

import (
	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/internal/compactjson"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// commandJSON has the keys of a registry entry, and then those that only the catalog knows.
type commandJSON struct {
	Profile     string              `json:"c1"`
	Action      string              `json:"c2"`
	Target      string              `json:"c3"`
	Description string              `json:"description"`
	Usage       string              `json:"usage,omitempty"`
	Options     optionsJSON         `json:"options"`
	UV          []map[string]string `json:"uv,omitempty"`
	Variables   []Variable          `json:"variables,omitempty"`
	Format      string              `json:"format"`
	Source      string              `json:"source"`
	Path        string              `json:"path,omitempty"`
	IsShadowed  bool                `json:"shadowed,omitempty"`
}

type optionsJSON struct {
	Editions    []string `json:"edition"`
	Adaptations []string `json:"adaptation"`
	File        bool     `json:"file"`
	Stdin       bool     `json:"stdin"`
	Destination bool     `json:"destination"`
}

// MarshalJSON encodes the command as a registry entry, with the further keys variables,
// format, source and path, and any other keys of RegistryEntry.
func (c Command) MarshalJSON() ([]byte, error) {
	entry := commandJSON{
		Profile:     c.Profile,
		Action:      c.Action,
		Target:      c.Target,
		Description: c.Description,
		Usage:       c.Usage,
		Options:     optionsJSON(c.Options),
		Variables:   c.Variables,
		Format:      c.Format,
		Source:      c.Source,
		Path:        c.Path,
		IsShadowed:  c.IsShadowed,
	}
	if len(entry.Options.Editions) == 0 {
		entry.Options.Editions = []string{breakdown.DefaultVariant}
	}
	if len(entry.Options.Adaptations) == 0 {
		entry.Options.Adaptations = []string{breakdown.DefaultVariant}
	}
	for _, variable := range c.Variables {
		entry.UV = append(entry.UV, map[string]string{variable.Name: variable.Description})
	}
	encoded, err := compactjson.Marshal(entry)
	if err != nil || c.RegistryEntry == nil {
		return encoded, err
	}
	return addRegistryKeys(encoded, c.RegistryEntry)
}

// addRegistryKeys adds the keys that only the registry entry has to an encoded command.
func addRegistryKeys(encoded, registryEntry []byte) ([]byte, error) {
	merged, err := frontmatter.ParseJSON(encoded)
	if err != nil {
		return nil, err
	}
	entry, err := frontmatter.ParseJSON(registryEntry)
	if err != nil {
		return nil, err
	}
	for _, field := range entry.Entries() {
		if merged.Get(field.Key) == nil && field.Key != "uv" {
			merged = merged.With(field.Value, field.Key)
		}
	}
	for _, field := range entry.Get("options").Entries() {
		if merged.Get("options", field.Key) == nil {
			merged = merged.With(field.Value, "options", field.Key)
		}
	}
	return merged.AppendJSON(nil, false), nil
}
