package watch

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/climpt-go/climpt/climpt/internal/dependency"
)

const (
	entryEvents = unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVED_FROM | unix.IN_MOVED_TO
	selfEvents  = unix.IN_DELETE_SELF | unix.IN_MOVE_SELF
	allEvents   = entryEvents | selfEvents | unix.IN_MODIFY | unix.IN_ATTRIB

	// debounceInterval lets a burst of writes end, and their timestamps cease to be racy.
	debounceInterval = 70 * time.Millisecond
)

// Watcher follows a set of paths and their ancestors.
type Watcher struct {
	descriptor int
	file       *os.File // the descriptor, for reads with a deadline
	buffer     []byte

	mutex             sync.Mutex
	nodesByPath       map[string]*node
	nodesByDescriptor map[int32][]*node
	pendingChanges    dependency.Changes
	err               error
}

// node is a path that a dependency has or passes through. It need not exist.
type node struct {
	path     string
	children []*node
	// danglingLinks are the links that lead to this path while it is missing.
	danglingLinks []*node
	// watchDescriptor is 0 for a missing path, and for a file, whose directory reports its changes.
	watchDescriptor int32
	isCurrent       bool // watchDescriptor is that of the file that has the path now
	usesEntries     bool
}

// NewWatcher returns a watcher without paths.
func NewWatcher() (*Watcher, error) {
	descriptor, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return nil, os.NewSyscallError("inotify_init1", err)
	}
	return &Watcher{
		descriptor:        descriptor,
		file:              os.NewFile(uintptr(descriptor), "inotify"),
		buffer:            make([]byte, 64<<10),
		nodesByPath:       map[string]*node{},
		nodesByDescriptor: map[int32][]*node{},
	}, nil
}

// Close releases the watches.
func (w *Watcher) Close() { _ = w.file.Close() }

// AddDependency follows d. It is safe for concurrent use. A path that was not followed counts as
// changed, since it may have changed after d was recorded. After a path has been reported,
// the dependencies at and below it must be added again.
func (w *Watcher) AddDependency(d dependency.Dependency) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.err != nil {
		return
	}
	n := w.addNode(d.Path, d.Kind == dependency.Content)
	n.usesEntries = n.usesEntries || d.Kind == dependency.Entries
}

