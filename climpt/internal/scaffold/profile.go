package scaffold

import (
	"fmt"
	"path/filepath"

	"github.com/climpt-go/climpt/breakdown"
)

const settingsFormat = `# The directories of this profile. Every key is optional.
working_dir: %s
app_prompt:
  base_dir: %s
app_schema:
  base_dir: %s
`

func formatSettingsPath(profile string) string {
	return breakdown.ConfigDirectory + "/" + profile + "-app.yml"
}

// qualifyName returns the name that renders the agent's command name, whose first word is c1.
func (s *scaffolder) qualifyName(name breakdown.Name) breakdown.Name {
	name.Profile = breakdown.FormatProfile(s.agent.Name, name.Profile)
	return name
}

// writeSettings writes the settings file that puts the prompts of c1 in the agent directory.
func (s *scaffolder) writeSettings(c1 string) error {
	content := fmt.Appendf(nil, settingsFormat,
		formatYAMLString(s.tree.FormatPath(s.agent.Directory)),
		formatYAMLString(breakdown.PromptDirectoryName+"/"+c1),
		formatYAMLString("schema/"+c1))
	return s.writeFile(formatSettingsPath(breakdown.FormatProfile(s.agent.Name, c1)), content)
}

// resolveTemplatePath returns the path for the file fileName of the agent's command name: in
// the prompt directory of an existing profile, and otherwise in the agent directory.
func (s *scaffolder) resolveTemplatePath(name breakdown.Name, fileName string) (string, error) {
	profile := s.qualifyName(name).Profile
	settings, err := s.tree.ReadSettings(profile)
	if err != nil {
		return "", err
	}
	directory := settings.PromptDirectory
	conventionalDirectory := s.tree.GetAbsolutePath(filepath.Join(breakdown.AgentDirectory, breakdown.PromptDirectoryName, profile))
	isConfigured := s.hasPath(formatSettingsPath(profile)) ||
		directory != conventionalDirectory && s.hasPath(breakdown.ConfigDirectory+"/"+profile+"-user.yml")
	isInUse := s.givenDirectory == "" && s.hasPath(directory)
	if !isConfigured && !isInUse {
		directory = filepath.Join(s.agent.Directory, breakdown.PromptDirectoryName, name.Profile)
	}
	return filepath.Join(directory, name.Action, name.Target, fileName), nil
}

// configureProfile writes a settings file if name does not yet resolve to the template at path,
// and warns if a pattern of the profile refuses name.
func (s *scaffolder) configureProfile(name breakdown.Name, path string) error {
	qualifiedName := s.qualifyName(name)
	settings, err := s.tree.ReadSettings(qualifiedName.Profile)
	if err != nil {
		return err
	}
	if err := settings.ValidateActionAndTarget(name.Action, name.Target); err != nil {
		s.addWarning(fmt.Sprintf("%q will be refused: %v", qualifiedName, err))
	}
	if filepath.Join(settings.PromptDirectory, name.Action, name.Target) == filepath.Dir(path) {
		return nil
	}
	return s.writeSettings(name.Profile)
}

// listCommandFiles returns the native files of the agent's command name.
func (s *scaffolder) listCommandFiles(name breakdown.Name) []breakdown.File {
	files, _ := breakdown.NewProject(s.tree, nil).ListFiles(s.qualifyName(name)) // resolveTemplatePath reports invalid settings.
	return files
}

// findVariantFile returns the path of a variant of the agent's command name, or "".
func (s *scaffolder) findVariantFile(name breakdown.Name, variant string) string {
	for _, file := range s.listCommandFiles(name) {
		if file.Variant == variant {
			return file.Path
		}
	}
	return ""
}
