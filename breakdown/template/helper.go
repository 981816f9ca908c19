package template

// The names of the helpers.
const (
	helperIf           = "if"
	helperUnless       = "unless"
	helperEach         = "each"
	helperWith         = "with"
	helperIfEquals     = "ifEquals"
	helperUnlessEquals = "unlessEquals"
	helperLookup       = "lookup"
	helperJSON         = "json"
	helperRole         = "role"
	helperMedia        = "media"
	helperHistory      = "history"
	helperSection      = "section"
)

// helperKind says where a helper is valid.
type helperKind uint8

const (
	unknownHelper helperKind = iota
	blockHelper              // {{#name}}
	valueHelper              // {{name}} or (name)
	messageHelper            // {{name}} only
)

type helperSignature struct {
	kind             helperKind
	minArgumentCount int
	maxArgumentCount int
	parameterCount   int // the most block parameters
	usage            string
}

func getHelperSignature(name string) helperSignature {
	switch name {
	case helperIf, helperUnless:
		return helperSignature{kind: blockHelper, minArgumentCount: 1, maxArgumentCount: 1, usage: "VALUE"}
	case helperEach:
		return helperSignature{kind: blockHelper, minArgumentCount: 1, maxArgumentCount: 1, parameterCount: 2, usage: "VALUE [as |item index|]"}
	case helperWith:
		return helperSignature{kind: blockHelper, minArgumentCount: 1, maxArgumentCount: 1, parameterCount: 1, usage: "VALUE [as |name|]"}
	case helperIfEquals, helperUnlessEquals:
		return helperSignature{kind: blockHelper, minArgumentCount: 2, maxArgumentCount: 2, usage: "VALUE VALUE"}
	case helperLookup:
		return helperSignature{kind: valueHelper, minArgumentCount: 2, maxArgumentCount: 2, usage: "VALUE KEY"}
	case helperJSON:
		return helperSignature{kind: valueHelper, minArgumentCount: 1, maxArgumentCount: 1, usage: "VALUE [indent=N]"}
	case helperRole:
		return helperSignature{kind: messageHelper, minArgumentCount: 1, maxArgumentCount: 1, usage: `"system"|"user"|"assistant"`}
	case helperMedia:
		return helperSignature{kind: messageHelper, usage: "url=URL [contentType=TYPE]"}
	case helperHistory:
		return helperSignature{kind: messageHelper}
	case helperSection:
		return helperSignature{kind: messageHelper, maxArgumentCount: 1, usage: "[NAME]"}
	}
	return helperSignature{}
}

// formatUsage returns the tag that calls the helper of the given name.
func (s helperSignature) formatUsage(name string) string {
	if s.kind == blockHelper {
		name = "#" + name
	}
	if s.usage == "" {
		return "{{" + name + "}}"
	}
	return "{{" + name + " " + s.usage + "}}"
}
