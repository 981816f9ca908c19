package climpt

import (
	"maps"
	"slices"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/internal/dependency"
)

const (
	// lookupCost is how many names of a listing cost as much as resolving one name by itself.
	lookupCost = 32
	// minLookupLimit is a number of names that is cheap to resolve in any profile.
	minLookupLimit = 4
)

// patchProfile resolves only the stale commands of a profile and the names of its added files.
// profile has its current dependencies, and changes is nil if its directories are unchanged.
// It returns nil if only a whole listing can determine the result, or would be faster.
func (l *loader) patchProfile(profile profileRecord, staleIndexes []int, changes *dependency.EntryChanges) (*profileRecord, []parseJob) {
	addedCounts := map[breakdown.Name]int{} // the number of added files for each name to resolve
	for _, index := range staleIndexes {
		addedCounts[profile.commands[index].name] = 0
	}
	if changes != nil {
		recorder := l.checker.NewAdditionRecorder(changes)
		addedFiles, problems := l.listFiles(l.observeProject(recorder), breakdown.Name{Profile: profile.name})
		extended, isExtended := recorder.ExtendSet(profile.dependencies)
		if !isExtended || len(problems) > 0 {
			return nil, nil
		}
		profile.dependencies = extended
		for _, file := range addedFiles {
			addedCounts[file.Name]++
		}
	}
	if len(addedCounts) > minLookupLimit+len(profile.commands)/lookupCost {
		return nil, nil
	}

	resolver := newResolver(l.sources)
	remaining := profile.commands
	profile.commands = make([]*commandRecord, 0, len(remaining)+len(addedCounts))
	var jobs []parseJob
	for _, name := range slices.SortedFunc(maps.Keys(addedCounts), breakdown.Name.Compare) {
		index, isKnown := slices.BinarySearchFunc(remaining, name, func(c *commandRecord, name breakdown.Name) int { return c.name.Compare(name) })
		profile.commands = append(profile.commands, remaining[:index]...)
		remaining = remaining[index:]
		previous := &commandRecord{}
		if isKnown {
			previous = remaining[0]
			remaining = remaining[1:]
		}
		files, _ := l.listFiles(resolver, name) // A problem changes the files, or is in the profile's record.
		if !areFilesExpected(files, previous, addedCounts[name], changes) {
			return nil, nil
		}
		if len(files) > 0 {
			result := &commandRecord{name: name, fileCount: len(files), filesHash: hashFiles(files), linksHash: previous.linksHash}
			profile.commands = append(profile.commands, result)
			jobs = append(jobs, parseJob{files: files, previous: previous, result: result})
		}
	}
	profile.commands = append(profile.commands, remaining...)
	return &profile, jobs
}

// areFilesExpected reports whether the changes explain the files that a name resolves to. They do
// not if one file shadows another, or if the directories have changed again since they were checked.
func areFilesExpected(files []breakdown.File, previous *commandRecord, addedCount int, changes *dependency.EntryChanges) bool {
	removedCount := 0
	if changes != nil {
		removedCount = changes.CountRemovedFiles(previous.dependencies)
	}
	if addedCount == 0 && removedCount == 0 {
		return hashFiles(files) == previous.filesHash
	}
	return len(files) == previous.fileCount+addedCount-removedCount
}
