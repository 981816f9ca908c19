package disk

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
)

// Errors of [ReadFile], for [errors.Is].
var (
	ErrNotRegular = errors.New("not a regular file")
	ErrTooLarge   = errors.New("larger than the limit")
)

// NewSizeError returns an [ErrTooLarge] that names the limit.
func NewSizeError(maxSize int64) error {
	if maxSize%(1<<20) == 0 {
		return fmt.Errorf("%w of %d MiB", ErrTooLarge, maxSize>>20)
	}
	return fmt.Errorf("%w of %d KiB", ErrTooLarge, maxSize>>10)
}

// ReadFile returns the content of a regular file of at most maxSize bytes. It
// refuses any other file before reading it.
func ReadFile(fsys fs.FS, name string, maxSize int64) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := ReadOpenFile(file, maxSize)
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: name, Err: err}
	}
	return content, nil
}

// ReadOpenFile is [ReadFile] for a file that is open already. It does not close it.
func ReadOpenFile(file fs.File, maxSize int64) ([]byte, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, ErrNotRegular
	}
	if info.Size() > maxSize {
		return nil, NewSizeError(maxSize)
	}
	// The file may grow after Stat, so the limit also applies to the read.
	buffer := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := buffer.ReadFrom(io.LimitReader(file, maxSize+1)); err != nil {
		return nil, err
	}
	if int64(buffer.Len()) > maxSize {
		return nil, NewSizeError(maxSize)
	}
	return buffer.Bytes(), nil
}
