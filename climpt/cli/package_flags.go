package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/climpt-go/climpt/climpt/internal/cli/catalogs"
	"github.com/climpt-go/climpt/climpt/internal/packages"
	"github.com/climpt-go/climpt/frontmatter2schema/disk"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

// abbreviatedCommitLength is how many digits of a commit id are printed.
const abbreviatedCommitLength = 12

// packageFlags selects the manifest that add, install, update and remove work on.
type packageFlags struct {
	projectFlags
	global bool
}

func newPackageFlags(p *process.Process) packageFlags {
	return packageFlags{projectFlags: projectFlags{Process: p}}
}

func (f *packageFlags) addManifestFlags(command *cobra.Command) {
	command.Flags().BoolVarP(&f.global, "global", "g", false, "use the home directory's packages, not the project's")
	f.addRootFlag(command)
}

func (f *packageFlags) resolveManifestRoot() (string, error) {
	if !f.global {
		return f.resolveRoot()
	}
	if f.root != "" {
		return "", process.NewUsageError(errors.New("--global and --root exclude each other"))
	}
	if f.GetHomeDirectory() == "" {
		return "", errors.New("--global requires a home directory, but HOME is not set")
	}
	return f.GetHomeDirectory(), nil
}

// runManager calls operation with the selected manifest's manager. A signal cancels
// the context, which ends git and removes the temporary files.
func (f *packageFlags) runManager(ctx context.Context, operation func(context.Context, *packages.Manager) error) error {
	root, err := f.resolveManifestRoot()
	if err != nil {
		return err
	}
	manager := &packages.Manager{
		RootDirectory:  root,
		CacheDirectory: catalogs.GetCacheDirectory(*f.Process),
		Env:            f.Env,
		ListPrompts:    listPackagePrompts,
	}
	if f.IsStderrTerminal() {
		manager.Terminal = f.Stderr
	}
	ctx, stopSignals := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stopSignals()
	return f.locateDiagnostics(root, operation(ctx, manager))
}

// locateDiagnostics makes the paths in err, which start at root, valid in the working directory.
func (f *packageFlags) locateDiagnostics(root string, err error) error {
	diagnostics, isList := errors.AsType[frontmatter.Diagnostics](err)
	if !isList {
		diagnostic, isDiagnostic := errors.AsType[*frontmatter.Diagnostic](err)
		if !isDiagnostic || diagnostic.Path == "" {
			return err
		}
		diagnostics = frontmatter.Diagnostics{*diagnostic}
	}
	for index := range diagnostics {
		path := disk.Dir(root).GetAbsolutePath(diagnostics[index].Path)
		if !f.global {
			path = disk.Dir(f.Dir).GetRelativePath(path)
		}
		diagnostics[index].Path = path
	}
	return diagnostics
}

func (f *packageFlags) printPackageWarnings(result packages.Result) {
	if len(result.Warnings) > 0 {
		fmt.Fprintln(f.Stderr, result.Warnings.Error())
	}
}

// completePackageNames completes the packages of the manifest that are not operands yet.
func (f *packageFlags) completePackageNames(_ *cobra.Command, operands []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	root, err := f.resolveManifestRoot()
	if err != nil {
		return nil, noFileCompletion
	}
	manifest, err := packages.ReadManifest(disk.Dir(root))
	if err != nil {
		return nil, noFileCompletion
	}
	c := &completer{prefix: prefix}
	for _, declared := range manifest.Packages {
		if !slices.Contains(operands, declared.Name) {
			c.addCandidate(declared.Name, declared.Ref)
		}
	}
	return c.candidates, noFileCompletion
}

// formatPackageVersion returns "v1 (0123456789ab)", or only the commit if there is no ref.
func formatPackageVersion(result packages.Result) string {
	commit := result.Commit[:abbreviatedCommitLength]
	if result.Ref == "" || result.Ref == result.Commit {
		return commit
	}
	return frontmatter.EscapeControlCharacters(result.Ref) + " (" + commit + ")"
}
