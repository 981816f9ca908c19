package frontmatter

import "strings"

// applyTag returns value with the kind that tag requires. An application's own tag has no effect.
func applyTag(tag *token, value *Value) (*Value, error) {
	name := abbreviateTag(tag.text)
	isCollection := value.Kind == List || value.Kind == Object
	isOmitted := value.Kind == Null && value.Text == ""
	tagged := *value
	var isValid bool
	switch name {
	case "!!str", "!!timestamp", "!!binary":
		tagged.Kind = String
		isValid = !isCollection
	case "!!int":
		tagged.Kind = Number
		isValid = Resolve(value.Text) == Number && !strings.Contains(value.Text, ".")
	case "!!float":
		tagged.Kind = Number
		isValid = Resolve(value.Text) == Number
	case "!!bool":
		tagged.Kind = Bool
		isValid = Resolve(value.Text) == Bool
	case "!!null":
		tagged.Kind = Null
		isValid = !isCollection && Resolve(value.Text) == Null
	case "!!seq", "!!omap", "!!pairs":
		isValid = value.Kind == List
	case "!!map", "!!set":
		isValid = value.Kind == Object
	default:
		// A tag that has no value, or that resembles a glob, is a string without its quotes.
		if isOmitted || !isApplicationTag(name) {
			return nil, newError(tag.Pos, "unknown tag %.40s: if the value is a string that starts with !, %s", tag.text, quoteHint)
		}
		if name == "!" && !isCollection { // the non-specific tag
			tagged.Kind = String
		}
		isValid = true
	}
	if !isValid {
		return nil, newError(value.Pos, "the value does not match its tag %s", tag.text)
	}
	return &tagged, nil
}

// abbreviateTag converts the verbatim form of a standard tag to its "!!" form.
func abbreviateTag(tag string) string {
	if name, isStandard := strings.CutPrefix(tag, "!<tag:yaml.org,2002:"); isStandard {
		return "!!" + strings.TrimSuffix(name, ">")
	}
	return tag
}

// isApplicationTag reports whether tag is local, such as !Ref, or verbatim, such as !<tag:example.com,2030:x>.
func isApplicationTag(tag string) bool {
	if strings.HasPrefix(tag, "!<") {
		return strings.HasSuffix(tag, ">")
	}
	for _, character := range []byte(tag[1:]) {
		if !isLetter(character) && !isDigit(character) && strings.IndexByte("-_.:/", character) < 0 {
			return false
		}
	}
	return true
}
