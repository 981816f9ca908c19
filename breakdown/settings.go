package breakdown

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// Settings are the settings of a profile: the convention, overridden key by key by
// <profile>-app.yml and then by <profile>-user.yml in [ConfigDirectory].
type Settings struct {
	WorkingDirectory string // absolute
	PromptDirectory  string // absolute

	values settingValues
}

// settingValues are the values of one settings file, or of several merged. A zero field is absent.
type settingValues struct {
	workingDirectory  string
	promptDirectory   string
	schemaDirectory   string
	destinationPrefix string
	actionRule        wordRule
	targetRule        wordRule
	variables         *frontmatter.Value
}

// mergeDefaults returns v with each absent value taken from defaults.
func (v settingValues) mergeDefaults(defaults settingValues) settingValues {
	return settingValues{
		workingDirectory:  cmp.Or(v.workingDirectory, defaults.workingDirectory),
		promptDirectory:   cmp.Or(v.promptDirectory, defaults.promptDirectory),
		schemaDirectory:   cmp.Or(v.schemaDirectory, defaults.schemaDirectory),
		destinationPrefix: cmp.Or(v.destinationPrefix, defaults.destinationPrefix),
		actionRule:        v.actionRule.mergeDefaults(defaults.actionRule),
		targetRule:        v.targetRule.mergeDefaults(defaults.targetRule),
		variables:         mergeObjects(v.variables, defaults.variables),
	}
}

// mergeObjects returns the fields of overrides, and then those that only defaults has.
func mergeObjects(overrides, defaults *frontmatter.Value) *frontmatter.Value {
	if overrides == nil || defaults == nil {
		return cmp.Or(overrides, defaults)
	}
	merged := &frontmatter.Value{Kind: frontmatter.Object}
	seen := map[string]bool{}
	for _, object := range []*frontmatter.Value{overrides, defaults} {
		for _, field := range object.Fields {
			if !seen[field.Key] {
				seen[field.Key] = true
				merged.Fields = append(merged.Fields, field)
			}
		}
	}
	return merged
}

// ReadSettings returns the current settings of a profile.
func (t *FileTree) ReadSettings(profile string) (*Settings, error) {
	values, err := t.readSettingValues(profile)
	if err != nil {
		return nil, err
	}
	if values.workingDirectory == "" || values.promptDirectory == "" || values.schemaDirectory == "" {
		values = values.mergeDefaults(t.findConvention(profile))
	}
	workingDirectory := t.findPath(t.directory, values.workingDirectory)
	return &Settings{
		WorkingDirectory: workingDirectory,
		PromptDirectory:  t.findPath(workingDirectory, values.promptDirectory),
		values:           values,
	}, nil
}

// readSettingValues merges the settings files of a profile.
func (t *FileTree) readSettingValues(profile string) (settingValues, error) {
	var merged settingValues
	if err := validateWord("profile", profile); err != nil {
		return merged, err
	}
	for _, path := range t.listSettingsPaths(profile) {
		values, err := t.readSettingsFile(path)
		if err != nil {
			return merged, err
		}
		merged = values.mergeDefaults(merged)
	}
	return merged, nil
}

// listSettingsPaths returns the paths of a profile's settings files. The later overrides the earlier.
func (t *FileTree) listSettingsPaths(profile string) []string {
	paths := make([]string, len(settingsFileSuffixes))
	for index, suffix := range settingsFileSuffixes {
		paths[index] = t.findEntry(t.GetAbsolutePath(ConfigDirectory), profile+suffix)
	}
	return paths
}

// findConvention returns the directories of a profile that has no settings files:
// those of the first conventional location whose prompt directory exists.
func (t *FileTree) findConvention(profile string) settingValues {
	standard := newConvention(AgentDirectory, profile)
	if t.hasPromptDirectory(standard) {
		return standard
	}
	for index, character := range profile {
		if character != '-' || !isValidWord(profile[:index]) || !isValidWord(profile[index+1:]) {
			continue
		}
		candidate := newConvention(path.Join(agentsDirectory, profile[:index]), profile[index+1:])
		if t.hasPromptDirectory(candidate) {
			return candidate
		}
	}
	// The list of agents may move an agent's directory.
	agents, _ := t.ListAgents() // The catalog reports an invalid list.
	for _, agent := range agents {
		directoryName, found := strings.CutPrefix(profile, FormatProfile(agent.Name, ""))
		candidate := newConvention(agent.Directory, directoryName)
		if found && isValidWord(directoryName) && t.hasPromptDirectory(candidate) {
			return candidate
		}
	}
	if profile == DefaultProfile {
		return settingValues{workingDirectory: ".", promptDirectory: PromptDirectoryName, schemaDirectory: "schema"}
	}
	topLevel := newConvention(".", profile)
	if t.hasTopLevelProfiles() && t.hasPromptDirectory(topLevel) {
		return topLevel
	}
	return standard
}

func newConvention(workingDirectory, directoryName string) settingValues {
	return settingValues{
		workingDirectory: workingDirectory,
		promptDirectory:  PromptDirectoryName + "/" + directoryName,
		schemaDirectory:  "schema/" + directoryName,
	}
}

func (t *FileTree) hasPromptDirectory(values settingValues) bool {
	workingDirectory := t.findPath(t.directory, values.workingDirectory)
	return t.IsDirectory(t.findPath(workingDirectory, values.promptDirectory))
}

// hasTopLevelProfiles reports whether the subdirectories of prompts/ are profiles. In a
// project on disk they are the actions of [DefaultProfile].
func (t *FileTree) hasTopLevelProfiles() bool { return t.kind == PackageTree || t.fsys != nil }

// normalizeSettingsPath accepts a path as written on any system.
func (t *FileTree) normalizeSettingsPath(written string) string {
	return filepath.ToSlash(expandHome(strings.ReplaceAll(written, `\`, "/"), t.homeDirectory))
}

// ValidateActionAndTarget returns an [ErrRefused] if a pattern of the profile refuses either word.
func (s *Settings) ValidateActionAndTarget(action, target string) error {
	if err := s.values.actionRule.validateWord("action", action); err != nil {
		return err
	}
	return s.values.targetRule.validateWord("target", target)
}
