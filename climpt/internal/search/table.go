package search

import (
	"encoding/binary"
	"maps"
	"slices"
	"sort"
)

// uint32Array is a sequence of little-endian values, which is read without decoding.
type uint32Array []byte

const uint32Size = 4

func (a uint32Array) getLength() int { return len(a) / uint32Size }

func (a uint32Array) getValue(index int) uint32 {
	return binary.LittleEndian.Uint32(a[index*uint32Size:])
}

func (a *uint32Array) appendValue(value uint32) { *a = binary.LittleEndian.AppendUint32(*a, value) }

// table is an immutable map from strings to arrays, sorted by key. Its stored form is its form in memory.
type table struct {
	keys      string      // concatenated
	values    uint32Array // concatenated
	keyEnds   uint32Array // for each row, the end offset in keys
	valueEnds uint32Array // for each row, the end index in values
}

func (t *table) getRowCount() int { return t.keyEnds.getLength() }

func getRowBounds(ends uint32Array, row int) (start, end int) {
	if row > 0 {
		start = int(ends.getValue(row - 1))
	}
	return start, int(ends.getValue(row))
}

func (t *table) getKey(row int) string {
	start, end := getRowBounds(t.keyEnds, row)
	return t.keys[start:end]
}

func (t *table) getValues(row int) uint32Array {
	start, end := getRowBounds(t.valueEnds, row)
	return t.values[start*uint32Size : end*uint32Size]
}

// findValues returns the values of key, or nil.
func (t *table) findValues(key string) uint32Array {
	rowCount := t.getRowCount()
	row := sort.Search(rowCount, func(row int) bool { return t.getKey(row) >= key })
	if row == rowCount || t.getKey(row) != key {
		return nil
	}
	return t.getValues(row)
}

// tableBuilder builds a table from rows in key order.
type tableBuilder struct {
	keys                       []byte
	values, keyEnds, valueEnds uint32Array
	rowStart                   int // the length of values at the end of the previous row
}

// endRow makes the values that were appended since the previous row a row. It omits an empty row.
func (b *tableBuilder) endRow(key string) {
	if len(b.values) == b.rowStart {
		return
	}
	b.rowStart = len(b.values)
	b.keys = append(b.keys, key...)
	b.keyEnds.appendValue(uint32(len(b.keys)))
	b.valueEnds.appendValue(uint32(b.values.getLength()))
}

func (b *tableBuilder) buildTable() table {
	return table{keys: string(b.keys), values: b.values, keyEnds: b.keyEnds, valueEnds: b.valueEnds}
}

func newTable(rows map[string]uint32Array) table {
	size := 0
	for _, values := range rows {
		size += len(values)
	}
	builder := tableBuilder{values: make(uint32Array, 0, size)}
	for _, key := range slices.Sorted(maps.Keys(rows)) {
		builder.values = append(builder.values, rows[key]...)
		builder.endRow(key)
	}
	return builder.buildTable()
}
