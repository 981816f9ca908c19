package climpt

import (
	"errors"
	"sync"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/format"
	"github.com/climpt-go/climpt/climpt/internal/packages"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// sourceLoader builds the layers of a catalog from the manifests of the project and of the home directory.
type sourceLoader struct {
	projectTree    *breakdown.FileTree
	userTree       *breakdown.FileTree // nil without a home directory
	cacheDirectory string
	packageTrees   sync.Map // directory to *breakdown.FileTree, which keeps its parsed settings
}

func newSourceLoader(projectTree *breakdown.FileTree, options Options) *sourceLoader {
	loader := &sourceLoader{projectTree: projectTree, cacheDirectory: options.CacheDirectory}
	if options.Home != "" {
		loader.userTree = breakdown.NewFileTree(breakdown.UserTree, options.Home, options.Home)
	}
	return loader
}

// layer is a file tree, and the name of its sources.
type layer struct {
	name string
	tree *breakdown.FileTree
}

// loadSources is a [breakdown.SourceLoader].
func (l *sourceLoader) loadSources() ([]breakdown.Source, frontmatter.Diagnostics) {
	layers, formatNames, diagnostics := l.listLayers()
	formats := format.List(formatNames)
	var sources []breakdown.Source
	for _, layer := range layers {
		for _, promptFormat := range formats {
			sources = append(sources, breakdown.Source{Name: layer.name, Tree: layer.tree, Format: promptFormat})
		}
	}
	// The first is the project's native source, which the resolver has already.
	return sources[1:], diagnostics
}

// listLayers returns the project, its packages, the home directory and its packages, and
// the formats that the first manifest with such a list selects.
func (l *sourceLoader) listLayers() (layers []layer, formatNames []string, diagnostics frontmatter.Diagnostics) {
	for _, owner := range l.listManifestOwners() {
		layers = append(layers, owner)
		// When the home directory is the project root, its manifest has been read already.
		if owner.tree == l.userTree && owner.tree.Directory() == l.projectTree.Directory() {
			continue
		}
		manifest, err := packages.ReadManifest(owner.tree.FS())
		if err != nil {
			diagnostics = append(diagnostics, locateDiagnostics(owner.tree, convertError(packages.ManifestPath, err))...)
			continue
		}
		if formatNames == nil {
			formatNames = manifest.Formats
		}
		if !owner.tree.IsOnDisk() { // An embedded library is complete by itself.
			continue
		}
		locations, missing := packages.LocatePackages(owner.tree.Directory(), l.cacheDirectory, manifest)
		for index := range missing {
			if owner.tree == l.userTree && errors.Is(missing[index].Cause, packages.ErrNotInstalled) {
				missing[index].Message += " with --global"
			}
		}
		diagnostics = append(diagnostics, locateDiagnostics(owner.tree, missing)...)
		for _, location := range locations {
			layers = append(layers, layer{name: location.Name, tree: l.getPackageTree(location.Directory)})
		}
	}
	return layers, formatNames, diagnostics
}

// listManifestOwners returns the layers that may have a manifest, a list of agents and registries.
func (l *sourceLoader) listManifestOwners() []layer {
	owners := []layer{{name: breakdown.ProjectSourceName, tree: l.projectTree}}
	if l.userTree != nil {
		owners = append(owners, layer{name: breakdown.UserSourceName, tree: l.userTree})
	}
	return owners
}

func (l *sourceLoader) getPackageTree(directory string) *breakdown.FileTree {
	tree, isKnown := l.packageTrees.Load(directory)
	if !isKnown {
		tree, _ = l.packageTrees.LoadOrStore(directory, breakdown.NewFileTree(breakdown.PackageTree, directory, ""))
	}
	return tree.(*breakdown.FileTree)
}

// convertError returns the diagnostics in err, or else one for the file at path.
func convertError(path string, err error) frontmatter.Diagnostics {
	if diagnostics, ok := errors.AsType[frontmatter.Diagnostics](err); ok {
		return diagnostics
	}
	return frontmatter.Diagnostics{frontmatter.ConvertError(path, err)}
}

// locateDiagnostics turns paths that are relative to tree into display paths.
func locateDiagnostics(tree *breakdown.FileTree, diagnostics frontmatter.Diagnostics) frontmatter.Diagnostics {
	for index := range diagnostics {
		diagnostics[index].Path = tree.FormatPath(diagnostics[index].Path)
	}
	return diagnostics
}
