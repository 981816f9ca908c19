package scaffold

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/frontmatter2schema/disk"
)

//go:embed starters
var starterFiles embed.FS

// metaProfile is the starter profile whose settings file serves as an example.
const metaProfile = "meta"

// InitOptions are the options of 'climpt init'.
type InitOptions struct {
	Root string // the absolute project root, which need not exist
	Home string // may be empty

	AgentDirectory string // replaces .agent/climpt; absolute or relative to Root
	AddStarters    bool   // accept an initialized project, and add the starter prompts that it lacks
	Force          bool   // replace the existing files
	SkipStarters   bool
	SkipRegistry   bool
}

// InitializeProject creates the settings, the starter prompts and the registry of a project.
func InitializeProject(ctx context.Context, options InitOptions) (Result, error) {
	tree := breakdown.NewFileTree(breakdown.ProjectTree, options.Root, options.Home)
	agent := tree.NewAgent(breakdown.DefaultAgent)
	givenDirectory := ""
	if options.AgentDirectory != "" {
		givenDirectory = tree.GetAbsolutePath(options.AgentDirectory)
		agent.Directory = givenDirectory
		agent.Registry = filepath.Join(givenDirectory, breakdown.RegistryFileName)
	}

	markerPath := findInitializationMarker(tree, agent)
	keepsConfiguration := markerPath != "" && options.AddStarters
	if keepsConfiguration {
		agents, err := tree.ListAgents()
		if err != nil {
			return Result{}, err
		}
		agent = agents[0]
	} else if markerPath != "" && !options.Force {
		return Result{}, fmt.Errorf(
			"the project is already initialized (%s exists): --starters adds the missing starter prompts, and --force replaces the files that init writes",
			markerPath)
	}

	s := newScaffolder(tree, agent)
	s.givenDirectory = givenDirectory
	err := s.writeInitialFiles(ctx, options, keepsConfiguration)
	return s.result, err
}

// findInitializationMarker returns the path of a file that shows that the project is initialized, or "".
func findInitializationMarker(tree *breakdown.FileTree, agent breakdown.Agent) string {
	for _, path := range []string{formatSettingsPath(metaProfile), breakdown.AgentListPath, tree.FormatPath(agent.Registry)} {
		if disk.Dir(tree.Directory()).HasPath(path) {
			return path
		}
	}
	return ""
}

func (s *scaffolder) writeInitialFiles(ctx context.Context, options InitOptions, keepsConfiguration bool) error {
	if !keepsConfiguration {
		if err := s.writeConfiguration(options); err != nil {
			return err
		}
	}
	if !options.SkipStarters {
		if err := s.writeStarters(options.Force); err != nil {
			return err
		}
	}
	if options.SkipRegistry {
		return nil
	}
	return s.updateRegistry(ctx, options.Force)
}

func (s *scaffolder) writeConfiguration(options InitOptions) error {
	enclosingRoot := breakdown.FindRoot(options.Root, options.Home)
	if enclosingRoot != options.Root && disk.Dir(enclosingRoot).HasPath(breakdown.AgentDirectory) {
		s.addWarning("in this directory, the new library hides the one in " + enclosingRoot)
	}
	if err := s.createDirectory(breakdown.ConfigDirectory); err != nil {
		return err
	}
	if err := s.createDirectory(filepath.Join(s.agent.Directory, breakdown.PromptDirectoryName)); err != nil {
		return err
	}
	if !options.SkipStarters {
		if err := s.writeSettings(metaProfile); err != nil {
			return err
		}
	}
	if !options.SkipRegistry {
		return s.registerAgent()
	}
	if s.agent != s.tree.NewAgent(breakdown.DefaultAgent) {
		s.addWarning("without " + breakdown.AgentListPath + ", 'climpt new' and 'climpt reg' do not use " + s.tree.FormatPath(s.agent.Directory))
	}
	return nil
}

func (s *scaffolder) writeStarters(replace bool) error {
	starterPaths, err := fs.Glob(starterFiles, "starters/*/*/*/*.md")
	if err != nil {
		return err
	}
	for _, starterPath := range starterPaths {
		if err := s.writeStarter(starterPath, replace); err != nil {
			return err
		}
	}
	return nil
}

// writeStarter copies starters/<c1>/<c2>/<c3>/<file name> into the project.
func (s *scaffolder) writeStarter(starterPath string, replace bool) error {
	components := strings.Split(starterPath, "/")
	name := breakdown.Name{Profile: components[1], Action: components[2], Target: components[3]}
	path, err := s.resolveTemplatePath(name, components[4])
	if err != nil {
		return err
	}
	// A second file of the variant, such as f_default.markdown beside f_default.md, would hide the user's.
	if existingPath := s.findVariantFile(name, breakdown.DefaultVariant); filepath.Dir(existingPath) == filepath.Dir(path) {
		path = existingPath
	}
	if replace || !s.hasPath(path) {
		content, err := starterFiles.ReadFile(starterPath)
		if err != nil {
			return err
		}
		if err := s.writeFile(path, content); err != nil {
			return err
		}
	}
	return s.configureProfile(name, path)
}
