package iterator

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// valueDecoder validates a value and stores it in its bound target.
// Its error message follows the name of the key.
type valueDecoder func(*frontmatter.Value) error

// fieldDecoders maps the known keys of an object to their decoders.
type fieldDecoders map[string]valueDecoder

// configDecoder collects the diagnostics of one configuration file.
type configDecoder struct {
	path        string
	diagnostics frontmatter.Diagnostics
}

// decodeValue applies decode to value. A null leaves the target unchanged.
func (d *configDecoder) decodeValue(key string, value *frontmatter.Value, decode valueDecoder) {
	if value.Is(frontmatter.Null) {
		return
	}
	if err := decode(value); err != nil {
		d.diagnostics = append(d.diagnostics, frontmatter.NewDiagnostic(d.path, value.Pos, "%s %v", key, err))
	}
}

func (d *configDecoder) bindObject(decoders fieldDecoders) valueDecoder {
	return func(value *frontmatter.Value) error {
		if !value.Is(frontmatter.Object) {
			return errors.New("must be an object")
		}
		for _, field := range value.Entries() {
			decode, isKnown := decoders[field.Key]
			if !isKnown {
				diagnostic := frontmatter.NewDiagnostic(d.path, field.Pos, "unknown key %q is ignored", field.Key)
				d.diagnostics = append(d.diagnostics, diagnostic.AsWarning())
				continue
			}
			d.decodeValue(field.Key, field.Value, decode)
		}
		return nil
	}
}

func ignoreValue(*frontmatter.Value) error { return nil }

// bindString leaves target unchanged for an empty string.
func bindString(target *string) valueDecoder {
	return func(value *frontmatter.Value) error {
		if !value.Is(frontmatter.String) {
			return errors.New("must be a string")
		}
		*target = cmp.Or(value.Text, *target)
		return nil
	}
}

func bindEnum(target *string, choices ...string) valueDecoder {
	return func(value *frontmatter.Value) error {
		if !slices.Contains(choices, value.Text) {
			return errors.New("must be one of " + strings.Join(choices, ", "))
		}
		*target = value.Text
		return nil
	}
}

func bindNameList(target *[]string) valueDecoder {
	isInvalidName := func(item *frontmatter.Value) bool {
		return !item.Is(frontmatter.String) || !isSafeArgument(item.Text)
	}
	return func(value *frontmatter.Value) error {
		if !value.Is(frontmatter.List) || slices.ContainsFunc(value.Elements(), isInvalidName) {
			return errors.New(`must be a list of non-empty strings that do not start with "-"`)
		}
		*target = value.Strings()
		return nil
	}
}

// bindAuthorList accepts a list of logins, or "*".
func bindAuthorList(target *[]string) valueDecoder {
	return func(value *frontmatter.Value) error {
		if value.String() == "*" {
			value = frontmatter.NewList(value)
		}
		return bindNameList(target)(value)
	}
}

func bindSystemPrompt(target *string) valueDecoder {
	return func(value *frontmatter.Value) error {
		if value.Is(frontmatter.Object) {
			value = cmp.Or(value.Get("append"), frontmatter.NewString(""))
		}
		if err := bindString(target)(value); err != nil {
			return errors.New(`must be a string, or an object whose key "append" is a string`)
		}
		return nil
	}
}

func bindPositiveInteger(target *int) valueDecoder {
	return func(value *frontmatter.Value) error {
		number, err := strconv.Atoi(value.Text)
		if err != nil || !value.Is(frontmatter.Number) || number <= 0 {
			return errors.New("must be a positive integer")
		}
		*target = number
		return nil
	}
}

func bindPositiveNumber(target *float64) valueDecoder {
	return func(value *frontmatter.Value) error {
		number, err := strconv.ParseFloat(value.Text, 64)
		if err != nil || !value.Is(frontmatter.Number) || number <= 0 {
			return errors.New("must be a positive number")
		}
		*target = number
		return nil
	}
}

func bindDuration(target *time.Duration) valueDecoder {
	return func(value *frontmatter.Value) error {
		duration, err := time.ParseDuration(value.Text)
		if err != nil || duration <= 0 {
			return errors.New(`must be a positive duration such as "90m"`)
		}
		*target = duration
		return nil
	}
}
