package format

import (
	"cmp"
	"io/fs"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// SkillFileName is the name of a skill's prompt file.
const SkillFileName = "SKILL.md"

// sharedSkillDirectory is read by every client except Claude Code.
const sharedSkillDirectory = ".agents/skills"

var skillLayout = layout{
	name: "skill",
	projectDirectories: []string{
		sharedSkillDirectory, claudeSkillDirectory,
		".github/skills", ".cursor/skills", ".gemini/skills", ".codex/skills", ".opencode/skills",
	},
	homeDirectories: []string{
		sharedSkillDirectory, claudeSkillDirectory,
		".copilot/skills", ".cursor/skills", ".gemini/skills", ".codex/skills", ".config/opencode/skills",
	},
	collectionDirectories: []string{"skills"},
	suffix:                "/" + SkillFileName,
	ownerFileName:         SkillFileName,
}

type skillFormat struct{ *layout }

func (f skillFormat) MatchPath(path string) bool { return f.hasSuffix(path) }

func (f skillFormat) ListProfiles(tree *breakdown.FileTree) []breakdown.Profile {
	if isSkillPackage(tree) {
		return []breakdown.Profile{{Name: f.name, Agent: breakdown.DefaultAgent}}
	}
	return f.layout.ListProfiles(tree)
}

func (f skillFormat) ListFiles(tree *breakdown.FileTree, pattern breakdown.Name) ([]breakdown.File, frontmatter.Diagnostics) {
	files, diagnostics := f.layout.ListFiles(tree, pattern)
	if pattern.Profile != f.name || !isSkillPackage(tree) {
		return files, diagnostics
	}
	name := f.readPackageSkillName(tree)
	if name.Matches(pattern) {
		path := tree.GetAbsolutePath(SkillFileName)
		files = append(files, breakdown.File{Name: name, Variant: breakdown.DefaultVariant, Path: path, WorkingDirectory: tree.Directory()})
	}
	return files, diagnostics
}

// isSkillPackage reports whether the tree is a package that is itself a skill.
func isSkillPackage(tree *breakdown.FileTree) bool {
	if tree.Kind() != breakdown.PackageTree {
		return false
	}
	info, err := tree.Stat(SkillFileName)
	return err == nil && info.Mode().IsRegular()
}

// readPackageSkillName prefers the frontmatter's name, since the directory of an installed package is named by a hash.
func (f skillFormat) readPackageSkillName(tree *breakdown.FileTree) breakdown.Name {
	content, _ := tree.ReadPromptFile(SkillFileName) // Loading the prompt reports either error.
	metadata, _, _ := frontmatter.Split(content).ParseLenient()
	name := breakdown.Name{Profile: f.name, Action: TopLevelAction, Target: metadata.Get("name").String()}
	if name.Validate() != nil {
		name.Target = filepath.Base(tree.Directory())
	}
	return name.Normalize()
}

func (skillFormat) ParsePrompt(file breakdown.File, content []byte) (*breakdown.Prompt, error) {
	// The Agent Skills specification has no positions, so $1 is usually part of a script or a price.
	prompt, err := parseClaudePrompt(file, content, func(metadata *frontmatter.Value) bool {
		return cmp.Or(metadata.Get("arguments"), metadata.Get("argument-hint")) != nil
	})
	if err != nil {
		return nil, err
	}
	bindArguments := prompt.Bind
	prompt.Bind = func(invocation breakdown.Invocation) breakdown.Binding {
		directory := filepath.Dir(file.Path)
		if invocation.IsRemote || !file.Source.Tree.IsOnDisk() {
			directory = GetSkillURI(file.Name)
		}
		binding := bindArguments(invocation)
		binding.Values[skillDirectoryVariable] = directory
		if hasOtherFiles(file) {
			binding.Prefix = "Base directory for this skill: " + directory + "\n\n"
		}
		return binding
	}
	return prompt, nil
}

// hasOtherFiles ignores hidden files, such as .DS_Store.
func hasOtherFiles(skill breakdown.File) bool {
	entries, _ := skill.Source.Tree.ReadDirectory(filepath.Dir(skill.Path)) // An unreadable directory is of no use to the agent.
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return entry.Name() != SkillFileName && !strings.HasPrefix(entry.Name(), ".")
	})
}

// GetSkillURI returns the URI of a skill's directory: skill://NAME, with any
// subdirectories before NAME.
func GetSkillURI(name breakdown.Name) string {
	var segments []string
	if name.Action != TopLevelAction {
		segments = strings.Split(name.Action, actionSeparator)
	}
	segments = append(segments, name.Target)
	for index, segment := range segments {
		segments[index] = url.PathEscape(segment)
	}
	return "skill://" + strings.Join(segments, "/")
}

// The limits of the Agent Skills specification, in code points.
const (
	MaxSkillNameLength          = 64
	MaxSkillDescriptionLength   = 1024
	MaxSkillCompatibilityLength = 500
)

var skillTarget = Target{
	Name:           "skills",
	Directory:      sharedSkillDirectory,
	TakesSkills:    true,
	suffix:         skillLayout.suffix,
	nameRule:       skillNameRule,
	formatDocument: formatSkill,
}

var skillNameRule = nameRule{isLowercase: true, isASCII: true, maxLength: MaxSkillNameLength}

// formatSkill writes only the keys that the Agent Skills specification allows.
func formatSkill(document Document) (string, error) {
	return formatMarkdown(strings.Join(document.Sections, userRequestText), listSkillFields(document)...), nil
}

func listSkillFields(document Document) []string {
	description := truncateText(cmp.Or(document.Description, document.Name), MaxSkillDescriptionLength)
	return []string{formatYAMLField("name", document.Name), formatYAMLField("description", description)}
}
