package frontmatter2schema

import (
	"io/fs"

	"github.com/climpt-go/climpt/frontmatter2schema/disk"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// maxSchemaSize is the size limit of a schema or template file.
const maxSchemaSize = 16 << 20

// ReadValue reads a schema or template: YAML if its extension says so, otherwise JSON.
// It refuses a file that is not regular or exceeds 16 MiB. The error is [Problems].
func ReadValue(fsys fs.FS, name string) (*Value, error) {
	value, err := readValue(fsys, name)
	if err != nil {
		return nil, Problems{frontmatter.ConvertError(name, err)}
	}
	return value, nil
}

func readValue(fsys fs.FS, name string) (*Value, error) {
	content, err := disk.ReadFile(fsys, name, maxSchemaSize)
	if err != nil {
		return nil, err
	}
	if DetectFormat(name) == YAML {
		return frontmatter.ParseYAML(content)
	}
	return frontmatter.ParseJSON(content)
}
