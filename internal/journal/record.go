// Package journal is the record of what hooks decided: one line of JSON for each event, in one file a day.
package journal

import (
	"time"

	"github.com/hookwright-dev/hookwright/event"
)

// Version is the record format's version.
const Version = 1

// Source says how a record came to be.
type Source string

// FromHook marks a record that the runner wrote as the event happened.
const FromHook Source = "hook"

// The decisions of a record whose action went ahead.
const (
	Pass    = "pass"
	Rewrite = "rewrite"
	Warn    = "warn"
)

// Record is one event and what was decided about it. It never holds tool output or file contents.
type Record struct {
	Version int       `json:"v"`
	Time    time.Time `json:"time"`
	Source  Source    `json:"source"`
	// Key is shared by the records of one event when the runner is registered twice.
	Key string `json:"key,omitempty"`

	Host      event.Host `json:"host,omitempty"`
	Event     event.Name `json:"event,omitempty"`
	Session   string     `json:"session,omitempty"`
	AgentID   string     `json:"agent_id,omitempty"`
	AgentType string     `json:"agent_type,omitempty"`
	Project   string     `json:"project,omitempty"`
	Cwd       string     `json:"cwd,omitempty"`

	Tool      string         `json:"tool,omitempty"`
	Kind      event.ToolKind `json:"kind,omitempty"`
	ToolUseID string         `json:"tool_use_id,omitempty"`
	Command   string         `json:"command,omitempty"`
	Paths     []string       `json:"paths,omitempty"`

	// Decision is pass, rewrite, warn, or an [event.Decision].
	Decision string `json:"decision,omitempty"`
	Rule     string `json:"rule,omitempty"`
	Reason   string `json:"reason,omitempty"`
	// Call names a stopped call, so that `hookwright allow` can pass it although Command is cut or redacted.
	Call string `json:"call,omitempty"`
	// Micros is the time that the decision took.
	Micros   int64     `json:"us,omitempty"`
	Handlers []Handler `json:"handlers,omitempty"`
	// Policies lists the policy files that applied.
	Policies []string `json:"policies,omitempty"`
	// Error says why the payload or a policy could not be read.
	Error string `json:"error,omitempty"`
}

// Handler is one handler's part in a decision.
type Handler struct {
	Name     string `json:"name"`
	Decision string `json:"decision,omitempty"`
	Micros   int64  `json:"us"`
	Error    string `json:"error,omitempty"`
}

// Of starts the record of an event.
func Of(e event.Event, now time.Time) Record {
	base := e.Base()
	r := Record{
		Version: Version, Time: now.UTC(), Source: FromHook, Host: base.Host, Event: base.Name, Session: base.SessionID,
		AgentID: base.AgentID, AgentType: base.AgentType, Project: base.ProjectDir, Cwd: base.Cwd,
	}
	if call := event.CallOf(e); call != nil {
		r.Tool, r.Kind, r.ToolUseID, r.Command, r.Paths = call.ToolName, call.Kind, call.ToolUseID, call.Command, call.Paths
	}
	return r
}
