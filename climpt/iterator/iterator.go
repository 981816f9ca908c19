// Package iterator is the Iterate Agent: it runs the claude command repeatedly in
// a git work tree, until a task, a GitHub issue or a GitHub project is verifiably
// done or a limit is reached.
//
// The model edits and commits. Only the runner accesses GitHub and decides what is
// finished: the model's "done" counts only if its changes are committed and the
// verify command succeeds. Nothing is pushed or merged.
//
// [Run] performs a run, and [InstallDefaults] writes the built-in configuration
// and system prompts to a project.
package iterator

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/climpt-go/climpt/climpt/iterator/internal/subprocess"
)

// nestingVariable is set for every child process, so that the model cannot start another run.
const nestingVariable = "CLIMPT_ITERATOR"

// Run iterates until the goal is met, a limit is reached or ctx is canceled.
// It returns an error only if the run could not start, in which case it had no
// cost. The outcome of a started run is in [Report.Reason].
func Run(ctx context.Context, options Options) (*Report, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	if subprocess.Env(options.Env).GetVariable(nestingVariable) != "" {
		return nil, errors.New(nestingVariable + " is set: a run cannot start another run")
	}
	options.Name = cmp.Or(options.Name, DefaultName)
	options.Env = append(slices.Clip(options.Env), nestingVariable+"=1")

	log := newLogger(options.Progress, newSecretMasker(options.Env))
	setup := runnerSetup{runner: &runner{options: options, log: log}}
	defer setup.releaseResources()
	if err := setup.prepareRunner(ctx); err != nil {
		return nil, errors.New(log.maskSecrets(err.Error()))
	}
	return setup.runToEnd(ctx), nil
}
