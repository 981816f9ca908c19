// Command readall is the baseline of a pass over a library: it only reads the files below
// a directory, in parallel. A second argument selects the files with that name.
package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

func main() {
	subdirectories, err := filepath.Glob(filepath.Join(os.Args[1], "*"))
	if err != nil {
		panic(err)
	}
	var workers sync.WaitGroup
	for _, subdirectory := range subdirectories {
		workers.Go(func() {
			if err := filepath.WalkDir(subdirectory, readFile); err != nil {
				panic(err)
			}
		})
	}
	workers.Wait()
}

func readFile(path string, entry fs.DirEntry, err error) error {
	if err != nil || entry.IsDir() || len(os.Args) > 2 && entry.Name() != os.Args[2] {
		return err
	}
	_, err = os.ReadFile(path)
	return err
}
