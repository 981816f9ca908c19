package export

import (
	"maps"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/climpt-go/climpt/climpt/internal/export/lockfile"
	"github.com/climpt-go/climpt/frontmatter2schema/disk"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// maxConcurrentWriteCount is for each target. It is independent of the processor count, since each write waits for the disk.
const maxConcurrentWriteCount = 8

// Apply writes and removes files, and updates the lock file. Unless force is set, a file that
// export did not write, or that was edited since, is an error, and then nothing is changed.
func (p *Plan) Apply(force bool) error {
	if err := p.validateChanges(force); err != nil {
		return err
	}
	// New paths are listed first. Otherwise, after an interruption, they would be taken for the user's own prompts.
	interimLock := maps.Clone(p.oldLock)
	for _, change := range p.listChanges() {
		if change.state == stateMissing {
			interimLock[change.path] = change.digest
		}
	}
	if err := p.writeLock(p.oldLock, interimLock); err != nil {
		return err
	}
	var targets errgroup.Group
	for _, target := range p.Targets {
		targets.Go(func() error { return target.applyChanges(p.root) })
	}
	if err := targets.Wait(); err != nil {
		return err
	}
	return p.writeLock(interimLock, p.newLock)
}

func (p *Plan) validateChanges(force bool) error {
	var diagnostics frontmatter.Diagnostics
	for _, change := range p.listChanges() {
		switch {
		case change.err != nil:
			diagnostics = append(diagnostics, frontmatter.ConvertError(change.path, change.err))
		case change.conflict == "" || force:
		case change.isRemoval:
			diagnostics = append(diagnostics, newDiagnostic(change.path, "%s, and its prompt is gone; --force removes it", change.conflict))
		default:
			diagnostics = append(diagnostics, newDiagnostic(change.path, "%s; --force replaces it", change.conflict))
		}
	}
	if _, err := disk.ResolveInside(p.root, lockfile.Path); err != nil {
		diagnostics = append(diagnostics, frontmatter.ConvertError(lockfile.Path, err))
	}
	return diagnostics.SortAndDeduplicate().Err()
}

func (p *Plan) writeLock(current, next lockfile.Lock) error {
	if maps.Equal(current, next) {
		return nil
	}
	return disk.WriteFileInside(p.root, lockfile.Path, next.Format())
}

func (t *TargetPlan) applyChanges(root string) error {
	if writeCount, removalCount := t.CountChanges(); writeCount+removalCount == 0 {
		return nil
	}
	directory, err := disk.CreateOutputDirectory(root, t.Directory)
	if err != nil {
		return err
	}
	defer directory.Close() //nolint:errcheck // It has no buffered data.
	// Removals come first, since a directory may take the name of a file.
	for _, change := range t.changes {
		if change.state != stateLeftOver {
			continue
		}
		if err := directory.RemoveFile(t.getRelativePath(change)); err != nil {
			return new(frontmatter.ConvertError(change.path, err))
		}
	}
	var writers errgroup.Group
	writers.SetLimit(maxConcurrentWriteCount)
	for _, change := range t.changes {
		if change.isRemoval || change.state == stateCurrent {
			continue
		}
		writers.Go(func() error {
			if err := directory.WriteFile(t.getRelativePath(change), change.content, change.mode); err != nil {
				return new(frontmatter.ConvertError(change.path, err))
			}
			return nil
		})
	}
	return writers.Wait()
}

func (t *TargetPlan) getRelativePath(change *change) string {
	return strings.TrimPrefix(change.path, t.Directory+"/")
}
