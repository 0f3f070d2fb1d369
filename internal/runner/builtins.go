package runner

import (
	"github.com/hookwright-dev/hookwright/event"
	"github.com/hookwright-dev/hookwright/hook"
	"github.com/hookwright-dev/hookwright/internal/runner/scene"
)

// builtinHandlers returns the ready-made hooks that the policy turns on for the event.
func builtinHandlers(*scene.Scene, event.Event) []hook.Handler { return nil }
