package export

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/climpt-go/climpt/climpt/format"
	"github.com/climpt-go/climpt/frontmatter2schema/disk"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// addTargets gives each target an entry for each selected source that its client lacks.
func (p *Plan) addTargets(targets []*format.Target, sources []*source) error {
	var diagnostics frontmatter.Diagnostics
	for _, target := range targets {
		resolvedDirectory, err := p.resolveDirectory(target)
		if err != nil {
			return err
		}
		targetPlan := &TargetPlan{Target: target, resolvedDirectory: resolvedDirectory}
		diagnostics = append(diagnostics, p.addEntries(targetPlan, sources)...)
		p.Targets = append(p.Targets, targetPlan)
	}
	return diagnostics.Err()
}

// resolveDirectory returns the target's absolute directory with links resolved.
func (p *Plan) resolveDirectory(target *format.Target) (string, error) {
	resolved, err := disk.ResolveInside(p.root, target.Directory)
	if err != nil {
		return "", frontmatter.Diagnostics{frontmatter.ConvertError(target.Directory, err)}
	}
	if disk.IsSameFile(resolved, p.root) {
		return "", frontmatter.Diagnostics{newDiagnostic(target.Directory, "is a link to the project root")}
	}
	for _, other := range p.Targets {
		if other.resolvedDirectory == resolved {
			return "", frontmatter.Diagnostics{newDiagnostic(target.Directory, "is the same directory as %s: export to either %s or %s",
				other.Directory, other.Name, target.Name)}
		}
	}
	return resolved, nil
}

func (p *Plan) addEntries(target *TargetPlan, sources []*source) frontmatter.Diagnostics {
	var diagnostics frontmatter.Diagnostics
	clientDirectories := p.listClientDirectories(target.Target)
	sourcesByName := map[string]*source{}
	for index, name := range assignNames(target.Target, sources) {
		source := sources[index]
		isInDirectory := func(directory string) bool { return strings.HasPrefix(source.file.Path, directory) }
		if name == "" || slices.ContainsFunc(clientDirectories, isInDirectory) || p.hasOwnCopy(target.Target, source) {
			continue
		}
		// Names that differ only in case are one file on macOS and Windows.
		other := sourcesByName[strings.ToLower(name)]
		if other != nil && (other.isSelected || source.isSelected) {
			diagnostics = append(diagnostics, newDiagnostic(source.file.FormatPath(),
				"would be exported as %s, and so would %s: rename one of them", target.FormatPath(name), other.file.FormatPath()))
		}
		sourcesByName[strings.ToLower(name)] = source
		if source.isSelected {
			entry := &Entry{Command: source.file.Name, name: name, source: source}
			target.Entries = append(target.Entries, entry)
			source.outputs = append(source.outputs, output{target: target.Target, entry: entry})
		}
	}
	return diagnostics
}

// listClientDirectories returns the prefixes of the paths that a client reads already: its
// own directories, and any other client's that is the same directory through a link.
func (p *Plan) listClientDirectories(target *format.Target) []string {
	var prefixes []string
	for _, own := range target.ListClientDirectories() {
		ownPath := filepath.Join(p.root, own)
		for _, other := range format.ListTargets() {
			for _, directory := range other.ListClientDirectories() {
				path := filepath.Join(p.root, directory)
				if path == ownPath || disk.IsSameFile(path, ownPath) {
					prefixes = append(prefixes, path+string(filepath.Separator))
				}
			}
		}
	}
	return prefixes
}

// hasOwnCopy reports whether the target's directory has a link to a skill, or a copy of it that export did not write.
func (p *Plan) hasOwnCopy(target *format.Target, source *source) bool {
	if !source.isSkill() {
		return false
	}
	path := target.FormatPath(source.file.Name.Target)
	if disk.IsSameFile(filepath.Join(p.root, path), source.file.Path) {
		return true
	}
	if p.oldLock[path] != "" {
		return false
	}
	existing, err := disk.ReadFile(disk.Dir(p.root), path, maxSkillSize)
	if err != nil {
		return false
	}
	content, err := source.file.Source.Tree.ReadPromptFile(source.file.Path)
	return err == nil && slices.Equal(existing, content)
}
