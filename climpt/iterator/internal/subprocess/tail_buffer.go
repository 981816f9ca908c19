package subprocess

import "strings"

// minTailSize is the minimum number of trailing bytes that a [TailBuffer] retains.
const minTailSize = 16 << 10

// TailBuffer is a writer that retains only the end of its input.
type TailBuffer struct{ data []byte }

func (b *TailBuffer) Write(data []byte) (int, error) {
	b.data = append(b.data, data...)
	if len(b.data) > 2*minTailSize {
		b.data = append(b.data[:0], b.data[len(b.data)-minTailSize:]...)
	}
	return len(data), nil
}

func (b *TailBuffer) String() string { return strings.TrimSpace(string(b.data)) }
