package breakdown

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/climpt-go/climpt/breakdown/spelling"
	"github.com/climpt-go/climpt/breakdown/template"
	"github.com/climpt-go/climpt/frontmatter2schema/disk"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
	"github.com/climpt-go/climpt/frontmatter2schema/parallel"
)

const (
	nativeFilePrefix = "f_"
	handlebarsName   = "handlebars"
)

// NativeFormat is Climpt's own format: <prompt directory>/<action>/<target>/f_<variant>.md.
var NativeFormat Format = nativeFormat{}

type nativeFormat struct{}

func (nativeFormat) Name() string { return "native" }

func (nativeFormat) MatchPath(path string) bool {
	_, isNative := parseNativeFileName(filepath.Base(path))
	return isNative
}

// ListProfiles returns the profiles that have a conventional prompt directory or a settings file.
func (nativeFormat) ListProfiles(tree *FileTree) []Profile {
	agents := tree.listAllAgents()
	var profiles []Profile
	addSubdirectories := func(agent, directory string) {
		directoryNames, _ := tree.listSubdirectories(filepath.Join(directory, PromptDirectoryName)) // An unreadable directory has no profiles.
		for _, directoryName := range directoryNames {
			profiles = append(profiles, Profile{Name: FormatProfile(agent, directoryName), Agent: agent})
		}
	}
	standardDirectory := tree.GetAbsolutePath(AgentDirectory)
	addSubdirectories(DefaultAgent, standardDirectory)
	for _, agent := range agents {
		if agent.Name != DefaultAgent || agent.Directory != standardDirectory {
			addSubdirectories(agent.Name, agent.Directory)
		}
	}
	if tree.hasTopLevelProfiles() {
		addSubdirectories(DefaultAgent, tree.directory)
	}
	entries, _ := tree.ReadDirectory(ConfigDirectory) // Reading a profile's settings reports a failure.
	for _, entry := range entries {
		if name, isSettings := ParseSettingsFileName(norm.NFC.String(entry.Name())); isSettings {
			profiles = append(profiles, Profile{Name: name, Agent: findProfileAgent(name, agents)})
		}
	}
	// The sort is stable so that a directory, not the prefix of a settings file, decides the agent.
	slices.SortStableFunc(profiles, func(a, b Profile) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(profiles, func(a, b Profile) bool { return a.Name == b.Name })
}

// findProfileAgent returns the agent with the longest name that is a prefix of the profile's.
func findProfileAgent(profile string, agents []Agent) string {
	longest := ""
	for _, agent := range agents {
		if agent.Name != DefaultAgent && len(agent.Name) > len(longest) && strings.HasPrefix(profile, agent.Name+"-") {
			longest = agent.Name
		}
	}
	return cmp.Or(longest, DefaultAgent)
}

// commandDirectory is a directory that the words of a name, so far, lead to.
type commandDirectory struct {
	name Name
	path string
}

func (nativeFormat) ListFiles(tree *FileTree, pattern Name) ([]File, frontmatter.Diagnostics) {
	settings, err := tree.ReadSettings(pattern.Profile)
	if err != nil {
		return nil, frontmatter.Diagnostics{newFileError(ErrSettings, "", err).Diagnostic}
	}
	// Reading would be refused, but a listing would still show the names of other directories.
	if tree.kind == PackageTree && !isInside(settings.PromptDirectory, tree.directory) {
		message := "the settings of profile %q name a prompt directory outside the package"
		return nil, frontmatter.Diagnostics{frontmatter.NewDiagnostic(tree.FormatPath(ConfigDirectory), frontmatter.Pos{}, message, pattern.Profile)}
	}
	directories, diagnostics := listCommandDirectories(tree, settings.PromptDirectory, pattern)
	filesByDirectory := make([][]File, len(directories))
	errorsByDirectory := make([]error, len(directories))
	parallel.ForEachIndex(len(directories), func(index int) {
		filesByDirectory[index], errorsByDirectory[index] = listVariants(tree, settings, directories[index])
	})
	for index, err := range errorsByDirectory {
		if err != nil {
			diagnostics = append(diagnostics, frontmatter.ConvertError(tree.FormatPath(directories[index].path), err))
		}
	}
	return slices.Concat(filesByDirectory...), diagnostics
}

// listCommandDirectories returns each <action>/<target> directory that matches pattern.
// The depth is fixed, so links cannot form a cycle.
func listCommandDirectories(tree *FileTree, promptDirectory string, pattern Name) ([]commandDirectory, frontmatter.Diagnostics) {
	var diagnostics frontmatter.Diagnostics
	matchWord := func(directory, word string) []string {
		if word == gitDirectoryName {
			return nil
		}
		if word != "" {
			return []string{word}
		}
		words, err := tree.listSubdirectories(directory)
		if err != nil {
			diagnostics = append(diagnostics, frontmatter.ConvertError(tree.FormatPath(directory), err))
		}
		return words
	}
	var directories []commandDirectory
	for _, action := range matchWord(promptDirectory, pattern.Action) {
		actionDirectory := tree.findEntry(promptDirectory, action)
		for _, target := range matchWord(actionDirectory, pattern.Target) {
			name := Name{Profile: pattern.Profile, Action: action, Target: target}
			directories = append(directories, commandDirectory{name: name, path: tree.findEntry(actionDirectory, target)})
		}
		if len(directories) > disk.MaxWalkEntryCount {
			tooMany := frontmatter.NewDiagnostic(tree.FormatPath(promptDirectory), frontmatter.Pos{},
				"has more than the limit of %d directories", disk.MaxWalkEntryCount)
			return nil, append(diagnostics, tooMany)
		}
	}
	return directories, diagnostics
}

func listVariants(tree *FileTree, settings *Settings, directory commandDirectory) ([]File, error) {
	entries, err := tree.ReadDirectory(directory.path)
	var files []File
	for _, entry := range entries {
		variant, isNative := parseNativeFileName(entry.Name())
		if !isNative || tree.isDirectoryEntry(directory.path, entry) {
			continue
		}
		file := File{
			Name:             directory.name,
			Variant:          variant,
			Path:             joinFileName(directory.path, entry.Name()),
			WorkingDirectory: settings.WorkingDirectory,
			settings:         settings,
		}
		files = append(files, file)
	}
	// Entries are sorted, so f_x.md follows f_x.MD and f_x.markdown, and has to precede them.
	slices.Reverse(files)
	return files, err
}

func (nativeFormat) ParsePrompt(file File, content []byte) (*Prompt, error) {
	prompt, body, err := ParseFrontmatter(file, content)
	if err != nil {
		return nil, err
	}
	syntax, err := selectSyntax(prompt.Metadata.Get("template"))
	if err != nil {
		return nil, err
	}
	if err := prompt.ParseBody(TrimLeadingSpace(body), syntax); err != nil {
		return nil, err
	}
	return prompt, nil
}

// selectSyntax interprets the frontmatter key "template". Projects also use that key for
// their own purposes, so only a misspelling of the one known value is an error.
func selectSyntax(value *frontmatter.Value) (template.Syntax, error) {
	if strings.EqualFold(value.String(), handlebarsName) {
		return template.SyntaxHandlebars, nil
	}
	if spelling.FindSimilarWord(value.String(), handlebarsName) != "" {
		return 0, new(frontmatter.NewDiagnostic("", value.Pos, "unknown template syntax %q: did you mean %s?", value.Text, handlebarsName))
	}
	return template.SyntaxPlaceholders, nil
}
