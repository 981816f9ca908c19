package check

import (
	"os"
	"strings"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/internal/reply"
)

// checkDescriptions warns of two commands with the same description, which search cannot distinguish.
func (c *checker) checkDescriptions(commands []command) {
	firstByDescription := make(map[string]variant, len(commands))
	for _, command := range commands {
		for _, current := range command.variants {
			if current.description == "" || breakdown.IsStep(current.metadata) {
				continue
			}
			key := strings.ToLower(strings.TrimSpace(current.description))
			first, isRepeated := firstByDescription[key]
			if !isRepeated {
				firstByDescription[key] = current
				continue
			}
			if first.file.Name == command.name || c.isSameFile(first.file.Path, current.file.Path) {
				continue
			}
			if reported, other := selectProjectVariant(current, first); isInProject(reported.file) {
				position := findPosition(reported.metadata, "description")
				c.reportWarning(reported.file.FormatPath(), position,
					"command %q has the same description, so search cannot distinguish them", other.file.Name)
			}
		}
	}
}

// selectProjectVariant returns later and earlier, unless only the earlier is a file that the project can edit.
func selectProjectVariant(later, earlier variant) (reported, other variant) {
	if isInProject(later.file) {
		return later, earlier
	}
	return earlier, later
}

func (c *checker) isSameFile(path, otherPath string) bool {
	info, err := c.tree.Stat(path)
	if err != nil {
		return false
	}
	otherInfo, err := c.tree.Stat(otherPath)
	return err == nil && os.SameFile(info, otherInfo)
}

// checkPromptNames warns of two commands whose words join to the same MCP prompt name.
func (c *checker) checkPromptNames(commands []command) {
	firstByName := make(map[string]command, len(commands))
	for _, current := range commands {
		if current.isStep() {
			continue
		}
		name := reply.FormatPromptName(current.name)
		first, isRepeated := firstByName[name]
		if !isRepeated {
			firstByName[name] = current
			continue
		}
		reported, _ := selectProjectVariant(current.getPrimaryVariant(), first.getPrimaryVariant())
		c.reportWarning(reported.file.FormatPath(), fileStart,
			"commands %q and %q have the same MCP prompt name, %s, so the latter is served with a suffix such as %[3]s_2",
			first.name, current.name, name)
	}
}
