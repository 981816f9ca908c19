package search

import (
	"strings"
	"unicode/utf8"
)

// The weight of a query's token, where that of a plain word is 1. Text that the glossary
// has matches twice, as itself and as a concept, so each match has a lower weight.
const (
	glossaryTextWeight = 0.35
	synonymWeight      = 0.42
	topicWeight        = 0.35
	commonWordWeight   = 0.6  // multiplies all weights of a common word
	phraseMemberWeight = 0.35 // the concepts of a word within a glossary phrase
	bigramWeight       = 0.4  // two characters of an unspaced script
	kanaBigramWeight   = 0.1  // a bigram with hiragana, which is mostly grammar
	unigramWeight      = 0.15 // one ideograph
)

// What a token adds to the length of a field. Integers keep sums independent of their order.
const (
	wordLength       = 10
	bigramLength     = 6
	kanaBigramLength = 1
)

type tokenKind uint8

const (
	textToken tokenKind = iota // a stem, or an n-gram of an unspaced script
	synonymToken
	topicToken
)

// token is one occurrence of a term, the unit of matching.
type token struct {
	termID int32 // an index into analyzer.terms
	kind   tokenKind
	length uint8
	weight float32 // in a query; 0 for an ignored word
	word   *word   // set if the term is a stem
}

// word is a word of a spaced script, with everything that does not depend on its context.
type word struct {
	text, stem   string
	termID       int32
	entry        *glossaryEntry
	isIgnored    bool
	startsPhrase bool
}

// analyzer converts text to tokens. It numbers the terms, and stems each distinct word once.
type analyzer struct {
	terms []string

	glossary     *glossary
	termIDs      map[string]int32
	words        map[string]*word
	pendingWords []*word // consecutive words, which may form phrases
	phraseKey    []byte
	tokens       []token
}

func newAnalyzer() *analyzer {
	return &analyzer{glossary: loadGlossary(), termIDs: map[string]int32{}, words: map[string]*word{}}
}

// analyzeText returns the tokens of text. They are valid until the next call.
func (a *analyzer) analyzeText(text string) []token {
	a.tokens = a.tokens[:0]
	text = normalizeText(text)
	for text != "" {
		if text[0] == ' ' {
			text = text[1:]
			continue
		}
		length, class := scanToken(text)
		if class == spaced {
			a.pendingWords = append(a.pendingWords, a.internWord(text[:length]))
		} else if class.isUnspaced() {
			a.flushWords()
			a.addUnspacedText(text[:length])
		}
		text = text[length:]
	}
	a.flushWords()
	return a.tokens
}

func (a *analyzer) internTerm(term string) int32 {
	id, ok := a.termIDs[term]
	if !ok {
		id = int32(len(a.terms))
		term = strings.Clone(term) // A substring would retain the whole text.
		a.terms = append(a.terms, term)
		a.termIDs[term] = id
	}
	return id
}

func (a *analyzer) internWord(text string) *word {
	if w, ok := a.words[text]; ok {
		return w
	}
	text = strings.Clone(text)
	stem := stemWord(text)
	entries := a.glossary.getEntries(text)
	_, startsPhrase := entries[stem+" "]
	w := &word{
		text:         text,
		stem:         stem,
		termID:       a.internTerm(stem),
		entry:        entries[stem],
		isIgnored:    entries[formatIgnoredKey(text)] != nil,
		startsPhrase: startsPhrase,
	}
	a.words[text] = w
	return w
}

// flushWords adds the tokens of the pending words and of the longest phrases among them.
func (a *analyzer) flushWords() {
	phraseEnd := 0
	for i, w := range a.pendingWords {
		if w.startsPhrase && i >= phraseEnd {
			entry, wordCount := a.findLongestPhrase(a.pendingWords[i:])
			a.addConcepts(entry, 1)
			phraseEnd = i + wordCount
		}
		weight, _ := w.entry.getWeights()
		var conceptWeight float32 = 1
		var length uint8 = wordLength
		if w.isIgnored {
			weight = 0
			length = 0
			conceptWeight = phraseMemberWeight
		} else if i < phraseEnd {
			weight = min(weight, glossaryTextWeight)
			conceptWeight = phraseMemberWeight
		}
		if w.entry != nil {
			a.addConcepts(w.entry, conceptWeight)
		}
		a.tokens = append(a.tokens, token{termID: w.termID, length: length, weight: weight, word: w})
	}
	a.pendingWords = a.pendingWords[:0]
}

