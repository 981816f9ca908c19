package format

import (
	"strings"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/breakdown/template"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

const (
	claudeSkillDirectory   = ".claude/skills"
	claudeCommandDirectory = ".claude/commands"
	dollarArguments        = "$ARGUMENTS"
	skillDirectoryVariable = "${CLAUDE_SKILL_DIR}"
)

var claudeLayout = layout{
	name:                  "claude",
	projectDirectories:    []string{claudeCommandDirectory},
	homeDirectories:       []string{claudeCommandDirectory},
	collectionDirectories: []string{"commands"},
	suffix:                ".md",
}

type claudeFormat struct{ *layout }

func (claudeFormat) ParsePrompt(file breakdown.File, content []byte) (*breakdown.Prompt, error) {
	return parseClaudePrompt(file, content, func(*frontmatter.Value) bool { return true })
}

// parseClaudePrompt parses a command or a skill, which share their frontmatter and placeholders.
func parseClaudePrompt(file breakdown.File, content []byte, hasPositions func(metadata *frontmatter.Value) bool) (*breakdown.Prompt, error) {
	prompt, source, err := parseMarkdown(file, content)
	if err != nil {
		return nil, err
	}
	prompt.Examples = append(prompt.Examples, prompt.Metadata.Get("when_to_use").Strings()...)
	parser := newClaudeParser(source, prompt.Metadata.Get("arguments"), hasPositions(prompt.Metadata))
	if err := parser.scanText("$", parser.parsePlaceholder); err != nil {
		return nil, err
	}
	return parser.completePrompt(prompt), nil
}

type claudeParser struct {
	commandBody
	hasPositions bool
	indexByName  map[string]int
}

// newClaudeParser returns the parser of a body. names is the value of "arguments", and may be nil.
func newClaudeParser(source template.Source, names *frontmatter.Value, hasPositions bool) *claudeParser {
	parser := &claudeParser{
		commandBody:  commandBody{source: source, findDirective: findClaudeDirective},
		hasPositions: hasPositions,
		indexByName:  map[string]int{},
	}
	for index, name := range strings.Fields(strings.Join(names.Strings(), " ")) {
		parser.indexByName[name] = index
	}
	return parser
}

// parsePlaceholder parses the text at a dollar sign.
func (p *claudeParser) parsePlaceholder(start int) (end int) {
	before := p.source.Text[:start]
	text := p.source.Text[start:]
	if strings.HasPrefix(text, skillDirectoryVariable) {
		p.addBuiltin(start, start+len(skillDirectoryVariable), skillDirectoryVariable)
		return start + len(skillDirectoryVariable)
	}
	value, positionLength := p.matchPosition(text)
	isAllArguments := positionLength == 0 && strings.HasPrefix(text, dollarArguments) && !isIndexedArguments(text)
	_, digitCount := cutNumber(text[1:])
	isEscapable := positionLength > 0 || strings.HasPrefix(text, dollarArguments) || p.hasPositions && digitCount > 0
	hasOneBackslash := strings.HasSuffix(before, `\`) && !strings.HasSuffix(before, `\\`)
	switch {
	case isEscapable && hasOneBackslash:
		p.addBuiltin(start-1, start, escapeName)
	case positionLength > 0:
		p.addPosition(start, start+positionLength, value)
		return start + positionLength
	case isAllArguments:
		p.addAllArguments(start, start+len(dollarArguments))
	}
	return 0
}

// matchPosition matches $N, $ARGUMENTS[N] or $name at the start of text. length is 0 without a match.
func (p *claudeParser) matchPosition(text string) (value position, length int) {
	if !p.hasPositions {
		return position{}, 0
	}
	if isIndexedArguments(text) {
		index, digitCount := cutNumber(text[len(dollarArguments+"["):])
		return position{index: index, staysIfUnset: true}, len(dollarArguments+"[]") + digitCount
	}
	word := cutWord(text[1:], "")
	if index, digitCount := cutNumber(word); digitCount > 0 && digitCount == len(word) {
		return position{index: index, staysIfUnset: true}, 1 + len(word)
	}
	for _, name := range []string{cutWord(text[1:], "-"), word} {
		index, isDeclared := p.indexByName[name]
		if isDeclared && !strings.HasPrefix(text[1+len(name):], "[") {
			return position{index: index}, 1 + len(name)
		}
	}
	return position{}, 0
}

// isIndexedArguments reports whether text starts with $ARGUMENTS[N].
func isIndexedArguments(text string) bool {
	rest, found := strings.CutPrefix(text, dollarArguments+"[")
	_, digitCount := cutNumber(rest)
	return found && digitCount > 0 && strings.HasPrefix(rest[digitCount:], "]")
}

// findClaudeDirective finds !`command` after white space, or a code fence whose info string is "!".
func findClaudeDirective(text string) int {
	return findMatch(text, "!", func(offset int) bool {
		before := text[:offset]
		isAfterSpace := offset == 0 || strings.IndexByte(" \t\r\n", text[offset-1]) >= 0
		return isAfterSpace && isShellDirective(text[offset:]) || strings.HasSuffix(before, "```")
	})
}

