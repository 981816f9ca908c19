package breakdown

import (
	"cmp"
	"time"

	"github.com/dlclark/regexp2"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

const patternMatchTimeout = time.Second

// wordRule restricts the action or the target of a profile's commands.
type wordRule struct {
	pattern      *regexp2.Regexp // nil accepts any word
	errorMessage string
	// path and pos locate the pattern in its settings file.
	path string
	pos  frontmatter.Pos
}

func (r wordRule) mergeDefaults(defaults wordRule) wordRule {
	merged := r
	if r.pattern == nil {
		merged = defaults
	}
	merged.errorMessage = cmp.Or(r.errorMessage, defaults.errorMessage)
	return merged
}

func (r wordRule) validateWord(role, word string) error {
	if r.pattern == nil {
		return nil
	}
	matches, err := r.pattern.MatchString(word)
	if err != nil {
		return r.newError(ErrSettings, "pattern %q exceeded the match timeout of %v", r.pattern, patternMatchTimeout)
	}
	if !matches {
		remedy := cmp.Or(r.errorMessage, "add the word to the pattern, or remove the pattern")
		return r.newError(ErrRefused, "%s %q does not match the pattern %s: %s", role, word, r.pattern, remedy)
	}
	return nil
}

func (r wordRule) newError(kind error, format string, args ...any) error {
	err := NewError(kind, format, args...)
	err.Path = r.path
	err.Pos = r.pos
	return err
}
