package check

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/format"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// checkSkill applies the Agent Skills specification. An invalid name or description, for
// which some clients skip a skill, is an error. Any other violation is a warning.
func (c *checker) checkSkill(prompt *breakdown.Prompt) {
	path := prompt.File.FormatPath()
	metadata := prompt.Metadata
	if violation := findSkillNameViolation(metadata.Get("name"), filepath.Base(filepath.Dir(prompt.File.Path))); violation != "" {
		c.report(frontmatter.NewDiagnostic(path, findPosition(metadata, "name"), "the skill's name %s", violation))
	}
	description := strings.TrimSpace(metadata.Get("description").String())
	position := findPosition(metadata, "description")
	if length := utf8.RuneCountInString(description); length == 0 {
		c.report(frontmatter.NewDiagnostic(path, position, "the skill's description is required, and must be a string"))
	} else if length > format.MaxSkillDescriptionLength {
		c.report(frontmatter.NewDiagnostic(path, position, "the skill's description has %d characters, more than the limit of %d",
			length, format.MaxSkillDescriptionLength))
	}
	for _, field := range metadata.Entries() {
		if violation := findSkillFieldViolation(field); violation != "" {
			c.reportWarning(path, field.Pos, "the key %q %s", field.Key, violation)
		}
	}
}

func findSkillNameViolation(value *frontmatter.Value, directoryName string) string {
	name := norm.NFKC.String(strings.TrimSpace(value.String()))
	isInvalidCharacter := func(character rune) bool {
		return character != '-' && !unicode.IsLetter(character) && !unicode.IsNumber(character)
	}
	switch {
	case name == "":
		return "is required, and must be a string"
	case utf8.RuneCountInString(name) > format.MaxSkillNameLength:
		return fmt.Sprintf("must have at most %d characters", format.MaxSkillNameLength)
	case name != strings.ToLower(name) || strings.ContainsFunc(name, isInvalidCharacter):
		return "must have only lowercase letters, digits and hyphens, got " + name
	case strings.Contains("-"+name+"-", "--"):
		return "must not have a leading, trailing or doubled hyphen, got " + name
	case name != norm.NFKC.String(directoryName):
		return "must equal that of its directory, " + directoryName + ", got " + name
	}
	return ""
}

func findSkillFieldViolation(field frontmatter.Field) string {
	value := field.Value
	switch field.Key {
	case "name", "description":
	case "license", "allowed-tools":
		if !value.IsScalar() {
			return "must be a string in the Agent Skills specification"
		}
	case "compatibility":
		if !value.IsScalar() || utf8.RuneCountInString(value.Text) > format.MaxSkillCompatibilityLength {
			return fmt.Sprintf("must be a string of at most %d characters", format.MaxSkillCompatibilityLength)
		}
	case "metadata":
		hasCollection := slices.ContainsFunc(value.Entries(), func(entry frontmatter.Field) bool { return !entry.Value.IsScalar() })
		if !value.Is(frontmatter.Object) || hasCollection {
			return "must map strings to strings"
		}
	default:
		return "is not in the Agent Skills specification, so strict clients reject the skill"
	}
	return ""
}
