package dependency

// Replacing a directory with a link to it changes no fingerprint below it, but it can change what the
// access rules permit. Resolving every path would cost several system calls for each file, so
// these functions resolve only the paths where no recorded directory shows that there is no link.

// RecordRootDirectories adds the resolved path of each directory that was read without its parent.
func (r *Recorder) RecordRootDirectories() {
	dependencies := r.listDependencies()
	isRead := make(map[string]bool, len(dependencies))
	for _, d := range dependencies {
		if d.Kind == Entries && !d.IsVirtual {
			isRead[d.Path] = true
		}
	}
	for path := range isRead {
		if !isRead[getParent(path)] {
			r.addAccess(r.checker.resolvePath(path))
		}
	}
}

// RecordParentDirectories adds the resolved directory of each file that was read, unless isListed accepts its path.
func (r *Recorder) RecordParentDirectories(isListed func(path string) bool) {
	for _, d := range r.listDependencies() {
		if d.Kind == Content && d.result == "" && !d.IsVirtual && !isListed(d.Path) {
			r.addAccess(r.checker.resolvePath(getParent(d.Path)))
		}
	}
}

// Links maps the path of each link in some directories to its resolved path.
type Links map[string]string

// ResolveLinks returns the links in the directories that were read.
func (r *Recorder) ResolveLinks() Links {
	links := Links{}
	for _, d := range r.listDependencies() {
		if d.IsVirtual {
			continue
		}
		for _, path := range d.listLinks() {
			links[path] = r.checker.resolvePath(path).result
		}
	}
	return links
}

// FindTarget returns the resolved path of the last link in path, or "".
func (l Links) FindTarget(path string) string {
	for ; len(l) > 0 && path != ""; path = getParent(path) {
		if target, found := l[path]; found {
			return target
		}
	}
	return ""
}
