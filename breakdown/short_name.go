package breakdown

import (
	"errors"
	"slices"
	"strings"
)

// ResolveShortName returns the command whose last one, two or three words, joined by
// slashes, are shortName. Of several matches the earliest source's is used; several in
// that source are an error that lists them.
func (p *Project) ResolveShortName(shortName string) (Name, error) {
	return p.ResolveShortNameInProfile("", shortName)
}

// ResolveShortNameInProfile is [Project.ResolveShortName] among the commands of one profile,
// or of all if profile is empty.
func (p *Project) ResolveShortNameInProfile(profile, shortName string) (Name, error) {
	words := strings.Split(shortName, "/")
	if len(words) > 3 {
		return Name{}, NewError(ErrUsage, "invalid name %q: expected one to three words joined by /, or a path that starts with ./", shortName)
	}
	for _, word := range words {
		if err := validateWord("word in a name", word); err != nil {
			return Name{}, err
		}
	}
	padded := append(make([]string, 3-len(words), 3), words...)
	pattern := Name{Profile: padded[0], Action: padded[1], Target: padded[2]}
	if pattern.Profile != "" && profile != "" && pattern.Profile != profile {
		return Name{}, NewError(ErrUsage, "name %q is not in the profile %q", shortName, profile)
	}
	if pattern.Profile != "" {
		files, diagnostics := p.ListFiles(pattern)
		// Rendering reports invalid settings.
		if len(files) == 0 && !errors.Is(diagnostics.Err(), ErrSettings) {
			return Name{}, p.newNotFoundError(pattern, shortName, Name.FormatPath, diagnostics)
		}
		return pattern, nil
	}
	pattern.Profile = profile
	files, diagnostics := p.ListFiles(pattern)
	if len(files) == 0 && pattern.Action == "" { // The prompt may be inside another one's directory.
		files, _ = p.ListFiles(Name{Profile: profile})
		files = slices.DeleteFunc(files, func(file File) bool { return !file.Name.Matches(pattern.Normalize()) })
	}
	sources, _ := p.ListSources()
	for _, source := range sources {
		var matches []string
		var match Name
		for _, file := range files {
			if file.Source.Tree == source.Tree && file.Name != match {
				match = file.Name
				matches = append(matches, "  "+match.FormatPath())
			}
		}
		if len(matches) == 1 {
			return match, nil
		}
		if len(matches) > 1 {
			ambiguous := NewError(ErrNotFound, "name %q is ambiguous; use one of:", shortName)
			ambiguous.Details = matches
			return Name{}, ambiguous
		}
	}
	if words := strings.Fields(shortName); len(words) == 3 { // The words are separated by spaces, as in a listing.
		pattern = Name{Profile: words[0], Action: words[1], Target: words[2]}
	}
	return Name{}, p.newNotFoundError(pattern, shortName, Name.FormatPath, diagnostics)
}
