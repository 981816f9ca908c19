package packages

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/climpt-go/climpt/climpt/format"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// ManifestPath is the manifest's path from the project root or the home directory.
const ManifestPath = ".agent/climpt/climpt.yml"

// Manifest is the content of climpt.yml.
type Manifest struct {
	Packages      []Package // in file order, which is their precedence
	Formats       []string  // the prompt formats to discover; nil means all
	ExportTargets []string  // the default targets of climpt export
}

// ReadManifest reads [ManifestPath]. A missing file is an empty manifest. An error
// is a [*frontmatter.Diagnostic].
//
// It validates the structure only. The values of a package are validated where
// the package is used, so that one invalid package does not disable the others.
func ReadManifest(fsys fs.FS) (*Manifest, error) {
	content, err := readStoredFile(fsys, ManifestPath)
	if err != nil {
		return nil, err
	}
	manifest, err := parseManifest(content)
	if err != nil {
		return nil, newFileError(ManifestPath, err)
	}
	return manifest, nil
}

func parseManifest(content []byte) (*Manifest, error) {
	manifest := &Manifest{}
	if len(content) == 0 {
		return manifest, nil
	}
	document, err := parseStoredFile(content, "version", "packages", "formats", "export")
	if err != nil {
		return nil, err
	}
	manifest.Formats, err = parseNameList(document, "formats", listFormatNames())
	if err != nil {
		return nil, err
	}
	manifest.ExportTargets, err = parseNameList(document, "export", format.ListTargetNames())
	if err != nil {
		return nil, err
	}
	entries := document.Get("packages")
	if err := validateMapping(entries, "packages"); err != nil {
		return nil, err
	}
	for _, entry := range entries.Entries() {
		if err := validatePackageEntry(entry, "git", "ref", "path"); err != nil {
			return nil, err
		}
		manifest.Packages = append(manifest.Packages, convertPackageEntry(entry))
	}
	return manifest, nil
}

func listFormatNames() []string {
	var names []string
	for _, known := range format.List(nil) {
		names = append(names, known.Name())
	}
	return names
}

// parseNameList returns the names under key, or nil if the key has no value.
func parseNameList(document *frontmatter.Value, key string, allowedNames []string) ([]string, error) {
	value := document.Get(key)
	if isAbsent(value) {
		return nil, nil
	}
	names := []string{}
	for _, item := range value.Elements() {
		if !slices.Contains(allowedNames, item.String()) {
			return nil, newPositionedError(item.Pos, "unknown value %q in %s: expected one of %s", item.String(), key, strings.Join(allowedNames, ", "))
		}
		names = append(names, item.String())
	}
	return names, nil
}

func convertPackageEntry(entry frontmatter.Field) Package {
	return Package{
		Name: entry.Key,
		Git:  entry.Value.Get("git").String(),
		Ref:  entry.Value.Get("ref").String(),
		Path: entry.Value.Get("path").String(),
		Pos:  entry.Pos,
	}
}

func (m *Manifest) findPackage(name string) (Package, bool) {
	for _, declared := range m.Packages {
		if declared.Name == name {
			return declared, true
		}
	}
	return Package{}, false
}
