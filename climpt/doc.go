// Package climpt is the catalog of a project's prompts: which commands exist, which
// of them matches a request, and the prompt that one renders.
//
// A [Catalog] layers the project, its packages and the user's home directory, in every
// supported format. It has one or more agents, each a named [Library] of commands. A
// library is computed from the prompt files, through the same resolver that renders them.
//
// Package reg generates registries, package mcp serves a catalog to MCP clients,
// and package cli is the climpt command.
package climpt
