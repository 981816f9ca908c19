package check

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/climpt-go/climpt/breakdown"
	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// wordRules holds the patterns of one profile.
type wordRules struct {
	readSettings func() (*breakdown.Settings, error)
	timedOut     atomic.Bool // Matching is not repeated, since it would time out for each command.
}

// checkWords reports a command that its profile's patterns refuse.
func (c *checker) checkWords(primary variant) {
	name := primary.file.Name
	cached, found := c.wordRules.Load(name.Profile)
	if !found {
		readSettings := sync.OnceValues(func() (*breakdown.Settings, error) { return c.tree.ReadSettings(name.Profile) })
		cached, _ = c.wordRules.LoadOrStore(name.Profile, &wordRules{readSettings: readSettings})
	}
	rules := cached.(*wordRules)
	settings, err := rules.readSettings()
	if err != nil || rules.timedOut.Load() { // checkSettings reports the error.
		return
	}
	err = settings.ValidateActionAndTarget(name.Action, name.Target)
	if errors.Is(err, breakdown.ErrSettings) {
		rules.timedOut.Store(true)
		c.reportError(breakdown.ConfigDirectory, err)
	} else if err != nil {
		c.report(frontmatter.NewDiagnostic(primary.file.FormatPath(), findPosition(primary.metadata, "c2"), "command %q is refused by %v", name, err))
	}
}
