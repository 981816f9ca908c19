package breakdown

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/dlclark/regexp2"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// MaxSettingsSize is the size limit, in bytes, of a settings file.
const MaxSettingsSize = 1 << 20

// settingsFileSuffixes end the names of a profile's files. The later file overrides the earlier.
var settingsFileSuffixes = [...]string{"-app.yml", "-user.yml"}

// settingsFile is a parsed settings file, with the content that it was parsed from.
type settingsFile struct {
	content []byte
	values  settingValues
}

// ParseSettingsFileName returns the profile that a settings file configures.
func ParseSettingsFileName(fileName string) (profile string, isSettings bool) {
	for _, suffix := range settingsFileSuffixes {
		profile, found := strings.CutSuffix(fileName, suffix)
		if found && isValidWord(profile) {
			return profile, true
		}
	}
	return "", false
}

// readSettingsFile reads a settings file, and parses it only if its content has changed.
func (t *FileTree) readSettingsFile(path string) (settingValues, error) {
	content, err := t.ReadConfigFile(path, MaxSettingsSize)
	if IsNotExist(err) {
		return settingValues{}, nil
	}
	if err != nil {
		return settingValues{}, newFileError(ErrSettings, t.FormatPath(path), err)
	}
	if cached, ok := t.settingsFiles.Load(path); ok && bytes.Equal(cached.(*settingsFile).content, content) {
		return cached.(*settingsFile).values, nil
	}
	values, err := t.parseSettings(content, t.FormatPath(path))
	if err != nil {
		return settingValues{}, newFileError(ErrSettings, t.FormatPath(path), err)
	}
	t.settingsFiles.Store(path, &settingsFile{content: content, values: values})
	return values, nil
}

func (t *FileTree) parseSettings(content []byte, displayPath string) (settingValues, error) {
	document, err := frontmatter.ParseYAML(content)
	if err != nil {
		return settingValues{}, err
	}
	decoder := settingsDecoder{document: document, displayPath: displayPath}
	values := settingValues{
		workingDirectory:  t.normalizeSettingsPath(decoder.getString("working_dir")),
		promptDirectory:   t.normalizeSettingsPath(decoder.getString("app_prompt", "base_dir")),
		schemaDirectory:   t.normalizeSettingsPath(decoder.getString("app_schema", "base_dir")),
		destinationPrefix: t.normalizeSettingsPath(decoder.getString("options", "destination", "prefix")),
		actionRule:        decoder.getWordRule("directiveType"),
		targetRule:        decoder.getWordRule("layerType"),
		variables:         decoder.getVariables(),
	}
	return values, decoder.firstError
}

// settingsDecoder takes typed values from a settings document, and records the first error.
type settingsDecoder struct {
	document    *frontmatter.Value
	displayPath string
	firstError  error
}

func (d *settingsDecoder) recordError(pos frontmatter.Pos, format string, args ...any) {
	if d.firstError == nil {
		d.firstError = new(frontmatter.NewDiagnostic(d.displayPath, pos, format, args...))
	}
}

func isBlank(value *frontmatter.Value) bool {
	return value == nil || value.Kind == frontmatter.Null || value.Kind == frontmatter.String && value.Text == ""
}

// getValue returns the value at the path of keys, or nil if it is blank or not of the expected kind.
func (d *settingsDecoder) getValue(expected frontmatter.Kind, keys ...string) *frontmatter.Value {
	value := d.document
	if len(keys) > 0 {
		lastIndex := len(keys) - 1
		value = d.getValue(frontmatter.Object, keys[:lastIndex]...).Get(keys[lastIndex])
	}
	if isBlank(value) {
		return nil
	}
	if value.Kind != expected {
		subject := cmp.Or(strings.Join(keys, "."), "the file")
		d.recordError(value.Pos, "%s must be %s, not %s", subject, expected.Describe(), value.Kind.Describe())
		return nil
	}
	return value
}

func (d *settingsDecoder) getString(keys ...string) string {
	return d.getValue(frontmatter.String, keys...).String()
}

func (d *settingsDecoder) getVariables() *frontmatter.Value {
	var fields []frontmatter.Field
	for _, field := range d.getValue(frontmatter.Object, "variables").Entries() {
		if !isBlank(field.Value) {
			fields = append(fields, field)
		}
	}
	if fields == nil {
		return nil
	}
	return &frontmatter.Value{Kind: frontmatter.Object, Fields: fields}
}

func (d *settingsDecoder) getWordRule(key string) wordRule {
	rule := wordRule{errorMessage: d.getString("params", "two", key, "errorMessage")}
	source := d.getValue(frontmatter.String, "params", "two", key, "pattern")
	if source == nil {
		return rule
	}
	pattern, err := regexp2.Compile(source.Text, regexp2.ECMAScript)
	if err != nil {
		d.recordError(source.Pos, "%s.pattern: %v", key, err)
		return rule
	}
	pattern.MatchTimeout = patternMatchTimeout
	rule.pattern = pattern
	rule.path = d.displayPath
	rule.pos = source.Pos
	return rule
}
