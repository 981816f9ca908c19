package packages

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

const maxNameLength = 64

// Package is one entry of a manifest, with its values as written.
type Package struct {
	Name string
	Git  string          // the repository's URL; empty for a vendored package
	Ref  string          // a tag, a branch or a commit; empty for the remote's HEAD
	Path string          // a directory in the repository, or in the project if Git is empty
	Pos  frontmatter.Pos // of the name in its file
}

func (p Package) isVendored() bool { return p.Git == "" }

// getCleanPath returns p.Path in canonical form; the repository's root is "".
func (p Package) getCleanPath() string {
	cleanPath := path.Clean(strings.ReplaceAll(p.Path, `\`, "/"))
	if cleanPath == "." {
		return ""
	}
	return cleanPath
}

func (p Package) validate() error {
	if err := validateName(p.Name); err != nil {
		return err
	}
	if err := p.validatePath(); err != nil {
		return err
	}
	if p.isVendored() {
		if p.Ref != "" {
			return errors.New("ref requires git")
		}
		if p.getCleanPath() == "" {
			return errors.New("expected git, or a path that is a subdirectory of the project")
		}
		return nil
	}
	if err := validateURL(p.Git); err != nil {
		return err
	}
	return validateRef(p.Ref)
}

// newDiagnostic returns err as a diagnostic at the package's entry in the file at filePath.
func (p Package) newDiagnostic(filePath string, err error) frontmatter.Diagnostic {
	diagnostic := frontmatter.NewDiagnostic(filePath, p.Pos, "package %q: %v", p.Name, err)
	diagnostic.Cause = err
	return diagnostic
}

func validateName(name string) error {
	// These are the sources of prompts that belong to no package.
	if name == "project" || name == "user" {
		return fmt.Errorf("the name %q is reserved", name)
	}
	isNameCharacter := func(character rune) bool {
		return unicode.In(character, unicode.Letter, unicode.Mark, unicode.Digit) || strings.ContainsRune("._-", character)
	}
	length := utf8.RuneCountInString(name)
	if length == 0 || length > maxNameLength || !containsOnly(name, isNameCharacter) || name[0] == '.' || name[0] == '-' {
		return fmt.Errorf(`invalid name %q: expected 1 to %d letters, digits, ".", "_" or "-", not starting with "." or "-"`, name, maxNameLength)
	}
	return nil
}

func (p Package) validatePath() error {
	cleanPath := p.getCleanPath()
	if cleanPath != "" && !isSafePath(cleanPath) {
		return fmt.Errorf(`invalid path %q: must be relative, and must not contain "..", ".git" or a control character`, p.Path)
	}
	return nil
}

// isSafePath reports whether the slash-separated name stays below its base
// directory and outside any git directory, on every operating system.
func isSafePath(name string) bool {
	if !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) || strings.Contains(name, `\`) {
		return false
	}
	return !slices.ContainsFunc(strings.Split(name, "/"), func(segment string) bool {
		// Windows drops trailing dots and spaces.
		trimmed := strings.TrimRight(segment, ". ")
		return trimmed == "" || strings.EqualFold(trimmed, ".git")
	})
}

// validateRef refuses what git would read as an option, a refspec, a pattern or a revision expression.
func validateRef(ref string) error {
	isInvalid := strings.HasPrefix(ref, "-") ||
		strings.ContainsAny(ref, ` ~^:?*[\`) ||
		strings.Contains(ref, "..") ||
		strings.Contains(ref, "@{") ||
		strings.ContainsFunc(ref, unicode.IsControl)
	if isInvalid {
		return fmt.Errorf("invalid ref %q: expected a tag, a branch or a commit id", ref)
	}
	return nil
}
