package climpt

import (
	"slices"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/internal/dependency"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
	"github.com/climpt-go/climpt/frontmatter2schema/parallel"
)

// updateProfile returns the record of a profile, and the parses that complete it. previous may be nil.
func (l *loader) updateProfile(name string, previous *profileRecord) (*profileRecord, []parseJob) {
	if previous == nil {
		return l.listProfile(&profileRecord{name: name}, nil)
	}
	if l.changes.IsEmpty() && !l.haveSourcesChanged {
		return previous, nil
	}
	checked, isStale := l.checkRecord(&previous.record)
	profile := *previous
	profile.dependencies = checked.Current
	if checked.Status == dependency.ContentChanged { // Every prompt of the profile depends on its settings.
		profile.commands = nil
	}
	var staleIndexes []int
	if l.hasRegistryChanged || l.changes.MayAffect(profile.commandScope) {
		staleIndexes = l.findStaleCommands(profile.commands)
	}
	if l.haveSourcesChanged {
		return l.listProfile(&profile, staleIndexes)
	}
	if !isStale && len(staleIndexes) == 0 && checked.Status == dependency.Unchanged {
		return previous, nil
	}
	// With links, one directory's entries can decide the names of another's files.
	isLocalChange := checked.EntryChanges != nil && !profile.hasLinks && !profile.hasProblems
	if !isStale || isLocalChange {
		if patched, jobs := l.patchProfile(profile, staleIndexes, checked.EntryChanges); patched != nil {
			return patched, jobs
		}
	}
	return l.listProfile(&profile, staleIndexes)
}

// findStaleCommands returns the sorted indexes of the commands that have to be parsed again.
func (l *loader) findStaleCommands(commands []*commandRecord) []int {
	const batchSize = 128
	batches := make([][]int, (len(commands)+batchSize-1)/batchSize)
	parallel.ForEachIndex(len(batches), func(batch int) {
		for index := batch * batchSize; index < min((batch+1)*batchSize, len(commands)); index++ {
			command := commands[index]
			checked, isStale := l.checkRecord(&command.record)
			// A parse seldom lists a directory, so repeating it is the simplest way to renew that fingerprint.
			if isStale || checked.Status == dependency.Touched || l.hasRegistryEntryChanged(command) {
				batches[batch] = append(batches[batch], index)
			}
		}
	})
	return slices.Concat(batches...)
}

func (l *loader) hasRegistryEntryChanged(command *commandRecord) bool {
	return l.hasRegistryChanged && l.getRegistry().findEntries(trimAgentPrefix(l.agent, command.name)).computeHash() != command.registryHash
}

// listProfile resolves every name of a profile. It reuses the directory entries in
// previous, whose dependencies are current, and its commands other than those at staleIndexes.
func (l *loader) listProfile(previous *profileRecord, staleIndexes []int) (*profileRecord, []parseJob) {
	recorder := l.checker.NewRecorder(previous.dependencies)
	pattern := l.pattern
	pattern.Profile = previous.name
	files, problems := l.listFiles(l.observeProject(recorder), pattern)
	recorder.RecordRootDirectories()
	links := recorder.ResolveLinks()
	groups := breakdown.GroupFilesByName(files)
	profile := &profileRecord{record: newRecord(recorder, problems), name: previous.name, hasLinks: len(links) > 0, commands: make([]*commandRecord, len(groups))}

	var jobs []parseJob
	previousIndex := 0
	for index, group := range groups {
		name := group[0].Name
		filesHash := hashFiles(group)
		linksHash := hashLinks(group, links)
		for previousIndex < len(previous.commands) && previous.commands[previousIndex].name.Compare(name) < 0 {
			previousIndex++
		}
		var known *commandRecord
		if previousIndex < len(previous.commands) && previous.commands[previousIndex].name == name {
			known = previous.commands[previousIndex]
			_, isStale := slices.BinarySearch(staleIndexes, previousIndex)
			if !isStale && known.filesHash == filesHash && known.linksHash == linksHash {
				profile.commands[index] = known
				continue
			}
		}
		profile.commands[index] = &commandRecord{name: name, fileCount: len(group), filesHash: filesHash, linksHash: linksHash}
		jobs = append(jobs, parseJob{files: group, previous: known, result: profile.commands[index]})
	}
	if profile.hasProblems != previous.hasProblems {
		l.isModified.Store(true)
	}
	return profile, jobs
}

func (l *loader) listFiles(project *breakdown.Project, pattern breakdown.Name) ([]breakdown.File, frontmatter.Diagnostics) {
	if l.includesShadowed {
		return project.ListAllFiles(pattern)
	}
	return project.ListFiles(pattern)
}

func hashFiles(files []breakdown.File) hash {
	texts := make([]string, 0, 8)
	for _, file := range files {
		texts = append(appendSource(texts, file.Source), file.Variant, file.Path, file.WorkingDirectory)
	}
	return computeHash(texts...)
}

func hashLinks(files []breakdown.File, links dependency.Links) hash {
	var texts []string
	for _, file := range files {
		if target := links.FindTarget(file.Path); target != "" {
			texts = append(texts, file.Path, target)
		}
	}
	return computeHash(texts...)
}
