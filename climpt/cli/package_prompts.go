package cli

import (
	"path/filepath"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/format"
	"github.com/climpt-go/climpt/climpt/internal/packages"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
	"github.com/climpt-go/climpt/frontmatter2schema/parallel"
)

// listPackagePrompts returns the prompts of every format in a package's directory.
func listPackagePrompts(directory string) ([]packages.Prompt, error) {
	tree := breakdown.NewFileTree(breakdown.PackageTree, directory, "")
	project := breakdown.NewProject(tree, func() ([]breakdown.Source, frontmatter.Diagnostics) {
		var sources []breakdown.Source
		for _, promptFormat := range format.List(nil)[1:] { // The native source is the project's own.
			sources = append(sources, breakdown.Source{Name: breakdown.ProjectSourceName, Tree: tree, Format: promptFormat})
		}
		return sources, nil
	})
	files, diagnostics := project.ListFiles(breakdown.Name{})
	// If there are prompts, listing the catalog reports what is invalid beside them.
	if len(files) == 0 {
		return nil, diagnostics.Err()
	}
	commands := breakdown.GroupFilesByName(files)
	settingsPaths := listSettingsPaths(tree)
	prompts := make([]packages.Prompt, len(commands))
	parallel.ForEachIndex(len(commands), func(index int) {
		prompts[index] = describePackagePrompt(tree, commands[index])
		// The variables of its profile are part of a prompt's text.
		prompts[index].Paths = append(prompts[index].Paths, settingsPaths[commands[index][0].Name.Profile]...)
	})
	return prompts, nil
}

// listSettingsPaths maps each profile of a package to the paths of its settings files.
func listSettingsPaths(tree *breakdown.FileTree) map[string][]string {
	pathsByProfile := map[string][]string{}
	entries, _ := tree.ReadDirectory(breakdown.ConfigDirectory) // Listing the prompts reports a failure.
	for _, entry := range entries {
		if profile, isSettings := breakdown.ParseSettingsFileName(entry.Name()); isSettings {
			pathsByProfile[profile] = append(pathsByProfile[profile], breakdown.ConfigDirectory+"/"+entry.Name())
		}
	}
	return pathsByProfile
}

// describePackagePrompt returns the prompt that has the variants, with every file that affects its text.
func describePackagePrompt(tree *breakdown.FileTree, variants []breakdown.File) packages.Prompt {
	description := packages.Prompt{Name: variants[0].Name.String()}
	primaryPath := breakdown.SelectPrimaryFile(variants).Path
	for _, file := range variants {
		description.Paths = append(description.Paths, tree.GetRelativePath(file.Path))
		if file.Source.Format == format.Skill {
			skillFiles, _ := format.ListSkillFiles(file) // Extraction has reported the files that it omits.
			for _, skillFile := range skillFiles {
				description.Paths = append(description.Paths, tree.GetRelativePath(filepath.Join(filepath.Dir(file.Path), skillFile.Path)))
			}
		}
		prompt, err := breakdown.LoadPrompt(file)
		if err != nil {
			diagnostic := frontmatter.ConvertError(file.Path, err)
			diagnostic.Path = tree.GetRelativePath(diagnostic.Path)
			description.Warnings = append(description.Warnings, diagnostic.AsWarning())
			continue
		}
		for _, included := range prompt.Program.Templates[1:] {
			description.Paths = append(description.Paths, tree.GetRelativePath(included.Path))
		}
		if file.Path == primaryPath {
			description.Description = prompt.Summarize()
		}
	}
	return description
}
