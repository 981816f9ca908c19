package search

import "github.com/climpt-go/climpt/climpt/internal/cache"

// Encode appends the index to e.
func (ix *Index) Encode(e *cache.Encoder) {
	e.WriteInt(ix.documentCount)
	e.WriteInt(len(ix.views))
	for _, view := range ix.views {
		e.WriteInt(view.deletedCount)
		documents := make(uint32Array, 0, len(view.documents)*uint32Size)
		for _, document := range view.documents {
			documents.appendValue(uint32(document))
		}
		e.WriteBytes(documents)
		for _, lengths := range view.lengths {
			e.WriteBytes(lengths)
		}
		for _, t := range view.listTables() {
			e.WriteString(t.keys)
			e.WriteBytes(t.keyEnds)
			e.WriteBytes(t.values)
			e.WriteBytes(t.valueEnds)
		}
	}
}

// DecodeIndex reads what [Index.Encode] wrote. The index refers to the decoder's data.
// It must not be used if the decoder has failed.
func DecodeIndex(d *cache.Decoder) *Index {
	ix := &Index{documentCount: d.ReadInt()}
	ix.views = make([]segmentView, d.ReadCount())
	for i := range ix.views {
		view := &ix.views[i]
		view.segment = &segment{}
		view.deletedCount = d.ReadInt()
		documents := uint32Array(d.ReadBytes())
		view.documents = make([]int32, documents.getLength())
		for number := range view.documents {
			view.documents[number] = int32(documents.getValue(number))
		}
		for f := range fieldCount {
			view.lengths[f] = d.ReadBytes()
		}
		for _, t := range view.listTables() {
			t.keys = d.ReadString()
			t.keyEnds = d.ReadBytes()
			t.values = d.ReadBytes()
			t.valueEnds = d.ReadBytes()
		}
	}
	return ix
}

func (s *segment) listTables() []*table {
	tables := []*table{&s.words, &s.ngrams}
	for f := range fieldCount {
		tables = append(tables, &s.postings[f])
	}
	return tables
}
