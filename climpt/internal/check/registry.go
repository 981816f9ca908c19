package check

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/reg"
	f2s "github.com/climpt-go/climpt/frontmatter2schema"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// registryChecker reports what 'climpt reg' would for one agent, and compares its
// commands with the files that render.
type registryChecker struct {
	*checker
	agent       breakdown.Agent
	hasRegistry bool

	waitForCommands func()              // sets the fields below
	commands        []command           // the project's native ones
	variants        map[string]*variant // their files, by path relative to the project root
	hasInvalidFile  bool
}

// checkRegistry calls getCommands as late as it can, so that compiling the schema and
// finding its input files overlap with reading the prompts.
func (c *checker) checkRegistry(ctx context.Context, agentName string, getCommands func() []command) {
	r := &registryChecker{checker: c, agent: c.findAgent(agentName)}
	if !c.tree.HasAgent(r.agent) { // Its prompts are in packages, or in other formats.
		return
	}
	_, err := c.tree.Stat(r.agent.Registry)
	r.hasRegistry = !errors.Is(err, fs.ErrNotExist)
	generator, err := reg.New(c.tree.Directory(), &reg.Paths{Base: r.agent.Directory, Output: r.agent.Registry})
	if err != nil {
		c.reportError(c.tree.FormatPath(r.agent.Directory), err)
		return
	}
	r.waitForCommands = sync.OnceFunc(func() { r.indexCommands(getCommands()) })
	result, err := generator.Generate(ctx, &f2s.Options{GetFrontmatter: r.getFrontmatter})
	r.waitForCommands()
	if result == nil || ctx.Err() != nil {
		return
	}
	r.reportProblems(result, generator.Input)
	entries := result.Commands()
	for _, entry := range entries {
		r.checkEntry(entry)
	}
	if !r.hasRegistry {
		return
	}
	r.checkMissingNames(entries)
	// The result lacks what an invalid file would add.
	if err == nil && !r.hasInvalidFile {
		r.reportStaleRegistry(generator.Check(result))
	}
}

func (r *registryChecker) indexCommands(commands []command) {
	r.variants = make(map[string]*variant, len(commands))
	for _, command := range commands {
		if file := command.variants[0].file; !isInProject(file) || !file.IsNative() {
			continue
		}
		r.commands = append(r.commands, command)
		for index, variant := range command.variants {
			r.variants[r.tree.GetRelativePath(variant.file.Path)] = &command.variants[index]
			r.hasInvalidFile = r.hasInvalidFile || !variant.isValid
		}
	}
}

func (c *checker) findAgent(name string) breakdown.Agent {
	agents, _ := c.tree.ListAgents() // selectAgents has reported the error.
	if index := slices.IndexFunc(agents, func(agent breakdown.Agent) bool { return agent.Name == name }); index >= 0 {
		return agents[index]
	}
	return c.tree.NewAgent(name)
}

// getFrontmatter lets the generator reuse the parse of each prompt.
func (r *registryChecker) getFrontmatter(path string) (*frontmatter.Value, bool) {
	r.waitForCommands()
	variant := r.variants[path]
	if variant == nil {
		return nil, false
	}
	// Only a registry needs the names, so without one their absence is no error.
	if !r.hasRegistry && countNameKeys(variant.metadata) < 3 {
		return nil, true
	}
	return variant.metadata, true
}

func (r *registryChecker) reportProblems(result *reg.Result, inputPattern string) {
	for _, problem := range result.Problems {
		isAboutEmptyInput := problem.Path == inputPattern || problem.Path == ""
		if r.hasRegistry || !isAboutEmptyInput {
			r.report(problem)
		}
	}
}

// checkEntry reports a file whose c1, c2 and c3 do not render it.
func (r *registryChecker) checkEntry(entry reg.Command) {
	if f2s.DetectFormat(entry.Path) != f2s.Markdown { // The registry's template has the entry.
		return
	}
	name := entry.Name
	name.Profile = breakdown.FormatProfile(r.agent.Name, name.Profile)
	name = name.Normalize()
	variant := r.variants[entry.Path]
	if variant != nil && variant.file.Name == name {
		return
	}
	var files []breakdown.File
	if name.Validate() == nil {
		var diagnostics frontmatter.Diagnostics
		files, diagnostics = r.catalog.Project().ListFiles(name)
		if errors.Is(diagnostics.Err(), breakdown.ErrSettings) { // checkSettings reports it.
			return
		}
	}
	switch {
	case slices.ContainsFunc(files, func(file breakdown.File) bool { return r.isSameFile(file.Path, entry.Path) }):
	case variant != nil:
		position := findPosition(variant.metadata, "c1")
		r.report(frontmatter.NewDiagnostic(entry.Path, position, "c1, c2 and c3 name the command %q, but the file's path gives %q",
			name, variant.file.Name))
	case len(files) > 0:
		r.report(frontmatter.NewDiagnostic(entry.Path, fileStart, "command %q resolves to %s, not to this file",
			name, breakdown.SelectPrimaryFile(files).FormatPath()))
	default:
		r.report(frontmatter.NewDiagnostic(entry.Path, fileStart,
			"command %q does not resolve to this file: a prompt is <c1>/<c2>/<c3>/f_<edition>.md", name))
	}
}

// checkMissingNames warns of each command that the registry omits. A profile that has an
// agent's steps is not meant for commands.
func (r *registryChecker) checkMissingNames(entries []reg.Command) {
	hasEntry := make(map[string]bool, len(entries))
	for _, entry := range entries {
		hasEntry[entry.Path] = true
	}
	hasSteps := map[string]bool{}
	for _, command := range r.commands {
		if command.isStep() {
			hasSteps[command.name.Profile] = true
		}
	}
	needsNoNames := func(v variant) bool {
		return !v.isValid || countNameKeys(v.metadata) > 0 || hasEntry[r.tree.GetRelativePath(v.file.Path)]
	}
	for _, command := range r.commands {
		if !hasSteps[command.name.Profile] && !slices.ContainsFunc(command.variants, needsNoNames) {
			path := command.getPrimaryVariant().file.FormatPath()
			r.reportWarning(path, fileStart, "has no c1, c2 and c3 in its frontmatter, so %s omits %q", filepath.Base(r.agent.Registry), command.name)
		}
	}
}

// reportStaleRegistry adds the command that regenerates the registry to err, which may be nil.
func (r *registryChecker) reportStaleRegistry(err error) {
	diagnostics, isList := errors.AsType[frontmatter.Diagnostics](err)
	if !isList {
		r.reportError(r.tree.FormatPath(r.agent.Registry), err)
		return
	}
	remedy := "climpt reg"
	if r.agent.Name != breakdown.DefaultAgent {
		remedy += " --base=" + r.tree.GetRelativePath(r.agent.Directory)
	}
	if r.agent.Registry != filepath.Join(r.agent.Directory, breakdown.RegistryFileName) {
		remedy += " --output=./" + r.tree.GetRelativePath(r.agent.Registry)
	}
	for _, diagnostic := range diagnostics {
		if diagnostic.Cause == nil { // Regenerating does not repair a file that cannot be read.
			diagnostic.Message += ", with '" + remedy + "'"
		}
		r.report(diagnostic)
	}
}
