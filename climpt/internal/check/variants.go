package check

import (
	"cmp"
	"slices"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// checkVariants compares the declared editions and adaptations of a command with its files.
func (c *checker) checkVariants(files []breakdown.File, prompts []*breakdown.Prompt) {
	if len(prompts) < len(files) { // An invalid file may have had the declaration.
		return
	}
	var declaredEditions []string
	for _, prompt := range prompts {
		declaredEditions = append(declaredEditions, prompt.Options.Editions...)
	}
	slices.Sort(declaredEditions)
	declaredEditions = slices.Compact(declaredEditions)
	editions := make([]string, len(prompts))
	adaptations := make([]string, len(prompts))
	for index, prompt := range prompts {
		edition, adaptation := breakdown.SplitVariant(prompt.File.Variant, declaredEditions)
		editions[index] = edition
		adaptations[index] = cmp.Or(adaptation, breakdown.DefaultVariant)
	}
	c.compareVariants(prompts, "edition", editions)
	c.compareVariants(prompts, "adaptation", adaptations)
}

// compareVariants takes the edition or the adaptation of each prompt's file, as option says.
func (c *checker) compareVariants(prompts []*breakdown.Prompt, option string, names []string) {
	isEdition := option == "edition"
	// Without a file of its own, the default adaptation is the plain file of any edition.
	hasFile := map[string]bool{breakdown.DefaultVariant: !isEdition, "": true}
	for _, name := range names {
		hasFile[name] = true
	}
	isDeclared := map[string]bool{}
	for _, prompt := range prompts {
		for _, declaration := range listOptionValues(prompt, option) {
			name := declaration.String()
			isDeclared[name] = true
			if hasFile[name] {
				continue
			}
			fileName := breakdown.FormatFileName("", name)
			if isEdition {
				fileName = breakdown.FormatFileName(name, "")
			}
			c.reportWarning(prompt.File.FormatPath(), declaration.Pos,
				"the %s %q is declared but has no file: create %s, or remove the declaration", option, name, fileName)
		}
	}
	// Only a registry needs the list, so a command that is in none may omit it entirely.
	if len(isDeclared) == 0 && !slices.ContainsFunc(prompts, hasNames) {
		return
	}
	for index, prompt := range prompts {
		if name := names[index]; name != breakdown.DefaultVariant && !isDeclared[name] {
			position := findPosition(prompt.Metadata, "options", option)
			c.reportWarning(prompt.File.FormatPath(), position, "the %s %q has a file but is not declared: add it to options.%[1]s", option, name)
		}
	}
}

func listOptionValues(prompt *breakdown.Prompt, option string) []*frontmatter.Value {
	options := findField(prompt.Metadata, "options")
	if options == nil {
		return nil
	}
	return options.Value.Get(option).Elements()
}
