package template_test

import (
	"math/rand/v2"
	"slices"
	"strings"
)

// generatorData has no two equal items, because Handlebars does not count a context
// that equals its parent for "../".
const generatorData = `{
	"text": "a <b> & 日本😀", "lines": "x\n\ny\n", "blank": "", "zero": 0, "ratio": 1.50, "yes": true, "no": false, "nothing": null,
	"none": [], "words": ["p", "q", "r"], "numbers": [11, 22.5], "grid": [[31, 32], ["s", null, true]],
	"users": [{"id": 41, "tags": ["t", "u"], "admin": true}, {"id": "42", "tags": [], "admin": false}],
	"map": {"k": "v", "with space": 51, "inner": {"id": 61, "tags": ["w", "z"]}}, "object": {},
	"owner": {"id": 71, "tags": ["m", "n"]}
}`

type generatedCase struct {
	Text     string            `json:"text"`
	Partials map[string]string `json:"partials"`
}

// generator writes random templates with valid syntax for generatorData.
type generator struct {
	random      *rand.Rand
	partials    []string // the names that the current file may use
	collections []string // of the enclosing each blocks
	parameters  []string
	depth       int // of contexts
}

func generateCase(seed uint64) generatedCase {
	g := generator{random: rand.New(rand.NewPCG(seed, 0))}
	result := generatedCase{Partials: map[string]string{}}
	for _, name := range []string{"leaf", "branch"} {
		result.Partials[name] = g.generateNodes(1)
		g.partials = append(g.partials, name)
	}
	result.Text = g.generateNodes(3)
	return result
}

func (g *generator) choose(options ...string) string {
	return options[g.random.IntN(len(options))]
}

func (g *generator) generateTag(content string) string {
	return g.choose("{{", "{{", "{{", "{{", "{{~") + content + g.choose("}}", "}}", "}}", " }}", "~}}")
}

func (g *generator) generateText() string {
	return g.choose("", "", "\n", "\n", "\n", "\n  ", "\n\t", " ", " \n", "\r\n", "\n\n", "\n\u3000", "word", " é } { ", "line\n", "\n  text", `\{{x}}`, `\\`, "\n\\{{{y")
}

func (g *generator) generateNodes(nesting int) string {
	var text strings.Builder
	text.WriteString(g.generateText())
	for range g.random.IntN(4) {
		text.WriteString(g.generateNode(nesting))
		text.WriteString(g.generateText())
	}
	return text.String()
}

func (g *generator) generateNode(nesting int) string {
	switch choice := g.random.IntN(10); {
	case choice < 4 && nesting > 0:
		return g.generateBlock(nesting - 1)
	case choice == 4:
		return g.choose("{{! note }}", "{{!-- {{x}} --}}", "{{~!a~}}", "{{~!-- b\n--~}}", "{{!--}}", "{{!}}", "({{{@root.text}}})", "{{~{ @root.text }~}}")
	case choice < 7 && len(g.partials) > 0:
		return g.generateTag("> " + g.choose(g.partials...) + g.choose("", "", "", " this", " @root", " @root.owner", ` id="o" k=7`, " @root.map k=@root.text"))
	case choice == 7:
		return g.generateTag(g.choose(
			"json "+g.generatePath(), "json @root.users indent=3", "json this indent='--'", "json (lookup @root.map 'inner')",
			"lookup @root.words @index", "lookup @root.map @key", `lookup (lookup @root.users 1) "id"`, "&@root.text"))
	}
	return g.generateTag(g.choose("", " ") + g.generatePath())
}

func (g *generator) generatePath() string {
	switch choice := g.random.IntN(6); {
	case choice == 0 && len(g.parameters) > 0:
		return g.choose(g.parameters...) + g.choose("", "", ".id")
	case choice == 1:
		return g.choose("@index", "@key", "@first", "@last", "@../index", "@../key")
	case choice < 4 && g.depth > 0:
		return g.choose("this.id", "./tags", "id", "admin", "tags.[0]", "k", "../this.id", "../text", "../../ratio", "this.length", "this", ".")
	}
	prefix := g.choose("@root.", "@root.", strings.Repeat("../", g.depth))
	return prefix + g.choose("text", "lines", "blank", "zero", "ratio", "yes", "no", "nothing", "none", "words", "grid",
		"words.length", "text.length", "words.[1]", "words.[9]", "map.[with space]", "map/k", "map.absent", "users.[0].tags", "nothing.a")
}

func (g *generator) generateOperand() string {
	if g.random.IntN(3) == 0 {
		return g.choose("0", "41", `"42"`, "'p'", "1.5", "-1", "true", "false", "null", "undefined", `""`, "absent", "@root.object")
	}
	return g.generatePath()
}

func (g *generator) generateBlock(nesting int) string {
	helper, text := g.generateBranch("#", nesting)
	for g.random.IntN(3) == 0 {
		_, branch := g.generateBranch("else ", nesting)
		text += branch
	}
	if g.random.IntN(2) == 0 {
		text += g.generateTag(g.choose("else", " else", "^")) + g.generateNodes(nesting)
	}
	return text + g.generateTag("/"+helper)
}

func (g *generator) generateBranch(prefix string, nesting int) (helper, text string) {
	outer := *g
	defer func() { *g = outer }()
	helper = g.choose("if", "if", "unless", "each", "each", "with", "ifEquals", "unlessEquals")
	operands := g.generateOperand()
	switch helper {
	case "if":
		operands += g.choose("", "", " includeZero=true")
	case "ifEquals", "unlessEquals":
		operands += " " + g.generateOperand()
	case "each", "with":
		operands = g.choose("@root.words", "@root.numbers", "@root.users", "@root.map", "@root.none", "@root.object", "@root.text", "@root.no", "this.tags")
		if slices.Contains(g.collections, operands) {
			operands = "@root.none"
		}
		g.collections = append(g.collections, operands)
		g.depth++
		if g.random.IntN(3) == 0 {
			names := []string{g.choose("item", "other")}
			if helper == "each" {
				names = append(names, "position")
			}
			g.parameters = append(g.parameters, names...)
			operands += " as |" + strings.Join(names, " ") + "|"
		}
	}
	return helper, g.generateTag(prefix+helper+" "+operands) + g.generateNodes(nesting)
}
