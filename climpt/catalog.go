package climpt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"sync"
	"sync/atomic"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// DefaultAgent is the agent that an empty name means.
const DefaultAgent = breakdown.DefaultAgent

// Options are the optional settings of [Open].
type Options struct {
	// Home is the user's home directory, which has the personal library. If it is
	// empty, the catalog has only the project and its packages.
	Home string
	// CacheDirectory is Climpt's cache directory, which has the installed packages. If it is
	// set, a catalog on disk also keeps its entries and search index there between processes.
	CacheDirectory string
	// Progress, if set, is called while a library is first loaded or reloaded, for each command whose
	// files are parsed. The last call of a load has done equal to total. Calls do not overlap.
	Progress func(done, total int)
}

// Catalog is the libraries of one project. It is safe for concurrent use.
type Catalog struct {
	project *breakdown.Project
	sources *sourceLoader
	options Options
	// cacheKey identifies the catalog's files in the cache directory. It is empty if they are not on disk.
	cacheKey string

	states      sync.Map // agent name to *libraryState
	subscribers sync.Map // set of *func(*Library)
	watchCount  atomic.Int32

	withoutHome func() *Catalog
}

// Open returns the catalog of the project at an absolute root directory. It reads
// nothing yet. options may be nil.
func Open(root string, options *Options) *Catalog {
	options = cmp.Or(options, &Options{})
	tree := breakdown.NewFileTree(breakdown.ProjectTree, root, options.Home)
	return newCatalog(tree, *options, fmt.Sprintf("%q %q", tree.Directory(), options.Home))
}

// OpenFS returns the catalog of the project at the top of fsys, such as an embedded
// library. fsys has .agent/climpt, or only prompts. options may be nil.
func OpenFS(fsys fs.FS, options *Options) *Catalog {
	return newCatalog(breakdown.NewFileTreeFS(fsys), *cmp.Or(options, &Options{}), "")
}

func newCatalog(tree *breakdown.FileTree, options Options, cacheKey string) *Catalog {
	options.Progress = serializeCalls(options.Progress)
	sources := newSourceLoader(tree, options)
	catalog := &Catalog{project: breakdown.NewProject(tree, sources.loadSources), sources: sources, options: options, cacheKey: cacheKey}
	catalog.withoutHome = sync.OnceValue(func() *Catalog {
		if options.Home == "" {
			return catalog
		}
		shared := options
		shared.Home = ""
		if cacheKey == "" {
			return newCatalog(tree, shared, "")
		}
		return newCatalog(tree, shared, cacheKey+" without home")
	})
	return catalog
}

// WithoutHome returns the catalog of only the project and its packages, which is the same
// on every machine. Unlike a catalog that is opened without Options.Home, it still
// expands ~/ in the project's settings. Each call returns the same catalog.
func (c *Catalog) WithoutHome() *Catalog { return c.withoutHome() }

// Project returns the resolver of the catalog's sources.
func (c *Catalog) Project() *breakdown.Project { return c.project }

// Subscribe calls notify with each library when it is first loaded, and whenever it
// changes. Calls for one agent come in order. notify must not use the catalog.
func (c *Catalog) Subscribe(notify func(*Library)) (unsubscribe func()) {
	c.subscribers.Store(&notify, nil)
	return func() { c.subscribers.Delete(&notify) }
}

func (c *Catalog) notifySubscribers(library *Library) {
	c.subscribers.Range(func(key, _ any) bool {
		notify := key.(*func(*Library))
		(*notify)(library)
		return true
	})
}

// Library returns an agent's commands as they are now. It examines every file and reads
// those that have changed, unless [Catalog.Watch] is running.
func (c *Catalog) Library(ctx context.Context, agent string) (*Library, error) {
	state, err := c.getState(agent)
	if err != nil {
		return nil, err
	}
	return state.getLibrary(ctx)
}

// Reload is like [Catalog.Library], but always reads every file.
func (c *Catalog) Reload(ctx context.Context, agent string) (*Library, error) {
	state, err := c.getState(agent)
	if err != nil {
		return nil, err
	}
	return state.reloadLibrary(ctx)
}

// Select returns the part of an agent's library whose names match pattern; an empty word
// matches any. It examines only the files of those commands.
func (c *Catalog) Select(ctx context.Context, agent string, pattern breakdown.Name) (*Library, error) {
	if pattern == (breakdown.Name{}) {
		return c.Library(ctx, agent)
	}
	return c.loadSelection(ctx, selection{agent: cmp.Or(agent, DefaultAgent), pattern: pattern.Normalize()})
}

// SelectAll is like [Catalog.Select], and also has the commands that an earlier source
// shadows. Only [Library.ListCommands] returns those.
func (c *Catalog) SelectAll(ctx context.Context, agent string, pattern breakdown.Name) (*Library, error) {
	return c.loadSelection(ctx, selection{agent: cmp.Or(agent, DefaultAgent), pattern: pattern.Normalize(), includesShadowed: true})
}

func (c *Catalog) loadSelection(ctx context.Context, selected selection) (*Library, error) {
	loaded, err := c.loadFirstSnapshot(ctx, selected, false)
	if err != nil {
		return nil, err
	}
	return loaded.library, nil
}

// Render renders a command of an agent from the current files. request.Profile is the command's c1.
func (c *Catalog) Render(ctx context.Context, agent string, request breakdown.Request) (breakdown.Result, error) {
	agent = cmp.Or(agent, DefaultAgent)
	if agent == DefaultAgent {
		return c.project.Render(request)
	}
	if err := c.validateAgent(agent); err != nil {
		return breakdown.Result{}, err
	}
	name := request.Name
	request.Profile = breakdown.FormatProfile(agent, name.Profile)
	request.Log.Agent = agent
	result, err := c.project.Render(request)
	if !errors.Is(err, breakdown.ErrNotFound) {
		return result, err
	}
	// The library suggests commands by the names that the agent's callers use.
	if library, libraryErr := c.Library(ctx, agent); libraryErr == nil {
		if _, unknownErr := library.Describe(name); unknownErr != nil {
			return result, unknownErr
		}
	}
	return result, err
}

// ListFiles returns the prompt files of an agent, sorted by name, and the errors of finding
// them. It reads none of them, so it also has those that [Catalog.Library] omits as invalid or as steps.
func (c *Catalog) ListFiles(agent string) ([]breakdown.File, frontmatter.Diagnostics) {
	var files []breakdown.File
	_, diagnostics := c.project.ListSources()
	for _, profile := range listProfileNames(c.project, selection{agent: agent}) {
		profileFiles, profileDiagnostics := c.project.ListFiles(breakdown.Name{Profile: profile})
		files = append(files, profileFiles...)
		diagnostics = append(diagnostics, profileDiagnostics...)
	}
	return files, diagnostics.SortAndDeduplicate()
}
