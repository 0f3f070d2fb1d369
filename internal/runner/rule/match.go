package rule

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/hookwright-dev/hookwright/event"
	"github.com/hookwright-dev/hookwright/internal/host"
	"github.com/hookwright-dev/hookwright/internal/policy"
	"github.com/hookwright-dev/hookwright/internal/shell"
)

// subject holds what all rules would otherwise work out about one event for themselves. Only matchers
// use it, and they run one after another.
type subject struct {
	event  event.Event
	fields map[string]gjson.Result
	files  []touched
	listed bool
	// heard counts the project's rules that have matched, by action.
	heard map[policy.Action]int
}

func (s *set) about(e event.Event) *subject {
	if s.subject.event != e {
		s.subject = subject{event: e}
	}
	return &s.subject
}

// matches tries the cheap parts of the rule's scope first.
func (s *set) matches(r *policy.Rule, e event.Event) bool {
	call := event.CallOf(e)
	if call != nil && !selects(r, e, call) {
		return false
	}
	if len(r.Words) > 0 && !runs(s.Shell(call), r.Words) {
		return false
	}
	if r.Prompt.Source != "" && !s.finds(r, r.Prompt, s.about(e).field("prompt").String()) {
		return false
	}
	for _, field := range r.Fields {
		name, pattern := field.Name, field.Pattern
		if value := s.about(e).field(name); !value.Exists() || !s.finds(r, pattern, value.String()) {
			return false
		}
	}
	return len(r.Paths) == 0 || slices.ContainsFunc(s.touchedBy(e), func(file touched) bool { return s.outOfTime(r) || s.covers(r, file) })
}

func selects(r *policy.Rule, e event.Event, call *event.ToolCall) bool {
	if len(r.Tools) == 0 || call.Kind == event.ShellTool && r.ReachesShell() || call.ToolName == "Grep" && r.ReachesGrep() {
		return true
	}
	return slices.ContainsFunc(r.Tools, func(tool string) bool {
		return tool == string(call.Kind) || host.Calls(e, policy.ToolGlob(tool))
	})
}

func runs(analysis *shell.Analysis, commands [][]string) bool {
	if analysis == nil {
		return false
	}
	for _, words := range commands {
		for _, inv := range analysis.Invocations {
			if inv.Is(words...) {
				return true
			}
		}
	}
	return false
}

// field reads a dotted path from the payload, in Claude Code's shape.
func (s *subject) field(name string) gjson.Result {
	if s.fields == nil {
		s.fields = map[string]gjson.Result{}
	}
	value, known := s.fields[name]
	if !known {
		payload, _ := host.ClaudePayload(s.event) // Without a payload, no field exists.
		value = gjson.GetBytes(payload, name)
		s.fields[name] = value
	}
	return value
}
