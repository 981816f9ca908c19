package reg

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	f2s "github.com/climpt-go/climpt/frontmatter2schema"
	"github.com/climpt-go/climpt/frontmatter2schema/disk"
)

//go:embed built-in
var builtInFiles embed.FS

const (
	builtInDirectory    = "built-in"
	schemaDirectoryName = "frontmatter-to-schema"
	schemaFileName      = "registry.schema.json"
	templateFileName    = "registry.template.json"
)

// schemaFile is a schema or a template, of the project or built in.
type schemaFile struct {
	fsys fs.FS
	name string
}

func getBuiltInFile(name string) schemaFile {
	return schemaFile{fsys: builtInFiles, name: path.Join(builtInDirectory, name)}
}

// newSchemaFile returns the file name in l.fsys. A schema of the project may come from a cloned repository,
// and its templates are copied into the registry, so it may refer only to files of the project.
func (l *layout) newSchemaFile(name string) schemaFile {
	confined := confinedFS{workingDirectory: l.workingDirectory, projectRoot: l.projectRoot}
	if l.workingDirectory != "" && confined.validateName(name) == nil {
		return schemaFile{fsys: confined, name: name}
	}
	return schemaFile{fsys: l.fsys, name: name}
}

// confinedFS is a [disk.HostFS] without the files outside projectRoot, in .git, or named .env*.
type confinedFS struct {
	workingDirectory disk.Dir
	projectRoot      string
}

func (c confinedFS) Open(name string) (fs.File, error) {
	if err := c.validateName(name); err != nil {
		return nil, err
	}
	return disk.HostFS{Dir: c.workingDirectory}.Open(name)
}

func (c confinedFS) validateName(name string) error {
	resolved, err := disk.ResolveInside(c.projectRoot, c.workingDirectory.GetAbsolutePath(name))
	if err == nil && disk.IsSensitiveName(filepath.Base(resolved)) {
		return disk.ErrOutsideRoot
	}
	return err
}

func (l *layout) compileSchema() (*f2s.Schema, error) {
	schema, err := l.findSchema()
	if err != nil {
		return nil, err
	}
	if l.paths.Template == "" {
		return f2s.Compile(schema.fsys, schema.name, nil)
	}

	template, err := l.findSchemaFile("--template", l.paths.Template)
	if err != nil {
		return nil, err
	}
	content, err := f2s.ReadValue(template.fsys, template.name)
	if err != nil {
		return nil, err
	}
	isSchema := content.Get("$schema") != nil || content.Get("properties") != nil || content.Get("x-template") != nil
	if !isSchema {
		return f2s.Compile(schema.fsys, schema.name, &f2s.CompileOptions{Template: template.name, TemplateFS: template.fsys})
	}
	if l.paths.Schema != "" {
		return nil, fmt.Errorf("--template names the schema %s, and --schema also names one: give only one", template.name)
	}
	return f2s.Compile(template.fsys, template.name, nil)
}

func (l *layout) findSchema() (schemaFile, error) {
	if l.paths.Schema != "" {
		return l.findSchemaFile("--schema", l.paths.Schema)
	}
	projectSchema := path.Join(l.agentDirectory, schemaDirectoryName, schemaFileName)
	if l.hasPath(projectSchema) {
		return l.newSchemaFile(projectSchema), nil
	}
	return getBuiltInFile(schemaFileName), nil
}

// findSchemaFile returns the file that the value of flagName names.
func (l *layout) findSchemaFile(flagName, given string) (schemaFile, error) {
	candidates := []string{l.resolvePath(given), path.Join(l.agentDirectory, schemaDirectoryName, filepath.ToSlash(given))}
	if index := slices.IndexFunc(candidates, l.hasPath); index >= 0 {
		return l.newSchemaFile(candidates[index]), nil
	}
	if given == schemaFileName || given == templateFileName {
		return getBuiltInFile(given), nil
	}
	return schemaFile{}, fmt.Errorf("%s %s: no such file at %s", flagName, given, strings.Join(candidates, " or "))
}
