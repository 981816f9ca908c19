package format

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/frontmatter2schema/disk"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// maxSkillEntryCount is the limit on the files and directories of one skill.
const maxSkillEntryCount = 10_000

// SkillFile is one file of a skill.
type SkillFile struct {
	Path string // relative to the skill's directory, with forward slashes
	Size int64
	Mode fs.FileMode // the permission bits
	// IsHidden is set if a component of Path, or of the target of a link in it, starts with a dot.
	IsHidden bool

	skill breakdown.File
}

// ReadContent returns the file's content, if it has at most maxSize bytes.
func (f SkillFile) ReadContent(maxSize int64) ([]byte, error) {
	tree := f.skill.Source.Tree
	if f.Path != SkillFileName {
		directory := filepath.Dir(f.skill.Path)
		return tree.ReadFileInside(directory, filepath.Join(directory, f.Path), maxSize)
	}
	if f.Size > maxSize {
		return nil, disk.NewSizeError(maxSize)
	}
	return tree.ReadPromptFile(f.skill.Path) // It may be a link to a shared file.
}

// ListSkillFiles returns the regular files of a skill that a project has listed, SKILL.md
// included, sorted by path. It omits .git, .env* and links that leave the skill's directory,
// each with a warning. If a diagnostic is an error, there are no files.
func ListSkillFiles(skill breakdown.File) ([]SkillFile, frontmatter.Diagnostics) {
	walker := &skillWalker{skill: skill, tree: skill.Source.Tree}
	if err := walker.walkSkill(); err != nil {
		return nil, frontmatter.Diagnostics{frontmatter.ConvertError(skill.FormatPath(), err)}
	}
	slices.SortFunc(walker.files, func(a, b SkillFile) int { return strings.Compare(a.Path, b.Path) })
	return walker.files, walker.warnings
}

// skillWalker differs from [disk.Walk] in that it never leaves its directory, and reports what it omits.
type skillWalker struct {
	skill             breakdown.File
	tree              *breakdown.FileTree
	resolvedDirectory string
	openDirectories   []string // the resolved paths from the skill's directory to the current one
	entryCount        int

	files    []SkillFile
	warnings frontmatter.Diagnostics
}

func (w *skillWalker) walkSkill() error {
	// A linked directory outside the project may be read only because it is a skill.
	if _, err := w.tree.ReadPromptFile(w.skill.Path); err != nil {
		return err
	}
	var err error
	w.resolvedDirectory, err = w.tree.ResolveLinks(filepath.Dir(w.skill.Path))
	if err != nil {
		return err
	}
	return w.walkDirectory("", w.resolvedDirectory)
}

func (w *skillWalker) walkDirectory(relativePath, resolvedPath string) error {
	entries, err := w.tree.ReadDirectory(resolvedPath)
	if err != nil {
		return err
	}
	w.entryCount += len(entries)
	if w.entryCount > maxSkillEntryCount {
		return fmt.Errorf("the skill has more than the limit of %d files and directories", maxSkillEntryCount)
	}
	w.openDirectories = append(w.openDirectories, resolvedPath)
	for _, entry := range entries {
		if err := w.addEntry(path.Join(relativePath, entry.Name()), filepath.Join(resolvedPath, entry.Name()), entry); err != nil {
			return err
		}
	}
	w.openDirectories = w.openDirectories[:len(w.openDirectories)-1]
	return nil
}

func (w *skillWalker) addEntry(relativePath, entryPath string, entry fs.DirEntry) error {
	if disk.IsSensitiveName(entry.Name()) {
		w.addWarning(relativePath, ".git and .env* may contain credentials")
		return nil
	}
	// Windows reports a junction as an irregular file.
	isLink := entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0
	if isLink && relativePath != SkillFileName {
		resolvedPath, err := w.tree.ResolveLinks(entryPath)
		target, isInside := cutDirectory(resolvedPath, w.resolvedDirectory)
		isSensitive := slices.ContainsFunc(strings.Split(target, "/"), disk.IsSensitiveName)
		isCycle := slices.Contains(w.openDirectories, resolvedPath)
		if err != nil || !isInside || isSensitive || isCycle {
			w.addWarning(relativePath, "the link does not lead to another file of the skill")
			return nil
		}
		entryPath = resolvedPath
	}
	info, err := w.tree.Stat(entryPath)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return w.walkDirectory(relativePath, entryPath)
	case info.Mode().IsRegular():
		targetPath, _ := cutDirectory(entryPath, w.resolvedDirectory)
		isHidden := strings.Contains("/"+relativePath+"/"+targetPath, "/.")
		w.files = append(w.files, SkillFile{Path: relativePath, Size: info.Size(), Mode: info.Mode().Perm(), IsHidden: isHidden, skill: w.skill})
	default:
		w.addWarning(relativePath, "not a regular file")
	}
	return nil
}

func (w *skillWalker) addWarning(relativePath, reason string) {
	displayPath := w.tree.FormatPath(filepath.Join(filepath.Dir(w.skill.Path), relativePath))
	w.warnings = append(w.warnings, frontmatter.NewDiagnostic(displayPath, frontmatter.Pos{}, "skipped: %s", reason).AsWarning())
}
