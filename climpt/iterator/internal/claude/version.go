package claude

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/climpt-go/climpt/climpt/iterator/internal/subprocess"
)

// minVersion is the first release that has every flag and result field that this
// package uses. The last one added was the startup failure resume_target_not_found.
const minVersion = "2.1.321"

const versionTimeout = time.Minute

// ErrUnknownVersion means that "claude --version" succeeded without printing a version.
var ErrUnknownVersion = errors.New("cannot determine the version of claude")

// ValidateVersion returns an error unless program is at least minVersion.
func ValidateVersion(ctx context.Context, program subprocess.Program) error {
	ctx, cancel := context.WithTimeout(ctx, versionTimeout)
	defer cancel()
	output, err := program.CaptureOutput(ctx, "", "--version")
	if err != nil {
		return err
	}
	version, err := parseVersion(string(output))
	if err != nil {
		return fmt.Errorf("%w from %.80q: %s or later is required", ErrUnknownVersion, output, minVersion)
	}
	minimum, _ := parseVersion(minVersion)
	if slices.Compare(version, minimum) < 0 {
		return fmt.Errorf("%s is version %d.%d.%d, but %s or later is required: run 'claude update'",
			program.Path, version[0], version[1], version[2], minVersion)
	}
	return nil
}

// parseVersion returns the major, minor and patch numbers at the start of text.
func parseVersion(text string) ([]int, error) {
	version := make([]int, 3)
	_, err := fmt.Sscanf(text, "%d.%d.%d", &version[0], &version[1], &version[2])
	return version, err
}
