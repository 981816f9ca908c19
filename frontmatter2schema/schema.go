package frontmatter2schema

import (
	"cmp"
	"io/fs"
	"path"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// Schema is a compiled schema with its templates. It is safe for concurrent use.
type Schema struct {
	path          string
	files         []string
	defaultFormat Format
	warnings      Problems // about the schema itself; each run repeats them

	layout
	validators     []*jsonschema.Schema // of a document
	partValidators []*jsonschema.Schema // of the list of items; nil if it has no constraints

	containerTemplate *template
	itemTemplate      *template
	// usesDeclaredContainer is set if containerTemplate is the one that x-template names.
	usesDeclaredContainer bool
}

// CompileOptions are the optional settings of [Compile].
type CompileOptions struct {
	// Template names a container template that overrides x-template.
	Template string
	// TemplateFS contains Template. The default is the schema's file system.
	TemplateFS fs.FS
}

// Compile reads the named JSON or YAML schema, the files that it refers to and
// its templates. options may be nil. The error is [Problems].
//
// A schema without a container template can validate, but not generate.
func Compile(fsys fs.FS, name string, options *CompileOptions) (*Schema, error) {
	if options == nil {
		options = &CompileOptions{}
	}
	s := &Schema{path: path.Clean(name)}
	l := newLoader(fsys)
	root, err := l.loadRoot(s.path)
	if err != nil {
		return nil, err
	}
	// Each stage relies on the success of the one before.
	if len(l.problems) == 0 {
		s.layout = newLayout(l.mergeSchemas(root))
	}
	if len(l.problems) == 0 {
		s.compileValidators(l, root)
	}
	if len(l.problems) == 0 {
		s.readDefaultFormat(l, root)
		s.compileTemplates(l, root, options)
	}
	if len(l.problems) > 0 {
		return nil, l.problems.SortAndDeduplicate()
	}
	s.files = append(s.files, l.listFiles()...)
	s.warnings = l.warnings
	return s, nil
}

// ListFiles returns the schemas and templates in use, which an output must not replace.
func (s *Schema) ListFiles() []string { return slices.Clone(s.files) }

// GetTemplatePath returns the path of the container template, or "".
func (s *Schema) GetTemplatePath() string {
	if s.containerTemplate == nil {
		return ""
	}
	return s.containerTemplate.path
}

// GetDefaultFormat returns the schema's x-template-format, or JSON.
func (s *Schema) GetDefaultFormat() Format { return cmp.Or(s.defaultFormat, JSON) }

func (s *Schema) compileValidators(l *loader, root *Value) {
	compiler := l.newCompiler()
	// Compiling the root checks every file against its metaschema.
	if l.compileValidator(compiler, root) == nil {
		return
	}
	for _, branch := range l.branches {
		branch.validator = l.compileValidator(compiler, branch.sources[0])
	}
	for _, source := range s.part.sources {
		validator := l.compileValidator(compiler, source)
		if validator != nil && s.part.hasListConstraints {
			s.partValidators = append(s.partValidators, copyListConstraints(validator))
		}
	}
	if s.documentSchema == nil {
		return
	}
	for _, source := range s.documentSchema.sources {
		s.validators = append(s.validators, l.compileValidator(compiler, source))
	}
}

func (s *Schema) readDefaultFormat(l *loader, root *Value) {
	name := l.readStringDirective(root, "x-template-format")
	if name == "" {
		return
	}
	format, err := ParseFormat(name)
	if err != nil {
		l.reportError(root, root.Get("x-template-format").Pos, "x-template-format: %v", err)
	}
	s.defaultFormat = format
}

func (s *Schema) compileTemplates(l *loader, root *Value, options *CompileOptions) {
	itemPath := l.readStringDirective(root, "x-template-items")
	if itemPath != "" {
		s.itemTemplate = s.loadTemplate(l, l.fsys, resolveSiblingPath(s.path, itemPath), false)
	}
	declaredPath := l.readStringDirective(root, "x-template")
	if declaredPath != "" {
		declaredPath = resolveSiblingPath(s.path, declaredPath)
	}
	containerPath := cmp.Or(options.Template, declaredPath)
	if containerPath == "" {
		return
	}
	fsys := l.fsys
	if options.Template != "" && options.TemplateFS != nil {
		fsys = options.TemplateFS
	}
	s.containerTemplate = s.loadTemplate(l, fsys, containerPath, true)
	s.usesDeclaredContainer = containerPath == declaredPath
}

func (s *Schema) loadTemplate(l *loader, fsys fs.FS, name string, isContainer bool) *template {
	s.files = append(s.files, name)
	source, err := readValue(fsys, name)
	if err != nil {
		l.problems = append(l.problems, frontmatter.ConvertError(name, err))
		return nil
	}
	parsed, problems := parseTemplate(name, source, &s.layout, isContainer)
	l.problems = append(l.problems, problems...)
	return parsed
}
