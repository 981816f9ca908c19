package frontmatter2schema

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode"

	"github.com/dlclark/regexp2"
)

// patternTimeout ends a match that backtracks without bound.
const patternTimeout = 500 * time.Millisecond

// pattern is an ECMAScript regular expression.
type pattern struct {
	source   string
	compiled *regexp2.Regexp
}

func compilePattern(source string) (pattern, error) {
	compiled, err := regexp2.Compile(translatePropertyEscapes(source), regexp2.ECMAScript|regexp2.Unicode)
	if err != nil {
		return pattern{}, err
	}
	compiled.MatchTimeout = patternTimeout
	return pattern{source: source, compiled: compiled}, nil
}

// translatePropertyEscapes rewrites the names in \p{...} to the only form that regexp2
// knows: \p{Letter} to \p{L}, and \p{Script=Hiragana} to \p{Hiragana}.
func translatePropertyEscapes(source string) string {
	if !strings.Contains(source, `\p{`) && !strings.Contains(source, `\P{`) {
		return source
	}
	escapes := regexp.MustCompile(`\\[pP]\{[^}]*\}|\\.`)
	return escapes.ReplaceAllStringFunc(source, func(escape string) string {
		prefix, name, isProperty := strings.Cut(strings.TrimSuffix(escape, "}"), "{")
		if !isProperty || name == "" {
			return escape
		}
		for _, qualifier := range []string{"General_Category=", "gc=", "Script=", "sc="} {
			name = strings.TrimPrefix(name, qualifier)
		}
		return prefix + "{" + cmp.Or(unicode.CategoryAliases[name], name) + "}"
	})
}

func (p pattern) String() string { return p.source }

// MatchString panics with a patternTimeoutError on a timeout, since the interface
// through which the validator calls it has no error result.
func (p pattern) MatchString(text string) bool {
	isMatch, err := p.compiled.MatchString(text)
	if err != nil {
		panic(patternTimeoutError{source: p.source, text: text})
	}
	return isMatch
}

type patternTimeoutError struct{ source, text string }

func (e patternTimeoutError) Error() string {
	return fmt.Sprintf("pattern %s exceeded the match timeout of %v on %.40q: remove its nested repetition", e.source, patternTimeout, e.text)
}

// recoverPatternTimeout calls operation, and returns the patternTimeoutError that it panics with, if any.
func recoverPatternTimeout(operation func()) (err error) {
	defer func() {
		switch recovered := recover().(type) {
		case nil:
		case patternTimeoutError:
			err = recovered
		default:
			panic(recovered)
		}
	}()
	operation()
	return nil
}
