package frontmatter2schema

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// exclusionList is [Options.Exclude], with each glob matching a whole path.
type exclusionList []string

func parseExclusions(globs []string) (exclusionList, Problems) {
	var exclusions exclusionList
	for _, glob := range globs {
		if glob == "" || !doublestar.ValidatePattern(glob) {
			return nil, Problems{{Message: fmt.Sprintf("exclude pattern %q is not a valid glob", glob)}}
		}
		if !strings.Contains(strings.TrimSuffix(glob, "/"), "/") {
			glob = "**/" + glob
		}
		exclusions = append(exclusions, path.Clean(glob))
	}
	return exclusions, nil
}

func (l exclusionList) matchesPath(filePath string) bool {
	return slices.ContainsFunc(l, func(glob string) bool { return doublestar.MatchUnvalidated(glob, filePath) })
}
