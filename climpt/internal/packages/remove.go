package packages

import "context"

// Remove removes a package from the manifest and the lock file. The cache keeps
// its files, which other projects may use.
func (m *Manager) Remove(ctx context.Context, name string) error {
	manifest, lock, release, err := m.beginChange(ctx)
	if err != nil {
		return err
	}
	defer release()
	_, isDeclared := manifest.findPackage(name)
	_, isLocked := lock[name]
	if !isDeclared && !isLocked {
		return newUnknownPackageError(name, manifest)
	}
	if isDeclared {
		if err := m.writeManifestEntry(name, nil); err != nil {
			return err
		}
	}
	if !isLocked {
		return nil
	}
	delete(lock, name)
	return m.writeStoredFile(lockFilePath, lock.format())
}
