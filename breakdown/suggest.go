package breakdown

import (
	"path/filepath"
	"slices"

	"github.com/climpt-go/climpt/breakdown/spelling"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

const maxSuggestionCount = 3

// newNotFoundError returns the error for a name, or the last words of one, that no source has.
// written is the caller's spelling of name, and formatName spells the suggestions in the same way.
func (p *Project) newNotFoundError(name Name, written string, formatName func(Name) string, diagnostics frontmatter.Diagnostics) error {
	err := NewError(ErrNotFound, "command %q not found", written)
	err.Details = formatDiagnostics(diagnostics)
	err.Details = append(err.Details, p.describeMisnamedFile(name)...)
	isExplained := len(err.Details) > 0
	files, _ := p.ListFiles(Name{}) // The errors of other profiles do not explain this error.
	if name.Profile == DefaultProfile {
		defaultFiles, _ := p.ListFiles(Name{Profile: DefaultProfile})
		files = append(files, defaultFiles...)
	}
	candidates := make([]Name, len(files))
	for index, file := range files {
		candidates[index] = file.Name
	}
	slices.SortFunc(candidates, Name.Compare)
	err.Details = append(err.Details, formatNearestNames(name, slices.Compact(candidates), formatName)...)
	if len(candidates) == 0 && !isExplained {
		err.Details = append(err.Details, "This project has no prompts yet: 'climpt init' adds some.")
	}
	return err
}

// describeMisnamedFile returns a line with the path that the native prompt of name must have,
// if the project has the command's directory, or a Markdown file in its position.
func (p *Project) describeMisnamedFile(name Name) []string {
	if name.Validate() != nil {
		return nil
	}
	tree := p.Tree()
	settings, err := tree.ReadSettings(name.Profile)
	if err != nil || !isInside(settings.PromptDirectory, tree.directory) {
		return nil
	}
	directory := filepath.Join(settings.PromptDirectory, name.Action, name.Target)
	for _, path := range []string{directory, directory + ".md"} {
		if _, err := tree.Stat(path); err == nil {
			return []string{"Its file must be " + tree.FormatPath(filepath.Join(directory, FormatFileName("", ""))) + "."}
		}
	}
	return nil
}

// FormatSuggestions returns [Error.Details] with up to three of the candidates whose
// spelling is nearest to name. An empty word of name is not compared.
func FormatSuggestions(name Name, candidates []Name) []string {
	return formatNearestNames(name, candidates, Name.String)
}

func formatNearestNames(name Name, candidates []Name, formatName func(Name) string) []string {
	if len(candidates) == 0 {
		return nil
	}
	type suggestion struct {
		name     Name
		distance int
	}
	suggestions := make([]suggestion, len(candidates))
	for index, candidate := range candidates {
		suggestions[index] = suggestion{name: candidate, distance: computeNameDistance(name, candidate)}
	}
	slices.SortStableFunc(suggestions, func(a, b suggestion) int { return a.distance - b.distance })
	maxDistance := 2*suggestions[0].distance + 2
	lines := []string{"The nearest commands:"}
	for _, nearest := range suggestions[:min(maxSuggestionCount, len(suggestions))] {
		if nearest.distance <= maxDistance {
			lines = append(lines, "  "+formatName(nearest.name))
		}
	}
	return lines
}

func computeNameDistance(name, candidate Name) int {
	compareWords := func(word, other string) int {
		if word == "" {
			return 0
		}
		return spelling.CompareWords(word, other)
	}
	distance := compareWords(name.Action, candidate.Action) + compareWords(name.Target, candidate.Target)
	if name.Profile == DefaultProfile { // The two words may be the first two of three.
		return min(distance, compareWords(name.Action, candidate.Profile)+compareWords(name.Target, candidate.Action))
	}
	return distance + compareWords(name.Profile, candidate.Profile)
}