// isShellDirective reports whether text starts with !`command`.
func isShellDirective(text string) bool {
	command, found := strings.CutPrefix(text, "!`")
	return found && strings.IndexByte(command, '`') > 0
}

var claudeTarget = Target{
	Name:           "claude",
	Directory:      claudeSkillDirectory,
	TakesSkills:    true,
	otherDirectory: claudeCommandDirectory,
	suffix:         skillLayout.suffix,
	nameRule:       nameRule{isLowercase: true, isASCII: true, maxLength: skillNameRule.maxLength, reservedName: "synced"},
	formatDocument: formatClaudeSkill,
}

func formatClaudeSkill(document Document) (string, error) {
	sections := make([]string, len(document.Sections))
	for index, section := range document.Sections {
		// Either would change the meaning of the adjacent $ARGUMENTS.
		escapesInput := index < len(sections)-1 && strings.HasSuffix(section, `\`)
		if escapesInput || index > 0 && isIndexedArguments(dollarArguments+section) {
			return "", newEscapeError("a backslash or an index next to the input")
		}
		var err error
		sections[index], err = escapeClaudePlaceholders(section)
		if err != nil {
			return "", err
		}
	}
	body := strings.Join(sections, dollarArguments)
	if err := refuseSyntax(body, findClaudeDirective, findClaudeVariable, findSensitiveAttachment); err != nil {
		return "", err
	}
	fields := append(listSkillFields(document), formatYAMLField("argument-hint", document.ArgumentHint))
	if document.IsUserOnly {
		fields = append(fields, "disable-model-invocation: true\n")
	}
	return formatMarkdown(body, fields...), nil
}

// escapeClaudePlaceholders puts a backslash before each $N and $ARGUMENTS.
func escapeClaudePlaceholders(text string) (string, error) {
	var escaped strings.Builder
	for {
		offset := findDollarPlaceholder(text)
		if offset < 0 {
			return escaped.String() + text, nil
		}
		if strings.HasSuffix(text[:offset], `\`) { // After two backslashes a placeholder expands.
			return "", newEscapeError(quoteSyntax(text[offset-1:]))
		}
		escaped.WriteString(text[:offset] + `\$`)
		text = text[offset+1:]
	}
}

// findDollarPlaceholder finds $N or $ARGUMENTS.
func findDollarPlaceholder(text string) int {
	return findMatch(text, "$", func(offset int) bool {
		_, digitCount := cutNumber(text[offset+1:])
		return digitCount > 0 || strings.HasPrefix(text[offset:], dollarArguments)
	})
}

func findClaudeVariable(text string) int { return strings.Index(text, "${CLAUDE_") }
