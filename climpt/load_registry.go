package climpt

import (
	"slices"
	"sort"
	"sync"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/internal/cache"
	"github.com/climpt-go/climpt/climpt/internal/dependency"
)

// registryRecord is the result of reading an agent's registries.
type registryRecord struct {
	record
	standaloneEntries []*entry // sorted by name
	// entries match the selection. They have their own cache file, since only a parse needs them.
	entries    registryEntries
	hasEntries bool
}

// checkRegistry sets getRegistry and hasRegistryChanged. It returns the record
// that is still valid, or nil. previous may be nil.
func (l *loader) checkRegistry(previous *registryRecord) *registryRecord {
	l.getRegistry = sync.OnceValue(func() *registryRecord { return l.loadRegistry(previous) })
	if previous != nil {
		checked, isStale := l.checkRecord(&previous.record)
		if !isStale {
			valid := previous
			if checked.Status == dependency.Touched {
				valid = new(*previous)
				valid.dependencies = checked.Current
			}
			if valid.hasEntries {
				l.getRegistry = func() *registryRecord { return valid }
			}
			return valid
		}
	}
	l.hasRegistryChanged = true
	go l.getRegistry() // Parsing a large registry overlaps with listing the profiles.
	return nil
}

// loadRegistry returns the current record with its entries. It reuses the unchanged standalone entries of previous, which may be nil.
func (l *loader) loadRegistry(previous *registryRecord) *registryRecord {
	file := l.catalog.getCacheFile(l.agent, "registry")
	registry := l.readCachedRegistry(file)
	if registry == nil {
		recorder := l.checker.NewRecorder(dependency.Set{})
		entries, problems := l.catalog.readRegistries(l.agent, recorder)
		registry = &registryRecord{record: newRecord(recorder, problems), entries: entries}
		if file != nil && len(entries) > 0 && !registry.hasProblems {
			registry.writeEntries(file)
		}
		registry.entries = slices.DeleteFunc(entries, func(entry registryEntry) bool { return !entry.name.Matches(l.pattern) })
	}
	registry.hasEntries = true
	registry.standaloneEntries = registry.entries.buildStandaloneEntries()
	if previous == nil {
		return registry
	}
	for index, standalone := range registry.standaloneEntries {
		previousIndex, found := slices.BinarySearchFunc(previous.standaloneEntries, standalone.name, compareEntryWithName)
		if found && standalone.hasSameCommands(previous.standaloneEntries[previousIndex]) {
			registry.standaloneEntries[index] = previous.standaloneEntries[previousIndex]
		}
	}
	return registry
}

// registrySectionSize is the number of entries in a section of the cache file. The first
// section has the dependencies and each other section's range of names, so one name needs only two.
const registrySectionSize = 128

func (r *registryRecord) writeEntries(file *cache.File) {
	contents := &cache.Encoder{}
	r.encodeDependencies(contents)
	contents.WriteInt((len(r.entries) + registrySectionSize - 1) / registrySectionSize)
	sections := []*cache.Encoder{contents}
	for entries := range slices.Chunk(r.entries, registrySectionSize) {
		encodeName(contents, entries[0].name)
		encodeName(contents, entries[len(entries)-1].name)
		e := &cache.Encoder{}
		e.WriteInt(len(entries))
		for _, entry := range entries {
			encodeName(e, entry.name)
			e.WriteString(entry.source)
			e.WriteBytes(entry.json)
			e.WriteBool(entry.hasExtraKeys)
			e.WriteBool(entry.isStandalone)
		}
		sections = append(sections, e)
	}
	file.Write(sections...)
}

// readCachedRegistry returns the selected entries in a cache file, or nil if that is missing or stale.
func (l *loader) readCachedRegistry(file *cache.File) *registryRecord {
	if l.ignoresCache {
		return nil
	}
	reader := file.Open()
	defer reader.Close()
	contents := reader.ReadSection(0)
	if contents == nil {
		return nil
	}
	// The loader's changes are relative to the previous snapshot, not to this file.
	checked := l.checker.ExtendToAllPaths().CheckSet(decodeRecord(contents).dependencies)
	if !checked.Status.IsValid() {
		return nil
	}
	registry := &registryRecord{record: record{dependencies: checked.Current}}
	for index := range contents.ReadCount() {
		first := decodeName(contents)
		last := decodeName(contents)
		if !mayMatchInRange(l.pattern, first, last) {
			continue
		}
		d := reader.ReadSection(1 + index)
		if d == nil {
			return nil
		}
		for range d.ReadCount() {
			entry := registryEntry{
				name:         decodeName(d),
				source:       d.ReadString(),
				json:         d.ReadBytes(),
				hasExtraKeys: d.ReadBool(),
				isStandalone: d.ReadBool(),
			}
			if entry.name.Matches(l.pattern) {
				registry.entries = append(registry.entries, entry)
			}
		}
	}
	return registry
}

// mayMatchInRange reports whether a name from first to last may match pattern.
func mayMatchInRange(pattern, first, last breakdown.Name) bool {
	switch {
	case pattern.Profile == "":
		return true
	case pattern.Action == "" || pattern.Target == "":
		return first.Profile <= pattern.Profile && pattern.Profile <= last.Profile
	}
	return first.Compare(pattern) <= 0 && pattern.Compare(last) <= 0
}

func (r *registryRecord) findEntries(name breakdown.Name) registryEntries {
	start := sort.Search(len(r.entries), func(index int) bool { return r.entries[index].name.Compare(name) >= 0 })
	end := start
	for end < len(r.entries) && r.entries[end].name == name {
		end++
	}
	return r.entries[start:end]
}

// encode appends the record without its entries.
func (r *registryRecord) encode(e *cache.Encoder) {
	r.encodeDependencies(e)
	e.WriteInt(len(r.standaloneEntries))
	for _, standalone := range r.standaloneEntries {
		encodeName(e, standalone.name)
		encodeEntry(e, standalone)
	}
}

func decodeRegistryRecord(d *cache.Decoder) *registryRecord {
	r := &registryRecord{record: decodeRecord(d)}
	for range d.ReadCount() {
		if standalone := decodeEntry(d, decodeName(d)); standalone != nil {
			r.standaloneEntries = append(r.standaloneEntries, standalone)
		}
	}
	return r
}
