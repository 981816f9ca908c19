// Package search ranks documents for a query in English or Japanese.
//
// The score is a sum of BM25 over three fields: the summary, the example requests and the body.
// The terms are stems, bigrams of scripts without spaces, and the concepts of glossary.txt.
// A word of the query also matches similarly spelled words of the summaries, at a lower weight.
//
// An index is a list of immutable segments. An update adds a segment and marks documents
// as deleted. Statistics count only live documents, so the results do not depend on the updates.
package search

import (
	"runtime"
	"slices"
	"sync"

	"github.com/climpt-go/climpt/frontmatter2schema/parallel"
)

// Document is the searchable text of one command.
type Document struct {
	Names    []string // the words of the command's name
	Text     []string // titles and descriptions
	Examples []string // requests that should find the command
	Body     string   // the template
}

// Index is an immutable list of documents, ready to search. It is safe for concurrent use.
type Index struct {
	views         []segmentView // the largest first
	documentCount int

	statisticsOnce sync.Once
	lengthNorms    [][fieldCount][]float32 // by view, field and number
	accumulators   sync.Pool               // of *accumulator, all zero
}

// segmentView is a segment as one index uses it.
type segmentView struct {
	*segment
	documents    []int32 // for each number in the segment, the document's index or deleted
	deletedCount int
}

const deleted = -1

func (v *segmentView) getLiveCount() int { return len(v.documents) - v.deletedCount }

// countLivePostings returns how many of postings belong to documents that are not deleted.
func (v *segmentView) countLivePostings(postings uint32Array) int {
	count := postings.getLength()
	if v.deletedCount == 0 {
		return count
	}
	for ; len(postings) >= uint32Size; postings = postings[uint32Size:] {
		if v.documents[postings.getValue(0)>>frequencyBitCount] == deleted {
			count--
		}
	}
	return count
}

// Added marks a document that the previous index lacks, in the origins of [Index.Update].
const Added = -1

// Update returns an index of len(origins) documents. Document i is document origins[i] of ix or,
// where origins[i] is [Added], the next element of added. No origin may occur twice.
// The result ranks exactly like a new index of those documents, and only added is analyzed.
// Update clears each element of added, so that its text can be collected while the index grows.
func (ix *Index) Update(origins []int32, added []Document) *Index {
	newIndexes := slices.Repeat([]int32{deleted}, ix.documentCount)
	addedIndexes := make([]int32, 0, len(added))
	for index, origin := range origins {
		if origin == Added {
			addedIndexes = append(addedIndexes, int32(index))
		} else {
			newIndexes[origin] = int32(index)
		}
	}

	var views []segmentView
	for _, previous := range ix.views {
		view := segmentView{segment: previous.segment, documents: slices.Clone(previous.documents)}
		for number, document := range view.documents {
			if document != deleted {
				view.documents[number] = newIndexes[document]
			}
			if view.documents[number] == deleted {
				view.deletedCount++
			}
		}
		if view.getLiveCount() > 0 {
			views = append(views, view)
		}
	}
	views = append(views, buildShards(added, addedIndexes)...)
	return &Index{views: compactViews(views), documentCount: len(origins)}
}

// GetDocumentCount returns the number of documents.
func (ix *Index) GetDocumentCount() int { return ix.documentCount }

// buildShards indexes documents in parallel. indexes has the index of each.
func buildShards(documents []Document, indexes []int32) []segmentView {
	if len(documents) == 0 {
		return nil
	}
	const minShardSize = 200 // Each shard stems its vocabulary again.
	shardCount := max(1, min(runtime.GOMAXPROCS(0), len(documents)/minShardSize))
	shards := make([]segmentView, shardCount)
	parallel.ForEachIndex(shardCount, func(shard int) {
		start := shard * len(documents) / shardCount
		end := (shard + 1) * len(documents) / shardCount
		shards[shard] = segmentView{segment: buildSegment(documents[start:end]), documents: indexes[start:end]}
	})
	return shards
}

// mergeFactor is how many times larger a segment is than all later ones and its own deleted
// documents together. It bounds the segment count by a logarithm, and likewise the merges of a document.
const mergeFactor = 4

// compactViews merges the shortest suffix of views that restores the invariant of mergeFactor.
func compactViews(views []segmentView) []segmentView {
	laterCount := 0
	for _, view := range views {
		laterCount += view.getLiveCount()
	}
	for i, view := range views {
		laterCount -= view.getLiveCount()
		if (laterCount+view.deletedCount)*mergeFactor > view.getLiveCount() {
			return append(slices.Clone(views[:i]), mergeSegments(views[i:]))
		}
	}
	return views
}
