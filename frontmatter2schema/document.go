package frontmatter2schema

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter/toml"
	"github.com/climpt-go/climpt/frontmatter2schema/parallel"
)

// Options are the settings of a run. A nil *Options means the defaults.
type Options struct {
	Strict  bool      // warnings are errors
	Lenient bool      // schema violations are warnings
	Now     time.Time // the value of {$timestamp}; the default is the current time

	// Exclude lists globs of files and directories for [Schema.Generate] to omit. A
	// glob with a slash matches a whole path, and any other a name at any depth.
	Exclude []string
	// WarnOnUndeclaredKeys drops a key that "additionalProperties: false" forbids
	// with a warning, as Lenient does, while other violations stay errors.
	WarnOnUndeclaredKeys bool
	// ReservedKeys lists top-level keys that such a schema drops without a diagnostic.
	ReservedKeys []string
	// YAMLOnly treats a file with TOML or JSON frontmatter as one without frontmatter.
	YAMLOnly bool

	// GetFrontmatter, if set, returns the frontmatter of a file that the caller has already
	// parsed, so that [Schema.Generate] does not read it. It is called concurrently.
	GetFrontmatter func(path string) (value *Value, found bool)
	// Select, if set, reports after mapping whether to keep a document. The others
	// are skipped without validation. It is called concurrently.
	Select func(*Document) bool
	// Progress, if set, is called after each file is read, by one goroutine at a time.
	Progress func(done, total int)
}

// listSyntaxes returns the frontmatter languages to accept beside YAML.
func (o *Options) listSyntaxes() []frontmatter.Syntax {
	if o.YAMLOnly {
		return nil
	}
	return []frontmatter.Syntax{toml.ParseFrontmatter, frontmatter.ParseJSONFrontmatter}
}

func getOptionsOrDefault(options *Options) *Options {
	if options == nil {
		return &Options{}
	}
	return options
}

// Document is one file after steps 1 and 2. Its body is not kept.
type Document struct {
	Path        string
	Frontmatter *Value // as written; nil if it is absent or unreadable
	Data        *Value // mapped to the schema; nil if the file gives no item
	Problems    Problems

	patternTimedOut bool
}

// Generate finds the inputs as [FindFiles] does, reads them and builds the output.
// Its results are those of [Schema.Assemble].
func (s *Schema) Generate(ctx context.Context, fsys fs.FS, inputs []string, options *Options) (*Result, error) {
	options = getOptionsOrDefault(options)
	paths, inputProblems := findFiles(fsys, inputs, options.Exclude)
	documents := s.readDocuments(ctx, fsys, paths, options)
	if len(inputProblems) > 0 {
		documents = append(documents, &Document{Problems: inputProblems})
	}
	return s.Assemble(ctx, documents, options)
}

// Parse maps and validates the Markdown text of one file. It does not access
// path, which is for diagnostics, {$path} and {$name}.
func (s *Schema) Parse(path string, text []byte, options *Options) *Document {
	return s.readDocument(path, bytes.NewReader(text), getOptionsOrDefault(options))
}

// Validate returns the errors and warnings of one file on its own. It does not
// apply the constraints on the list of all items, such as minItems.
func (s *Schema) Validate(path string, text []byte) Problems {
	r := newRun(s, nil)
	items := r.extractItems([]*Document{s.Parse(path, text, nil)})
	if s.part.filter != nil && s.part.flattenKey == "" {
		r.filterItems(items, s.part.filter) // reports a value that the filter cannot process
	}
	return r.problems.SortAndDeduplicate()
}

func (s *Schema) readDocuments(ctx context.Context, fsys fs.FS, paths []string, options *Options) []*Document {
	documents := make([]*Document, len(paths))
	// A pattern that timed out on one file is likely to do so on each of the others.
	var patternTimedOut atomic.Bool
	var progressMutex sync.Mutex
	doneCount := 0
	parallel.ForEachIndex(len(paths), func(index int) {
		if patternTimedOut.Load() || ctx.Err() != nil {
			documents[index] = &Document{Path: paths[index]}
			return
		}
		documents[index] = s.openDocument(fsys, paths[index], options)
		if documents[index].patternTimedOut {
			patternTimedOut.Store(true)
		}
		if options.Progress != nil {
			progressMutex.Lock()
			defer progressMutex.Unlock()
			doneCount++
			options.Progress(doneCount, len(paths))
		}
	})
	return documents
}

func (s *Schema) openDocument(fsys fs.FS, path string, options *Options) *Document {
	if options.GetFrontmatter != nil {
		if value, found := options.GetFrontmatter(path); found {
			return s.newDocument(path, value, options)
		}
	}
	file, err := fsys.Open(path)
	if err != nil {
		return newFailedDocument(path, err)
	}
	defer file.Close()
	return s.readDocument(path, file, options)
}

func newFailedDocument(path string, err error) *Document {
	return &Document{Path: path, Problems: Problems{frontmatter.ConvertError(path, err)}}
}

func (s *Schema) readDocument(path string, reader io.Reader, options *Options) *Document {
	value, err := frontmatter.Read(reader, options.listSyntaxes()...)
	if err != nil {
		return newFailedDocument(path, err)
	}
	return s.newDocument(path, value, options)
}

func (s *Schema) newDocument(path string, value *Value, options *Options) *Document {
	document := &Document{Path: path, Frontmatter: value}
	if value == nil {
		return document
	}
	err := recoverPatternTimeout(func() { s.mapAndValidate(document, options) })
	if err != nil {
		document.Data = nil
		document.Problems = Problems{frontmatter.ConvertError(path, err)}
		document.patternTimedOut = true
	}
	return document
}

// mapAndValidate does steps 1 and 2, unless they apply to the document's elements.
func (s *Schema) mapAndValidate(document *Document, options *Options) {
	mapper := newSchemaMapper(document.Path, options)
	document.Data = document.Frontmatter
	if !s.validatesElements {
		document.Data = mapper.mapValue(document.Frontmatter, s.documentSchema)
	}
	if options.Select != nil && !options.Select(document) {
		document.Data = nil
		return
	}
	if !s.validatesElements {
		document.Problems = slices.Concat(mapper.problems, s.validateData(document.Path, document.Data, options))
	}
}
