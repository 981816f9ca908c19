package breakdown

import (
	"io"
	"io/fs"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"github.com/climpt-go/climpt/frontmatter2schema/disk"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// readText reads a stream to its end, and decodes it. maxSize is what remains of [MaxSize].
func readText(reader io.Reader, maxSize int) (string, error) {
	content, err := readContent(reader)
	if err != nil {
		return "", err
	}
	if len(content) > maxSize {
		return "", disk.NewSizeError(MaxSize)
	}
	if len(content) > 0 && content[0] >= utf8.RuneSelf { // It may be a byte order mark.
		content = frontmatter.Decode(content)
	}
	// Nothing else refers to content, and a copy would add up to MaxSize to the peak memory.
	return unsafe.String(unsafe.SliceData(content), len(content)), nil
}

// readContent reads at most one byte more than [MaxSize], and allocates once for a regular file.
func readContent(reader io.Reader) ([]byte, error) {
	if file, isFile := reader.(fs.File); isFile {
		info, err := file.Stat()
		if err == nil && info.Mode().IsRegular() {
			return disk.ReadOpenFile(file, MaxSize)
		}
	}
	return io.ReadAll(io.LimitReader(reader, MaxSize+1))
}

// trimInput removes leading blank lines and trailing white space. The first line keeps its indentation.
func trimInput(text string) string {
	text = strings.TrimRightFunc(text, unicode.IsSpace)
	leadingSpace := text[:len(text)-len(strings.TrimLeftFunc(text, unicode.IsSpace))]
	return text[strings.LastIndexByte(leadingSpace, '\n')+1:]
}
