package iterator

import (
	"fmt"
	"slices"
)

// summarizeSettings describes the settings that run commands, spend money or extend
// trust, each with its source, because a configuration file may come from a clone.
// fromFile is builtIn merged with the file at path, which is "" if there is none.
func summarizeSettings(builtIn, fromFile config, path string, options Options) []string {
	var lines []string
	addLine := func(name, value, source string) {
		lines = append(lines, fmt.Sprintf("%s: %s (from %s)", name, value, source))
	}
	addListDifference := func(name string, values, excluded []string, source string) {
		isExcluded := func(value string) bool { return slices.Contains(excluded, value) }
		difference := slices.DeleteFunc(slices.Clone(values), isExcluded)
		if len(difference) > 0 {
			addLine(name, fmt.Sprintf("%q", difference), source)
		}
	}
	addChangedValue := func(name, value, defaultValue string) {
		if value != defaultValue {
			addLine(name, value, path)
		}
	}

	if path != "" {
		lines = append(lines, "configuration: "+path)
	}
	if options.Verify != "" {
		addLine("verify command", options.Verify, "--verify")
	} else {
		addChangedValue("verify command", fromFile.verifyCommand, builtIn.verifyCommand)
	}
	addListDifference("added tools", fromFile.allowedTools, builtIn.allowedTools, path)
	addListDifference("added tools", options.AllowTools, nil, "--allow-tool")
	addListDifference("no longer disallowed", builtIn.disallowedTools, fromFile.disallowedTools, path)
	addListDifference("trusted authors", fromFile.trustedAuthors, builtIn.trustedAuthors, path)
	addChangedValue("permission mode", fromFile.permissionMode, builtIn.permissionMode)
	addChangedValue("issue closure", fromFile.closure, builtIn.closure)

	switch {
	case options.NoBudgetLimit:
		addLine("cost limit", "none", "--max-budget-usd")
	case options.MaxBudgetUSD > 0:
		addLine("cost limit", fmt.Sprint("$", options.MaxBudgetUSD), "--max-budget-usd")
	case fromFile.budgetUSD != builtIn.budgetUSD:
		addLine("cost limit", fmt.Sprint("$", fromFile.budgetUSD), path)
	default:
		lines = append(lines, fmt.Sprintf("cost limit: $%v (the default; --max-budget-usd changes it, and 0 removes it)", builtIn.budgetUSD))
	}
	return lines
}
