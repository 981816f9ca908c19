// Package check finds the errors in a library that would otherwise show only when a
// prompt is used, or never.
package check

import (
	"context"
	"errors"
	"path"
	"slices"
	"sync"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
	"github.com/climpt-go/climpt/frontmatter2schema/parallel"
)

// Options selects what [Run] checks.
type Options struct {
	Agent      string // empty for every agent
	AllFormats bool   // also the files of other clients
}

// fileStart is the position of a diagnostic about a whole file, which an annotation needs.
var fileStart = frontmatter.Pos{Line: 1, Col: 1}

// checker is the state of one run. Its methods are safe for concurrent use.
type checker struct {
	catalog *climpt.Catalog
	tree    *breakdown.FileTree // the project's
	options Options

	checkedBodies sync.Map // set of bodyKey, since many prompts can share an include
	wordRules     sync.Map // profile name to *wordRules

	mutex       sync.Mutex
	diagnostics frontmatter.Diagnostics
}

// Run returns the diagnostics of the catalog's project, sorted, with paths as
// [breakdown.FileTree.FormatPath] gives them. Of a package it reports only errors.
// The error is for a check that could not be made.
func Run(ctx context.Context, catalog *climpt.Catalog, options Options) (frontmatter.Diagnostics, error) {
	c := &checker{catalog: catalog, tree: catalog.Project().Tree(), options: options}
	agents, err := c.selectAgents(ctx)
	if err != nil {
		return nil, err
	}
	c.checkProjectExists()
	var group sync.WaitGroup
	group.Go(c.checkSettings)
	// A package that is not installed is an error here, although other commands work without it.
	_, unavailable := catalog.Project().ListSources()
	for _, agent := range agents {
		c.checkAgent(ctx, agent, unavailable)
	}
	group.Wait()
	c.report(unavailable.PromoteWarnings()...)
	return c.diagnostics.SortAndDeduplicate(), ctx.Err()
}

// checkProjectExists reports a root that has neither .agent nor a prompt of any format,
// so that a check in the wrong directory does not succeed.
func (c *checker) checkProjectExists() {
	if _, err := c.tree.Stat(path.Dir(breakdown.AgentDirectory)); err == nil {
		return
	}
	for _, pattern := range []breakdown.Name{{}, {Profile: breakdown.DefaultProfile}} {
		if files, diagnostics := c.catalog.Project().ListFiles(pattern); len(files) > 0 || len(diagnostics) > 0 {
			return
		}
	}
	const message = "no prompts to check: run 'climpt check' in the project, or pass --root"
	c.report(frontmatter.NewDiagnostic(breakdown.AgentDirectory, frontmatter.Pos{}, message))
}

// selectAgents includes the agents that the project's list omits, since they render too.
func (c *checker) selectAgents(ctx context.Context) ([]string, error) {
	agents, err := c.catalog.ListAgents()
	c.reportError(breakdown.AgentListPath, err)
	for _, profile := range c.catalog.Project().ListProfiles() {
		if !slices.Contains(agents, profile.Agent) {
			agents = append(agents, profile.Agent)
		}
	}
	switch {
	case c.options.Agent == "":
		return agents, nil
	case slices.Contains(agents, c.options.Agent):
		return []string{c.options.Agent}, nil
	}
	_, err = c.catalog.Library(ctx, c.options.Agent) // It fails, and names the known agents.
	return nil, err
}

func (c *checker) checkAgent(ctx context.Context, agent string, unavailable frontmatter.Diagnostics) {
	getCommands := sync.OnceValue(func() []command { return c.checkCommands(ctx, agent, unavailable) })
	var group sync.WaitGroup
	group.Go(func() { c.checkRegistry(ctx, agent, getCommands) })
	commands := getCommands()
	c.checkDescriptions(commands)
	if agent == breakdown.DefaultAgent {
		c.checkPromptNames(commands)
	}
	group.Wait()
}

// checkCommands omits the diagnostics of unavailable sources, which [Run] reports. It
// returns nil if ctx is done.
func (c *checker) checkCommands(ctx context.Context, agent string, unavailable frontmatter.Diagnostics) []command {
	files, diagnostics := c.catalog.ListFiles(agent)
	c.report(slices.DeleteFunc(diagnostics, func(diagnostic frontmatter.Diagnostic) bool {
		return slices.ContainsFunc(unavailable, func(other frontmatter.Diagnostic) bool { return other.String() == diagnostic.String() })
	})...)

	groups := breakdown.GroupFilesByName(files)
	commands := make([]command, len(groups))
	parallel.ForEachIndex(len(groups), func(index int) {
		if ctx.Err() == nil {
			commands[index] = c.checkCommand(groups[index])
		}
	})
	if ctx.Err() != nil {
		return nil
	}
	return commands
}

func (c *checker) report(diagnostics ...frontmatter.Diagnostic) {
	if len(diagnostics) == 0 {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.diagnostics = append(c.diagnostics, diagnostics...)
}

func (c *checker) reportWarning(path string, position frontmatter.Pos, format string, args ...any) {
	c.report(frontmatter.NewDiagnostic(path, position, format, args...).AsWarning())
}

// reportError reports err, which may be nil, at its own location or else at path.
func (c *checker) reportError(path string, err error) {
	if diagnostics, isList := errors.AsType[frontmatter.Diagnostics](err); isList {
		c.report(diagnostics...)
	} else if err != nil {
		c.report(frontmatter.ConvertError(path, err))
	}
}
