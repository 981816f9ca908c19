package format

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// nameRule is the names that a client accepts. All accept letters, digits and single inner hyphens.
type nameRule struct {
	isLowercase, isASCII bool
	punctuation          string // the other accepted characters
	maxLength            int    // in bytes
	reservedName         string
}

// fileNameRule is for a client that accepts any file name.
var fileNameRule = nameRule{punctuation: "_.", maxLength: 200}

// formatName replaces each run of other characters by a hyphen. If that loses letters, or
// the name is too long or reserved, a digest of the name keeps it distinct.
func (r nameRule) formatName(name string) string {
	text := name
	if r.isASCII {
		text = strings.Map(removeMark, norm.NFKD.String(text))
	}
	if r.isLowercase {
		text = strings.ToLower(text)
	}
	words := strings.FieldsFunc(text, func(character rune) bool { return !r.isAccepted(character) })
	formatted := strings.Trim(strings.Join(words, "-"), "-.")
	losesLetters := strings.ContainsFunc(text, func(character rune) bool { return isAlphanumeric(character) && !r.isAccepted(character) })
	if formatted != "" && formatted != r.reservedName && len(formatted) <= r.maxLength && !losesLetters {
		return formatted
	}
	sum := sha256.Sum256([]byte(name))
	suffix := "-" + hex.EncodeToString(sum[:4])
	prefix := strings.ToValidUTF8(formatted[:min(len(formatted), r.maxLength-len(suffix))], "")
	if prefix == "" {
		prefix = "prompt"
	}
	return strings.TrimSuffix(prefix, "-") + suffix
}

func (r nameRule) isAccepted(character rune) bool {
	if r.isASCII && character > unicode.MaxASCII {
		return false
	}
	return isAlphanumeric(character) || strings.ContainsRune(r.punctuation, character)
}

func isAlphanumeric(character rune) bool {
	return unicode.In(character, unicode.Letter, unicode.Digit, unicode.Mark)
}

// removeMark is a function for [strings.Map] that removes accents.
func removeMark(character rune) rune {
	if unicode.Is(unicode.Mn, character) {
		return -1
	}
	return character
}
