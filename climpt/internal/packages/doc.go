// Package packages manages versioned prompt packages: the manifest (climpt.yml),
// the lock file (climpt.lock) and the cache of extracted git trees.
//
// [ReadManifest] and [LocatePackages] only read files. A [Manager] changes them,
// and runs the system's git to fetch. The manifest, the lock file and the content
// of a package are all untrusted.
package packages
