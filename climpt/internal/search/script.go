package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

// script is the class of a character for tokenization.
type script uint8

const (
	separator script = iota
	spaced           // any script that separates words with spaces
	hiragana         // this and the following scripts are unspaced
	katakana
	han
	otherUnspaced
)

func (s script) isUnspaced() bool { return s >= hiragana }

// classifyRune returns the script of a rune of normalized text.
func classifyRune(r rune) script {
	switch {
	case r < utf8.RuneSelf:
		if isASCIIWordByte(byte(r)) {
			return spaced
		}
		return separator
	case 'ぁ' <= r && r <= 'ゖ':
		return hiragana
	case 'ァ' <= r && r <= 'ヺ', r == 'ー':
		return katakana
	case '一' <= r && r <= '鿿', unicode.Is(unicode.Han, r): // The range avoids the table lookup.
		return han
	case unicode.In(r, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return otherUnspaced
	case unicode.In(r, unicode.L, unicode.N, unicode.M):
		return spaced
	}
	return separator
}

func isASCIIWordByte(b byte) bool { return 'a' <= b && b <= 'z' || '0' <= b && b <= '9' }

// normalizeText removes differences of letter case, width and composition.
func normalizeText(text string) string { return strings.ToLower(norm.NFKC.String(text)) }

func stemWord(word string) string {
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// scanToken returns the length in bytes of the first token of normalized, non-empty
// text, and its script. A token is a word, a run of unspaced text or one separator.
func scanToken(text string) (length int, class script) {
	if length := scanLanguageName(text); length > 0 {
		return length, spaced
	}
	first, length := utf8.DecodeRuneInString(text)
	class = classifyRune(first)
	if class == separator {
		return length, class
	}
	for length < len(text) {
		if b := text[length]; b < utf8.RuneSelf {
			if class != spaced || !isASCIIWordByte(b) {
				break
			}
			length++
			continue
		}
		next, size := utf8.DecodeRuneInString(text[length:])
		if nextClass := classifyRune(next); nextClass == separator || nextClass.isUnspaced() != class.isUnspaced() {
			break
		}
		length += size
	}
	return length, class
}

// scanLanguageName returns the length of a leading name whose punctuation is
// significant, such as c#, c++ or .net, or 0. A version number may follow it.
func scanLanguageName(text string) int {
	length := 0
	switch {
	case text[0] == '.' && strings.HasPrefix(text, ".net"):
		length = len(".net")
	case len(text) < 2 || !isASCIILetter(text[0]):
		return 0
	case text[1] == '#':
		length = len("c#")
	case text[1] == '+' && strings.HasPrefix(text[1:], "++"):
		length = len("c++")
	default:
		return 0
	}
	if length < len(text) && isASCIILetter(text[length]) {
		return 0
	}
	return length
}

func isASCIILetter(b byte) bool { return 'a' <= b && b <= 'z' }
