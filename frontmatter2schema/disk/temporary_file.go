package disk

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"sync"
)

// temporaryNameFormat takes the writer's process ID and a random number. No
// Markdown extension ends it, so that no run reads a temporary file as an input.
const temporaryNameFormat = ".partial-%d-%016x.tmp"

// temporaryFile is locked from its creation until unlock is called.
type temporaryFile struct {
	*os.File
	name   string
	unlock func()
}

func createTemporaryFile(directory *os.Root, mode fs.FileMode) (*temporaryFile, error) {
	for {
		name := fmt.Sprintf(temporaryNameFormat, os.Getpid(), rand.Uint64())
		file, err := directory.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
		if err != nil {
			return nil, err
		}
		unlock := lockTemporaryFile(file)
		// Another process can remove the file between its creation and the lock.
		if _, err := directory.Lstat(name); !errors.Is(err, fs.ErrNotExist) {
			return &temporaryFile{File: file, name: name, unlock: unlock}, nil
		}
		unlock()
		_ = file.Close()
	}
}

// cleanedDirectories holds the directories that this process has searched for
// abandoned files. A search per write would make a batch of writes quadratic.
var cleanedDirectories sync.Map

// removeAbandonedFiles removes the temporary files of killed processes. It ignores
// errors, which do not affect the write in progress.
func removeAbandonedFiles(directory *os.Root) {
	_, isCleaned := cleanedDirectories.LoadOrStore(directory.Name(), true)
	if isCleaned {
		return
	}
	handle, err := directory.Open(".")
	if err != nil {
		return
	}
	defer func() { _ = handle.Close() }()
	names, _ := handle.Readdirnames(0)
	for _, name := range names {
		processID, isTemporary := parseTemporaryName(name)
		if isTemporary {
			removeIfAbandoned(directory, name, processID)
		}
	}
}

func parseTemporaryName(name string) (processID int, ok bool) {
	if name[0] != '.' {
		return 0, false
	}
	var randomNumber uint64
	if _, err := fmt.Sscanf(name, temporaryNameFormat, &processID, &randomNumber); err != nil {
		return 0, false
	}
	return processID, name == fmt.Sprintf(temporaryNameFormat, processID, randomNumber)
}
