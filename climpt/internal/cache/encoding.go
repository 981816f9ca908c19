package cache

import (
	"encoding/binary"
	"slices"
	"unsafe"
)

// Encoder builds the content of a cache file. Its zero value is empty.
type Encoder struct {
	chunks [][]byte // the content before buffer
	buffer []byte
}

// chunkSize is also the length from which a byte slice is referenced instead of copied.
const chunkSize = 64 << 10

// WriteInt64 appends value.
func (e *Encoder) WriteInt64(value int64) {
	// A list of chunks avoids the copies of growing one large buffer.
	if len(e.buffer) > chunkSize {
		e.chunks = append(e.chunks, e.buffer)
		e.buffer = make([]byte, 0, chunkSize+chunkSize/8)
	}
	e.buffer = binary.AppendVarint(e.buffer, value)
}

// WriteInt appends value.
func (e *Encoder) WriteInt(value int) { e.WriteInt64(int64(value)) }

// WriteBool appends value.
func (e *Encoder) WriteBool(value bool) {
	if value {
		e.WriteInt(1)
	} else {
		e.WriteInt(0)
	}
}

// WriteBytes appends data, which must not change while the encoder is in use.
func (e *Encoder) WriteBytes(data []byte) {
	e.WriteInt(len(data))
	if len(data) < chunkSize {
		e.buffer = append(e.buffer, data...)
		return
	}
	e.chunks = append(e.chunks, e.buffer, data)
	e.buffer = nil
}

// WriteString appends text.
func (e *Encoder) WriteString(text string) {
	e.WriteInt(len(text))
	e.buffer = append(e.buffer, text...)
}

// WriteStrings appends texts.
func (e *Encoder) WriteStrings(texts []string) {
	e.WriteInt(len(texts))
	for _, text := range texts {
		e.WriteString(text)
	}
}

func (e *Encoder) listChunks() [][]byte {
	return append(slices.Clip(e.chunks), e.buffer)
}

// GetBytes returns the content, in a new slice.
func (e *Encoder) GetBytes() []byte { return slices.Concat(e.listChunks()...) }

// Decoder reads what an [Encoder] wrote. After a failure every method returns a zero value.
// Strings and byte slices refer to the decoder's data, so nothing may modify them.
type Decoder struct {
	data      []byte
	hasFailed bool
}

// NewDecoder returns a decoder of data, which must never change.
func NewDecoder(data []byte) *Decoder { return &Decoder{data: data} }

// IsComplete reports whether every read succeeded and no data remains.
func (d *Decoder) IsComplete() bool { return !d.hasFailed && len(d.data) == 0 }

func (d *Decoder) setFailed() {
	d.data = nil
	d.hasFailed = true
}

// ReadInt64 reads an integer.
func (d *Decoder) ReadInt64() int64 {
	value, size := binary.Varint(d.data)
	if size <= 0 {
		d.setFailed()
		return 0
	}
	d.data = d.data[size:]
	return value
}

// ReadInt reads an integer.
func (d *Decoder) ReadInt() int { return int(d.ReadInt64()) }

// ReadBool reads a boolean.
func (d *Decoder) ReadBool() bool { return d.ReadInt64() != 0 }

// ReadCount reads an integer that counts the items that follow. It is safe to allocate that many.
func (d *Decoder) ReadCount() int {
	count := d.ReadInt64()
	if count < 0 || count > int64(len(d.data)) {
		d.setFailed()
		return 0
	}
	return int(count)
}

// ReadBytes reads a byte slice. An empty one is nil.
func (d *Decoder) ReadBytes() []byte {
	length := d.ReadCount()
	if length == 0 {
		return nil
	}
	data := d.data[:length:length]
	d.data = d.data[length:]
	return data
}

// ReadString reads a string.
func (d *Decoder) ReadString() string {
	data := d.ReadBytes()
	// A copy would cost several allocations for each prompt in every process.
	return unsafe.String(unsafe.SliceData(data), len(data))
}

// ReadStrings reads a list of strings. An empty list is nil.
func (d *Decoder) ReadStrings() []string {
	count := d.ReadCount()
	if count == 0 {
		return nil
	}
	texts := make([]string, count)
	for i := range texts {
		texts[i] = d.ReadString()
	}
	return texts
}
