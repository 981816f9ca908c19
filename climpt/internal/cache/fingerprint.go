package cache

import (
	"io/fs"
	"time"
)

// Fingerprint is the metadata that changes whenever a file's content or a directory's entries do.
// The zero value is unknown.
type Fingerprint struct {
	size       int64
	modTime    int64 // in Unix nanoseconds
	changeTime int64 // 0 where the system has none
	inode      int64
}

// NewFingerprint returns the fingerprint of info. It is unknown if the file system has no timestamps.
func NewFingerprint(info fs.FileInfo) Fingerprint {
	if info.ModTime().IsZero() {
		return Fingerprint{}
	}
	f := Fingerprint{size: info.Size(), modTime: info.ModTime().UnixNano()}
	f.changeTime, f.inode = getChangeTimeAndInode(info)
	return f
}

// The coarsest ticks of file systems with fractions of a second, and of those without (FAT).
const (
	fineTimestampResolution   = 50 * time.Millisecond
	coarseTimestampResolution = 2*time.Second + fineTimestampResolution
)

// DiscardIfRacy returns f, or the unknown fingerprint if a write after readTime
// could leave the same timestamp. readTime must not be later than the read of the content.
func (f Fingerprint) DiscardIfRacy(readTime time.Time) Fingerprint {
	// Any write sets the change time to the present, whereas a program can set the modification time.
	timestamp := f.changeTime
	if timestamp == 0 {
		timestamp = f.modTime
	}
	resolution := fineTimestampResolution
	if timestamp%int64(time.Second) == 0 {
		resolution = coarseTimestampResolution
	}
	if timestamp > readTime.Add(-resolution).UnixNano() {
		return Fingerprint{}
	}
	return f
}

// GetInode returns the file's inode number, or 0 where the system has none.
func (f Fingerprint) GetInode() int64 { return f.inode }

// Matches reports whether both fingerprints are known and equal, so that the file has not changed.
func (f Fingerprint) Matches(other Fingerprint) bool { return f == other && f != Fingerprint{} }

// WriteFingerprint appends f.
func (e *Encoder) WriteFingerprint(f Fingerprint) {
	e.WriteInt64(f.size)
	e.WriteInt64(f.modTime)
	e.WriteInt64(f.changeTime - f.modTime)
	e.WriteInt64(f.inode)
}

// ReadFingerprint reads a fingerprint.
func (d *Decoder) ReadFingerprint() (f Fingerprint) {
	f.size = d.ReadInt64()
	f.modTime = d.ReadInt64()
	f.changeTime = f.modTime + d.ReadInt64()
	f.inode = d.ReadInt64()
	return f
}
