package format

import (
	"strings"

	"github.com/climpt-go/climpt/breakdown"
)

// userRequestText replaces the input in a client that has no placeholder for it.
const userRequestText = "(the user's request)"

// Target is a client for which 'climpt export' writes files.
type Target struct {
	Name string
	// Directory has the written files. It is relative to the project root, with forward slashes.
	Directory string
	// TakesSkills is set if each prompt is a skill's directory.
	TakesSkills bool

	otherDirectory string // also read by the client; may be empty
	suffix         string
	nameRule       nameRule
	formatDocument func(Document) (string, error)
}

// Document is a rendered prompt, in no client's syntax.
type Document struct {
	Name string // a result of [Target.FormatName]
	// Description and ArgumentHint may be empty.
	Description, ArgumentHint string
	// Sections is the literal text before, between and after the occurrences of the input.
	Sections []string
	// IsUserOnly is set if a model must not invoke the prompt on its own.
	IsUserOnly   bool
	SourceFormat breakdown.Format
}

// ListTargets returns every target.
func ListTargets() []*Target {
	return []*Target{&skillTarget, &claudeTarget, &copilotTarget, &cursorTarget, &geminiTarget, &openCodeTarget}
}

// ListTargetNames returns the name of each of [ListTargets].
func ListTargetNames() []string {
	var names []string
	for _, target := range ListTargets() {
		names = append(names, target.Name)
	}
	return names
}

// ListClientDirectories returns the directories whose prompts the client reads without an export.
func (t *Target) ListClientDirectories() []string {
	if t.otherDirectory == "" {
		return []string{t.Directory}
	}
	return []string{t.Directory, t.otherDirectory}
}

// FormatName returns a name that is valid for the client.
func (t *Target) FormatName(name string) string { return t.nameRule.formatName(name) }

// FormatPath returns the path of the prompt file for a result of [Target.FormatName].
func (t *Target) FormatPath(name string) string { return t.Directory + "/" + name + t.suffix }

// ParsePath returns the name of the prompt to which a clean path belongs, if an export could write it.
func (t *Target) ParsePath(path string) (name string, isValid bool) {
	relativePath, isInside := strings.CutPrefix(path, t.Directory+"/")
	name, _, isNested := strings.Cut(relativePath, "/")
	if t.TakesSkills {
		return name, isInside && isNested
	}
	name, hasSuffix := strings.CutSuffix(name, t.suffix)
	return name, isInside && !isNested && hasSuffix
}

// FormatDocument returns the content of the client's file. The error wraps [ErrNoEscape].
func (t *Target) FormatDocument(document Document) (string, error) {
	document.Description = strings.Join(strings.Fields(document.Description), " ")
	return t.formatDocument(document)
}

// truncateText returns text with at most maxLength code points.
func truncateText(text string, maxLength int) string {
	length := 0
	lastOffset := 0
	for offset := range text {
		if length == maxLength {
			return text[:lastOffset] + "…"
		}
		lastOffset = offset
		length++
	}
	return text
}
