package breakdown

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// DefaultProfile is the profile of a command of two words.
const DefaultProfile = "default"

// Name is the three words of a command.
type Name struct {
	Profile string // c1
	Action  string // c2
	Target  string // c3
}

// String returns the words, separated by spaces.
func (n Name) String() string { return n.Profile + " " + n.Action + " " + n.Target }

// FormatPath returns the words, separated by slashes, as 'climpt run' takes them.
func (n Name) FormatPath() string { return n.Profile + "/" + n.Action + "/" + n.Target }

// Compare orders names word by word.
func (n Name) Compare(other Name) int {
	if n.Profile != other.Profile {
		return strings.Compare(n.Profile, other.Profile)
	}
	return cmp.Or(strings.Compare(n.Action, other.Action), strings.Compare(n.Target, other.Target))
}

// Matches reports whether each non-empty word of pattern equals that word of n.
func (n Name) Matches(pattern Name) bool {
	return (pattern.Profile == "" || pattern.Profile == n.Profile) &&
		(pattern.Action == "" || pattern.Action == n.Action) &&
		(pattern.Target == "" || pattern.Target == n.Target)
}

// Normalize returns the name in Unicode NFC, the form in which names are listed and compared.
func (n Name) Normalize() Name {
	return Name{Profile: norm.NFC.String(n.Profile), Action: norm.NFC.String(n.Action), Target: norm.NFC.String(n.Target)}
}

// Validate returns an [ErrUsage] if a word is not a single path component.
func (n Name) Validate() error {
	if err := validateWord("profile", n.Profile); err != nil {
		return err
	}
	if err := validateWord("action", n.Action); err != nil {
		return err
	}
	return validateWord("target", n.Target)
}

func isValidWord(word string) bool {
	if word == "" || word == "." || word == ".." {
		return false
	}
	return !strings.ContainsAny(word, `/\`) && !strings.ContainsFunc(word, unicode.IsControl)
}

func validateWord(role, word string) error {
	if isValidWord(word) {
		return nil
	}
	return NewError(ErrUsage,
		`invalid %s %q: must be non-empty, must not be "." or "..", and must not contain a path separator or control character`, role, word)
}