func (w *Watcher) addNode(path string, isFile bool) *node {
	n := w.nodesByPath[path]
	if n != nil && n.isCurrent {
		return n
	}
	isNew := n == nil
	if isNew {
		n = &node{path: path}
		w.nodesByPath[path] = n
	}
	if parentPath := filepath.Dir(path); parentPath != path {
		parent := w.addNode(parentPath, false)
		if isNew {
			parent.children = append(parent.children, n)
		}
	}
	n.isCurrent = true
	if !isFile || isLink(path) {
		w.addWatch(n)
	}
	return n
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

func (w *Watcher) addWatch(n *node) {
	descriptor, err := unix.InotifyAddWatch(w.descriptor, n.path, allEvents)
	if errors.Is(err, unix.ENOSPC) || errors.Is(err, unix.ENOMEM) {
		w.err = os.NewSyscallError("inotify_add_watch", err)
	}
	if errors.Is(err, unix.ENOENT) {
		w.followDanglingLink(n)
	}
	if err != nil { // The parent reports when the path is created or becomes readable.
		return
	}
	n.watchDescriptor = int32(descriptor)
	w.nodesByDescriptor[n.watchDescriptor] = append(w.nodesByDescriptor[n.watchDescriptor], n)
	w.pendingChanges.AddTree(n.path)
}

// followDanglingLink follows the missing target of n if n is a link, since its parent does not report the target's creation.
func (w *Watcher) followDanglingLink(n *node) {
	targetPath, err := os.Readlink(n.path)
	if err != nil {
		return
	}
	if !filepath.IsAbs(targetPath) {
		directory, err := filepath.EvalSymlinks(filepath.Dir(n.path))
		if err != nil {
			return
		}
		targetPath = filepath.Join(directory, targetPath)
	}
	target := w.addNode(filepath.Clean(targetPath), true)
	if !slices.Contains(target.danglingLinks, n) {
		target.danglingLinks = append(target.danglingLinks, n)
	}
	w.pendingChanges.AddTree(n.path)
}

// resetNode removes the watches at and below n, whose path may name another file now.
func (w *Watcher) resetNode(n *node) {
	for _, child := range n.children {
		w.resetNode(child)
		delete(w.nodesByPath, child.path)
	}
	if descriptor := n.watchDescriptor; descriptor != 0 {
		aliases := slices.DeleteFunc(w.nodesByDescriptor[descriptor], func(alias *node) bool { return alias == n })
		w.nodesByDescriptor[descriptor] = aliases
		if len(aliases) == 0 {
			delete(w.nodesByDescriptor, descriptor)
			_, _ = unix.InotifyRmWatch(w.descriptor, uint32(descriptor)) // A deleted file has lost its watch already.
		}
	}
	links := n.danglingLinks
	*n = node{path: n.path}
	for _, link := range links {
		w.pendingChanges.AddTree(link.path)
		w.resetNode(link)
	}
}

// WaitForChanges returns the changes since the previous call. It returns none after timeout.
// After an error, such as the system's limit on watches, the watcher is unusable.
func (w *Watcher) WaitForChanges(ctx context.Context, timeout time.Duration) (dependency.Changes, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	deadline := time.Now().Add(timeout)
	for w.err == nil && w.pendingChanges.IsEmpty() && time.Now().Before(deadline) {
		w.err = w.readBurst(ctx, deadline)
	}
	changes := w.pendingChanges
	w.pendingChanges = dependency.Changes{}
	return changes, w.err
}

// readBurst waits until deadline for an event, and then also handles those that follow within debounceInterval.
func (w *Watcher) readBurst(ctx context.Context, deadline time.Time) error {
	if err := w.file.SetReadDeadline(deadline); err != nil {
		return err
	}
	stop := context.AfterFunc(ctx, func() { _ = w.file.SetReadDeadline(time.Now()) })
	defer stop()
	length, err := w.file.Read(w.buffer)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return ctx.Err()
	}
	if err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(debounceInterval):
	}
	// A continuous stream of events must not delay the changes indefinitely.
	for start := time.Now(); length > 0; length, _ = unix.Read(w.descriptor, w.buffer) {
		w.handleEvents(w.buffer[:length])
		if time.Since(start) > debounceInterval {
			break
		}
	}
	return nil
}

// handleEvents decodes a sequence of struct inotify_event.
func (w *Watcher) handleEvents(data []byte) {
	for len(data) >= unix.SizeofInotifyEvent {
		descriptor := int32(binary.NativeEndian.Uint32(data))
		mask := binary.NativeEndian.Uint32(data[4:])
		end := unix.SizeofInotifyEvent + int(binary.NativeEndian.Uint32(data[12:]))
		name := string(bytes.TrimRight(data[unix.SizeofInotifyEvent:end], "\x00"))
		data = data[end:]

		if mask&unix.IN_Q_OVERFLOW != 0 {
			w.resetNode(w.nodesByPath["/"])
			w.pendingChanges.IsUnbounded = true
		}
		for _, n := range slices.Clone(w.nodesByDescriptor[descriptor]) {
			w.handleEvent(n, name, mask)
		}
	}
}

// handleEvent handles an event of the entry name of n, or of n itself if name is empty.
func (w *Watcher) handleEvent(n *node, name string, mask uint32) {
	if mask&entryEvents != 0 && n.usesEntries {
		w.pendingChanges.AddDirectory(n.path)
	}
	subject := w.nodesByPath[filepath.Join(n.path, name)]
	if subject == nil {
		return
	}
	w.pendingChanges.AddTree(subject.path)
	if mask != unix.IN_MODIFY {
		w.resetNode(subject)
	}
}
