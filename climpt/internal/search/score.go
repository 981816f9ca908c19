package search

import (
	"cmp"
	"math"
	"slices"
)

// What one occurrence in the summary adds to a term's stored frequency.
const (
	textFrequency = 10
	nameFrequency = 13
)

// bm25Parameters are the parameters of one field.
type bm25Parameters struct {
	weight, k1, b float32
	// minRelativeLength is the least length that counts, as a fraction of the average.
	minRelativeLength float32
	frequencyUnit     float32 // the stored frequency of one occurrence
}

var fieldParameters = [fieldCount]bm25Parameters{
	summaryField:  {weight: 1, k1: 2.2, b: 0.5, frequencyUnit: textFrequency},
	examplesField: {weight: 0.8, k1: 2, b: 0.75, frequencyUnit: 1},
	// Without the minimum, one word of a short body would outweigh a word of a description.
	bodyField: {weight: 0.7, k1: 2, b: 0.75, minRelativeLength: 1, frequencyUnit: 1},
}

// Hit is a document that matches a query.
type Hit struct {
	Document int     // its index
	Score    float64 // positive, with four decimal places
}

const scoreScale = 1e4

// accumulator holds the scores of one query, by view and number.
type accumulator struct{ totals, examples [][]float32 }

// Search returns up to limit documents that match query, the best first and ties in index order.
func (ix *Index) Search(query string, limit int) []Hit {
	if limit <= 0 {
		return nil
	}
	ix.statisticsOnce.Do(ix.computeLengthNorms)
	scores, isPooled := ix.accumulators.Get().(*accumulator)
	if !isPooled {
		scores = &accumulator{totals: ix.allocateScores(), examples: ix.allocateScores()}
	}
	defer ix.accumulators.Put(scores)

	clauses, frequentClauses := ix.splitFrequentClauses(ix.planQuery(query))
	ix.addFieldScores(scores.totals, clauses, summaryField)
	hasExampleMatch := ix.addFieldScores(scores.examples, clauses, examplesField)
	if hasExampleMatch {
		ix.addExampleScores(scores)
		clearScores(scores.examples)
	}
	ix.addFieldScores(scores.totals, clauses, bodyField)
	ix.addFrequentScores(scores.totals, frequentClauses, limit)
	hits := ix.selectBestHits(scores.totals, limit)
	clearScores(scores.totals)
	return hits
}

func (ix *Index) allocateScores() [][]float32 {
	scores := make([][]float32, len(ix.views))
	for i, view := range ix.views {
		scores[i] = make([]float32, len(view.documents))
	}
	return scores
}

func clearScores(scores [][]float32) {
	for _, viewScores := range scores {
		clear(viewScores)
	}
}

// addFieldScores adds the BM25 scores of f to scores, and reports whether any live document matched.
func (ix *Index) addFieldScores(scores [][]float32, clauses []*clause, f field) (hasMatch bool) {
	for _, c := range clauses {
		if c.field != f || c.weight == 0 {
			continue
		}
		hasMatch = true
		for i, postings := range c.postings {
			addPostingScores(scores[i], postings, ix.lengthNorms[i][f], c.getMaxScore())
		}
	}
	return hasMatch
}

// addPostingScores is the inner loop of a search.
func addPostingScores(scores []float32, postings uint32Array, lengthNorms []float32, maxScore float32) {
	lengthNorms = lengthNorms[:len(scores)] // One bounds check serves both.
	for end := uint32Size; end <= len(postings); end += uint32Size {
		posting := postings[end-uint32Size : end].getValue(0)
		number := posting >> frequencyBitCount
		frequency := float32(int32(posting & maxFrequency))
		scores[number] += maxScore * frequency / (frequency + lengthNorms[number])
	}
}

// addExampleScores adds the scores of the examples to those of the summaries.
//
// A document without examples would lose to any that has some, so its missing score is estimated:
// the score of its summary, scaled by how the best examples compare with the best summary.
func (ix *Index) addExampleScores(scores *accumulator) {
	bestSummaryScore := ix.findBestScore(scores.totals)
	bestExampleScore := ix.findBestScore(scores.examples)
	var estimateFactor float32 = 1
	if bestExampleScore < bestSummaryScore {
		estimateFactor = bestExampleScore / bestSummaryScore
	}
	for i, view := range ix.views {
		totals := scores.totals[i]
		for number, exampleScore := range scores.examples[i] {
			if view.lengths[examplesField].getValue(number) == 0 {
				totals[number] *= 1 + estimateFactor
			}
			totals[number] += exampleScore
		}
	}
}

func (ix *Index) findBestScore(scores [][]float32) (best float32) {
	for i, view := range ix.views {
		for number, score := range scores[i] {
			if score > best && view.documents[number] != deleted {
				best = score
			}
		}
	}
	return best
}

func compareHits(a, b Hit) int {
	return cmp.Or(cmp.Compare(b.Score, a.Score), a.Document-b.Document)
}

// computeThreshold returns a score below any that rounds to that of hit, with a margin for errors of summation.
func computeThreshold(hit Hit) float32 { return float32(max(hit.Score*0.999-1/scoreScale, 0)) }

func (ix *Index) selectBestHits(scores [][]float32, limit int) []Hit {
	var hits []Hit
	var worst Hit // of the best hits so far, once there are limit of them
	var threshold float32
	for i, view := range ix.views {
		for number, score := range scores[i] {
			if score <= threshold || view.documents[number] == deleted {
				continue
			}
			roundedScore := max(math.Round(float64(score)*scoreScale), 1) / scoreScale
			hit := Hit{Document: int(view.documents[number]), Score: roundedScore}
			if compareHits(hit, worst) > 0 {
				continue
			}
			hits = append(hits, hit)
			if len(hits)/2 >= limit {
				slices.SortFunc(hits, compareHits)
				hits = hits[:limit]
				worst = hits[limit-1]
				threshold = computeThreshold(worst)
			}
		}
	}
	slices.SortFunc(hits, compareHits)
	return hits[:min(len(hits), limit)]
}

// computeLengthNorms computes the term of BM25's denominator that depends on a document's length.
func (ix *Index) computeLengthNorms() {
	ix.lengthNorms = make([][fieldCount][]float32, len(ix.views))
	for f, parameters := range fieldParameters {
		averageLength := ix.computeAverageLength(field(f))
		k1 := parameters.k1 * parameters.frequencyUnit
		for i, view := range ix.views {
			norms := make([]float32, len(view.documents))
			for number := range norms {
				relativeLength := float32(view.lengths[f].getValue(number)) / averageLength
				relativeLength = max(relativeLength, parameters.minRelativeLength)
				norms[number] = k1 * (1 - parameters.b + parameters.b*relativeLength)
			}
			ix.lengthNorms[i][f] = norms
		}
	}
}

// computeAverageLength averages over the live documents in which f is not empty.
func (ix *Index) computeAverageLength(f field) float32 {
	var totalLength, count uint64
	for _, view := range ix.views {
		for number, document := range view.documents {
			if length := view.lengths[f].getValue(number); length > 0 && document != deleted {
				totalLength += uint64(length)
				count++
			}
		}
	}
	if count == 0 {
		return 1
	}
	return float32(float64(totalLength) / float64(count))
}
