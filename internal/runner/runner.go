// Package runner is hookwright's own hook: it turns the policy into handlers, answers and keeps the journal.
package runner

import (
	"cmp"
	"os"
	"time"

	"github.com/hookwright-dev/hookwright/event"
	"github.com/hookwright-dev/hookwright/hook"
	"github.com/hookwright-dev/hookwright/internal/dirs"
	"github.com/hookwright-dev/hookwright/internal/host"
	"github.com/hookwright-dev/hookwright/internal/journal"
)

// Program returns the runner for one call.
func Program() hook.Program {
	return hook.Program{
		Handlers: func(event.Event) []hook.Handler { return nil },
		Timeout:  func(e event.Event) time.Duration { return host.Of(e).RunnerTimeout(e.Base().Name) },
		Done: func(x *hook.Exchange) {
			record := journal.Of(x.Event, x.Start)
			record.Decision = cmp.Or(string(x.Outcome.Decision), journal.Pass)
			if state, err := dirs.Env(os.Getenv).State(); err == nil {
				_ = journal.Append(state, record)
			}
		},
	}
}
