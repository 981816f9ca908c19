package process

import (
	"runtime/debug"
	"strings"
)

const (
	developmentVersion = "v0.0.0-dev"
	shortCommitLength  = 12
)

// GetVersion returns the module version of the running program, such as v1.2.3.
// A build from a clone has none, and gives v0.0.0-dev+COMMIT.
func GetVersion() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return developmentVersion
	}
	if strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}
	commit := settings["vcs.revision"]
	if len(commit) < shortCommitLength {
		return developmentVersion
	}
	version := developmentVersion + "+" + commit[:shortCommitLength]
	if settings["vcs.modified"] == "true" {
		version += ".dirty"
	}
	return version
}
