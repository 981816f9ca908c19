package export

import (
	"errors"
	"slices"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/format"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// source is a command that may be exported.
type source struct {
	file       breakdown.File // of its primary variant
	isSelected bool
	outputs    []output
}

// output is a source's entry in one target.
type output struct {
	target *format.Target
	entry  *Entry
}

func (s *source) isSkill() bool { return s.file.Source.Format == format.Skill }

func listSources(files []breakdown.File) []*source {
	var sources []*source
	for _, variants := range breakdown.GroupFilesByName(files) {
		sources = append(sources, &source{file: breakdown.SelectPrimaryFile(variants)})
	}
	return sources
}

// selectSources selects the sources that have the short names, or all if there is no name.
func selectSources(project *breakdown.Project, sources []*source, shortNames []string) error {
	for _, source := range sources {
		source.isSelected = len(shortNames) == 0
	}
	for _, shortName := range shortNames {
		name, err := project.ResolveShortName(shortName)
		if err != nil {
			return err
		}
		files, _, err := project.FindFiles(name)
		if err != nil {
			return err
		}
		index := slices.IndexFunc(sources, func(source *source) bool { return source.file.Name == files[0].Name })
		if index < 0 {
			return breakdown.NewError(breakdown.ErrNotFound, "command %q is not in the default agent's library, so it cannot be exported", name)
		}
		sources[index].isSelected = true
	}
	return nil
}

// deselectRefusedSources deselects each native command that a pattern of its profile refuses,
// and returns a warning for it.
func deselectRefusedSources(sources []*source) (frontmatter.Diagnostics, error) {
	type profileKey struct {
		tree *breakdown.FileTree
		name string
	}
	settingsByProfile := map[profileKey]*breakdown.Settings{}
	var warnings frontmatter.Diagnostics
	for _, source := range sources {
		if !source.isSelected || !source.file.IsNative() {
			continue
		}
		name := source.file.Name
		profile := profileKey{tree: source.file.Source.Tree, name: name.Profile}
		if settingsByProfile[profile] == nil {
			settings, err := profile.tree.ReadSettings(profile.name)
			if err != nil {
				return nil, err
			}
			settingsByProfile[profile] = settings
		}
		err := settingsByProfile[profile].ValidateActionAndTarget(name.Action, name.Target)
		if errors.Is(err, breakdown.ErrRefused) {
			source.isSelected = false
			warnings = append(warnings, newDiagnostic(source.file.FormatPath(), "not exported: refused by %v", err).AsWarning())
		} else if err != nil {
			return nil, err
		}
	}
	return warnings, nil
}
