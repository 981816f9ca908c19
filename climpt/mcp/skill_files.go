package mcp

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/format"
)

const (
	skillScheme = "skill://"

	// The limits of one entry, which the skills extension sets.
	maxSkillFileCount = 512
	maxSkillSize      = 16 << 20
)

// skillFile is a file of a skill that is served as a resource.
type skillFile struct {
	format.SkillFile
	uri string
}

// findSkillFiles is [listSkillFiles] for the skill with the given command name.
func findSkillFiles(project *breakdown.Project, name breakdown.Name) ([]skillFile, error) {
	files, _ := project.ListFiles(name) // The library has the diagnostics.
	if len(files) == 0 || files[0].Source.Format != format.Skill {
		return nil, errors.New("the skill no longer exists")
	}
	return listSkillFiles(files[0])
}

// listSkillFiles returns the files of skill that are not hidden, sorted by path.
func listSkillFiles(skill breakdown.File) ([]skillFile, error) {
	allFiles, diagnostics := format.ListSkillFiles(skill)
	if err := diagnostics.Err(); err != nil {
		return nil, err
	}
	directoryURI := format.GetSkillURI(skill.Name)
	var files []skillFile
	for _, file := range allFiles {
		if !file.IsHidden {
			files = append(files, skillFile{SkillFile: file, uri: directoryURI + "/" + escapePath(file.Path)})
		}
	}
	return files, nil
}

func (f skillFile) readContent() ([]byte, error) {
	content, err := f.ReadContent(maxSkillSize)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", f.uri, err)
	}
	return content, nil
}

// escapePath percent-encodes each segment of a slash-separated path.
func escapePath(path string) string {
	segments := strings.Split(path, "/")
	for index, segment := range segments {
		segments[index] = url.PathEscape(segment)
	}
	return strings.Join(segments, "/")
}

// normalizeSkillURI returns uri with the percent-encoding that listings use.
func normalizeSkillURI(uri string) string {
	escapedPath, hasScheme := strings.CutPrefix(uri, skillScheme)
	decodedPath, err := url.PathUnescape(escapedPath)
	if !hasScheme || err != nil {
		return uri
	}
	return skillScheme + escapePath(decodedPath)
}
