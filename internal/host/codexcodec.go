package host

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hookwright-dev/hookwright/event"
)

type codexCodec struct{}

// calls goes by the transcript's name, because Codex sets no variable.
func (codexCodec) calls(payload []byte, _ func(string) string) bool {
	transcript := strings.ReplaceAll(wordIn(payload, "transcript_path"), `\`, "/")
	return strings.HasPrefix(path.Base(transcript), "rollout-")
}

func (codexCodec) decode(t *Table, payload []byte, key string, getenv func(string) string) (event.Event, error) {
	f, err := parseObject(payload)
	if err != nil {
		return nil, err
	}
	f.move("turn_id", "prompt_id")
	e := t.build(cmp.Or(f.text("hook_event_name"), key), "", f)
	call := event.CallOf(e)
	if call == nil {
		return e, nil
	}
	*call, err = t.Call(f.text("tool_name"), f["tool_input"], e.Base().Cwd, getenv)
	call.ToolUseID = f.text("tool_use_id")
	if after, ok := e.(*event.PostToolUse); ok {
		after.ToolResponse = resultOf(call, textOf(f["tool_response"]))
	}
	return e, err
}

func (codexCodec) result(_ *Event, call *event.ToolCall, text string) json.RawMessage {
	if call.Kind == event.MCPTool {
		return raw(object{"content": resultOf(call, text)})
	}
	return raw(text)
}

// encode sends Claude Code's reply, cut down to what Codex knows: one more key makes it discard a deny.
func (codexCodec) encode(t *Table, facts *Event, e event.Event, o event.Outcome) Response {
	known := event.Outcome{Decision: o.Decision, Reason: o.Reason, Context: o.Context, Notice: o.Notice, EndTurn: o.EndTurn}
	known.Input = t.NativeInput(event.CallOf(e), o.Input)
	switch {
	case o.Output != nil:
		known.Decision, known.Reason = event.Deny, replacement(o)
	case o.Decision != event.Deny:
		known.Reason = ""
	}
	return claudeResponse(facts, known)
}

func (codexCodec) read(facts *Event, r Response) Reading {
	stdout, stderr := bytes.TrimSpace(r.Stdout), string(bytes.TrimSpace(r.Stderr))
	switch {
	case r.Exit == 2 && facts.Can.Has(DenyByExit) && stderr != "":
		return Reading{Outcome: event.Outcome{Decision: event.Deny, Reason: stderr}}
	case r.Exit == 2 && facts.Can.Has(DenyByExit):
		return Reading{Fault: "it exited with status 2 but wrote no reason to stderr"}
	case r.Exit != 0:
		return Reading{Fault: exitFault(r.Exit)}
	}
	reply, fault := replyIn(stdout)
	if reply == nil {
		if facts.Can.Has(PlainContext) && !bytes.HasPrefix(stdout, []byte("{")) {
			return Reading{Outcome: event.Outcome{Context: string(stdout)}}
		}
		return Reading{Fault: fault}
	}
	o, err := readCodexReply(facts, reply)
	if err != nil {
		return Reading{Fault: "its reply is discarded: " + err.Error()}
	}
	return Reading{Outcome: o}
}

func readCodexReply(facts *Event, reply object) (o event.Outcome, err error) {
	nested := reply.child("hookSpecificOutput")
	if err := checkCodexKeys(facts, reply, nested); err != nil {
		return o, err
	}
	o.Notice, o.Context = reply.text("systemMessage"), nested.text(contextKey)
	switch {
	case !reply.is("continue", "false"):
	case BeforeTool(facts.Name):
		return o, errors.New("continue: false is not supported here")
	case facts.Can.Has(Halt):
		o.EndTurn = cmp.Or(reply.text("stopReason"), endedByHook)
	}
	word, reason := nested.text("permissionDecision"), nested.text("permissionDecisionReason")
	if permission := nested.child("decision"); permission != nil {
		word, reason = permission.text("behavior"), cmp.Or(permission.text("message"), "A hook denied this.")
	}
	switch legacy := reply.text("decision"); {
	case legacy != "" && legacy != "block":
		return o, fmt.Errorf(`decision is %q, and only "block" is supported`, legacy)
	case legacy != "" && word == "":
		word, reason = "deny", reply.text("reason")
	}
	o.Decision, o.Input = decisionFor(word), firstObject(nested["updatedInput"])
	switch {
	case word != "" && word != "deny" && word != "allow":
		return o, fmt.Errorf("the decision %q is not supported", word)
	case word == "deny" && strings.TrimSpace(reason) == "":
		return o, errors.New("a refusal needs a reason")
	case facts.Can.Has(RewriteIfApproved) && (word == "allow") != (o.Input != nil):
		return o, errors.New(`updatedInput and "allow" count only together`)
	case word == "deny":
		o.Reason = reason
	}
	return o, nil
}

func checkCodexKeys(facts *Event, reply, nested object) error {
	known := []string{"continue", "stopReason", "suppressOutput", "systemMessage"}
	if len(facts.Output) > 0 {
		known = append(known, "hookSpecificOutput")
	}
	if facts.Can.Has(DenyByJSON) && facts.Name != event.OnPermissionRequest {
		known = append(known, "decision", "reason")
	}
	if err := refuseUnknown(reply, known); err != nil || nested == nil {
		return err
	}
	if name := nested.text("hookEventName"); name == "" {
		return errors.New("hookSpecificOutput has no hookEventName")
	}
	return refuseUnknown(nested, append([]string{"hookEventName"}, facts.Output...))
}

func refuseUnknown(fields object, known []string) error {
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if !slices.Contains(known, key) {
			return fmt.Errorf("it has the unknown key %q", key)
		}
	}
	return nil
}
