package iterator

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/climpt-go/climpt/climpt/iterator/internal/github"
)

// DefaultName is the default of [Options.Name].
const DefaultName = "climpt"

// maxBudgetUSD is the exclusive upper bound of [Options.MaxBudgetUSD].
const maxBudgetUSD = 1e12

// Options select the goal and the limits of a run. Dir, Env and one of Task,
// Issue, Project and MaxIterations are required. Errors name each option by its
// flag of "climpt iterate".
type Options struct {
	Dir      string    // an absolute directory in the work tree
	Env      []string  // the environment of claude, gh and git; its PATH locates them
	Progress io.Writer // receives one line per event; may be nil

	Task         string
	Issue        int
	Project      int
	Repo         string // [HOST/]OWNER/NAME; by default that of the branch's remote, or else of origin
	ProjectOwner string // by default the owner of Repo
	Label        string // selects the issues of Project

	Name          string // selects the agent's configuration, log directory and prompt library
	MaxIterations int    // by default 10, and more for a project
	Resume        bool   // continue one claude session across iterations and runs
	Worktree      bool   // use a linked work tree and a branch for the goal
	AllowBypass   bool   // permit the permission mode bypassPermissions

	// These override the configuration file, except that AllowTools adds to it.
	Verify       string
	Model        string
	MaxBudgetUSD float64
	MaxDuration  time.Duration
	AllowTools   []string
	LogDirectory string // relative to Dir; unlike the configuration's, it may be outside the project

	// NoBudgetLimit removes the cost limit, which is otherwise MaxBudgetUSD, the
	// configuration's, or $10. It cannot be combined with MaxBudgetUSD.
	NoBudgetLimit bool

	// Kill, when closed, kills the running child process without the grace
	// periods that follow the cancellation of the context. It may be nil.
	Kill <-chan struct{}

	// DryRun, if set, receives the command line and the prompts of the first
	// iteration. Then claude is not run and no file is written.
	DryRun io.Writer
}

// Validate reports an invalid value or combination of options. [Run] calls it.
func (o Options) Validate() error {
	if err := o.validateLimits(); err != nil {
		return err
	}
	if err := o.validateGoal(); err != nil {
		return err
	}
	for _, rule := range o.AllowTools {
		if !isSafeArgument(rule) {
			return fmt.Errorf("--allow-tool must be a rule such as 'Bash(go test *)', got %q", rule)
		}
	}
	if o.Repo != "" {
		if _, err := github.ParseRepository(o.Repo); err != nil {
			return fmt.Errorf("--repo %w", err)
		}
	}
	if o.Name != "" && (filepath.Base(o.Name) != o.Name || !filepath.IsLocal(o.Name) || o.Name == ".") {
		return fmt.Errorf("--name must be a single path element, got %q", o.Name)
	}
	return nil
}

func (o Options) validateLimits() error {
	isBudgetInRange := o.MaxBudgetUSD >= 0 && o.MaxBudgetUSD < maxBudgetUSD // False for NaN.
	switch {
	case o.MaxIterations < 0:
		return fmt.Errorf("--iterate-max must be positive, got %d", o.MaxIterations)
	case o.MaxDuration < 0:
		return fmt.Errorf("--max-duration must be positive, got %v", o.MaxDuration)
	case !isBudgetInRange:
		return fmt.Errorf("--max-budget-usd must be at least 0 and less than %g, got %v", maxBudgetUSD, o.MaxBudgetUSD)
	case o.NoBudgetLimit && o.MaxBudgetUSD > 0:
		return errors.New("NoBudgetLimit and MaxBudgetUSD are mutually exclusive")
	}
	return nil
}

func (o Options) validateGoal() error {
	switch {
	case o.Issue < 0:
		return fmt.Errorf("--issue must be positive, got %d", o.Issue)
	case o.Project < 0:
		return fmt.Errorf("--project must be positive, got %d", o.Project)
	case o.Issue != 0 && o.Project != 0:
		return errors.New("--issue and --project are mutually exclusive")
	case o.Task != "" && o.usesGitHub():
		return errors.New("--task cannot be combined with --issue or --project")
	case o.Project == 0 && (o.ProjectOwner != "" || o.Label != ""):
		return errors.New("--project-owner and --label require --project")
	case o.isOpenEnded() && o.MaxIterations == 0:
		return errors.New("no goal: pass --task, --issue or --project, or pass -m to let the model choose improvements")
	}
	return nil
}

func (o Options) usesGitHub() bool { return o.Issue > 0 || o.Project > 0 }

// isOpenEnded reports whether the model chooses its own improvements.
func (o Options) isOpenEnded() bool { return !o.usesGitHub() && strings.TrimSpace(o.Task) == "" }

// formatGoalKey returns the name of the goal in file and branch names.
func (o Options) formatGoalKey() string {
	switch {
	case o.Issue > 0:
		return "issue-" + strconv.Itoa(o.Issue)
	case o.Project > 0:
		return "project-" + strconv.Itoa(o.Project)
	case o.isOpenEnded():
		return "free"
	}
	return formatTaskKey(o.Task)
}

// formatTaskKey returns the task's first ASCII words and a hash of its text. White space is not significant.
func formatTaskKey(task string) string {
	const maxPrefixLength = 36
	key := "task"
	isSeparator := func(character rune) bool {
		return (character < 'a' || character > 'z') && (character < '0' || character > '9')
	}
	for word := range strings.FieldsFuncSeq(strings.ToLower(task), isSeparator) {
		if len(key)+len("-")+len(word) > maxPrefixLength {
			break
		}
		key += "-" + word
	}
	hash := sha256.Sum256([]byte(strings.Join(strings.Fields(task), " ")))
	return fmt.Sprintf("%s-%x", key, hash[:4])
}

// isSafeArgument reports whether a program would parse value as a non-empty operand, not as a flag.
func isSafeArgument(value string) bool { return value != "" && value[0] != '-' }
