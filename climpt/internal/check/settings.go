package check

import (
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// checkSettings checks every settings file, since a profile need not have prompts to be used.
func (c *checker) checkSettings() {
	entries, err := c.tree.ReadDirectory(breakdown.ConfigDirectory)
	c.reportError(breakdown.ConfigDirectory, err)
	for _, entry := range entries {
		filePath := path.Join(breakdown.ConfigDirectory, entry.Name())
		fileName := norm.NFC.String(entry.Name())
		stem, isMisnamed := strings.CutSuffix(fileName, ".yaml")
		if isMisnamed {
			fileName = stem + ".yml"
		}
		profile, isSettings := breakdown.ParseSettingsFileName(fileName)
		switch {
		case isSettings && isMisnamed:
			c.reportWarning(filePath, fileStart, "is not read: the name of a settings file ends in .yml")
		case isSettings:
			_, err := c.tree.ReadSettings(profile)
			c.reportError(filePath, err)
			c.checkSettingsFile(filePath)
		}
	}
}

func (c *checker) checkSettingsFile(filePath string) {
	content, err := c.tree.ReadConfigFile(filePath, breakdown.MaxSettingsSize)
	if err != nil { // Reading the profile's settings has reported it.
		return
	}
	document, err := frontmatter.ParseYAML(content)
	c.reportError(filePath, err)
	c.checkSettingsKeys(filePath, document, "")
}

func (c *checker) checkSettingsKeys(filePath string, object *frontmatter.Value, parentKey string) {
	knownKeys := listSettingsKeys(parentKey)
	c.checkKeys(filePath, object, knownKeys)
	for _, key := range knownKeys {
		c.checkSettingsKeys(filePath, object.Get(key), key)
	}
}

// listSettingsKeys returns the keys that settings have under parentKey, which is empty for the top level.
func listSettingsKeys(parentKey string) []string {
	switch parentKey {
	case "":
		return []string{"working_dir", "app_prompt", "app_schema", "options", "params", "variables"}
	case "app_prompt", "app_schema":
		return []string{"base_dir"}
	case "options":
		return []string{"destination"}
	case "destination":
		return []string{"prefix"}
	case "params":
		return []string{"two"}
	case "two":
		return []string{"directiveType", "layerType"}
	case "directiveType", "layerType":
		return []string{"pattern", "errorMessage"}
	}
	return nil
}
