// Package iteratecmd implements the commands "climpt iterate" and climpt-iterator.
package iteratecmd

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/climpt-go/climpt/climpt/internal/cli/flags"
	"github.com/climpt-go/climpt/climpt/iterator"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

const usage = `Run Claude Code in this git work tree until a goal is verifiably met. It never pushes or merges.

Usage:
  %[1]s --task TEXT [--verify CMD] [flags]
  %[1]s --issue N [flags]
  %[1]s --project N [flags]
  %[1]s --init

Flags:
%s
Exit status: 0 completed; 1 error; 2 usage error; 3 limit reached; 4 human input required.
`

// commandOptions is the parsed command line.
type commandOptions struct {
	iterator.Options
	isDryRun bool
	isJSON   bool
	isInit   bool
}

// Main runs the command and returns its exit status.
func Main(ctx context.Context, p process.Process) int {
	options := commandOptions{Options: iterator.Options{Dir: p.Dir, Env: p.Env, Progress: p.Stderr}}
	flagSet := newFlagSet(p.Program, &options)
	done, status := flags.Parse(p, flagSet, usage)
	if done {
		return status
	}
	if err := rejectExplicitZeros(flagSet); err != nil {
		return p.ReportError(process.NewUsageError(err))
	}
	options.NoBudgetLimit = flagSet.Changed("max-budget-usd") && options.MaxBudgetUSD == 0
	if options.isInit {
		return p.ReportError(runInit(ctx, p))
	}
	if err := options.Validate(); err != nil {
		return p.ReportError(process.NewUsageError(err))
	}
	return runIterator(ctx, p, options)
}

func newFlagSet(program string, options *commandOptions) *pflag.FlagSet {
	set := pflag.NewFlagSet(program, pflag.ContinueOnError)
	set.StringVar(&options.Task, "task", "", "work on the task that `TEXT` describes")
	set.IntVarP(&options.Issue, "issue", "i", 0, "work on GitHub issue `N`")
	set.IntVarP(&options.Project, "project", "p", 0, "work on the open issues of GitHub project `N`")
	set.StringVarP(&options.ProjectOwner, "project-owner", "o", "", "the `LOGIN` that owns the project (default: the repository's owner)")
	set.StringVarP(&options.Label, "label", "l", "", "work only on the project's issues that have `LABEL`")
	set.StringVar(&options.Repo, "repo", "", "the repository of the issues, as `[HOST/]OWNER/NAME` (default: the branch's remote, else origin)")
	set.StringVar(&options.Verify, "verify", "", "a shell `CMD` that must succeed for the work to count as done")
	set.IntVarP(&options.MaxIterations, "iterate-max", "m", 0, "stop after `N` iterations (default 10; for a project 10 per issue plus 2, at most 100)")
	set.Float64Var(&options.MaxBudgetUSD, "max-budget-usd", 0, "stop at a cost of `USD` dollars; 0 removes the limit (default 10)")
	set.DurationVar(&options.MaxDuration, "max-duration", 0, "stop after `DURATION`, such as 90m")
	set.StringVar(&options.Model, "model", "", "the `MODEL` that claude uses")
	set.StringArrayVar(&options.AllowTools, "allow-tool", nil, "also allow a `RULE`, such as 'Bash(go test *)'; may repeat")
	set.BoolVar(&options.AllowBypass, "allow-bypass", false, "permit the permission mode bypassPermissions")
	set.StringVarP(&options.Name, "name", "n", iterator.DefaultName, "the agent's `NAME` in the configuration")
	set.BoolVarP(&options.Resume, "resume", "r", false, "continue one session, starting from the last one saved for this goal")
	set.BoolVar(&options.Worktree, "worktree", false, "work on the branch climpt/<goal>, in a linked work tree")
	set.StringVar(&options.LogDirectory, "log-dir", "", "write logs and state under `DIR` (default: the configuration's logging.directory)")
	set.BoolVar(&options.isDryRun, "dry-run", false, "print the claude command line and both prompts, and exit")
	set.BoolVar(&options.isJSON, "json", false, "print the report as JSON")
	set.BoolVar(&options.isInit, "init", false, "write the default configuration and system prompts")
	return set
}

// rejectExplicitZeros refuses the value 0 where [iterator.Options] would take it as unset.
func rejectExplicitZeros(flagSet *pflag.FlagSet) error {
	for _, name := range []string{"issue", "project", "iterate-max", "max-duration"} {
		flag := flagSet.Lookup(name)
		if flag.Changed && flag.Value.String() == flag.DefValue {
			return fmt.Errorf("--%s must be positive, got %s", name, flag.Value)
		}
	}
	return nil
}

func runInit(ctx context.Context, p process.Process) error {
	files, err := iterator.InstallDefaults(ctx, p.Dir, p.Env)
	for _, file := range files {
		action := "kept"
		if file.Created {
			action = "created"
		}
		fmt.Fprintf(p.Stdout, "%-7s %s\n", action, file.Path)
	}
	return err
}

func runIterator(ctx context.Context, p process.Process, options commandOptions) int {
	if options.isDryRun {
		options.DryRun = p.Stdout
	}
	ctx, kill, stopHandling := handleSignals(ctx, p.Stderr)
	defer stopHandling()
	options.Kill = kill

	report, startErr := iterator.Run(ctx, options.Options)
	if startErr != nil {
		p.ReportError(startErr)
		report = newStartFailureReport(ctx, startErr)
	}
	switch {
	case options.isDryRun:
	case options.isJSON:
		encoded, err := json.MarshalIndent(report, "", "  ")
		if err != nil {
			return p.ReportError(err)
		}
		fmt.Fprintf(p.Stdout, "%s\n", encoded)
	case startErr == nil:
		fmt.Fprint(p.Stdout, formatReport(report))
	}
	return report.ExitCode
}

func newStartFailureReport(ctx context.Context, err error) *iterator.Report {
	reason := iterator.Failed
	if ctx.Err() != nil {
		reason = iterator.Interrupted
	}
	return &iterator.Report{Reason: reason, ExitCode: reason.GetExitCode(context.Cause(ctx)), Errors: []string{err.Error()}}
}
