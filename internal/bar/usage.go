package bar

import (
	"slices"
	"strings"
	"time"

	"github.com/hookwright-dev/hookwright/event"
	"github.com/hookwright-dev/hookwright/internal/host"
)

// Usage is a project's recorded tool calls.
type Usage struct {
	// Source names the record, such as "journal".
	Source string
	Since  time.Time
	Calls  map[Call]int
}

// Call is a class of recorded calls.
type Call struct {
	// Tool is Claude Code's name.
	Tool string
	// Failed is set if the tool ran and failed, and Denied if it never ran.
	Failed, Denied bool
}

// UsageSummary describes the record that the counts come from.
type UsageSummary struct {
	Source string    `json:"source"`
	Since  time.Time `json:"since,omitzero"`
	Calls  int       `json:"calls"`
}

func (r *review) count() {
	if r.Options.Usage == nil || len(r.Entries) == 0 {
		return
	}
	usage, err := r.Options.Usage(r.project)
	if err != nil {
		r.Notes = append(r.Notes, "The record of calls could not be read in full: "+err.Error())
	}
	if len(usage.Calls) == 0 {
		return
	}
	r.Report.Usage = &UsageSummary{usage.Source, usage.Since, *usage.fired(event.OnPreToolUse, func(string) bool { return true })}
	for _, e := range r.Entries {
		if len(e.Reach) > 0 {
			reach := e.Reach[0]
			e.Fired = usage.fired(reach.event, reach.fires)
		}
	}
	for _, u := range r.Unions {
		names := strings.Split(u.Matcher, "|")
		u.Fired = usage.fired(u.entries[0].hook.Event.Name, func(name string) bool {
			tool := host.Claude().Tool(name)
			return u.Matcher == "" || tool != nil && slices.ContainsFunc(append([]string{name}, tool.Aliases...),
				func(n string) bool { return slices.Contains(names, n) })
		})
	}
}

func (r Reach) fires(tool string) bool {
	if r.All || slices.Contains(r.claudeNames, tool) {
		return true
	}
	rest, isMCP := strings.CutPrefix(tool, host.Claude().Dialect.MCP.Prefix)
	server, name, _ := strings.Cut(rest, host.Claude().Dialect.MCP.Joint)
	t, _ := host.Lookup(r.Host) // The id came from a table.
	return isMCP && r.match.Matches(t.Dialect.MCP.Of(server, name))
}

// fired counts the calls that raise an event for the selected tools. No record says which calls needed
// permission, so for PermissionRequest it is an upper bound.
func (u Usage) fired(name event.Name, selects func(tool string) bool) *int {
	n := 0
	for call, count := range u.Calls {
		raised := host.BeforeTool(name) || !call.Denied && call.Failed == (name == event.OnPostToolUseFailure)
		if raised && selects(call.Tool) {
			n += count
		}
	}
	return &n
}
