package climpt

import (
	"fmt"
	"slices"
	"sync"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/internal/cache"
	"github.com/climpt-go/climpt/climpt/internal/dependency"
	"github.com/climpt-go/climpt/climpt/internal/search"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// selection says which commands a library has.
type selection struct {
	agent            string
	pattern          breakdown.Name // normalized; an empty word matches any
	includesShadowed bool
}

// snapshot is a library, and the records from which the next load derives its successor.
// It is immutable, and shares its unchanged parts with its predecessor.
type snapshot struct {
	sourcesHash    hash
	sourceProblems frontmatter.Diagnostics
	registry       *registryRecord
	profiles       []*profileRecord // sorted by name
	library        *Library
}

// record is the part of a computation's record that does not depend on its output.
type record struct {
	dependencies dependency.Set
	// hasProblems makes every check of a dependency repeat the computation. So an error, which
	// may be temporary, is never cached, and a cache file need not hold problems.
	hasProblems bool
	problems    frontmatter.Diagnostics
}

func newRecord(recorder *dependency.Recorder, problems frontmatter.Diagnostics) record {
	return record{dependencies: recorder.BuildSet(), hasProblems: len(problems) > 0, problems: problems}
}

// profileRecord is the result of listing the files of one profile.
type profileRecord struct {
	record
	name     string
	commands []*commandRecord // sorted by name
	hasLinks bool             // in any of its directories
	// commandScope bounds the dependencies of commands. It is nil unless the library is watched.
	commandScope *dependency.Scope
}

// addCommandScope returns a record like p whose commandScope includes the results of jobs.
func (p *profileRecord) addCommandScope(jobs []parseJob) *profileRecord {
	if p.commandScope != nil && len(jobs) == 0 {
		return p
	}
	commands := p.commands
	if p.commandScope != nil {
		commands = nil
		for _, job := range jobs {
			commands = append(commands, job.result)
		}
	}
	scoped := *p
	scoped.commandScope = dependency.ExtendScope(p.commandScope, func(yield func(dependency.Set) bool) {
		for _, command := range commands {
			if !yield(command.dependencies) {
				return
			}
		}
	})
	return &scoped
}

// commandRecord is the result of parsing the files of one name.
type commandRecord struct {
	record
	name         breakdown.Name // as the resolver has it, with the agent's prefix
	fileCount    int
	filesHash    hash   // of the locations of its files
	linksHash    hash   // of the links on the paths of its files
	registryHash hash   // of its entries in the registries
	entry        *entry // nil if no file is listed
}

// listEntries returns the entries of the files and of the registries, sorted by name, and their problems.
func (s *snapshot) listEntries() ([]*entry, frontmatter.Diagnostics) {
	commandCount := 0
	for _, profile := range s.profiles {
		commandCount += len(profile.commands)
	}
	entries := make([]*entry, 0, commandCount)
	problems := slices.Clone(s.registry.problems)
	for _, profile := range s.profiles {
		problems = append(problems, profile.problems...)
		for _, command := range profile.commands {
			problems = append(problems, command.problems...)
			if command.entry != nil {
				entries = append(entries, command.entry)
			}
		}
	}
	fileEntries := entries
	for _, standalone := range s.registry.standaloneEntries {
		if _, hasFile := slices.BinarySearchFunc(fileEntries, standalone.name, compareEntryWithName); !hasFile {
			entries = append(entries, standalone)
		}
	}
	if len(entries) > len(fileEntries) {
		slices.SortFunc(entries, func(a, b *entry) int { return a.name.Compare(b.name) })
	}
	return entries, problems
}

// forEachDependency calls visit with every dependency.
func (s *snapshot) forEachDependency(visit func(dependency.Dependency)) {
	visitRecord := func(r *record) {
		for d := range r.dependencies.Iterate() {
			visit(*d)
		}
	}
	visitRecord(&s.registry.record)
	for _, profile := range s.profiles {
		visitRecord(&profile.record)
		for _, command := range profile.commands {
			visitRecord(&command.record)
		}
	}
}

// getCacheFile returns the cache file of an agent that has the given role. It is nil if the catalog has no cache.
func (c *Catalog) getCacheFile(agent, role string) *cache.File {
	if c.cacheKey == "" {
		return nil
	}
	return cache.NewFile(c.options.CacheDirectory, fmt.Sprintf("%s %q %q", c.cacheKey, agent, role))
}

// getSnapshotFile returns nil for a selection that is too small or too rare to be cached.
func (c *Catalog) getSnapshotFile(selected selection) *cache.File {
	if selected.includesShadowed || selected.pattern.Action != "" || selected.pattern.Target != "" {
		return nil
	}
	return c.getCacheFile(selected.agent, "library/"+selected.pattern.Profile)
}

func (s *snapshot) writeTo(file *cache.File) {
	e := &cache.Encoder{}
	e.WriteInt64(int64(s.sourcesHash))
	s.registry.encode(e)
	e.WriteInt(len(s.profiles))
	for _, profile := range s.profiles {
		profile.encodeDependencies(e)
		e.WriteString(profile.name)
		e.WriteBool(profile.hasLinks)
		e.WriteInt(len(profile.commands))
		for _, command := range profile.commands {
			command.encodeDependencies(e)
			encodeName(e, command.name)
			e.WriteInt(command.fileCount)
			e.WriteInt64(int64(command.filesHash))
			e.WriteInt64(int64(command.linksHash))
			e.WriteInt64(int64(command.registryHash))
			encodeEntry(e, command.entry)
		}
	}
	s.library.getIndex().Encode(e)
	file.Write(e)
}

// readSnapshot returns the snapshot in a cache file, or nil. Its library lacks the problems.
func readSnapshot(file *cache.File, agent string) *snapshot {
	d := file.Read()
	if d == nil {
		return nil
	}
	s := &snapshot{sourcesHash: hash(d.ReadInt64()), registry: decodeRegistryRecord(d)}
	for range d.ReadCount() {
		profile := &profileRecord{record: decodeRecord(d), name: d.ReadString(), hasLinks: d.ReadBool()}
		profile.commands = make([]*commandRecord, d.ReadCount())
		for index := range profile.commands {
			command := &commandRecord{record: decodeRecord(d), name: decodeName(d)}
			command.fileCount = d.ReadInt()
			command.filesHash = hash(d.ReadInt64())
			command.linksHash = hash(d.ReadInt64())
			command.registryHash = hash(d.ReadInt64())
			command.entry = decodeEntry(d, trimAgentPrefix(agent, command.name))
			profile.commands[index] = command
		}
		s.profiles = append(s.profiles, profile)
	}
	index := search.DecodeIndex(d)
	entries, _ := s.listEntries()
	if !d.IsComplete() || index.GetDocumentCount() != len(entries) {
		return nil
	}
	s.library = newLibrary(agent, entries, nil, false)
	s.library.getIndex = sync.OnceValue(func() *search.Index { return index })
	return s
}

func (r *record) encodeDependencies(e *cache.Encoder) {
	r.dependencies.Encode(e)
	e.WriteBool(r.hasProblems)
}

func decodeRecord(d *cache.Decoder) record {
	return record{dependencies: dependency.DecodeSet(d), hasProblems: d.ReadBool()}
}
