// Package watch reports which dependencies may have changed, through inotify.
//
// It calls inotify directly because links give one directory several paths, and a change must be
// reported under each of them. Other systems have no watcher: kqueue needs a descriptor for
// each file, and on Windows a watched directory cannot be moved.
package watch
