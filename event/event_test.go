package event_test

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hookwright-dev/hookwright/event"
)

func TestEachNameHasItsOwnType(t *testing.T) {
	names := event.Names()
	if len(names) != 35 {
		t.Errorf("%d events, want 35", len(names))
	}
	for _, name := range names {
		e := event.New(name)
		if got := reflect.TypeOf(e).Elem().Name(); got != string(name) || e.Base().Name != name {
			t.Errorf("New(%s) is a %s named %s", name, got, e.Base().Name)
		}
	}
	if e, ok := event.New("FromNextYear").(*event.Unknown); !ok || e.Name != "FromNextYear" {
		t.Errorf("an unknown name gave %#v", e)
	}
}

func TestMerge(t *testing.T) {
	deny := event.Outcome{Decision: event.Deny, Reason: "no", Rule: "d"}
	ask := event.Outcome{Decision: event.Ask, Reason: "sure?", Rule: "a"}
	approve := event.Outcome{Decision: event.Approve, Rule: "p"}
	for name, c := range map[string]struct{ a, b, want event.Outcome }{
		"deny beats ask":         {ask, deny, deny},
		"in either order":        {deny, ask, deny},
		"ask beats approve":      {approve, ask, ask},
		"approve beats silence":  {event.Outcome{}, approve, approve},
		"equals keep reasons":    {deny, event.Outcome{Decision: event.Deny, Reason: "never", Rule: "e"}, event.Outcome{Decision: event.Deny, Reason: "no\n\nnever", Rule: "d"}},
		"a repeat is said once":  {deny, deny, deny},
		"contexts join in order": {event.Outcome{Context: "a"}, event.Outcome{Context: "b"}, event.Outcome{Context: "a\n\nb"}},
	} {
		if diff := cmp.Diff(c.want, c.a.Merge(c.b)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestDenyAlwaysHasAReason(t *testing.T) {
	if got := new(event.PreToolUse).Deny(" ").Outcome(); got.Decision != event.Deny || len(got.Reason) < 10 {
		t.Errorf("got %+v", got)
	}
}

func TestRewriteKeepsUnknownArgumentsAndDropsClearedOnes(t *testing.T) {
	e := &event.PreToolUse{ToolCall: event.ToolCall{
		ToolName: "Bash", ToolInput: json.RawMessage(`{"command":"npm i","run_in_background":true,"next_year":1}`),
	}}
	input, err := e.Input()
	if err != nil {
		t.Fatal(err)
	}
	bash := input.(*event.BashInput)
	bash.Command, bash.RunInBackground = "pnpm i", false
	if got, want := string(e.Rewrite(bash).Outcome().Input), `{"command":"pnpm i","next_year":1}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestInputOfAnMCPToolKeepsEveryArgument(t *testing.T) {
	call := event.ToolCall{ToolName: "mcp__notes__add", ToolInput: json.RawMessage(`{"text":"hi"}`)}
	input, err := call.Input()
	if err != nil {
		t.Fatal(err)
	}
	if got := string((*input.(*event.OtherInput))["text"]); got != `"hi"` {
		t.Errorf("text is %s", got)
	}
}
