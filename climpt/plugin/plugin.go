// Package plugin holds the files of the Claude Code plugin, for programs that
// pass it to claude with --plugin-dir.
package plugin

import (
	"embed"
	"io/fs"
)

//go:embed .claude-plugin .mcp.json skills README.md
var files embed.FS

// FS returns the plugin's root directory.
func FS() fs.FS { return files }
