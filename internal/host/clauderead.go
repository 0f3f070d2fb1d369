package host

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hookwright-dev/hookwright/event"
)

func (claudeCodec) read(facts *Event, r Response) Reading {
	stdout, stderr := bytes.TrimSpace(r.Stdout), string(bytes.TrimSpace(r.Stderr))
	var reading Reading
	switch {
	case len(stdout) == 0:
	case stdout[0] == '{' && stdout[len(stdout)-1] == '}':
		outcome, err := readClaudeReply(facts, stdout)
		if reading.Outcome = outcome; err != nil {
			reading.Fault = "its reply is discarded: " + err.Error()
		}
	case r.Exit != 0:
	case facts.Name == event.OnWorktreeCreate:
		reading.Outcome.WorktreePath = string(stdout)
	case facts.Can.Has(PlainContext):
		reading.Outcome.Context = string(stdout)
	case looksLikeReply(stdout):
		reading.Fault = notOneObject
	}

	switch {
	case r.Exit == 2 && facts.Can.Has(DenyByExit):
		reading.Fault = ""
		if reading.Outcome.Decision != event.Deny {
			reading.Outcome.Decision, reading.Outcome.Reason = event.Deny, stderr
		}
	case r.Exit < 0:
		return Reading{Fault: exitFault(r.Exit)}
	case r.Exit != 0:
		reading.Fault = exitFault(r.Exit)
	}
	return reading
}

func readClaudeReply(facts *Event, data []byte) (event.Outcome, error) {
	var reply claudeReply
	if err := json.Unmarshal(data, &reply); err != nil {
		return event.Outcome{}, err
	}
	if err := checkClaudeReply(facts, data, &reply); err != nil {
		return event.Outcome{}, err
	}
	o := event.Outcome{Notice: reply.SystemMessage, TerminalSequence: reply.TerminalSequence}
	if reply.Continue != nil && !*reply.Continue && !facts.Cannot.Has(Halt) {
		o.EndTurn = cmp.Or(reply.StopReason, endedByHook)
	}
	switch {
	case reply.Decision == "block" && facts.Can.Has(DenyByJSON) && facts.Name != event.OnPermissionRequest:
		o.Decision, o.Reason = event.Deny, reply.Reason
	case reply.Decision == "approve" && facts.Name == event.OnPreToolUse:
		o.Decision = event.Approve
	}
	for _, field := range facts.Output {
		o = o.Merge(reply.Specific.get(field))
	}
	return o, nil
}

// checkClaudeReply applies the client's schema, which ignores unknown keys and refuses a bad known one.
func checkClaudeReply(facts *Event, data []byte, reply *claudeReply) error {
	var top, specific map[string]json.RawMessage
	if err := json.Unmarshal(data, &top); err != nil {
		return err
	}
	if err := refuseNulls(top, ReplyKeys()); err != nil {
		return err
	}
	if top["decision"] != nil && reply.Decision != "block" && reply.Decision != "approve" {
		return fmt.Errorf(`decision is %q, and only "block" and "approve" exist`, reply.Decision)
	}
	if top["hookSpecificOutput"] == nil {
		return nil
	}
	if err := json.Unmarshal(top["hookSpecificOutput"], &specific); err != nil {
		return err
	}
	decision := reply.Specific.PermissionDecision
	switch {
	case len(facts.Output) == 0:
		return fmt.Errorf("%s takes no hookSpecificOutput", facts.Name)
	case reply.Specific.HookEventName == "":
		return errors.New("hookSpecificOutput has no hookEventName")
	case reply.Specific.HookEventName != facts.Name:
		return fmt.Errorf("hookEventName is %q, but the event is %s", reply.Specific.HookEventName, facts.Name)
	case specific["permissionDecision"] != nil && slices.Contains(facts.Output, "permissionDecision") && decisionFor(decision) == event.Pass:
		return fmt.Errorf("permissionDecision is %s, and only allow, deny, ask and defer exist", specific["permissionDecision"])
	}
	return refuseNulls(specific, facts.Output)
}

// ReplyKeys lists the top-level fields of a reply to Claude Code.
func ReplyKeys() []string {
	return []string{"continue", "stopReason", "decision", "reason", "systemMessage", "suppressOutput", "terminalSequence", "hookSpecificOutput"}
}

func refuseNulls(fields map[string]json.RawMessage, known []string) error {
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if isNull(fields[name]) && slices.Contains(known, name) {
			return fmt.Errorf("%s is null", name)
		}
	}
	return nil
}

func decisionFor(word string) event.Decision {
	switch word {
	case "allow":
		return event.Approve
	case "deny", "ask", "defer":
		return event.Decision(word)
	}
	return event.Pass
}

func (s *claudeSpecific) get(field string) (o event.Outcome) {
	switch field {
	case "permissionDecision":
		o.Decision, o.Reason = decisionFor(s.PermissionDecision), s.PermissionDecisionReason
	case "decision":
		o.Decision, o.Reason = decisionFor(s.Decision.Behavior), s.Decision.Message
		o.Input, o.Permissions = s.Decision.UpdatedInput, s.Decision.UpdatedPermissions
		if s.Decision.Interrupt {
			o.EndTurn = o.Explanation()
		}
	case "updatedInput":
		o.Input = s.UpdatedInput
	case contextKey:
		o.Context = s.AdditionalContext
	case "retry":
		o.Retry = s.Retry
	case "updatedToolOutput":
		o.Output = s.UpdatedToolOutput
	case "updatedMCPToolOutput":
		o.Output = s.UpdatedMCPToolOutput
	case "classifierContext":
		o.ClassifierContext = s.ClassifierContext
	case "sessionTitle":
		o.Title = s.SessionTitle
	case "suppressOriginalPrompt":
		o.HidePrompt = s.SuppressOriginalPrompt
	case "displayContent":
		o.Display = s.DisplayContent
	case "initialUserMessage":
		o.FirstMessage = s.InitialUserMessage
	case "watchPaths":
		o.WatchPaths = s.WatchPaths
	case "reloadSkills":
		o.ReloadSkills = s.ReloadSkills
	case "worktreePath":
		o.WorktreePath = s.WorktreePath
	case "action":
		o.FormAction, o.FormContent = s.Action, s.Content
	}
	return o
}
