package hook_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/hookwright-dev/hookwright/event"
	"github.com/hookwright-dev/hookwright/hook"
	"github.com/hookwright-dev/hookwright/internal/host"
	"github.com/hookwright-dev/hookwright/internal/session"
	"github.com/hookwright-dev/hookwright/internal/testenv"
)

func shellPayload(command string) string {
	quoted, _ := json.Marshal(command)
	return `{"hook_event_name":"PreToolUse","session_id":"s","cwd":"/work","tool_name":"Bash","tool_input":{"command":` + string(quoted) + `}}`
}

func shellCall(t *testing.T, command string) event.Event {
	t.Helper()
	e, err := host.Claude().Decode([]byte(shellPayload(command)), "", func(string) string { return "" })
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func answering(reply func(*event.PreToolUse) event.Reply, options ...hook.Option) hook.Handler {
	return hook.On(func(_ context.Context, e *event.PreToolUse) (event.Reply, error) { return reply(e), nil }, options...)
}

func commandHas(part string) hook.Matcher {
	return func(e event.Event) bool { return strings.Contains(event.CallOf(e).Command, part) }
}

func replacing(old, replacement string) hook.Handler {
	return answering(func(e *event.PreToolUse) event.Reply {
		return e.Rewrite(&event.BashInput{Command: strings.Replace(e.Command, old, replacement, 1)})
	}, commandHas(old))
}

func denying(part string) hook.Handler {
	return answering(func(e *event.PreToolUse) event.Reply { return e.Deny("not " + part) }, commandHas(part), hook.Named("no-"+part))
}

func TestCombining(t *testing.T) {
	ask := answering(func(e *event.PreToolUse) event.Reply { return e.Ask("sure?") }, commandHas("yarn"))
	approve := answering((*event.PreToolUse).Approve, commandHas("yarn"))
	for name, c := range map[string]struct {
		handlers []hook.Handler
		want     event.Decision
		input    string
	}{
		"nothing matches":                    {[]hook.Handler{denying("rm")}, event.Pass, ""},
		"deny wins from any position":        {[]hook.Handler{approve, denying("add"), ask}, event.Deny, ""},
		"a rewrite survives an ask":          {[]hook.Handler{ask, replacing("yarn", "pnpm")}, event.Ask, `{"command":"pnpm add"}`},
		"a rewritten call is judged again":   {[]hook.Handler{denying("pnpm"), replacing("yarn", "pnpm")}, event.Deny, `{"command":"pnpm add"}`},
		"an approval does not follow it":     {[]hook.Handler{approve, replacing("yarn", "pnpm")}, event.Pass, `{"command":"pnpm add"}`},
		"rewrites chain":                     {[]hook.Handler{replacing("yarn", "pnpm"), replacing("add", "install")}, event.Pass, `{"command":"pnpm install"}`},
		"rewrites that undo each other stop": {[]hook.Handler{replacing("yarn", "pnpm"), replacing("pnpm", "yarn")}, event.Pass, `{"command":"yarn add"}`},
	} {
		got := hook.Dispatch(t.Context(), shellCall(t, "yarn add"), c.handlers...).Outcome
		if got.Decision != c.want || string(got.Input) != c.input {
			t.Errorf("%s: got %q with input %s", name, got.Decision, got.Input)
		}
	}
}

func TestMatchers(t *testing.T) {
	for name, c := range map[string]struct {
		options []hook.Option
		want    bool
	}{
		"tool":          {[]hook.Option{hook.Tools("Edit", "Bash")}, true},
		"wildcard":      {[]hook.Option{hook.Tools("Ba*")}, true},
		"part of name":  {[]hook.Option{hook.Tools("Bas")}, false},
		"kind":          {[]hook.Option{hook.Kinds(event.ShellTool)}, true},
		"all must hold": {[]hook.Option{hook.Tools("Read"), hook.Kinds(event.ShellTool)}, false},
	} {
		result := hook.Dispatch(t.Context(), shellCall(t, "ls"), answering((*event.PreToolUse).Approve, c.options...))
		if got := len(result.Runs) == 1; got != c.want {
			t.Errorf("%s: matched is %v", name, got)
		}
	}
}

func TestFailurePolicy(t *testing.T) {
	never := make(chan struct{})
	defer close(never)
	for cause, fn := range map[string]func() error{
		"disk is full":        func() error { return errors.New("disk is full") },
		"panicked: oops":      func() error { panic("oops") },
		"ran out of time":     func() error { <-never; return errors.New("too late") },
		"ended its goroutine": func() error { runtime.Goexit(); return nil },
	} {
		failing := func(_ context.Context, e *event.PreToolUse) (event.Reply, error) { return e.Approve(), fn() }
		limit := hook.Timeout(time.Minute)
		if cause == "ran out of time" {
			limit = hook.Timeout(time.Millisecond)
		}
		closed := hook.On(failing, hook.FailClosed, commandHas("push"), limit)

		got := hook.Dispatch(t.Context(), shellCall(t, "git push"), closed).Outcome
		if got.Decision != event.Ask || !strings.Contains(got.Reason, cause) {
			t.Errorf("%s, fail closed: got %+v", cause, got)
		}
		if got := hook.Dispatch(t.Context(), shellCall(t, "git log"), closed).Outcome; got.Decision != event.Pass {
			t.Errorf("%s, outside its scope: got %+v", cause, got)
		}
		open := hook.Dispatch(t.Context(), shellCall(t, "git push"), hook.On(failing, limit))
		if open.Outcome.Decision != event.Pass || open.Runs[0].Err == nil {
			t.Errorf("%s, fail open: got %+v", cause, open)
		}
	}
}

func TestAStopHandlerCannotLoop(t *testing.T) {
	for _, attempts := range []int{0, 1, 3} {
		ctx := session.WithEnv(t.Context(), testenv.New(t).Getenv)
		neverContent := hook.On(func(_ context.Context, e *event.Stop) (event.Reply, error) {
			return e.Block("tests fail"), nil
		}, hook.Attempts(attempts))
		for turn := range 2 {
			blocks := 0
			for ; blocks < 10; blocks++ {
				e := event.New(event.OnStop).(*event.Stop)
				e.StopHookActive, e.LastAssistantMessage = blocks > 0, "done"
				if got := hook.Dispatch(ctx, e, neverContent).Outcome; got.Decision == event.Pass {
					if !strings.Contains(got.Notice, "tests fail") {
						t.Errorf("the person is not told: %+v", got)
					}
					break
				}
			}
			if blocks != max(1, attempts) {
				t.Errorf("Attempts(%d), turn %d: sent back %d times", attempts, turn, blocks)
			}
		}
	}
}

func TestAnObserverThatHangsCostsAGuardNothing(t *testing.T) {
	hanging := hook.On(func(ctx context.Context, _ *event.PreToolUse) (event.Reply, error) {
		<-ctx.Done()
		return event.Reply{}, ctx.Err()
	})
	guard := hook.On(func(ctx context.Context, _ *event.PreToolUse) (event.Reply, error) { return event.Reply{}, ctx.Err() }, hook.FailClosed)
	codex, _ := host.Lookup(event.Codex)
	patch, err := codex.Decode([]byte(`{"hook_event_name":"PreToolUse","cwd":"/work","tool_name":"apply_patch",`+
		`"tool_input":{"command":"*** Begin Patch\n*** Add File: a\n+x\n*** Add File: b\n+x\n*** End Patch"}}`), "", func(string) string { return "" })
	if err != nil {
		t.Fatal(err)
	}
	for name, e := range map[string]event.Event{"a patch's second file": patch, "a rewritten call": shellCall(t, "npm test")} {
		ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
		if got := hook.Dispatch(ctx, e, guard, hanging, replacing("npm", "pnpm")).Outcome; got.Decision != event.Pass {
			t.Errorf("%s: got %+v", name, got)
		}
		cancel()
	}
}

func TestAHookRegisteredTwiceKeepsItsAttempts(t *testing.T) {
	ctx := session.WithEnv(t.Context(), testenv.New(t).Getenv)
	neverContent := hook.On(func(_ context.Context, e *event.Stop) (event.Reply, error) { return e.Block("tests fail"), nil }, hook.Attempts(4))
	for try, answer := range []string{"one", "two", "three", "four", "five"} {
		e := event.New(event.OnStop).(*event.Stop)
		e.StopHookActive, e.LastAssistantMessage = try > 0, answer
		for range 2 {
			if got := hook.Dispatch(ctx, e, neverContent).Outcome.Decision; got.Stops() != (try < 4) {
				t.Errorf("answer %s got %q", answer, got)
			}
		}
	}
}

func TestRunsIsNotBlindToACommandTooDeepToAnalyse(t *testing.T) {
	deep := shellCall(t, strings.Repeat("$(", 3000)+"terraform apply"+strings.Repeat(")", 3000))
	if !hook.Runs("terraform", "apply")(deep) || hook.Runs("git", "push")(deep) {
		t.Error("it should match the program that the command names, and no other")
	}
}

func TestAStopHandlerCannotLoopOnAHostThatForgetsItsSendBack(t *testing.T) {
	ctx := session.WithEnv(t.Context(), testenv.New(t).Getenv)
	program := hook.NewProgram(hook.On(func(_ context.Context, e *event.Stop) (event.Reply, error) { return e.Block("tests fail"), nil }))
	for i, text := range []string{"One.", "One. Two.", "The next turn."} {
		var reply strings.Builder
		payload := `{"hook_event_name":"AfterAgent","session_id":"s","stop_hook_active":false,"prompt_response":"` + text + `"}`
		program.Serve(ctx, []string{"--host", "gemini"}, strings.NewReader(payload), &reply, io.Discard)
		if sentBack := strings.Contains(reply.String(), `"deny"`); sentBack != (i != 1) {
			t.Errorf("%s: got %s", text, reply.String())
		}
	}
}
