package climpt

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/internal/dependency"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
	"github.com/climpt-go/climpt/frontmatter2schema/parallel"
)

// loader derives a snapshot from its predecessor. It repeats only the listings
// and parses whose dependencies have changed.
type loader struct {
	selection
	catalog *Catalog
	changes dependency.Changes
	checker *dependency.Checker
	// ignoresCache is set if no cache file may be read.
	ignoresCache bool
	// isWatched makes the load prepare what the next edit would otherwise wait for.
	isWatched bool
	progress  progress

	sources []breakdown.Source
	// getRegistry returns the current registries, with their entries.
	getRegistry func() *registryRecord
	// hasRegistryChanged and haveSourcesChanged compare with the previous snapshot.
	hasRegistryChanged, haveSourcesChanged bool
	// isModified is set when the cache file of the previous snapshot is out of date.
	isModified atomic.Bool
}

// newLoader returns a loader for one load. onAccess may be nil; see [dependency.NewChecker].
func (c *Catalog) newLoader(selected selection, changes dependency.Changes, onAccess func(dependency.Dependency)) *loader {
	return &loader{
		selection: selected,
		catalog:   c,
		changes:   changes,
		checker:   dependency.NewChecker(c.project.Tree(), changes, onAccess),
		isWatched: onAccess != nil,
	}
}

// loadFirstSnapshot loads a selection that has no snapshot in memory, through the cache.
func (c *Catalog) loadFirstSnapshot(ctx context.Context, selected selection, ignoresCache bool) (*snapshot, error) {
	l := c.newLoader(selected, dependency.Changes{IsUnbounded: true}, nil)
	l.ignoresCache = ignoresCache
	l.progress.report = c.options.Progress
	defer l.progress.finish()
	file := c.getSnapshotFile(selected)
	var cached *snapshot
	if !ignoresCache {
		cached = readSnapshot(file, selected.agent)
	}
	loaded, err := l.loadSnapshot(ctx, cached)
	if err != nil {
		return nil, err
	}
	if file != nil && l.isModified.Load() && (cached != nil || loaded.library.CountNames() > 0) {
		loaded.writeTo(file)
	}
	return loaded, nil
}

// loadSnapshot returns the current snapshot. previous may be nil.
func (l *loader) loadSnapshot(ctx context.Context, previous *snapshot) (*snapshot, error) {
	if err := l.catalog.validateAgent(l.agent); err != nil {
		return nil, err
	}
	previous = cmp.Or(previous, &snapshot{})
	// Sources are cheap to list, and installing a package changes no file that has been read.
	var problems frontmatter.Diagnostics
	l.sources, problems = l.catalog.project.ListSources()
	next := &snapshot{sourcesHash: hashSources(l.sources)}
	l.haveSourcesChanged = next.sourcesHash != previous.sourcesHash
	next.registry = l.checkRegistry(previous.registry)

	profileNames := listProfileNames(l.observeProject(l.checker.NewRecorder(dependency.Set{})), l.selection)
	next.profiles = make([]*profileRecord, len(profileNames))
	jobsByProfile := make([][]parseJob, len(profileNames))
	parallel.ForEachIndex(len(profileNames), func(index int) {
		if ctx.Err() == nil {
			next.profiles[index], jobsByProfile[index] = l.updateProfile(profileNames[index], previous.findProfile(profileNames[index]))
		}
	})
	jobs := slices.Concat(jobsByProfile...)
	if l.hasRegistryChanged || len(jobs) > 0 || l.isWatched {
		// If the registries changed during this load, the previous record makes the next one notice.
		if current := l.getRegistry(); next.registry == nil || current.dependencies.HasSameResults(next.registry.dependencies) {
			next.registry = current
		}
	}
	l.runParseJobs(ctx, jobs)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if l.haveSourcesChanged || !slices.EqualFunc(next.profiles, previous.profiles, func(a, b *profileRecord) bool { return a.name == b.name }) {
		l.isModified.Store(true)
	}
	for index, profile := range next.profiles {
		if l.isWatched || profile.commandScope != nil {
			next.profiles[index] = profile.addCommandScope(jobsByProfile[index])
		}
	}
	next.library = l.assembleLibrary(next, previous, problems)
	return next, nil
}

func (s *snapshot) findProfile(name string) *profileRecord {
	index, found := slices.BinarySearchFunc(s.profiles, name, func(p *profileRecord, name string) int { return strings.Compare(p.name, name) })
	if !found {
		return nil
	}
	return s.profiles[index]
}

func hashSources(sources []breakdown.Source) hash {
	var texts []string
	for _, source := range sources {
		texts = appendSource(texts, source)
	}
	return computeHash(texts...)
}

func appendSource(texts []string, source breakdown.Source) []string {
	return append(texts, source.Name, source.Format.Name(), source.Tree.Directory(), strconv.Itoa(int(source.Tree.Kind())))
}

// observeProject returns the resolver of the loader's sources, whose accesses recorder records.
func (l *loader) observeProject(recorder *dependency.Recorder) *breakdown.Project {
	sources := slices.Clone(l.sources)
	for index := range sources {
		sources[index].Tree = recorder.ObserveTree(sources[index].Tree)
	}
	return newResolver(sources)
}

// newResolver returns the resolver of sources, without the problems of listing them.
func newResolver(sources []breakdown.Source) *breakdown.Project {
	return breakdown.NewProject(sources[0].Tree, func() ([]breakdown.Source, frontmatter.Diagnostics) { return sources[1:], nil })
}

// assembleLibrary returns the library of next, which is that of previous if nothing in it has changed.
func (l *loader) assembleLibrary(next, previous *snapshot, sourceProblems frontmatter.Diagnostics) *Library {
	next.sourceProblems = sourceProblems
	hasSameRecords := next.registry == previous.registry && slices.Equal(next.profiles, previous.profiles)
	if hasSameRecords && hasSameProblems(sourceProblems, previous.sourceProblems) {
		return previous.library
	}
	entries, problems := next.listEntries()
	problems = append(problems, sourceProblems...).SortAndDeduplicate()
	hasSameEntries := previous.library != nil && slices.Equal(entries, previous.library.entries)
	if hasSameEntries && hasSameProblems(problems, previous.library.Problems) {
		return previous.library
	}
	library := newLibrary(l.agent, entries, problems, l.includesShadowed)
	if hasSameEntries {
		library.getIndex = previous.library.getIndex
		return library
	}
	l.isModified.Store(true)
	library.deriveIndex(previous.library)
	return library
}

// checkRecord checks a record's dependencies, and reports whether its computation has to be repeated.
func (l *loader) checkRecord(r *record) (result dependency.Result, isStale bool) {
	result = l.checker.CheckSet(r.dependencies)
	// An access that has failed may never compare equal, which must not make every process write the cache.
	if result.Status != dependency.Unchanged && !r.hasProblems {
		l.isModified.Store(true)
	}
	return result, !result.Status.IsValid() || r.hasProblems && l.changes.ContainsAny(r.dependencies)
}

// listProfileNames returns the sorted profiles that have the selected commands.
func listProfileNames(project *breakdown.Project, selected selection) []string {
	var names []string
	for _, profile := range project.ListProfiles() {
		isSelected := selected.pattern.Profile == "" || profile.Name == breakdown.FormatProfile(selected.agent, selected.pattern.Profile)
		// The commands of the default profile have two words, so the catalog has no name for them.
		if profile.Agent == selected.agent && profile.Name != breakdown.DefaultProfile && isSelected {
			names = append(names, profile.Name)
		}
	}
	return names
}
