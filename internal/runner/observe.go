package runner

import (
	"time"

	"github.com/hookwright-dev/hookwright/event"
	"github.com/hookwright-dev/hookwright/hook"
	"github.com/hookwright-dev/hookwright/internal/journal"
	"github.com/hookwright-dev/hookwright/internal/runner/guard/grant"
	"github.com/hookwright-dev/hookwright/internal/runner/scene"
)

// observe does what follows the answer. Nothing here can change it.
func observe(s *scene.Scene, x *hook.Exchange) {
	if s.State == "" {
		return
	}
	record := recordOf(s, x)
	if !s.Policy.Audit.Off() {
		_ = journal.Append(s.State, record)
	}
	if x.Event.Base().Name == event.OnSessionStart {
		s.Memory.Sweep()
	}
}

func recordOf(s *scene.Scene, x *hook.Exchange) journal.Record {
	r := journal.Of(x.Event, x.Start)
	r.Project, r.Policies = s.Policy.Root, s.Policy.Files
	r.Decision, r.Rule, r.Reason = Verdict(x.Outcome), x.Outcome.Rule, x.Outcome.Reason
	if x.Outcome.Decision.Stops() && x.Err == nil {
		r.Call = grant.CallName(x.Event)
	}
	r.Micros = time.Since(x.Start).Microseconds()
	for _, run := range x.Runs {
		h := journal.Handler{Name: run.Handler.Name, Decision: Verdict(run.Outcome), Micros: run.Took.Microseconds()}
		if run.Err != nil {
			h.Error = run.Err.Error()
		}
		r.Handlers = append(r.Handlers, h)
	}
	if x.Err != nil {
		r.Error = x.Err.Error()
	} else if len(s.Policy.Broken) > 0 {
		r.Error = s.Policy.Broken[0].Problems[0].Error()
	}
	return r
}

// Verdict names an outcome in one word, as the journal does.
func Verdict(o event.Outcome) string {
	switch {
	case o.Decision != event.Pass:
		return string(o.Decision)
	case o.Input != nil:
		return journal.Rewrite
	case o.Rule != "" && o.Reason != "":
		return journal.Warn
	}
	return journal.Pass
}
