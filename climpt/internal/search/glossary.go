package search

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

//go:embed glossary.txt
var glossaryText string

// glossaryEntry is what the glossary records for a word or phrase.
type glossaryEntry struct {
	// synonyms and topics are the terms that identify its lines. No text produces them.
	synonyms, topics    []string
	isCommon, isIgnored bool
}

// getWeights returns the factors for the entry's own text and for its synonyms and topics.
// A nil entry is text that the glossary lacks.
func (e *glossaryEntry) getWeights() (textWeight, conceptWeight float32) {
	switch {
	case e == nil:
		return 1, 0
	case e.isIgnored:
		return 0, 0
	case e.isCommon:
		return glossaryTextWeight * commonWordWeight, commonWordWeight
	}
	return glossaryTextWeight, 1
}

// glossaryLine is a line of glossary.txt.
type glossaryLine struct {
	section string // the header above it, such as [topics]
	term    string // the index term that identifies the line
}

// glossaryMember is one phrase of a line.
type glossaryMember struct {
	phrase string
	line   *glossaryLine
}

// glossaryPartition holds the phrases whose first characters have one hash. Stemming
// every phrase would take milliseconds, so a process compiles only the partitions it uses.
type glossaryPartition struct {
	members []glossaryMember
	once    sync.Once
	// entries maps a key to its entry, or to nil if it is only a prefix of longer keys.
	entries map[string]*glossaryEntry
}

type glossary [128]glossaryPartition

var loadGlossary = sync.OnceValue(parseGlossary)

func parseGlossary() *glossary {
	g := new(glossary)
	synonymsByFirstPhrase := map[string]string{}
	section := ""
	lineNumber := 0
	for text := range strings.Lines(glossaryText) {
		lineNumber++
		text = strings.TrimSpace(text)
		if text == "" || text[0] == '#' {
			continue
		}
		if text[0] == '[' {
			section = text
			continue
		}
		line := &glossaryLine{section: section, term: "#" + strconv.Itoa(lineNumber)}
		if section != "[topics]" && section != "[common]" {
			g.addMembers(text, line)
			if firstPhrase, _, _ := strings.Cut(text, ", "); section == "[synonyms]" {
				synonymsByFirstPhrase[firstPhrase] = text
			}
			continue
		}
		for phrase := range strings.SplitSeq(text, ", ") {
			if synonyms, ok := synonymsByFirstPhrase[phrase]; ok {
				g.addMembers(synonyms, line)
			} else {
				g.addMembers(phrase, line)
			}
		}
	}
	return g
}

// addMembers adds each of the comma-separated phrases to its partition.
func (g *glossary) addMembers(phrases string, line *glossaryLine) {
	for phrase := range strings.SplitSeq(phrases, ",") {
		phrase = strings.TrimPrefix(phrase, " ")
		partition := g.selectPartition(phrase)
		partition.members = append(partition.members, glossaryMember{phrase, line})
	}
}

func (g *glossary) selectPartition(text string) *glossaryPartition {
	first, _ := utf8.DecodeRuneInString(text)
	return &g[int(first)%len(g)]
}

// getEntries returns a map that has every key that starts with the first character of text.
// Neither stemming nor inflection changes that character.
func (g *glossary) getEntries(text string) map[string]*glossaryEntry {
	partition := g.selectPartition(text)
	partition.once.Do(partition.compile)
	return partition.entries
}

func (p *glossaryPartition) compile() {
	p.entries = make(map[string]*glossaryEntry, len(p.members))
	for _, member := range p.members {
		isIgnored := member.line.section == "[ignored]"
		last, _ := utf8.DecodeLastRuneInString(member.phrase)
		switch {
		case classifyRune(last).isUnspaced():
			for _, key := range listInflections(member.phrase, isIgnored) {
				for end := range key {
					p.addPrefix(key[:end])
				}
				p.addKey(key, member.line)
			}
		case isIgnored:
			p.addKey(formatIgnoredKey(member.phrase), member.line)
		default:
			key := ""
			for word := range strings.FieldsSeq(member.phrase) {
				if key != "" {
					key += " "
					p.addPrefix(key)
				}
				key += stemWord(word)
			}
			p.addKey(key, member.line)
		}
	}
}

func (p *glossaryPartition) addPrefix(prefix string) {
	if _, ok := p.entries[prefix]; !ok {
		p.entries[prefix] = nil
	}
}

func (p *glossaryPartition) addKey(key string, line *glossaryLine) {
	entry := p.entries[key]
	if entry == nil {
		entry = &glossaryEntry{}
		p.entries[key] = entry
	}
	switch line.section {
	case "[synonyms]":
		entry.synonyms = appendUnique(entry.synonyms, line.term)
	case "[topics]":
		entry.topics = appendUnique(entry.topics, line.term)
	case "[common]":
		entry.isCommon = true
	default:
		entry.isIgnored = true
	}
}

func appendUnique(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// formatIgnoredKey separates an ignored word from the stems: "us" must not hide "use".
func formatIgnoredKey(word string) string { return word + "-" }

// listInflections returns a Japanese phrase and the forms that precede its suffixes.
func listInflections(phrase string, isIgnored bool) []string {
	forms := []string{phrase}
	if isIgnored {
		return forms
	}
	if root, ok := strings.CutSuffix(phrase, "する"); ok {
		return append(forms, root+"し")
	}
	last, size := utf8.DecodeLastRuneInString(phrase)
	root := phrase[:len(phrase)-size]
	for _, ending := range listEndings(last) {
		if form := root + ending; utf8.RuneCountInString(form) > 1 {
			forms = append(forms, form)
		}
	}
	if classifyRune(last) == katakana { // サーバ and サーバー
		short := strings.TrimSuffix(phrase, "ー")
		forms = append(forms, short, short+"ー")
	}
	return forms
}

// listEndings returns the inflections of the last kana of a verb or adjective.
func listEndings(last rune) []string {
	switch last {
	case 'う':
		return []string{"わ", "い", "え", "お", "っ"}
	case 'く':
		return []string{"か", "き", "け", "こ", "い"}
	case 'ぐ':
		return []string{"が", "ぎ", "げ", "ご", "い"}
	case 'す':
		return []string{"さ", "し", "せ", "そ"}
	case 'つ':
		return []string{"た", "ち", "て", "と", "っ"}
	case 'ぶ':
		return []string{"ば", "び", "べ", "ぼ", "ん"}
	case 'む':
		return []string{"ま", "み", "め", "も", "ん"}
	case 'る': // The empty ending leaves the stem of a verb such as 分ける.
		return []string{"ら", "り", "れ", "ろ", "っ", ""}
	case 'い':
		return []string{"く", "かっ", "さ", "す", "け", "な"}
	}
	return nil
}
