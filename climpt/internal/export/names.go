package export

import (
	"strings"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/format"
)

// assignNames returns the name of each source in a target, or "" if the target cannot take it.
// The client's own prompts count too, so that an exported one does not hide them.
func assignNames(target *format.Target, sources []*source) []string {
	names := make([]string, len(sources))
	formatsByName := map[string]breakdown.Format{}
	isShared := map[string]bool{}
	for index, source := range sources {
		if source.isSkill() && !target.TakesSkills {
			continue
		}
		names[index] = target.FormatName(joinWords(source.file))
		key := strings.ToLower(names[index])
		if other := formatsByName[key]; other != nil && other != source.file.Source.Format {
			isShared[key] = true
		}
		formatsByName[key] = source.file.Source.Format
	}
	for index, source := range sources {
		// The name of a native prompt starts with its profile already.
		if isShared[strings.ToLower(names[index])] && !source.file.IsNative() {
			names[index] = target.FormatName(source.file.Name.Profile + "-" + joinWords(source.file))
		}
	}
	return names
}

func joinWords(file breakdown.File) string {
	name := file.Name
	switch {
	case file.IsNative():
		return name.Profile + "-" + name.Action + "-" + name.Target
	case name.Action == format.TopLevelAction:
		return name.Target
	default:
		return name.Action + "-" + name.Target
	}
}
