package frontmatter2schema

import (
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// loader reads a schema and the files that it refers to. It resolves every reference
// itself, because a $ref may be a file path whatever $id says, and because mapping
// needs the targets too. The validator receives only resolved references, so it
// never accesses a file or the network.
type loader struct {
	fsys      fs.FS
	files     []schemaFile
	resources []*schemaResource
	locations map[*Value]schemaLocation // of each subschema

	// URLs are resolved last, since one can be the $id of a file that is not loaded yet.
	pendingPaths []reference
	pendingURLs  []reference
	targets      map[*Value]*Value    // of each subschema's $ref
	resolvedURLs map[reference]string // as the validator receives them

	mergedSchemas map[string]*mergedSchema // by their sources
	branches      []*mergedSchema          // of every anyOf and oneOf

	problems Problems
	warnings Problems
}

type schemaFile struct {
	path     string
	resource *schemaResource
}

// schemaLocation is a JSON pointer, in URL form, into one of the loader's files.
type schemaLocation struct {
	fileIndex int
	pointer   string
	resource  *schemaResource // the innermost one that contains the location
}

// validatorURLPrefix and a file's index make the URL that the validator knows it by.
const validatorURLPrefix = "schema:///"

func formatFileURL(fileIndex int) string { return validatorURLPrefix + strconv.Itoa(fileIndex) }

func (l schemaLocation) formatURL() string { return formatFileURL(l.fileIndex) + "#" + l.pointer }

func (l schemaLocation) appendKey(key string) schemaLocation {
	key = strings.ReplaceAll(key, "~", "~0")
	key = strings.ReplaceAll(key, "/", "~1")
	l.pointer += "/" + url.PathEscape(key)
	return l
}

func newLoader(fsys fs.FS) *loader {
	return &loader{
		fsys:          fsys,
		locations:     map[*Value]schemaLocation{},
		targets:       map[*Value]*Value{},
		resolvedURLs:  map[reference]string{},
		mergedSchemas: map[string]*mergedSchema{},
	}
}

// loadRoot loads the named schema and all that it refers to. It returns an error
// about that file itself, and adds any other to l.problems.
func (l *loader) loadRoot(name string) (*Value, error) {
	resource, err := l.loadFile(name)
	if err != nil {
		return nil, err
	}
	l.resolvePendingReferences()
	return resource.root, nil
}

// loadFile reads and indexes the named file on first use.
func (l *loader) loadFile(name string) (*schemaResource, error) {
	index := slices.IndexFunc(l.files, func(file schemaFile) bool { return file.path == name })
	if index >= 0 {
		return l.files[index].resource, nil
	}
	root, err := ReadValue(l.fsys, name)
	if err != nil {
		return nil, err
	}
	fileIndex := len(l.files)
	resource := newFileResource(root, fileIndex)
	l.files = append(l.files, schemaFile{path: name, resource: resource})
	l.resources = append(l.resources, resource)
	l.indexSchema(root, schemaLocation{fileIndex: fileIndex, resource: resource})
	return resource, nil
}

// indexSchema records the locations, resources, anchors and references in schema.
func (l *loader) indexSchema(schema *Value, location schemaLocation) {
	if _, isIndexed := l.locations[schema]; isIndexed {
		return
	}
	if embedded := newEmbeddedResource(schema, location.resource, len(l.resources)); embedded != nil {
		l.resources = append(l.resources, embedded)
		location.resource = embedded
	}
	l.locations[schema] = location
	location.resource.addAnchors(schema)
	for _, field := range schema.Fields {
		switch field.Key {
		case "$ref", "$dynamicRef":
			l.queueReference(reference{schema: schema, keyword: field.Key})
		case "properties", "patternProperties", "definitions", "$defs", "dependencies", "dependentSchemas":
			for _, member := range field.Value.Fields {
				l.indexSchema(member.Value, location.appendKey(field.Key).appendKey(member.Key))
			}
		case "items", "prefixItems", "additionalItems", "unevaluatedItems", "contains",
			"allOf", "anyOf", "oneOf", "not", "if", "then", "else",
			"additionalProperties", "unevaluatedProperties", "propertyNames", "contentSchema":
			l.indexSchema(field.Value, location.appendKey(field.Key))
			for index, member := range field.Value.Items {
				l.indexSchema(member, location.appendKey(field.Key).appendKey(strconv.Itoa(index)))
			}
		}
	}
}

func (l *loader) getRoot() *Value { return l.files[0].resource.root }

func (l *loader) listFiles() []string {
	paths := make([]string, len(l.files))
	for index, file := range l.files {
		paths[index] = file.path
	}
	return paths
}

func (l *loader) getFilePath(schema *Value) string {
	return l.files[l.locations[schema].fileIndex].path
}

// reportError reports a position in the file that contains schema.
func (l *loader) reportError(schema *Value, pos frontmatter.Pos, format string, args ...any) {
	l.problems = append(l.problems, frontmatter.NewDiagnostic(l.getFilePath(schema), pos, format, args...))
}

func (l *loader) reportWarning(schema *Value, pos frontmatter.Pos, format string, args ...any) {
	l.warnings = append(l.warnings, frontmatter.NewDiagnostic(l.getFilePath(schema), pos, format, args...).AsWarning())
}

// resolveSiblingPath resolves a path that is written in the file at filePath.
func resolveSiblingPath(filePath, writtenPath string) string {
	if path.IsAbs(writtenPath) {
		return path.Clean(writtenPath)
	}
	return path.Join(path.Dir(filePath), writtenPath)
}
