package frontmatter2schema

import (
	"context"
	"time"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// Result is the outcome of a run.
type Result struct {
	Value     *Value   // the output, for [Encode]; nil after an error
	Items     []Item   // the elements of {@items}
	Documents int      // how many files had frontmatter and were selected
	Skipped   []string // the other files
	Problems  Problems // warnings and errors, sorted by path and position
}

// Item is one element of the part.
type Item struct {
	Document *Document // its origin; nil if a filter constructed it
	Data     *Value    // after mapping, flattening and filtering
	Rendered *Value    // after the item template
}

// run is the state of steps 3 to 6.
type run struct {
	*Schema
	options   *Options
	timestamp *Value
	problems  Problems

	documentCount int
	skippedPaths  []string

	items        []Item
	itemList     *Value // the Data of items
	soleDocument *Value // the document's data, if there is exactly one
	// aggregate is what the container template sees: soleDocument, itemList at
	// the path of each part, and the derived values.
	aggregate        *Value
	aggregateFilters []nestedProperty // the properties whose filter applies to aggregate
}

func newRun(schema *Schema, options *Options) *run {
	options = getOptionsOrDefault(options)
	now := options.Now
	if now.IsZero() {
		now = time.Now()
	}
	timestamp := frontmatter.NewString(now.UTC().Format("2006-01-02T15:04:05.000Z"))
	return &run{Schema: schema, options: options, timestamp: timestamp}
}

func (r *run) reportProblems(problems ...frontmatter.Diagnostic) {
	r.problems = append(r.problems, problems...)
}

func (r *run) reportError(path string, pos frontmatter.Pos, format string, args ...any) {
	r.reportProblems(frontmatter.NewDiagnostic(path, pos, format, args...))
}

func (r *run) reportWarning(path string, pos frontmatter.Pos, format string, args ...any) {
	r.reportProblems(frontmatter.NewDiagnostic(path, pos, format, args...).AsWarning())
}

// Assemble builds the output from documents that s read or parsed. It does not
// modify them, so they can be reused. options may be nil.
//
// If any problem is an error, the error is the Result's [Problems]. The Result is
// nil only if ctx ends the run.
func (s *Schema) Assemble(ctx context.Context, documents []*Document, options *Options) (*Result, error) {
	r := newRun(s, options)
	r.reportProblems(s.warnings...)
	r.gatherItems(documents)
	r.validatePart()
	output := r.renderOutput(ctx)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if r.options.Strict {
		r.problems = r.problems.PromoteWarnings()
	}
	result := &Result{
		Items:     r.items,
		Documents: r.documentCount,
		Skipped:   r.skippedPaths,
		Problems:  r.problems.SortAndDeduplicate(),
	}
	if err := result.Problems.Err(); err != nil {
		return result, err
	}
	result.Value = output
	return result, nil
}

// renderOutput does steps 4 to 6.
func (r *run) renderOutput(ctx context.Context) *Value {
	if r.containerTemplate == nil {
		r.reportError(r.path, frontmatter.Pos{},
			`there is no container template: set x-template or pass --template; the simplest is a file that contains "{@items}"`)
		return nil
	}
	renderedItems := r.renderItems(ctx)
	derivedValues := r.deriveValues(renderedItems)
	return r.renderContainer(renderedItems, derivedValues)
}
