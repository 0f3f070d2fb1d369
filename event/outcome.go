package event

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// Decision is a hook's verdict on what is about to happen.
type Decision string

// The decisions, from weakest to strongest.
const (
	// Pass is no objection: the host goes on as if there were no hook.
	Pass Decision = ""
	// Approve skips the host's permission prompt.
	Approve Decision = "approve"
	// Ask puts the matter to the person. Where the host cannot ask, it denies.
	Ask Decision = "ask"
	// Defer hands the matter to the program that started the host.
	Defer Decision = "defer"
	// Deny refuses a call, drops a prompt or, at the end of a turn, sends the agent back.
	Deny Decision = "deny"
)

var byStrength = [...]Decision{Pass, Approve, Ask, Defer, Deny}

// Stronger reports whether d wins over other.
func (d Decision) Stronger(other Decision) bool {
	return slices.Index(byStrength[:], d) > slices.Index(byStrength[:], other)
}

// Stops reports whether the decision keeps the action from simply going ahead.
func (d Decision) Stops() bool { return d.Stronger(Approve) }

// Outcome is an answer to any event, in no host's dialect. The encoder leaves out what the event or the
// host cannot take. Typed handlers build a [Reply] instead, which rules that out at compile time.
type Outcome struct {
	Decision Decision
	// Reason explains Decision to the model.
	Reason string
	// Rule names what decided, for the record. It is not sent to the host.
	Rule string
	// Context is text for the model.
	Context string
	// Notice is text for the person.
	Notice string
	// EndTurn, if not empty, halts the agent for this reason.
	EndTurn string

	// Input replaces the tool's arguments, in the shape of [ToolCall.ToolInput].
	Input json.RawMessage
	// Output replaces the tool's result, in the shape of [PostToolUse.ToolResponse].
	Output            json.RawMessage
	Permissions       []PermissionUpdate
	Retry             bool
	ClassifierContext string

	HidePrompt   bool
	Title        string
	FirstMessage string
	ReloadSkills bool
	WatchPaths   []string
	// Env holds NAME=value pairs for the session's shell commands, at SessionStart.
	Env []string

	Display          *string
	TerminalSequence string
	// FormAction answers an elicitation: accept (with FormContent), decline or cancel.
	FormAction   string
	FormContent  json.RawMessage
	WorktreePath string
}

// Merge combines two outcomes. The stronger decision wins with its reason; equal decisions keep both
// reasons and the first rule. Texts and lists join. Of two single values, later's wins.
func (o Outcome) Merge(later Outcome) Outcome {
	switch {
	case later.Decision.Stronger(o.Decision):
		o.Decision, o.Reason, o.Rule = later.Decision, later.Reason, later.Rule
	case later.Decision == o.Decision:
		o.Reason, o.Rule = join(o.Reason, later.Reason), cmp.Or(o.Rule, later.Rule)
	}
	o.Context = join(o.Context, later.Context)
	o.Notice = join(o.Notice, later.Notice)
	o.EndTurn = join(o.EndTurn, later.EndTurn)
	o.ClassifierContext = join(o.ClassifierContext, later.ClassifierContext)
	o.TerminalSequence += later.TerminalSequence

	o.Permissions = slices.Concat(o.Permissions, later.Permissions)
	o.WatchPaths = slices.Concat(o.WatchPaths, later.WatchPaths)
	o.Env = slices.Concat(o.Env, later.Env)

	o.Retry = o.Retry || later.Retry
	o.HidePrompt = o.HidePrompt || later.HidePrompt
	o.ReloadSkills = o.ReloadSkills || later.ReloadSkills

	o.Title = cmp.Or(later.Title, o.Title)
	o.FirstMessage = cmp.Or(later.FirstMessage, o.FirstMessage)
	o.WorktreePath = cmp.Or(later.WorktreePath, o.WorktreePath)
	o.Display = cmp.Or(later.Display, o.Display)
	if later.Input != nil {
		o.Input = later.Input
	}
	if later.Output != nil {
		o.Output = later.Output
	}
	if later.FormAction != "" {
		o.FormAction, o.FormContent = later.FormAction, later.FormContent
	}
	return o
}

// Explanation returns Reason, or a stand-in if it is blank: Codex discards a deny without one.
func (o Outcome) Explanation() string { return orUnexplained(o.Reason) }

func orUnexplained(reason string) string {
	if strings.TrimSpace(reason) == "" {
		return "A hook stopped this and gave no reason."
	}
	return reason
}

func join(a, b string) string {
	if a == "" || b == "" || a == b || strings.HasSuffix(a, "\n\n"+b) {
		return cmp.Or(a, b)
	}
	return a + "\n\n" + b
}
