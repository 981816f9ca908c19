package breakdown

import (
	"slices"
	"strings"

	"github.com/climpt-go/climpt/breakdown/spelling"
)

// maxMisspellingDistance is the edit distance up to which an unknown variable is taken for a misspelled one.
const maxMisspellingDistance = 2

// checkUnknownVariables warns of each supplied variable that the prompt does not accept. It is
// an error if it resembles a variable that would then take its default.
func (r *renderer) checkUnknownVariables(unknownNames []string, set *variableSet) error {
	if len(unknownNames) == 0 {
		return nil
	}
	unsupplied := slices.DeleteFunc(r.prompt.ListVariables(), func(variable Variable) bool { return set.isBound[variable.Name] })
	candidates := make([][]rune, len(unsupplied))
	for index, variable := range unsupplied {
		candidates[index] = []rune(strings.ToLower(variable.Name))
	}
	for _, name := range unknownNames {
		lowercaseName := []rune(strings.ToLower(name))
		hint := "the prompt has no such variable"
		for index, candidate := range candidates {
			if !isSimilarName(lowercaseName, candidate) {
				continue
			}
			similar := unsupplied[index]
			if similar.Default != nil {
				return NewError(ErrInput, "unknown variable --uv-%s: did you mean --uv-%s, which would take its default?", name, similar.Name)
			}
			hint = "did you mean --uv-" + similar.Name + "?"
		}
		r.addWarning("--uv-%s is not used: %s", name, hint)
	}
	return nil
}

// isSimilarName reports whether one name is a prefix or a misspelling of the other.
func isSimilarName(a, b []rune) bool {
	commonLength := min(len(a), len(b))
	if slices.Equal(a[:commonLength], b[:commonLength]) {
		return true
	}
	return spelling.ComputeDistance(a, b, maxMisspellingDistance) <= maxMisspellingDistance
}
