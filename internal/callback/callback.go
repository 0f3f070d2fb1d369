// Package callback answers Claude Code's events inside a long-lived program, where the reply is a JSON
// object and there is no exit status.
package callback

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"os"
	"time"

	"github.com/hookwright-dev/hookwright/event"
	"github.com/hookwright-dev/hookwright/hook"
	"github.com/hookwright-dev/hookwright/internal/host"
	"github.com/hookwright-dev/hookwright/internal/session"
)

// Answer returns the handlers' reply to a payload, within the timeout that its event is registered with.
// Failures go to the default logger.
func Answer(ctx context.Context, payload io.Reader, handlers []hook.Handler, timeout func(event.Name) time.Duration) (reply json.RawMessage) {
	program := hook.NewProgram(handlers...)
	program.Timeout = func(e event.Event) time.Duration { return timeout(e.Base().Name) }
	program.Done = func(x *hook.Exchange) {
		reply = host.ClaudeJSON(x.Event, x.Outcome)
		if x.Err != nil {
			slog.WarnContext(ctx, "hook payload refused", "error", x.Err)
		}
		for _, run := range x.Runs {
			if run.Err != nil {
				slog.WarnContext(ctx, "hook handler failed", "handler", run.Handler.Name, "error", run.Err)
			}
		}
	}
	program.Serve(session.WithEnv(ctx, folders), nil, payload, io.Discard, io.Discard)
	return reply
}

// folders hides the rest of this process's environment, which says nothing about the calling session.
func folders(name string) string {
	if name == "HOME" || name == "USERPROFILE" || name == "XDG_STATE_HOME" {
		return os.Getenv(name)
	}
	return ""
}
