package search

// mergeSegments returns one segment with the live documents of views, in order. It does not need their text.
func mergeSegments(views []segmentView) segmentView {
	merged := segmentView{segment: &segment{}}
	newNumbers := make([][]int32, len(views))
	for i, view := range views {
		newNumbers[i] = make([]int32, len(view.documents))
		for number, document := range view.documents {
			if document == deleted {
				newNumbers[i][number] = deleted
				continue
			}
			newNumbers[i][number] = int32(len(merged.documents))
			merged.documents = append(merged.documents, document)
			for f := range fieldCount {
				merged.lengths[f].appendValue(view.lengths[f].getValue(number))
			}
		}
	}
	tables := make([]*table, len(views))
	for f := range fieldCount {
		for i, view := range views {
			tables[i] = &view.postings[f]
		}
		merged.postings[f] = mergePostings(tables, newNumbers)
	}
	for i, view := range views {
		tables[i] = &view.words
	}
	merged.words = mergePostings(tables, newNumbers)
	merged.ngrams = indexNgrams(&merged.words)
	return merged
}

// mergePostings returns the union of tables. newNumbers[i] renumbers the documents of tables[i].
func mergePostings(tables []*table, newNumbers [][]int32) table {
	size := 0
	for _, t := range tables {
		size += len(t.values)
	}
	builder := tableBuilder{values: make(uint32Array, 0, size)}
	nextRows := make([]int, len(tables))
	for {
		key, found := findSmallestKey(tables, nextRows)
		if !found {
			return builder.buildTable()
		}
		for i, t := range tables {
			if nextRows[i] == t.getRowCount() || t.getKey(nextRows[i]) != key {
				continue
			}
			for postings := t.getValues(nextRows[i]); len(postings) >= uint32Size; postings = postings[uint32Size:] {
				posting := postings.getValue(0)
				if number := newNumbers[i][posting>>frequencyBitCount]; number != deleted {
					builder.values.appendValue(uint32(number)<<frequencyBitCount | posting&maxFrequency)
				}
			}
			nextRows[i]++
		}
		builder.endRow(key)
	}
}

func findSmallestKey(tables []*table, rows []int) (smallest string, found bool) {
	for i, t := range tables {
		if rows[i] == t.getRowCount() {
			continue
		}
		if key := t.getKey(rows[i]); !found || key < smallest {
			smallest = key
			found = true
		}
	}
	return smallest, found
}
