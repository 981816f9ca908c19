package iterator

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/climpt-go/climpt/climpt/iterator/internal/claude"
)

var (
	// fileTools need no rule inside the work tree. A rule without a path would allow the whole file system.
	fileTools    = []string{"Read", "Write", "Edit", "Glob", "Grep"}
	editingTools = []string{"Write", "Edit", "MultiEdit", "NotebookEdit"}
)

// applyPermissions sets the tools and rules of request. The flag --allowedTools
// of claude only approves calls; --tools is what removes the other tools.
func (c config) applyPermissions(request *claude.Request, isReadOnly bool) {
	request.PermissionMode = c.permissionMode
	if isReadOnly && !c.isPlanMode() {
		request.PermissionMode = "default" // acceptEdits also approves commands such as touch.
	}
	request.DenyRules = c.disallowedTools
	for _, rule := range c.allowedTools {
		tool := parseToolName(rule)
		if isReadOnly && slices.Contains(editingTools, tool) {
			continue
		}
		enableTool(request, tool)
		// Without a rule, Bash runs only the commands that claude classifies as read-only, such as git log.
		if isReadOnly && tool == "Bash" || slices.Contains(fileTools, rule) {
			continue
		}
		request.AllowRules = append(request.AllowRules, rule)
	}
	if c.verifyCommand != "" {
		enableTool(request, "Bash")
		request.AllowRules = append(request.AllowRules, "Bash("+c.verifyCommand+")")
	}
}

func parseToolName(rule string) string {
	tool, _, _ := strings.Cut(rule, "(")
	return tool
}

func enableTool(request *claude.Request, tool string) {
	if !slices.Contains(request.Tools, tool) && !strings.HasPrefix(tool, "mcp__") {
		request.Tools = append(request.Tools, tool)
	}
}

// describeDenial returns denial with the rule that would allow the call.
func (c config) describeDenial(denial claude.Denial) Denial {
	input := cmp.Or(denial.Input.Command, denial.Input.FilePath, denial.Input.Path)
	return Denial{Tool: denial.Tool, Input: input, Rule: c.suggestAllowRule(denial.Tool, input)}
}

// suggestAllowRule returns "" if disallowedTools forbids the call.
func (c config) suggestAllowRule(tool, input string) string {
	if tool == "Bash" {
		if c.isCommandDisallowed(input) {
			return ""
		}
		return "Bash(" + input + ")"
	}
	if input == "" {
		return tool
	}
	path := filepath.ToSlash(input)
	if strings.HasPrefix(path, "/") {
		path = "/" + path // In a rule, an absolute path starts with two slashes.
	}
	// An Edit or Read rule applies to every tool of its kind.
	if slices.Contains(editingTools, tool) {
		return "Edit(" + path + ")"
	}
	return "Read(" + path + ")"
}

func (c config) isCommandDisallowed(command string) bool {
	return slices.ContainsFunc(c.disallowedTools, func(rule string) bool {
		if prefix, hasWildcard := strings.CutSuffix(rule, " *)"); hasWildcard {
			return strings.HasPrefix("Bash("+command+" ", prefix+" ")
		}
		return rule == "Bash("+command+")"
	})
}
