// Sdkhook is a typical hook written with the SDK.
package main

import (
	"context"

	"github.com/hookwright-dev/hookwright/event"
	"github.com/hookwright-dev/hookwright/hook"
)

func main() {
	hook.Main(hook.On(func(_ context.Context, e *event.PreToolUse) (event.Reply, error) {
		return e.Deny("Not now."), nil
	}, hook.Runs("cargo", "check")))
}
