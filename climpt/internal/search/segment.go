package search

import (
	"encoding/binary"
	"strings"
)

// field is a part of a document that has its own BM25 statistics.
type field int

const (
	summaryField field = iota // names, titles and descriptions
	examplesField
	bodyField
	fieldCount
)

// A posting is a uint32: a document's number in its segment, and in the low bits a term's frequency.
const (
	frequencyBitCount = 8
	maxFrequency      = 1<<frequencyBitCount - 1
)

// segment is the immutable inverted index of some documents. It holds raw counts, not scores,
// so it stays valid when other documents change.
type segment struct {
	lengths  [fieldCount]uint32Array // for each document
	postings [fieldCount]table       // by term
	// words has the postings of each word of the summaries, by "word stem", for spelling correction.
	words  table
	ngrams table // the rows of words, by n-gram
}

// segmentBuilder indexes documents in order.
type segmentBuilder struct {
	analyzer     *analyzer
	document     uint32
	lengths      [fieldCount]uint32Array
	postings     [fieldCount][]uint32Array // by term ID
	wordPostings map[*word]uint32Array
}

// buildSegment clears each element of documents.
func buildSegment(documents []Document) *segment {
	b := segmentBuilder{analyzer: newAnalyzer(), wordPostings: map[*word]uint32Array{}}
	for i, document := range documents {
		documents[i] = Document{}
		summaryLength := b.addTexts(summaryField, nameFrequency, document.Names...)
		summaryLength += b.addTexts(summaryField, textFrequency, document.Text...)
		b.lengths[summaryField].appendValue(summaryLength)
		b.lengths[examplesField].appendValue(b.addTexts(examplesField, 1, document.Examples...))
		b.lengths[bodyField].appendValue(b.addTexts(bodyField, 1, removePlaceholders(TruncateBody(document.Body))))
		b.document++
	}

	s := &segment{lengths: b.lengths}
	for f := range fieldCount {
		rows := map[string]uint32Array{}
		for termID, postings := range b.postings[f] {
			if len(postings) > 0 {
				rows[b.analyzer.terms[termID]] = postings
			}
		}
		s.postings[f] = newTable(rows)
	}
	rows := make(map[string]uint32Array, len(b.wordPostings))
	for w, postings := range b.wordPostings {
		rows[w.text+" "+w.stem] = postings
	}
	s.words = newTable(rows)
	s.ngrams = indexNgrams(&s.words)
	return s
}

// addTexts counts each token of texts frequency times in the current document, and returns their length.
func (b *segmentBuilder) addTexts(f field, frequency uint32, texts ...string) (length uint32) {
	for _, text := range texts {
		tokens := b.analyzer.analyzeText(text)
		newTermCount := len(b.analyzer.terms) - len(b.postings[f])
		b.postings[f] = append(b.postings[f], make([]uint32Array, newTermCount)...)
		postings := b.postings[f]
		for _, t := range tokens {
			if !isIndexed(t, f) {
				continue
			}
			length += frequency * uint32(t.length)
			addPosting(&postings[t.termID], b.document, frequency)
			if f == summaryField && t.word != nil && t.weight > 0 && isComparable(t.word.text) {
				wordPostings := b.wordPostings[t.word]
				addPosting(&wordPostings, b.document, frequency)
				b.wordPostings[t.word] = wordPostings
			}
		}
	}
	return length
}

// isIndexed reports whether a token counts in f. Topics count only in the summary, because
// a longer text has some word of almost every topic. Likewise every body has the ignored words.
func isIndexed(t token, f field) bool {
	if t.kind == topicToken {
		return f == summaryField
	}
	return t.weight > 0 || f != bodyField
}

// addPosting adds frequency to the last posting if that is document's, or else appends one.
func addPosting(postings *uint32Array, document, frequency uint32) {
	if len(*postings) > 0 {
		last := (*postings)[len(*postings)-uint32Size:]
		if posting := last.getValue(0); posting>>frequencyBitCount == document {
			total := min(posting&maxFrequency+frequency, maxFrequency)
			binary.LittleEndian.PutUint32(last, document<<frequencyBitCount|total)
			return
		}
	}
	postings.appendValue(document<<frequencyBitCount | frequency)
}

// maxBodyRuneCount is how much of a body is indexed.
const maxBodyRuneCount = 12_000

// TruncateBody returns the prefix of body that an index uses.
func TruncateBody(body string) string {
	if len(body) <= maxBodyRuneCount {
		return body
	}
	runeCount := 0
	for offset := range body {
		if runeCount == maxBodyRuneCount {
			return body[:offset]
		}
		runeCount++
	}
	return body
}

// removePlaceholders replaces each {name} and {{tag}} with a space. Otherwise the query
// "input" would match every prompt that has {input_text}.
func removePlaceholders(body string) string {
	var result strings.Builder
	for {
		before, rest, found := strings.Cut(body, "{")
		if !found && result.Len() == 0 {
			return body
		}
		result.Grow(len(body))
		result.WriteString(before)
		if !found {
			return result.String()
		}
		result.WriteByte(' ')
		terminators := "{} \n"
		if strings.HasPrefix(rest, "{") {
			rest = strings.TrimLeft(rest, "{")
			terminators = "{}\n"
		}
		if end := strings.IndexAny(rest, terminators); end >= 0 && rest[end] == '}' {
			rest = rest[end:]
		}
		body = rest
	}
}
