package iterator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/climpt/iterator/internal/claude"
	"github.com/climpt-go/climpt/climpt/iterator/internal/git"
	"github.com/climpt-go/climpt/climpt/iterator/internal/github"
	"github.com/climpt-go/climpt/climpt/iterator/internal/subprocess"
	"github.com/climpt-go/climpt/climpt/plugin"
)

// runnerSetup gives a runner its real dependencies, and owns their resources.
type runnerSetup struct {
	*runner
	gitTree       *git.WorkTree
	projectPrefix string // the project root, relative to the root of gitTree
	claudeProgram subprocess.Program
	cleanups      []func() error
}

// locateProject returns the work tree that contains directory, and the project root relative to it.
func locateProject(ctx context.Context, env []string, directory string) (tree *git.WorkTree, projectPrefix string, err error) {
	tree, prefix, err := git.OpenWorkTree(ctx, env, directory)
	if err != nil {
		return nil, "", err
	}
	for prefix = filepath.Clean(prefix); prefix != "."; prefix = filepath.Dir(prefix) {
		if _, err := os.Stat(filepath.Join(tree.Root, prefix, breakdown.AgentDirectory)); err == nil {
			break
		}
	}
	return tree, prefix, nil
}

func (s *runnerSetup) getProjectRoot() string { return filepath.Join(s.gitTree.Root, s.projectPrefix) }

func (s *runnerSetup) prepareRunner(ctx context.Context) error {
	if err := s.loadProject(ctx); err != nil {
		return err
	}
	for _, line := range s.config.summary {
		s.log.logSetting(line)
	}
	logDirectory, err := resolveLogDirectory(s.getProjectRoot(), s.config, s.options)
	if err != nil {
		return err
	}
	// The state decides which files the model may commit, so it must not come from a clone.
	statePath := filepath.Join(logDirectory, formatStateFileName(s.options))
	if s.gitTree.IsTracked(ctx, statePath) {
		return fmt.Errorf("the state file %s is tracked by git: remove it with 'git rm'", statePath)
	}
	if err := s.findPrograms(ctx); err != nil {
		return err
	}
	if s.options.usesGitHub() {
		if err := s.connectTracker(ctx); err != nil {
			return err
		}
	}
	if s.options.DryRun != nil {
		s.state = loadRunState(logDirectory, s.options, s.log.logWarning)
		s.model = dryRunModel{output: s.options.DryRun, maskSecrets: s.log.maskSecrets}
		s.tree = shellWorkTree{WorkTree: s.gitTree}
		return nil
	}
	if err := s.lockWorkTree(ctx); err != nil {
		return err
	}
	s.state = loadRunState(logDirectory, s.options, s.log.logWarning)
	if err := s.openLog(logDirectory); err != nil {
		return err
	}
	return s.connectModel()
}

func (s *runnerSetup) releaseResources() {
	for _, cleanup := range slices.Backward(s.cleanups) {
		_ = cleanup() // A failed cleanup does not change the outcome of the run.
	}
}

func (s *runnerSetup) loadProject(ctx context.Context) (err error) {
	s.gitTree, s.projectPrefix, err = locateProject(ctx, s.options.Env, s.options.Dir)
	if err != nil {
		return err
	}
	s.config, err = loadConfig(s.getProjectRoot(), s.options, s.log.logWarning)
	if err != nil {
		return err
	}
	s.systemPrompts, err = renderSystemPrompts(s.getProjectRoot(), s.options, s.config, s.log.logWarning)
	return err
}

func (s *runnerSetup) findPrograms(ctx context.Context) (err error) {
	env := subprocess.Env(s.options.Env)
	if _, err := env.FindProgram("climpt", "", "the model cannot use the project's prompts without it"); err != nil {
		s.log.logWarning(err.Error())
	}
	if s.options.DryRun != nil {
		return nil
	}
	const remedy = "install Claude Code with its native installer, then run 'claude' once to log in"
	s.claudeProgram, err = env.FindProgram("claude", s.getProjectRoot(), remedy)
	if err != nil {
		return err
	}
	s.claudeProgram.Kill = s.options.Kill
	err = claude.ValidateVersion(ctx, s.claudeProgram)
	if errors.Is(err, claude.ErrUnknownVersion) { // A wrapper script may print anything.
		s.log.logWarning(err.Error())
		return nil
	}
	return err
}

func (s *runnerSetup) connectTracker(ctx context.Context) error {
	repository, source, err := selectRepository(ctx, s.gitTree, s.options)
	if err != nil {
		return err
	}
	s.log.logSetting(fmt.Sprintf("repository: %s (from %s)", repository, source))
	s.tracker, err = github.NewClient(s.options.Env, s.gitTree.Root, repository, s.options.Kill)
	if err != nil {
		return err
	}
	s.repository = repository
	s.options.ProjectOwner = cmp.Or(s.options.ProjectOwner, repository.Owner)
	return s.prefetchGoal(ctx)
}

// lockWorkTree selects the work tree of the run, and locks it.
func (s *runnerSetup) lockWorkTree(ctx context.Context) error {
	if s.options.Worktree {
		linked, err := s.gitTree.OpenLinkedWorkTree(ctx, s.options.formatGoalKey())
		if err != nil {
			return err
		}
		s.gitTree = linked
		if _, err := os.Stat(s.getProjectRoot()); err != nil {
			return fmt.Errorf("the work tree %s has no directory %s: commit it first", linked.Root, s.projectPrefix)
		}
		s.report.Worktree = linked.Root
	}
	release, err := s.gitTree.AcquireLock(ctx)
	if err != nil {
		return err
	}
	s.cleanups = append(s.cleanups, release)
	s.tree = shellWorkTree{WorkTree: s.gitTree, directory: s.getProjectRoot(), env: s.options.Env, kill: s.options.Kill}
	return nil
}

func (s *runnerSetup) openLog(directory string) error {
	file, err := createLogFile(directory, s.config.maxLogFileCount)
	if err != nil {
		return err
	}
	s.cleanups = append(s.cleanups, file.Close)
	s.report.Log = file.Name()
	s.log.attachFile(file)
	s.log.logSetting("log: " + file.Name())
	return nil
}

func (s *runnerSetup) connectModel() error {
	s.claudeProgram.Dir = s.getProjectRoot()
	client, err := claude.NewClient(s.claudeProgram, plugin.FS(), s.log.logModelEvent)
	if err != nil {
		return err
	}
	s.cleanups = append(s.cleanups, client.Close)
	s.model = client
	return nil
}

// shellWorkTree is a git work tree that runs shell commands in directory.
type shellWorkTree struct {
	*git.WorkTree
	directory string
	env       subprocess.Env
	kill      <-chan struct{}
}

func (t shellWorkTree) RunShellCommand(ctx context.Context, commandLine string) (string, error) {
	var output subprocess.TailBuffer
	cmd := subprocess.NewShellCommand(commandLine, t.directory, t.env)
	cmd.Stdout = &output
	cmd.Stderr = &output
	err := subprocess.Run(ctx, cmd, t.kill)
	return output.String(), err
}