// findLongestPhrase returns the longest glossary phrase of several words that words starts with.
func (a *analyzer) findLongestPhrase(words []*word) (longest *glossaryEntry, wordCount int) {
	entries := a.glossary.getEntries(words[0].text)
	a.phraseKey = a.phraseKey[:0]
	for i, w := range words {
		a.phraseKey = append(a.phraseKey, w.stem...)
		if i > 0 {
			if entry := entries[string(a.phraseKey)]; entry != nil {
				longest = entry
				wordCount = i + 1
			}
		}
		a.phraseKey = append(a.phraseKey, ' ')
		if _, isPrefix := entries[string(a.phraseKey)]; !isPrefix {
			break
		}
	}
	return longest, wordCount
}

// addConcepts adds a token for each line of synonyms and each topic of entry, which may be nil.
func (a *analyzer) addConcepts(entry *glossaryEntry, weight float32) {
	if entry == nil {
		return
	}
	_, conceptWeight := entry.getWeights()
	a.addConceptTokens(entry.synonyms, synonymToken, weight*conceptWeight*synonymWeight)
	a.addConceptTokens(entry.topics, topicToken, weight*conceptWeight*topicWeight)
}

func (a *analyzer) addConceptTokens(terms []string, kind tokenKind, weight float32) {
	weight *= 2 / float32(1+len(terms)) // An ambiguous word is weaker evidence for each meaning.
	for _, term := range terms {
		a.tokens = append(a.tokens, token{termID: a.internTerm(term), kind: kind, weight: weight})
	}
}

// addUnspacedText adds the longest glossary words in text, and its n-grams.
func (a *analyzer) addUnspacedText(text string) {
	var previousClass script
	var previousStart, wordEnd int
	var weight, previousWeight float32
	for start, r := range text {
		class := classifyRune(r)
		end := start + utf8.RuneLen(r)
		if start >= wordEnd {
			isAtBoundary := start == wordEnd || class != previousClass
			entry, length := a.findLongestWord(text[start:], isAtBoundary)
			weight, _ = entry.getWeights()
			if entry != nil {
				a.addConcepts(entry, 1)
				wordEnd = start + length
			}
		}
		if class == han || len(text) == end-start {
			a.addNgram(text[start:end], unigramWeight*weight, 0)
		}
		if start > 0 {
			bigram := text[previousStart:end]
			lowerWeight := min(weight, previousWeight)
			if class == hiragana || previousClass == hiragana {
				a.addNgram(bigram, kanaBigramWeight*lowerWeight, kanaBigramLength)
			} else {
				a.addNgram(bigram, bigramWeight*lowerWeight, bigramLength)
			}
		}
		previousClass = class
		previousStart = start
		previousWeight = weight
	}
}

func (a *analyzer) addNgram(ngram string, weight float32, length uint8) {
	a.tokens = append(a.tokens, token{termID: a.internTerm(ngram), length: length, weight: weight})
}

// findLongestWord returns the longest glossary word that text starts with, and its length in bytes.
// A short word counts only between boundaries, so that ログ is not found in カタログ or ログイン.
func (a *analyzer) findLongestWord(text string, isAtBoundary bool) (longest *glossaryEntry, length int) {
	entries := a.glossary.getEntries(text)
	runeCount := 0
	for start, r := range text {
		runeCount++
		end := start + utf8.RuneLen(r)
		entry, ok := entries[text[:end]]
		if !ok {
			break
		}
		if entry == nil {
			continue
		}
		class := classifyRune(r)
		if runeCount == 1 || class == katakana && runeCount <= 3 {
			next, _ := utf8.DecodeRuneInString(text[end:])
			if !isAtBoundary || classifyRune(next) == class && !a.startsWithWord(text[end:]) {
				continue
			}
		}
		longest = entry
		length = end
	}
	return longest, length
}

func (a *analyzer) startsWithWord(text string) bool {
	entries := a.glossary.getEntries(text)
	for start, r := range text {
		entry, ok := entries[text[:start+utf8.RuneLen(r)]]
		if entry != nil || !ok {
			return ok
		}
	}
	return false
}
