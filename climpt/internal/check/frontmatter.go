package check

import (
	"slices"
	"strings"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/breakdown/spelling"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// checkFrontmatterKeys warns of a key that resembles a known key which the frontmatter lacks.
func (c *checker) checkFrontmatterKeys(prompt *breakdown.Prompt) {
	path := prompt.MetadataSource.Path
	metadata := prompt.Metadata
	c.checkKeys(path, metadata, removePresentKeys(metadata, "title", "description", "usage", "options"))
	c.checkKeys(path, metadata.Get("options"), removePresentKeys(metadata.Get("options"), "edition", "adaptation", "file", "stdin", "destination"))
	// These keys are case-sensitive.
	isPresent := func(key string) bool { return metadata.Get(key) != nil }
	c.checkKeys(path, metadata, slices.DeleteFunc([]string{"defaults", "template", "examples"}, isPresent))
	c.checkKeys(path, metadata.Get("input"), []string{"schema", "default"})
}

// removePresentKeys ignores letter case, as registry generation does.
func removePresentKeys(object *frontmatter.Value, keys ...string) []string {
	return slices.DeleteFunc(keys, func(key string) bool { return findField(object, key) != nil })
}

// checkKeys warns of each key of object that resembles one of knownKeys and is none of them.
func (c *checker) checkKeys(path string, object *frontmatter.Value, knownKeys []string) {
	if len(knownKeys) == 0 {
		return
	}
	for _, field := range object.Entries() {
		if slices.Contains(knownKeys, field.Key) {
			continue
		}
		if similar := spelling.FindSimilarWord(field.Key, knownKeys...); similar != "" {
			c.reportWarning(path, field.Pos, "the key %q has no effect: did you mean %s?", field.Key, similar)
		}
	}
}

// checkTruncatedValues warns of an unquoted title or description that " #" ends.
func (c *checker) checkTruncatedValues(prompt *breakdown.Prompt) {
	source := prompt.MetadataSource
	if !strings.Contains(source.Text, "#") {
		return
	}
	for _, key := range []string{"title", "description"} {
		field := findField(prompt.Metadata, key)
		if field == nil {
			continue
		}
		text := source.Text
		for range field.Pos.Line - source.Start.Line {
			_, text, _ = strings.Cut(text, "\n")
		}
		if comment := findTrailingComment(text, field); comment != "" {
			c.reportWarning(source.Path, field.Pos, "the %s ends before %q, which YAML reads as a comment: quote the value", key, comment)
		}
	}
}

// findTrailingComment returns the comment after a field's plain scalar. text starts at the field's line.
func findTrailingComment(text string, field *frontmatter.Field) string {
	_, rest, _ := strings.Cut(text, ":")
	if !field.Value.IsScalar() && !field.Value.Is(frontmatter.Null) {
		return ""
	}
	// Only a plain scalar is written as exactly its own words.
	for word := range strings.FieldsSeq(field.Value.String()) {
		var found bool
		rest, found = strings.CutPrefix(strings.TrimSpace(rest), word)
		if !found {
			return ""
		}
	}
	line, _, _ := strings.Cut(rest, "\n")
	if comment := strings.TrimSpace(line); strings.HasPrefix(comment, "#") {
		return comment
	}
	return ""
}

// countNameKeys returns how many of c1, c2 and c3 the frontmatter has.
func countNameKeys(metadata *frontmatter.Value) int {
	count := 0
	for _, key := range []string{"c1", "c2", "c3"} {
		if findField(metadata, key) != nil {
			count++
		}
	}
	return count
}

// findField ignores letter case, as registry generation does.
func findField(object *frontmatter.Value, key string) *frontmatter.Field {
	fields := object.Entries()
	for index := range fields {
		if strings.EqualFold(fields[index].Key, key) {
			return &fields[index]
		}
	}
	return nil
}

// findPosition returns the position of the value at a path of keys, or else of its nearest ancestor.
func findPosition(metadata *frontmatter.Value, keys ...string) frontmatter.Pos {
	position := fileStart
	for _, key := range keys {
		field := findField(metadata, key)
		if field == nil {
			break
		}
		metadata = field.Value
		position = metadata.Pos
	}
	return position
}
