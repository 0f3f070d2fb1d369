package agent

import (
	"encoding/json"
	"slices"
	"strings"
	"time"
)

// A result does not end the session while it has work in the background. A subagent still needs its hooks,
// and the client reports on it in a turn of its own. A shell command, such as a server, may never end, and
// the client would wait for it.

// followUp is how long the client gets to begin the turn that reports on its last subagent.
const followUp = 10 * time.Second

type task struct {
	Type string `json:"task_type"`
}

func (t task) isAgent() bool {
	return strings.Contains(t.Type, "agent") || strings.Contains(t.Type, "workflow")
}

// background is what the reader of the client's output knows of that work.
type background struct {
	tasks []task
	// between is set from a result until the next turn begins.
	between bool
	idle    *time.Timer
}

// follow ends the session once a message shows that nothing is left to wait for.
func (c *client) follow(m *Common) {
	b := &c.background
	switch {
	case m.Type == "result":
		c.finished, b.between = true, true
		if !slices.ContainsFunc(b.tasks, task.isAgent) {
			c.stdin.Close()
			if len(b.tasks) > 0 {
				c.cancel()
			}
		}
	case m.Subtype == "init":
		c.finished, b.between = false, false
		b.wake()
	case m.Subtype == "background_tasks_changed":
		var list struct{ Tasks []task }
		_ = json.Unmarshal(m.Raw, &list) // A list that cannot be read is nothing to wait for.
		b.wake()
		if b.tasks = list.Tasks; b.between && !slices.ContainsFunc(b.tasks, task.isAgent) {
			b.idle = time.AfterFunc(followUp, c.cancel)
		}
	}
}

func (b *background) wake() {
	if b.idle != nil {
		b.idle.Stop()
	}
}
