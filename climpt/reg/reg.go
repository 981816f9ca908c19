// Package reg generates an agent's registry.json from the frontmatter of its prompt files.
//
// It adds three things to frontmatter2schema: default paths with a built-in schema, a rule
// for which files are commands, and a normalization that gives the output the format of a
// registry whatever the project's schema and templates produce.
package reg

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	f2s "github.com/climpt-go/climpt/frontmatter2schema"
	"github.com/climpt-go/climpt/frontmatter2schema/disk"
)

// nonPromptMarkdownGlob matches .mdx and .mdc, which the schema engine reads but which are never prompts.
const nonPromptMarkdownGlob = "*.[mM][dD][xXcC]"

// reservedKeys are Climpt's own frontmatter keys, which a project's schema need not declare.
var reservedKeys = []string{"defaults", "template", "input", "model", "config", "examples"}

// Generator generates one agent's registry. It is safe for concurrent use.
type Generator struct {
	// Input and Output are the resolved paths, relative to [Paths.WorkingDirectory] or the [fs.FS].
	Input, Output string

	layout layout
	schema *f2s.Schema
}

// New resolves paths in the project at the absolute root, and compiles the schema. paths may be nil.
func New(root string, paths *Paths) (*Generator, error) {
	layout, err := newDiskLayout(root, getOrZero(paths))
	if err != nil {
		return nil, err
	}
	return newGenerator(layout)
}

// NewFS is like [New] for the project at the root of fsys, which contains .agent/climpt or just prompts.
// The generator cannot write or check a file: use [Result.JSON].
func NewFS(fsys fs.FS, paths *Paths) (*Generator, error) {
	return newGenerator(newFSLayout(fsys, getOrZero(paths)))
}

func newGenerator(layout layout) (*Generator, error) {
	schema, err := layout.compileSchema()
	if err != nil {
		return nil, err
	}
	return &Generator{Input: layout.resolveInput(), Output: layout.resolveOutput(), layout: layout, schema: schema}, nil
}

func getOrZero[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

// Result is the result of a run.
type Result struct {
	JSON     []byte       // the registry; nil after an error
	Problems f2s.Problems // warnings and errors, ordered by path and position
	Skipped  []string     // the files that are not commands

	entries []entry
}

// CountCommands returns the length of [Result.Commands].
func (r *Result) CountCommands() int { return len(r.entries) }

// Commands returns the commands of the registry. After an error it returns those
// that have a complete name, with defaults for their invalid fields.
func (r *Result) Commands() []Command {
	commands := make([]Command, len(r.entries))
	for index, entry := range r.entries {
		command := newCommand(entry.value)
		command.Path = entry.document.Path
		command.Title = entry.getSourceValue("title").String()
		commands[index] = command
	}
	return commands
}

// Generate reads the prompt files and builds the registry, without writing it. options may be nil.
// If any problem is an error, the error is [Result.Problems]. The result is nil only if ctx is done.
func (g *Generator) Generate(ctx context.Context, options *f2s.Options) (*Result, error) {
	engineOptions := createEngineOptions(options)
	if g.layout.paths.Input == "" {
		engineOptions.Exclude = append(slices.Clip(engineOptions.Exclude), nonPromptMarkdownGlob)
	}
	fsys := g.confineInput(engineOptions)
	generated, err := g.schema.Generate(ctx, fsys, []string{g.Input}, engineOptions)
	if generated == nil {
		return nil, err
	}
	return g.buildResult(generated, engineOptions)
}

// GenerateEmpty builds a registry without commands. For [Generator.Generate], an input without files is an error.
func (g *Generator) GenerateEmpty(ctx context.Context) (*Result, error) {
	engineOptions := createEngineOptions(nil)
	generated, err := g.schema.Assemble(ctx, nil, engineOptions)
	if generated == nil {
		return nil, err
	}
	return g.buildResult(generated, engineOptions)
}

// Write replaces the output atomically, unless it already has the same content. It refuses an output
// that resolves outside the project or into .git, unless [Paths] names that location explicitly.
func (g *Generator) Write(result *Result) error {
	return g.writeOrCheck(result, disk.OutputOptions{
		ProtectedPaths: g.schema.ListFiles(),
		RootDirectory:  g.layout.getWriteRoot(g.Output),
	})
}

// Check returns an error if the output is missing or differs from what [Generator.Write] would write.
func (g *Generator) Check(result *Result) error {
	return g.writeOrCheck(result, disk.OutputOptions{CheckOnly: true})
}

func (g *Generator) writeOrCheck(result *Result, options disk.OutputOptions) error {
	if g.layout.workingDirectory == "" {
		return fmt.Errorf("a generator from NewFS has no output file: %w", errors.ErrUnsupported)
	}
	if result.JSON == nil {
		return errors.New("the result has errors, so it contains no registry")
	}
	return g.layout.workingDirectory.WriteOrCheckOutput(g.Output, result.JSON, options)
}

// createEngineOptions returns a copy of options, which may be nil, with the rules of a registry.
func createEngineOptions(options *f2s.Options) *f2s.Options {
	engineOptions := getOrZero(options)
	engineOptions.YAMLOnly = true
	engineOptions.WarnOnUndeclaredKeys = true
	engineOptions.ReservedKeys = slices.Concat(engineOptions.ReservedKeys, reservedKeys)
	isSelected := engineOptions.Select
	engineOptions.Select = func(document *f2s.Document) bool {
		return isCommand(document) && (isSelected == nil || isSelected(document))
	}
	return &engineOptions
}

// isCommand also accepts a file that has only c2 or c3, so that its missing c1 is
// reported, unless the file is an agent's step prompt.
func isCommand(document *f2s.Document) bool {
	hasKey := func(key string) bool {
		return document.Data.Get(key) != nil || document.Frontmatter.Get(key) != nil
	}
	return hasKey("c1") || (hasKey("c2") || hasKey("c3")) && !hasKey("stepId")
}

func (g *Generator) buildResult(generated *f2s.Result, options *f2s.Options) (*Result, error) {
	normalizer := normalizer{layout: &g.layout, templatePath: g.schema.GetTemplatePath(), problems: generated.Problems}
	registry := normalizer.normalizeRegistry(generated)

	problems := normalizer.problems
	for index := range problems {
		if problems[index].Path == g.Input && !g.layout.hasPath(g.layout.agentDirectory) {
			problems[index].Message += ": change to the project's directory, or run 'climpt init'"
		}
	}
	if options.Strict {
		problems = problems.PromoteWarnings()
	}
	result := &Result{Problems: problems.SortAndDeduplicate(), Skipped: generated.Skipped, entries: normalizer.entries}
	if err := result.Problems.Err(); err != nil {
		return result, err
	}
	var err error
	result.JSON, err = f2s.Encode(registry, f2s.JSON)
	return result, err
}
