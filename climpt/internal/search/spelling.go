package search

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"
	"strings"

	"github.com/climpt-go/climpt/breakdown/spelling"
)

// Bounds on the words that are compared, in bytes, and on the matches of one word.
const (
	minWordLength       = 4
	maxWordLength       = 40
	maxSimilarStemCount = 6
)

// The weight of a word that is spelled like the query's, where that of the same word is 1.
const (
	typoWeight      = 0.5
	prefixWeight    = 0.4
	substringWeight = 0.4
)

func isComparable(word string) bool {
	return len(word) >= minWordLength && len(word) <= maxWordLength && (word[0] < '0' || word[0] > '9')
}

// iterateTrigrams yields each three bytes of word, which is padded with two spaces before and one after.
func iterateTrigrams(word string) iter.Seq[string] {
	return func(yield func(string) bool) {
		padded := "  " + word + " "
		for start := range len(padded) - 2 {
			if !yield(padded[start : start+3]) {
				return
			}
		}
	}
}

// prefixMarker precedes the first minWordLength bytes of a stem in an n-gram.
const prefixMarker = "^"

// indexNgrams returns the rows of words by n-gram: the trigrams of a word, for typos, and each
// minWordLength bytes of its stem, for containment.
func indexNgrams(words *table) table {
	rows := map[string]uint32Array{}
	for row := range words.getRowCount() {
		addNgram := func(ngram string) {
			wordRows := rows[ngram]
			wordRows.appendValue(uint32(row))
			rows[ngram] = wordRows
		}
		text, stem, _ := strings.Cut(words.getKey(row), " ")
		for trigram := range iterateTrigrams(text) {
			addNgram(trigram)
		}
		for end := minWordLength; end <= len(stem); end++ {
			addNgram(stem[end-minWordLength : end])
		}
		if len(stem) >= minWordLength {
			addNgram(prefixMarker + stem[:minWordLength])
		}
	}
	return newTable(rows)
}

// listCandidateNgrams returns n-grams of which every word that is similar to w has one.
func listCandidateNgrams(w *word, mayBeTypo bool) []string {
	if mayBeTypo { // One edit in a short word can leave only one trigram.
		return slices.Collect(iterateTrigrams(w.text))
	}
	if len(w.stem) < minWordLength {
		return nil
	}
	// A longer stem contains the start of this one, and a shorter stem starts within it.
	ngrams := []string{w.stem[:minWordLength]}
	for end := minWordLength + 1; end <= len(w.stem); end++ {
		ngrams = append(ngrams, prefixMarker+w.stem[end-minWordLength:end])
	}
	return ngrams
}

// similarStem is a term of the summaries, and its similarity to a word of the query.
type similarStem struct {
	stem   string
	weight float32
}

// findSimilarStems returns the other stems that contain w's or that it contains and, if w
// may be a typo, those within a small edit distance. The most similar comes first.
func (ix *Index) findSimilarStems(w *word, mayBeTypo bool) []similarStem {
	if !isComparable(w.text) {
		return nil
	}
	ngrams := listCandidateNgrams(w, mayBeTypo)
	var stems []similarStem
	for i := range ix.views {
		stems = ix.views[i].appendSimilarStems(stems, w, ngrams, mayBeTypo)
	}
	slices.SortFunc(stems, func(a, b similarStem) int {
		return cmp.Or(cmp.Compare(b.weight, a.weight), strings.Compare(a.stem, b.stem))
	})
	var best []similarStem
	for _, candidate := range stems {
		if len(best) == maxSimilarStemCount {
			break
		}
		if !slices.ContainsFunc(best, func(s similarStem) bool { return s.stem == candidate.stem }) {
			best = append(best, candidate)
		}
	}
	return best
}

func (v *segmentView) appendSimilarStems(stems []similarStem, w *word, ngrams []string, mayBeTypo bool) []similarStem {
	for _, ngram := range ngrams {
		rows := v.ngrams.findValues(ngram)
		for i := range rows.getLength() {
			row := int(rows.getValue(i))
			text, stem, _ := strings.Cut(v.words.getKey(row), " ")
			if stem == w.stem {
				continue
			}
			weight := computeSimilarity(w, text, stem, mayBeTypo)
			if weight > 0 && v.countLivePostings(v.words.getValues(row)) > 0 {
				stems = append(stems, similarStem{stem, weight})
			}
		}
	}
	return stems
}

// computeSimilarity returns the weight of a match between w and another word, or 0.
func computeSimilarity(w *word, otherText, otherStem string, mayBeTypo bool) float32 {
	if mayBeTypo {
		maxEditCount := 1
		if len(w.text) >= 9 {
			maxEditCount = 2
		}
		if isWithinEditDistance(w.text, otherText, maxEditCount) ||
			len(w.stem) > minWordLength && isWithinEditDistance(w.stem, otherStem, 1) {
			return typoWeight
		}
	}
	short := w.stem
	long := otherStem
	if len(short) > len(long) {
		short, long = long, short
	}
	if len(short) < minWordLength {
		return 0
	}
	coverage := (1 + float32(len(short))/float32(len(long))) / 2
	switch {
	case strings.HasPrefix(long, short), len(short) > 5 && strings.HasPrefix(long, short[:len(short)-1]):
		return prefixWeight * coverage
	case strings.HasSuffix(long, short), len(short) > minWordLength && strings.Contains(long, short):
		return substringWeight * coverage
	}
	return 0
}

func isWithinEditDistance(a, b string, maxEditCount int) bool {
	// An edit adds or removes at most one letter, which rejects most pairs at a tenth of the cost.
	aLetters := computeLetterSet(a)
	bLetters := computeLetterSet(b)
	if max(bits.OnesCount32(aLetters&^bLetters), bits.OnesCount32(bLetters&^aLetters)) > maxEditCount {
		return false
	}
	return spelling.ComputeDistance([]rune(a), []rune(b), maxEditCount) <= maxEditCount
}

// computeLetterSet returns a bit for each ASCII letter of word.
func computeLetterSet(word string) (letters uint32) {
	for i := range len(word) {
		if isASCIILetter(word[i]) {
			letters |= 1 << (word[i] - 'a')
		}
	}
	return letters
}
