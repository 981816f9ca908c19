package check

import (
	"slices"
	"strings"
	"sync"

	meta "github.com/yuin/goldmark-meta"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	"gopkg.in/yaml.v2"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// getYAML11Parser reads frontmatter as the Markdown tools that follow YAML 1.1 do. Its
// result is used only for comparison.
var getYAML11Parser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(parser.WithBlockParsers(util.Prioritized(meta.NewParser(), 0)))
})

// checkYAML11 warns of each string that YAML 1.1 reads as a boolean or a number.
func (c *checker) checkYAML11(prompt *breakdown.Prompt) {
	if !containsAmbiguousString(prompt.Metadata) {
		return
	}
	source := prompt.MetadataSource
	state := parser.NewContext()
	getYAML11Parser().Parse(text.NewReader([]byte("---\n"+source.Text+"---\n")), parser.WithContext(state))
	c.compareWithYAML11(source.Path, prompt.Metadata, meta.GetItems(state))
}

// containsAmbiguousString is a filter that avoids the second parse for most files.
func containsAmbiguousString(value *frontmatter.Value) bool {
	if value == nil {
		return false
	}
	hasAmbiguousField := slices.ContainsFunc(value.Fields, func(field frontmatter.Field) bool {
		return isAmbiguousString(field.Key) || containsAmbiguousString(field.Value)
	})
	return hasAmbiguousField || slices.ContainsFunc(value.Items, containsAmbiguousString) ||
		value.Is(frontmatter.String) && isAmbiguousString(value.Text)
}

func isAmbiguousString(scalar string) bool {
	switch scalar {
	case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "n", "N", "no", "No", "NO", "off", "Off", "OFF":
		return true
	}
	// A string that YAML 1.2 would resolve to another kind must be quoted.
	return strings.IndexAny(scalar, "0123456789+-.") == 0 && !strings.Contains(scalar, " ") && frontmatter.Resolve(scalar) == frontmatter.String
}

func (c *checker) compareWithYAML11(path string, value *frontmatter.Value, other any) {
	switch other := other.(type) {
	case yaml.MapSlice:
		if len(other) == len(value.Fields) {
			c.compareFieldsWithYAML11(path, value.Fields, other)
		}
	case []any:
		if len(other) == len(value.Items) {
			for index, item := range value.Items {
				c.compareWithYAML11(path, item, other[index])
			}
		}
	case bool, int, int64, uint64, float64:
		if value.Is(frontmatter.String) {
			c.reportWarning(path, value.Pos, "%s is a string here, but %v in tools that follow YAML 1.1: quote it", value.Text, other)
		}
	}
}

func (c *checker) compareFieldsWithYAML11(path string, fields []frontmatter.Field, others yaml.MapSlice) {
	for index, field := range fields {
		other := others[index]
		if key, isString := other.Key.(string); isString && key != field.Key {
			return // A merge key has changed the order.
		}
		if frontmatter.Resolve(field.Key) == frontmatter.String {
			c.compareWithYAML11(path, &frontmatter.Value{Kind: frontmatter.String, Pos: field.Pos, Text: field.Key}, other.Key)
		}
		c.compareWithYAML11(path, field.Value, other.Value)
	}
}
