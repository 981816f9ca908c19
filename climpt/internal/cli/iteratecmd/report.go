package iteratecmd

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/climpt-go/climpt/breakdown/cli"
	"github.com/climpt-go/climpt/climpt/internal/shell"
	"github.com/climpt-go/climpt/climpt/iterator"
)

// formatReport returns report as a table for a terminal, without empty rows.
func formatReport(report *iterator.Report) string {
	var rows []cli.Row
	addRows := func(label string, lines ...string) {
		for _, line := range lines {
			if line != "" {
				rows = append(rows, cli.Row{label, line})
				label = ""
			}
		}
	}
	addRows("Result:", string(report.Reason))
	addRows("Work:", formatWork(report))
	addRows("Cost:", formatCost(report))
	addRows("Tokens:", formatTokenCounts(report.Models)...)
	addRows("Tools:", formatToolCalls(report))
	addRows("Errors:", report.Errors...)
	addRows("Denied:", formatEach(report.Denials, formatDenial)...)
	addRows("Commits:", report.Commits...)
	addRows("Finished:", strings.Join(formatEach(report.Finished, formatIssueNumber), ", "))
	addRows("Blocked:", strings.Join(formatEach(report.Blocked, formatIssueNumber), ", "))
	addRows("Skipped:", formatEach(report.Skipped, formatSkippedItem)...)
	addRows("Summary:", strings.Split(report.Summary, "\n")...)
	addRows("Worktree:", report.Worktree)
	addRows("Log:", report.Log)
	return cli.FormatTable("", rows)
}

func formatEach[Item any](items []Item, formatItem func(Item) string) []string {
	lines := make([]string, len(items))
	for index, item := range items {
		lines[index] = formatItem(item)
	}
	return lines
}

func formatWork(report *iterator.Report) string {
	iterations := cli.FormatCount(report.Iterations, "iteration")
	turns := cli.FormatCount(report.Turns, "turn")
	return fmt.Sprintf("%s, %s, %s (API %s)", iterations, turns, formatSeconds(report.WallSeconds), formatSeconds(report.APISeconds))
}

func formatCost(report *iterator.Report) string {
	cost := fmt.Sprintf("$%.4f", report.CostUSD)
	if report.AssumedCostUSD > 0 {
		cost += fmt.Sprintf(", of which $%.4f is assumed for an unreported cost", report.AssumedCostUSD)
	}
	return cost
}

func formatSeconds(seconds float64) string {
	return time.Duration(seconds * float64(time.Second)).Round(time.Second).String()
}

func formatTokenCounts(usageByModel map[string]iterator.Usage) []string {
	return formatEach(slices.Sorted(maps.Keys(usageByModel)), func(model string) string {
		usage := usageByModel[model]
		return fmt.Sprintf("%s: %d in, %d out, %d cache read, %d cache write",
			model, usage.InputTokens, usage.OutputTokens, usage.CacheReadTokens, usage.CacheWriteTokens)
	})
}

func formatToolCalls(report *iterator.Report) string {
	counts := formatEach(slices.Sorted(maps.Keys(report.ToolCalls)), func(tool string) string {
		return fmt.Sprintf("%s %d", tool, report.ToolCalls[tool])
	})
	if report.ToolErrors > 0 {
		counts = append(counts, fmt.Sprintf("%d failed", report.ToolErrors))
	}
	return strings.Join(counts, ", ")
}

func formatDenial(denial iterator.Denial) string {
	if denial.Rule == "" {
		return denial.Input + " (disallowedTools forbids it)"
	}
	return "--allow-tool " + shell.QuoteArgument(denial.Rule)
}

func formatIssueNumber(number int) string { return fmt.Sprintf("#%d", number) }

func formatSkippedItem(item iterator.SkippedItem) string {
	if item.Number == 0 {
		return item.Reason
	}
	return formatIssueNumber(item.Number) + ": " + item.Reason
}
