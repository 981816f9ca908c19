// Package export writes a project's prompts as the files of other clients.
//
// [CreatePlan] computes every file and compares it with the disk and with export.lock, so that
// any conflict is known before [Plan.Apply] writes anything.
package export

import (
	"slices"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt"
	"github.com/climpt-go/climpt/climpt/format"
	"github.com/climpt-go/climpt/climpt/internal/export/lockfile"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
	"github.com/climpt-go/climpt/frontmatter2schema/parallel"
)

// Options select what is exported.
type Options struct {
	Targets []*format.Target
	// Names are short names, as 'climpt run' takes them. Without any, every prompt is exported.
	Names []string
}

// Plan is the changes that bring the targets' directories up to date.
type Plan struct {
	// Targets has one entry for each of [Options.Targets].
	Targets []*TargetPlan
	// Warnings name the prompts that are not exported, and the files of skills that are not copied.
	Warnings frontmatter.Diagnostics

	root             string
	oldLock, newLock lockfile.Lock
}

// TargetPlan is the part of a [Plan] for one target.
type TargetPlan struct {
	*format.Target
	// Entries are the exported prompts, sorted by command.
	Entries []*Entry

	resolvedDirectory string
	changes           []*change // sorted by path, removals last
}

// Entry is one prompt for one target.
type Entry struct {
	Command breakdown.Name
	// DelegationReason says why the file calls 'climpt run'. It is empty if the file has the prompt itself.
	DelegationReason string

	name   string // in the target
	source *source
	files  []outputFile
}

// CreatePlan plans the export of the project's and its packages' prompts. It writes nothing.
// The error is [frontmatter.Diagnostics], unless it concerns one of options.Names or a profile's settings.
func CreatePlan(catalog *climpt.Catalog, options Options) (*Plan, error) {
	catalog = catalog.WithoutHome()
	project := catalog.Project()
	plan := &Plan{root: project.Tree().Directory()}
	var err error
	plan.oldLock, err = readLock(project.Tree())
	if err != nil {
		return nil, err
	}
	files, diagnostics := catalog.ListFiles(climpt.DefaultAgent)
	// Without a source, the exported files of its prompts would seem to be left over.
	if len(diagnostics) > 0 {
		return nil, diagnostics.PromoteWarnings()
	}
	sources := listSources(files)
	if err := selectSources(project, sources, options.Names); err != nil {
		return nil, err
	}
	refusalWarnings, err := deselectRefusedSources(sources)
	if err != nil {
		return nil, err
	}
	if err := plan.addTargets(options.Targets, sources); err != nil {
		return nil, err
	}
	diagnostics = plan.createFiles(project, sources)
	if diagnostics.Err() != nil {
		return nil, diagnostics
	}
	plan.Warnings = slices.Concat(refusalWarnings, diagnostics)
	plan.compareFiles(len(options.Names) == 0)
	return plan, nil
}

// readLock refuses a lock file that lists a path which no export writes.
func readLock(tree *breakdown.FileTree) (lockfile.Lock, error) {
	lock, diagnostics := lockfile.Read(tree)
	targets := format.ListTargets()
	for path := range lock {
		isWritable := slices.ContainsFunc(targets, func(target *format.Target) bool {
			_, isValid := target.ParsePath(path)
			return isValid
		})
		if !isWritable {
			diagnostics = append(diagnostics, newDiagnostic(lockfile.Path,
				"path %q is outside the directories of the export targets, or is not a name that export writes", path))
		}
	}
	return lock, diagnostics.SortAndDeduplicate().Err()
}

// createFiles loads each prompt that a target needs, and sets the files of every entry.
func (p *Plan) createFiles(project *breakdown.Project, sources []*source) frontmatter.Diagnostics {
	diagnosticsBySource := make([]frontmatter.Diagnostics, len(sources))
	parallel.ForEachIndex(len(sources), func(index int) {
		diagnosticsBySource[index] = sources[index].createFiles(project)
	})
	for _, target := range p.Targets {
		target.Entries = slices.DeleteFunc(target.Entries, func(entry *Entry) bool { return len(entry.files) == 0 })
	}
	return slices.Concat(diagnosticsBySource...).SortAndDeduplicate()
}

func newDiagnostic(path, message string, args ...any) frontmatter.Diagnostic {
	return frontmatter.NewDiagnostic(path, frontmatter.Pos{}, message, args...)
}
