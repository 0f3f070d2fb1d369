package rules

import (
	"fmt"
	"strconv"
	"time"

	"github.com/hookwright-dev/hookwright/event"
)

var timeoutInMs = Rule{
	ID: "timeout-in-ms", Severity: Medium, Aspect: Timeouts, Deduction: 2, Fixable: true,
	Summary:     "A timeout looks like milliseconds, on a host that counts seconds.",
	Consequence: "A stuck hook holds the agent a thousand times longer than was meant.",
	Fix:         "Give the timeout in seconds.",
	Bad:         Example{Handler: `{"type": "command", "command": ` + guardCommand + `, "timeout": 5000}`},
	Hook: func(h *Hook, report Report) {
		n := int64(h.Timeout / time.Second)
		if h.Host.Config.TimeoutUnit != time.Second || n < 1000 {
			return
		}
		// Whole minutes, such as 1800 or 3600, are a deliberate wait: for an install, a test run or a person.
		hot := h.PerCall() && h.Event.Name != event.OnPermissionRequest && !h.Async
		if round, minutes := n%500 == 0, n%60 == 0; n%1000 != 0 && (minutes && !round || !hot && (minutes || !round)) {
			return
		}
		node, seconds := h.TimeoutNode(), strconv.FormatInt((n+999)/1000, 10)
		report(h.Config.At(node), "%s counts seconds, so %d is %s", node.Key, n, roughly(h.Timeout)).
			Advise("Write %s.", seconds).Repair = h.Config.setNumber(node, seconds)
	},
}

var timeoutInSeconds = Rule{
	ID: "timeout-in-seconds", Severity: High, Aspect: Timeouts, Deduction: 4, Breaks: true, Fixable: true,
	Summary:     "A timeout looks like seconds, on a host that counts milliseconds.",
	Consequence: "The host ends the hook before it can answer, and goes on without it.",
	Fix:         "Give the timeout in milliseconds.",
	Bad:         Example{Files: []ExampleFile{{".gemini/settings.json", `{"hooks": {"AfterAgent": [{"hooks": [{"type": "command", "command": "make -s check", "timeout": 60}]}]}}` + "\n"}}},
	Good:        Example{Files: []ExampleFile{{".gemini/settings.json", `{"hooks": {"AfterAgent": [{"hooks": [{"type": "command", "command": "make -s check", "timeout": 60000}]}]}}` + "\n"}}},
	Hook: func(h *Hook, report Report) {
		if h.Host.Config.TimeoutUnit != time.Millisecond || h.Timeout == 0 || h.Timeout >= time.Second {
			return
		}
		node, meant := h.TimeoutNode(), strconv.FormatInt(h.Timeout.Microseconds(), 10)
		found := report(h.Config.At(node), "%s counts milliseconds in %s, so this is %s", node.Key, h.Host.Title, h.Timeout)
		found.Advise("Write %s.", meant).Repair = h.Config.setNumber(node, meant)
		if h.Timeout > 120*time.Millisecond {
			found.Soften(Medium).So("On a busy computer the host ends the hook before it answers, and goes on without it.").Deduction = 2
		}
	},
}

var noTimeout = Rule{
	ID: "no-timeout", Severity: Low, Aspect: Timeouts, Deduction: 1,
	Summary:     "The handler sets no timeout. This is medium under require_timeout_config.",
	Consequence: "A stuck hook holds the agent for the host's default, which can be ten minutes.",
	Fix:         "Set a timeout a few times longer than the hook needs.",
	Bad:         Example{Handler: `{"type": "command", "command": ` + guardCommand + `}`},
	Hook: func(h *Hook, report Report) {
		if h.Timeout != 0 || h.TimeoutNode() != nil {
			return
		}
		found := report(h.Place(), "the handler sets no timeout").So("A stuck hook is ended only by the host's default.")
		if wait := h.Host.DefaultTimeout(h.Event.Name); h.Type == "command" && wait > 0 {
			found.So("%s ends a stuck hook after %s.", h.Host.Title, roughly(wait))
		}
		if h.Config.Options.RequireTimeout {
			found.Severity, found.Deduction = Medium, 2
		}
	},
}

func roughly(d time.Duration) string {
	switch {
	case d >= 3*time.Hour:
		return fmt.Sprintf("%.0f hours", d.Hours())
	case d >= 2*time.Minute:
		return fmt.Sprintf("%.0f minutes", d.Minutes())
	}
	return fmt.Sprintf("%g seconds", d.Seconds())
}
