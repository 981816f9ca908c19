package frontmatter2schema

import (
	"fmt"
	"path"
	"strings"
)

// Format is an output format.
type Format string

// The output formats.
const (
	JSON     Format = "json"
	YAML     Format = "yaml"
	XML      Format = "xml"
	Markdown Format = "markdown"
)

// ParseFormat returns the format that has this name or file extension, without a dot.
func ParseFormat(name string) (Format, error) {
	format := DetectFormat("." + name)
	if format == "" || strings.Contains(name, ".") {
		return "", fmt.Errorf("unknown format %q: use json, yaml, xml or markdown", name)
	}
	return format, nil
}

// DetectFormat returns the format that a file's extension implies, or "".
func DetectFormat(fileName string) Format {
	switch strings.ToLower(path.Ext(fileName)) {
	case ".json":
		return JSON
	case ".yaml", ".yml":
		return YAML
	case ".xml":
		return XML
	case ".md", ".markdown":
		return Markdown
	}
	return ""
}

// Encode serializes value. Equal values give equal bytes. It fails for an unknown
// format, and for a character that XML cannot represent.
func Encode(value *Value, format Format) ([]byte, error) {
	switch format {
	case JSON:
		return value.AppendJSON(nil, true), nil
	case YAML:
		return appendYAML(nil, value, 0), nil
	case XML:
		return encodeXML(value)
	case Markdown:
		return appendMarkdown(nil, value, 1), nil
	}
	return nil, fmt.Errorf("unknown format %q", format)
}

func appendIndent(output []byte, depth int) []byte {
	for range depth {
		output = append(output, "  "...)
	}
	return output
}
