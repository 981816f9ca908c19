package iterator

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/climpt-go/climpt/climpt/iterator/internal/git"
	"github.com/climpt-go/climpt/frontmatter2schema/disk"
)

const (
	maxStateFileSize = 256 << 20
	// heartbeatInterval is the period at which a run updates the modification time of its state file.
	heartbeatInterval = 10 * time.Second
	// heartbeatMargin is how long after its last heartbeat a killed run or its children may have written files.
	heartbeatMargin = time.Minute
)

// storedState is the content of the state file.
type storedState struct {
	// Sessions maps each job key to its last claude session, for --resume.
	Sessions map[string]string `json:"sessions"`
	Baseline baseline          `json:"baseline"`
	// ModelChanges are the files that the model left uncommitted. The next run
	// excludes them from its baseline, so that its gate checks them.
	ModelChanges map[string]git.Change `json:"modelChanges"`
	// IsRunning remains true if the process is killed. ModelChanges is then incomplete.
	IsRunning   bool         `json:"running"`
	PendingPost *pendingPost `json:"pendingPost,omitempty"`
}

// runState is the state that persists between the runs of one goal in one work tree.
type runState struct {
	storedState
	directory  string
	fileName   string
	isReadOnly bool

	killTime          time.Time         // an upper bound; zero unless the previous run was killed
	resumableSessions map[string]string // of earlier runs, for the jobs that have not begun
	currentJobKey     string
	currentSessionID  string
}

func formatStateFileName(options Options) string {
	if options.Worktree {
		return "goal-" + options.formatGoalKey() + ".worktree.json"
	}
	return "goal-" + options.formatGoalKey() + ".json"
}

// loadRunState reads the state file in directory. An invalid file is a warning, and counts as absent.
func loadRunState(directory string, options Options, logWarning func(string)) *runState {
	state := &runState{directory: directory, fileName: formatStateFileName(options), isReadOnly: options.DryRun != nil}
	if err := state.readFile(); err != nil && !errors.Is(err, fs.ErrNotExist) {
		logWarning(fmt.Sprintf("the state file %s is ignored: %v", state.getPath(), err))
	}
	if state.Sessions == nil {
		state.Sessions = map[string]string{}
	}
	maps.DeleteFunc(state.Sessions, func(_, sessionID string) bool { return !isSafeArgument(sessionID) })
	state.resumableSessions = maps.Clone(state.Sessions)
	return state
}

func (s *runState) getPath() string { return filepath.Join(s.directory, s.fileName) }

func (s *runState) readFile() error {
	info, err := os.Stat(s.getPath())
	if err != nil {
		return err
	}
	content, err := disk.ReadFile(disk.Dir(s.directory), s.fileName, maxStateFileSize)
	if err != nil {
		return err
	}
	var stored storedState
	if err := json.Unmarshal(content, &stored); err != nil {
		return err
	}
	s.storedState = stored
	if stored.IsRunning {
		s.killTime = info.ModTime().Add(heartbeatMargin)
	}
	return nil
}

func (s *runState) writeFile() error {
	if s.isReadOnly {
		return nil
	}
	content, err := json.Marshal(s.storedState)
	if err != nil {
		return err
	}
	if err := disk.WriteFileInside(s.directory, s.fileName, content); err != nil {
		return fmt.Errorf("cannot store the state of the run: %w", err)
	}
	return nil
}

// startHeartbeat updates the modification time of the state file until stop is
// called. After a SIGKILL, that time separates the model's files from the user's later ones.
func (s *runState) startHeartbeat() (stop func()) {
	if s.isReadOnly {
		return func() {}
	}
	stopped := make(chan struct{})
	go func() {
		ticker := time.NewTicker(heartbeatInterval)
		defer ticker.Stop()
		for {
			select {
			case now := <-ticker.C:
				_ = os.Chtimes(s.getPath(), now, now) // The next write reports a persistent failure.
			case <-stopped:
				return
			}
		}
	}()
	return func() { close(stopped) }
}

// beginJob selects the current job. Only the first job with jobKey resumes the session of an earlier run.
func (s *runState) beginJob(jobKey string) {
	s.currentJobKey = jobKey
	s.currentSessionID = s.resumableSessions[jobKey]
	delete(s.resumableSessions, jobKey)
}

// setSession records the session of the current job, unless sessionID is "".
func (s *runState) setSession(sessionID string) {
	if sessionID == "" {
		return
	}
	s.currentSessionID = sessionID
	s.Sessions[s.currentJobKey] = sessionID
}

// discardSession makes the next iteration start a new session.
func (s *runState) discardSession() { s.currentSessionID = "" }

// generateSessionID returns a version 4 UUID.
func generateSessionID() string {
	var id [16]byte
	rand.Read(id[:])
	id[6] = id[6]&0x0f | 0x40
	id[8] = id[8]&0x3f | 0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
}
