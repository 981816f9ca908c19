package breakdown

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/climpt-go/climpt/frontmatter2schema/disk"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// ListProfiles returns the profiles that may have prompts in any source, sorted by name.
func (p *Project) ListProfiles() []Profile {
	sources, _ := p.ListSources() // ListFiles reports the unavailable ones.
	var profiles []Profile
	for _, source := range sources {
		profiles = append(profiles, source.Format.ListProfiles(source.Tree)...)
	}
	// The words of an agent's command also reach a profile "<agent>-<c1>" that belongs to another agent.
	for _, agent := range listOtherAgents(sources) {
		for _, profile := range profiles {
			if strings.HasPrefix(profile.Name, FormatProfile(agent, "")) {
				profiles = append(profiles, Profile{Name: profile.Name, Agent: agent})
			}
		}
	}
	slices.SortFunc(profiles, func(a, b Profile) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.Agent, b.Agent))
	})
	return slices.Compact(profiles)
}

// listOtherAgents returns the names of the sources' agents, except the default one.
func listOtherAgents(sources []Source) []string {
	var names []string
	for _, source := range sources {
		if source.Format != NativeFormat {
			continue
		}
		agents, _ := source.Tree.ListAgents() // The catalog reports an invalid list.
		for _, agent := range agents[1:] {
			names = appendUnique(names, agent.Name)
		}
	}
	return names
}

// ListFiles is the resolver. It returns the files that render the names that match pattern,
// sorted by name and variant; an empty word of pattern matches any. All the files of one
// name come from the first source that has it. No file is read except settings.
func (p *Project) ListFiles(pattern Name) ([]File, frontmatter.Diagnostics) {
	return p.resolvePattern(pattern.Normalize(), false)
}

// ListAllFiles is [Project.ListFiles] with the shadowed files too, each after the files that shadow it.
func (p *Project) ListAllFiles(pattern Name) ([]File, frontmatter.Diagnostics) {
	return p.resolvePattern(pattern.Normalize(), true)
}

func (p *Project) resolvePattern(pattern Name, includeShadowed bool) ([]File, frontmatter.Diagnostics) {
	for _, word := range []string{pattern.Profile, pattern.Action, pattern.Target} {
		if word != "" && !isValidWord(word) {
			return nil, nil
		}
	}
	if pattern.Profile != "" {
		return p.resolveInProfile(pattern, includeShadowed)
	}
	var files []File
	// An unavailable source is reported even if no other source has a profile.
	_, sourceDiagnostics := p.ListSources()
	diagnostics := slices.Clone(sourceDiagnostics)
	for _, profile := range p.ListProfiles() {
		if profile.Name == pattern.Profile { // Two agents have it.
			continue
		}
		pattern.Profile = profile.Name
		profileFiles, profileDiagnostics := p.resolveInProfile(pattern, includeShadowed)
		files = append(files, profileFiles...)
		diagnostics = append(diagnostics, profileDiagnostics...)
	}
	return files, diagnostics.SortAndDeduplicate()
}

func (p *Project) resolveInProfile(pattern Name, includeShadowed bool) ([]File, frontmatter.Diagnostics) {
	var files []File
	var diagnostics frontmatter.Diagnostics
	isSingleName := pattern.Action != "" && pattern.Target != ""
	for source := range p.iterateSources(&diagnostics) {
		sourceFiles, sourceDiagnostics := p.listSourceFiles(source, pattern)
		diagnostics = append(diagnostics, sourceDiagnostics...)
		files = mergeFiles(files, sourceFiles, includeShadowed)
		// Invalid settings hide which names this source has, so a later source might be the wrong one.
		if errors.Is(sourceDiagnostics.Err(), ErrSettings) {
			break
		}
		if isSingleName && len(files) > 0 && !includeShadowed {
			break
		}
	}
	return files, diagnostics
}

// listSourceFiles returns one source's files, sorted, with one for each name and variant.
func (p *Project) listSourceFiles(source Source, pattern Name) ([]File, frontmatter.Diagnostics) {
	files, diagnostics := source.Format.ListFiles(source.Tree, pattern)
	var projectVariables *frontmatter.Value
	if len(files) > 0 && source != p.native {
		values, _ := p.Tree().readSettingValues(pattern.Profile) // The native source has reported an error.
		projectVariables = values.variables
	}
	for index := range files {
		files[index].Source = source
		files[index].projectVariables = projectVariables
	}
	slices.SortStableFunc(files, compareFiles)
	files = slices.CompactFunc(files, func(a, b File) bool { return compareFiles(a, b) == 0 })
	return files, diagnostics
}

func compareFiles(a, b File) int {
	return cmp.Or(a.Name.Compare(b.Name), strings.Compare(a.Variant, b.Variant))
}

// mergeFiles adds a later source's files to those of the earlier sources. Both are sorted by name.
func mergeFiles(earlier, later []File, includeShadowed bool) []File {
	if len(earlier) == 0 {
		return later
	}
	if len(later) == 0 {
		return earlier
	}
	merged := slices.Clip(earlier)
	for _, file := range later {
		index, isShadowed := slices.BinarySearchFunc(earlier, file.Name, func(f File, name Name) int { return f.Name.Compare(name) })
		if isShadowed && (!includeShadowed || containsSameFile(earlier[index:], file)) {
			continue
		}
		file.IsShadowed = isShadowed
		merged = append(merged, file)
	}
	slices.SortStableFunc(merged, func(a, b File) int { return a.Name.Compare(b.Name) })
	return merged
}

// containsSameFile reports whether the leading files with file's name include the same file on disk.
func containsSameFile(files []File, file File) bool {
	for _, other := range files {
		if other.Name != file.Name {
			return false
		}
		if file.Source.Tree.IsOnDisk() && disk.IsSameFile(other.Path, file.Path) {
			return true
		}
	}
	return false
}

// SelectPrimaryFile returns the file that represents a command as a whole: its default
// variant, or else its first. files are those of one name, and are not empty.
func SelectPrimaryFile(files []File) File {
	if file, found := findVariant(files, DefaultVariant); found {
		return file
	}
	return files[0]
}

func findVariant(files []File, variant string) (File, bool) {
	for _, file := range files {
		if file.Variant == variant {
			return file, true
		}
	}
	return File{}, false
}

// GroupFilesByName splits the result of [Project.ListFiles] into the variants of each command.
func GroupFilesByName(files []File) [][]File {
	var groups [][]File
	start := 0
	for index := range files {
		isLastOfGroup := index+1 == len(files) || files[index+1].Name != files[start].Name
		if isLastOfGroup {
			groups = append(groups, files[start:index+1:index+1])
			start = index + 1
		}
	}
	return groups
}
