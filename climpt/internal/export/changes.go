package export

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/internal/export/lockfile"
	"github.com/climpt-go/climpt/frontmatter2schema/disk"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
	"github.com/climpt-go/climpt/frontmatter2schema/parallel"
)

const ownerExecuteMode fs.FileMode = 0o100

// fileState is how a file on disk differs from its expected state.
type fileState uint8

const (
	stateCurrent fileState = iota
	// stateLineEndings is a copy that differs from its source only in line endings, as a checkout may cause.
	stateLineEndings
	stateMissing
	stateStale
	stateLeftOver
)

// change is the comparison of one file with its expected state.
type change struct {
	outputFile
	isRemoval bool // the lock file lists it, and no prompt gives it

	state fileState
	// conflict says why replacing or removing the file would lose a user's text.
	conflict string
	// err prevents the change even with --force.
	err error
}

// compareFiles sets each target's changes, and the new lock. Unless isComplete, only the
// files of the exported prompts can be left over.
func (p *Plan) compareFiles(isComplete bool) {
	p.newLock = maps.Clone(p.oldLock)
	lockedPaths := slices.Sorted(maps.Keys(p.oldLock))
	for _, target := range p.Targets {
		isExported := map[string]bool{}
		isExpected := map[string]bool{}
		for _, entry := range target.Entries {
			isExported[entry.name] = true
			for _, file := range entry.files {
				isExpected[file.path] = true
				p.newLock[file.path] = file.digest
				target.changes = append(target.changes, &change{outputFile: file})
			}
		}
		for _, lockedPath := range lockedPaths {
			name, isInTarget := target.ParsePath(lockedPath)
			if isInTarget && !isExpected[lockedPath] && (isComplete || isExported[name]) {
				delete(p.newLock, lockedPath)
				target.changes = append(target.changes, &change{outputFile: outputFile{path: lockedPath}, isRemoval: true})
			}
		}
		parallel.ForEachIndex(len(target.changes), func(index int) {
			change := target.changes[index]
			change.err = p.compareFile(target, change)
		})
	}
}

func (p *Plan) compareFile(target *TargetPlan, change *change) error {
	info, err := p.statFile(target, change)
	if err != nil {
		return err
	}
	if info == nil {
		if !change.isRemoval {
			change.state = stateMissing
		}
		return nil
	}
	content, err := disk.ReadFile(disk.Dir(p.root), change.path, breakdown.MaxSize)
	if err != nil {
		return err
	}
	isIdentical := !change.isRemoval && bytes.Equal(content, change.content)
	digest := change.digest
	if !isIdentical {
		digest = lockfile.ComputeDigest(content)
	}
	isCopy := change.mode != 0
	hasOtherMode := isCopy && runtime.GOOS != "windows" && (info.Mode()^change.mode)&ownerExecuteMode != 0
	switch {
	case change.isRemoval:
		change.state = stateLeftOver
	case digest != change.digest || hasOtherMode:
		change.state = stateStale
	case isCopy && !isIdentical:
		change.state = stateLineEndings
	}
	lockedDigest := p.oldLock[change.path]
	switch {
	case lockedDigest == "":
		change.conflict = "was not written by 'climpt export'"
	case digest != lockedDigest && digest != change.digest:
		change.conflict = "was edited after 'climpt export' wrote it"
	}
	return nil
}

// statFile returns nil if there is no file, or none after the planned removals. Below the
// target's directory it refuses links, which could redirect a write or a removal to any file of the project.
func (p *Plan) statFile(target *TargetPlan, change *change) (fs.FileInfo, error) {
	currentPath := target.Directory
	for component := range strings.SplitSeq(target.getRelativePath(change), "/") {
		currentPath = path.Join(currentPath, component)
		info, err := os.Lstat(filepath.Join(p.root, currentPath))
		isLast := currentPath == change.path
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil, nil
		case err != nil:
			return nil, err
		case info.Mode().IsRegular() && isLast:
			return info, nil
		case info.Mode().IsRegular() && !change.isRemoval && !p.isRemoved(currentPath):
			return nil, syscall.ENOTDIR
		case info.Mode().IsRegular():
			return nil, nil
		case !info.IsDir():
			return nil, errors.New(currentPath + " is a link or a special file, which export neither follows nor replaces")
		}
	}
	if change.isRemoval || p.hasRemovalsBelow(change.path) {
		return nil, nil
	}
	return nil, errors.New("is a directory")
}

func (p *Plan) isRemoved(filePath string) bool {
	return p.oldLock[filePath] != "" && p.newLock[filePath] == ""
}

func (p *Plan) hasRemovalsBelow(directory string) bool {
	for lockedPath := range p.oldLock {
		if strings.HasPrefix(lockedPath, directory+"/") && p.isRemoved(lockedPath) {
			return true
		}
	}
	return false
}

// Check returns an error for each file that is missing, stale or left over.
func (p *Plan) Check() frontmatter.Diagnostics {
	var diagnostics frontmatter.Diagnostics
	for _, change := range p.listChanges() {
		switch {
		case change.err != nil:
			diagnostics = append(diagnostics, frontmatter.ConvertError(change.path, change.err))
		case change.conflict != "":
			diagnostics = append(diagnostics, newDiagnostic(change.path, "is stale: it %s", change.conflict))
		case change.state == stateMissing:
			diagnostics = append(diagnostics, newDiagnostic(change.path, "is missing"))
		case change.state == stateStale:
			diagnostics = append(diagnostics, newDiagnostic(change.path, "is stale"))
		case change.state == stateLeftOver:
			diagnostics = append(diagnostics, newDiagnostic(change.path, "is left over: no prompt is exported as it"))
		}
	}
	if len(diagnostics) == 0 && !maps.Equal(p.oldLock, p.newLock) {
		diagnostics = append(diagnostics, newDiagnostic(lockfile.Path, "is stale"))
	}
	return diagnostics.SortAndDeduplicate()
}

func (p *Plan) listChanges() []*change {
	var changes []*change
	for _, target := range p.Targets {
		changes = append(changes, target.changes...)
	}
	return changes
}

// CountChanges returns how many files [Plan.Apply] writes and removes.
func (t *TargetPlan) CountChanges() (writeCount, removalCount int) {
	for _, change := range t.changes {
		switch change.state {
		case stateCurrent:
		case stateLeftOver:
			removalCount++
		default:
			writeCount++
		}
	}
	return writeCount, removalCount
}
