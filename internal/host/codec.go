package host

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/hookwright-dev/hookwright/event"
)

// codec is the part of a host that is code rather than data.
type codec interface {
	// calls reports whether there is proof that this host, and no other, sent the payload.
	calls(payload []byte, getenv func(string) string) bool
	// decode fills in the event, in Claude Code's names and shapes. key names the event if the payload does not.
	decode(t *Table, payload []byte, key string) (event.Event, error)
	// encode gets an outcome that has been fitted to the event's abilities.
	encode(facts *Event, e event.Event, o event.Outcome) Response
	read(facts *Event, r Response) Reading
}

// Response is what a command hook leaves behind.
type Response struct {
	Stdout, Stderr []byte
	// Exit is the exit status, or -1 after a signal.
	Exit int
}

// Reading is what a host makes of a Response.
type Reading struct {
	Outcome event.Outcome
	// Fault says why the host discards the response or counts it as a failure. It is empty for a sound one.
	Fault string
}

// Detect returns the host that is calling. Hosts read each other's settings, so the one named in the
// registration is only the fallback.
func Detect(fallback *Table, payload []byte, getenv func(string) string) *Table {
	for _, t := range tables {
		if t.codec.calls(payload, getenv) {
			return t
		}
	}
	return fallback
}

// Decode turns a payload into an event. key is the event's name from the registration; the payload's own wins.
func (t *Table) Decode(payload []byte, key string, getenv func(string) string) (event.Event, error) {
	e, err := t.codec.decode(t, payload, key)
	if err != nil {
		return nil, err
	}
	base := e.Base()
	base.Host, base.Raw = t.ID, payload
	base.NativeName = cmp.Or(base.NativeName, string(base.Name))
	if t.ProjectVar != "" {
		base.ProjectDir = cmp.Or(base.ProjectDir, getenv(t.ProjectVar))
	}
	return e, nil
}

// Blank returns an event with no fields, to answer a payload that cannot be read.
func (t *Table) Blank(key string) event.Event {
	name := event.Name(key)
	if facts := t.EventByKey(key); facts != nil {
		name = facts.Name
	}
	e := event.New(name)
	e.Base().Host, e.Base().NativeName = t.ID, key
	return e
}

// Encode turns an outcome into the response that makes this host act on it. No objection is silence.
func (t *Table) Encode(e event.Event, o event.Outcome) Response {
	facts := t.factsOrNone(e.Base().Name)
	return t.codec.encode(facts, e, t.Fit(e, o))
}

// Read says what this host does with a hook's response to the event.
func (t *Table) Read(name event.Name, r Response) Reading {
	return t.codec.read(t.factsOrNone(name), r)
}

func (t *Table) factsOrNone(name event.Name) *Event {
	if facts := t.Event(name); facts != nil {
		return facts
	}
	return &Event{Name: name}
}

// Fit returns the outcome as the host will really apply it. What it cannot do degrades towards safety.
func (t *Table) Fit(e event.Event, o event.Outcome) event.Outcome {
	name := e.Base().Name
	can := t.Can(name)
	refuse := func(reason string) { o = o.Merge(event.Outcome{Decision: event.Deny, Reason: reason, Rule: o.Rule}) }

	if o.EndTurn != "" && BeforeTool(name) && o.Decision != event.Deny {
		refuse(o.EndTurn)
	}
	if o.Input != nil && BeforeTool(name) && o.Decision != event.Deny {
		switch {
		case !isObject(o.Input):
			refuse("A hook rewrote this call's arguments into something that is not a JSON object.")
		case !can.Has(Rewrite):
			refuse(fmt.Sprintf("Make this call again with these arguments instead: %s", o.Input))
		}
	}
	switch {
	case o.Decision == event.Ask && name == event.OnPermissionRequest:
		o.Decision = event.Pass // The host is about to ask.
	case o.Decision == event.Ask && !can.Has(Ask), o.Decision == event.Defer && !can.Has(Defer):
		o.Decision = event.Deny
	case o.Decision == event.Approve && !can.Has(Approve):
		o.Decision = event.Pass
	}
	if o.Decision.Stops() {
		o.Reason = o.Explanation()
	}
	if o.Decision == event.Deny && !can.Has(Deny) {
		o = o.Merge(event.Outcome{Notice: o.Reason})
		o.Decision = event.Pass
	}
	if o.Decision == event.Deny || !can.Has(Rewrite) {
		o.Input = nil
	}
	if !can.Has(ReplaceOutput) || !json.Valid(o.Output) || isNull(o.Output) {
		o.Output = nil
	}
	return o
}
