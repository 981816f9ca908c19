package packages

import (
	"crypto/sha256"
	"io"
	"io/fs"
	"os"
)

// fileDigest identifies a file's content and mode, or a link's target.
type fileDigest struct {
	mode fs.FileMode
	hash [sha256.Size]byte
}

func computeFileDigests(directory string) (map[string]fileDigest, error) {
	digests := map[string]fileDigest{}
	if directory == "" {
		return digests, nil
	}
	fsys := os.DirFS(directory)
	copyBuffer := make([]byte, 64<<10)
	err := fs.WalkDir(fsys, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		digests[path], err = computeFileDigest(fsys, path, copyBuffer)
		return err
	})
	return digests, err
}

func computeFileDigest(fsys fs.FS, path string, copyBuffer []byte) (fileDigest, error) {
	info, err := fs.Lstat(fsys, path)
	if err != nil {
		return fileDigest{}, err
	}
	if !info.Mode().IsRegular() {
		target, err := fs.ReadLink(fsys, path)
		return fileDigest{mode: fs.ModeSymlink, hash: sha256.Sum256([]byte(target))}, err
	}
	file, err := fsys.Open(path)
	if err != nil {
		return fileDigest{}, err
	}
	defer file.Close()
	hash := sha256.New()
	// Hiding the file's WriteTo method makes the copy use the shared buffer.
	if _, err := io.CopyBuffer(hash, struct{ io.Reader }{file}, copyBuffer); err != nil {
		return fileDigest{}, err
	}
	const ownerExecuteBit = 0o100 // The other bits depend on the umask.
	return fileDigest{mode: info.Mode() & ownerExecuteBit, hash: [sha256.Size]byte(hash.Sum(nil))}, nil
}
