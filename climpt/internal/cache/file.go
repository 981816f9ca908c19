// Package cache stores derived data between processes, and detects changes of the files that it derives from.
//
// A cache is an optimization, so no function returns an error: a file that is missing, corrupt,
// unwritable or written by another build is a miss.
package cache

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	subdirectory = "catalog"
	namePrefix   = "catalog-"
	maxUnusedAge = 30 * 24 * time.Hour
	// touchInterval is the precision of a file's modification time as its time of last use.
	touchInterval = 24 * time.Hour
)

// A file consists of a header, a descriptor for each section, and the sections.
const (
	headerSize     = sha256.Size
	descriptorSize = 8 + 8 + crc32.Size // offset, length and checksum
)

// File is one entry of a cache directory. Its sections can be read separately.
type File struct {
	path   string
	header []byte // a digest of the key and the build
}

// NewFile returns the entry of key under cacheDirectory, or nil if cacheDirectory is
// empty or the running build cannot be identified. A nil *File is always a miss.
func NewFile(cacheDirectory, key string) *File {
	if cacheDirectory == "" {
		return nil
	}
	program, version := identifyBuild()
	if version == "" {
		return nil
	}
	// The name omits the version, so that a rebuilt program replaces its own entries.
	name := sha256.Sum256([]byte(program + "\x00" + key))
	header := sha256.Sum256([]byte(version + "\x00" + key))
	path := filepath.Join(cacheDirectory, subdirectory, namePrefix+hex.EncodeToString(name[:16]))
	return &File{path: path, header: header[:]}
}

// Read returns a decoder of the first section, or nil on a miss.
func (f *File) Read() *Decoder {
	reader := f.Open()
	defer reader.Close()
	return reader.ReadSection(0)
}

// Reader reads the sections of one version of a file. A nil *Reader has none.
type Reader struct {
	file *os.File
	size int64
}

// Open returns a reader, or nil on a miss.
func (f *File) Open() *Reader {
	if f == nil {
		return nil
	}
	info, err := os.Stat(f.path) // Opening a named pipe would block.
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(f.path)
	if err != nil {
		return nil
	}
	reader := &Reader{file: file, size: info.Size()}
	if !bytes.Equal(reader.readRange(0, headerSize), f.header) {
		reader.Close()
		return nil
	}
	if now := time.Now(); now.Sub(info.ModTime()) > touchInterval {
		_ = os.Chtimes(f.path, now, now)
		removeUnusedFiles(filepath.Dir(f.path))
	}
	return reader
}

// Close closes the file. Its decoders remain valid.
func (r *Reader) Close() {
	if r != nil {
		_ = r.file.Close()
	}
}

// ReadSection returns a decoder of the section at index, or nil on a miss.
func (r *Reader) ReadSection(index int) *Decoder {
	if r == nil {
		return nil
	}
	descriptor := r.readRange(headerSize+int64(index)*descriptorSize, descriptorSize)
	if descriptor == nil {
		return nil
	}
	offset := int64(binary.LittleEndian.Uint64(descriptor))
	length := int64(binary.LittleEndian.Uint64(descriptor[8:]))
	data := r.readRange(offset, length)
	if data == nil || crc32.ChecksumIEEE(data) != binary.LittleEndian.Uint32(descriptor[16:]) {
		return nil
	}
	return NewDecoder(data)
}

// readRange returns nil unless the range is within the file and not empty.
func (r *Reader) readRange(offset, length int64) []byte {
	if offset < 0 || length <= 0 || length > r.size-offset {
		return nil
	}
	data := make([]byte, length)
	if _, err := r.file.ReadAt(data, offset); err != nil {
		return nil
	}
	return data
}

// Write replaces the file with non-empty sections. It is atomic, so concurrent readers and writers are safe.
func (f *File) Write(sections ...*Encoder) {
	if f == nil {
		return
	}
	directory := filepath.Dir(f.path)
	if os.MkdirAll(directory, 0o700) != nil {
		return
	}
	removeUnusedFiles(directory)
	temporary, err := os.CreateTemp(directory, filepath.Base(f.path)+".*.tmp")
	if err != nil {
		return
	}
	// There is no fsync: the checksum detects a file that a crash has truncated.
	writeErr := f.writeSections(temporary, sections)
	closeErr := temporary.Close()
	if writeErr == nil && closeErr == nil && os.Rename(temporary.Name(), f.path) == nil {
		return
	}
	_ = os.Remove(temporary.Name())
}

func (f *File) writeSections(output *os.File, sections []*Encoder) error {
	head := slices.Clone(f.header)
	offset := headerSize + len(sections)*descriptorSize
	var chunks [][]byte
	for _, section := range sections {
		length := 0
		var checksum uint32
		for _, chunk := range section.listChunks() {
			length += len(chunk)
			checksum = crc32.Update(checksum, crc32.IEEETable, chunk)
			chunks = append(chunks, chunk)
		}
		head = binary.LittleEndian.AppendUint64(head, uint64(offset))
		head = binary.LittleEndian.AppendUint64(head, uint64(length))
		head = binary.LittleEndian.AppendUint32(head, checksum)
		offset += length
	}
	writer := bufio.NewWriter(output)
	for _, chunk := range append([][]byte{head}, chunks...) {
		_, _ = writer.Write(chunk) // Flush returns the first error.
	}
	return writer.Flush()
}

// removeUnusedFiles removes the entries and abandoned temporary files that are older than maxUnusedAge.
func removeUnusedFiles(directory string) {
	entries, _ := os.ReadDir(directory)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), namePrefix) || !entry.Type().IsRegular() {
			continue
		}
		info, err := entry.Info()
		if err == nil && time.Since(info.ModTime()) > maxUnusedAge {
			_ = os.Remove(filepath.Join(directory, entry.Name()))
		}
	}
}
