package search

import "sort"

// The most frequent words have most of a query's postings, and add little to any score. So they
// are scored last, and only for the documents that could still reach the results (MaxScore pruning).
// Either way each document gets the same sum, in the same order.

const (
	// A term is frequent if more than one body in frequentTermRatio has it.
	frequentTermRatio = 4
	// Looking up one document in lookupRatio costs less than reading all postings of a frequent term.
	lookupRatio = 64
)

// splitFrequentClauses separates the clauses of frequent terms in the body from the others.
func (ix *Index) splitFrequentClauses(clauses []*clause) (others, frequent []*clause) {
	for _, c := range clauses {
		if c.field == bodyField && c.weight > 0 && c.matchCount > ix.documentCount/frequentTermRatio {
			frequent = append(frequent, c)
		} else {
			others = append(others, c)
		}
	}
	return others, frequent
}

// addFrequentScores adds the scores of frequent clauses, at least for each document that ends among the best limit.
func (ix *Index) addFrequentScores(scores [][]float32, frequent []*clause, limit int) {
	if len(frequent) == 0 {
		return
	}
	candidates, found := ix.findCandidates(scores, frequent, limit)
	if !found {
		ix.addFieldScores(scores, frequent, bodyField)
		return
	}
	for _, c := range frequent {
		for i, numbers := range candidates {
			for _, number := range numbers {
				addPostingScores(scores[i], findPosting(c.postings[i], number), ix.lengthNorms[i][bodyField], c.getMaxScore())
			}
		}
	}
}

// findCandidates returns, by view, the documents that the frequent clauses could raise
// into the best limit. It fails if there are too many.
func (ix *Index) findCandidates(scores [][]float32, frequent []*clause, limit int) (candidates [][]uint32, found bool) {
	maxCandidateCount := ix.documentCount / lookupRatio
	if limit > maxCandidateCount {
		return nil, false
	}
	hits := ix.selectBestHits(scores, limit)
	if len(hits) < limit {
		return nil, false
	}
	threshold := computeThreshold(hits[limit-1])
	for _, c := range frequent {
		threshold -= c.getMaxScore()
	}
	candidates = make([][]uint32, len(scores))
	candidateCount := 0
	for i, viewScores := range scores {
		for number, score := range viewScores {
			if score < threshold {
				continue
			}
			candidateCount++
			if candidateCount > maxCandidateCount {
				return nil, false
			}
			candidates[i] = append(candidates[i], uint32(number))
		}
	}
	return candidates, true
}

// findPosting returns the posting of the document with the given number, as a list of at most one.
func findPosting(postings uint32Array, number uint32) uint32Array {
	index := sort.Search(postings.getLength(), func(index int) bool { return postings.getValue(index)>>frequencyBitCount >= number })
	if index == postings.getLength() || postings.getValue(index)>>frequencyBitCount != number {
		return nil
	}
	return postings[index*uint32Size : (index+1)*uint32Size]
}
