package agent_test

import (
	"context"
	"fmt"
	"log"
	"strings"
	"time"

	"github.com/hookwright-dev/hookwright/agent"
	"github.com/hookwright-dev/hookwright/event"
	"github.com/hookwright-dev/hookwright/hook"
	"github.com/hookwright-dev/hookwright/hook/hooktest"
)

func validateShell(_ context.Context, e *event.PreToolUse) (event.Reply, error) {
	if strings.Contains(e.Command, "rm -rf /") {
		return e.Deny("Dangerous command blocked"), nil
	}
	return event.Reply{}, nil
}

func logToolUse[E event.ToolEvent](_ context.Context, e E) (event.Reply, error) {
	log.Println(e.Base().Name, e.Call().ToolName, e.Call().ToolUseID)
	return event.Reply{}, nil
}

var hooks = []hook.Handler{
	hook.On(validateShell, hook.Tools("Bash"), hook.Timeout(2*time.Minute), hook.FailClosed),
	hook.On(logToolUse[*event.PreToolUse]),
	hook.On(logToolUse[*event.PostToolUse]),
}

// A session with a guard on the shell and a log of every call.
func Example() {
	for message, err := range agent.Query(context.Background(), "Analyze this codebase", agent.Options{Hooks: hooks}) {
		if err != nil {
			log.Fatal(err)
		}
		switch m := message.(type) {
		case *agent.Assistant:
			fmt.Println(m.Content)
		case *agent.Result:
			fmt.Println(len(m.Denials), "calls were denied")
		}
	}
}

// The same handlers can be tried without a client.
func Example_withoutAClient() {
	verdict, _ := hooktest.Shell("rm -rf /").Try(context.Background(), hooks...)
	fmt.Println(verdict.Decision, verdict.Reason)
	// Output: deny Dangerous command blocked
}
