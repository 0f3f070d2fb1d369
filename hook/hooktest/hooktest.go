// Package hooktest tests handlers without a host. It spells an event as a host would, sends it through
// the code that [hook.Main] runs, and reads the reply by that host's rules. Nothing in an event is executed.
package hooktest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/hookwright-dev/hookwright/event"
	"github.com/hookwright-dev/hookwright/hook"
	"github.com/hookwright-dev/hookwright/internal/host"
	"github.com/hookwright-dev/hookwright/internal/host/sample"
	"github.com/hookwright-dev/hookwright/internal/session"
)

// Case is an event to try. Fields left empty get harmless values.
type Case struct {
	// Host is Claude Code by default.
	Host  event.Host
	Event event.Name
	// Dir is the project, and the agent's working folder.
	Dir string
	// Tool is Claude Code's name for the tool.
	Tool  string
	Input event.ToolInput
	// Output is the tool's result, Prompt the person's words and Answer the agent's last ones.
	Output, Prompt, Answer string
	// Payload, if set, is sent as it is.
	Payload []byte
}

// Shell is the event before a shell command.
func Shell(command string) Case { return Tool("Bash", &event.BashInput{Command: command}) }

// Read is the event before a file is read.
func Read(path string) Case { return Tool("Read", &event.ReadInput{FilePath: path}) }

// Write is the event before a file is written.
func Write(path, content string) Case {
	return Tool("Write", &event.WriteInput{FilePath: path, Content: content})
}

// Edit is the event before text in a file is replaced.
func Edit(path, old, replacement string) Case {
	return Tool("Edit", &event.EditInput{FilePath: path, OldString: old, NewString: replacement})
}

// Tool is the event before any tool call.
func Tool(name string, input event.ToolInput) Case {
	return Case{Event: event.OnPreToolUse, Tool: name, Input: input}
}

// Prompt is the event for a prompt.
func Prompt(text string) Case { return Case{Event: event.OnUserPromptSubmit, Prompt: text} }

// Stop is the event at the end of a turn.
func Stop(answer string) Case { return Case{Event: event.OnStop, Answer: answer} }

// On returns the case as another host would send it.
func (c Case) On(id event.Host) Case {
	c.Host = id
	return c
}

// After returns the event that follows the call's success.
func (c Case) After(output string) Case {
	c.Event, c.Output = event.OnPostToolUse, output
	return c
}

// Hosts lists every host, to try a case on each.
func Hosts() (ids []event.Host) {
	for _, table := range host.All() {
		ids = append(ids, table.ID)
	}
	return ids
}

// Try returns what the host would make of the handlers' reply. The error is for a case that the host
// cannot send, or a reply that it would discard.
func (c Case) Try(ctx context.Context, handlers ...hook.Handler) (Verdict, error) {
	table, err := host.Lookup(cmp.Or(c.Host, event.Claude))
	if err != nil {
		return Verdict{}, err
	}
	facts := table.Event(c.Event)
	if facts == nil {
		return Verdict{}, fmt.Errorf("%s has no %q event", table.Title, c.Event)
	}
	scene := sample.Scene{Project: c.Dir, Cwd: c.Dir, Tool: c.Tool, Output: c.Output, Prompt: c.Prompt, Answer: c.Answer}
	if c.Input != nil {
		if scene.Input, err = json.Marshal(c.Input); err != nil {
			return Verdict{}, err
		}
	}
	if c.Payload == nil {
		c.Payload = sample.Payload(table, facts, scene)
	}

	var verdict Verdict
	program := hook.NewProgram(handlers...)
	program.Done = func(x *hook.Exchange) { verdict.Runs = x.Runs }
	var stdout, stderr bytes.Buffer
	args := []string{"--host", string(table.ID), "--event", facts.Key()}
	status := program.Serve(session.WithEnv(ctx, lookup(sample.Env(table, scene))), args, bytes.NewReader(c.Payload), &stdout, &stderr)
	reading := table.Read(c.Event, host.Response{Stdout: stdout.Bytes(), Stderr: stderr.Bytes(), Exit: status})
	if verdict.Outcome, verdict.Reply = reading.Outcome, stdout.String(); reading.Fault != "" {
		return verdict, fmt.Errorf("%s would not act on the hook: %s", table.Title, reading.Fault)
	}
	return verdict, nil
}

func lookup(environ []string) func(string) string {
	return func(name string) string {
		for _, pair := range environ {
			if value, ok := strings.CutPrefix(pair, name+"="); ok {
				return value
			}
		}
		return ""
	}
}

// Verdict is what a host would do.
type Verdict struct {
	event.Outcome
	// Reply is what the hook printed.
	Reply string
	// Runs has the handlers that matched, with their errors.
	Runs []hook.Run
}

// Check is a verdict with assertions, which can be chained.
type Check struct {
	Verdict
	t testing.TB
}

// Run tries the case, and ends the test if that fails.
func Run(t testing.TB, c Case, handlers ...hook.Handler) Check {
	t.Helper()
	verdict, err := c.Try(t.Context(), handlers...)
	if err != nil {
		t.Fatal(err)
	}
	return Check{verdict, t}
}

func (c Check) want(holds bool, what string) Check {
	c.t.Helper()
	if !holds {
		c.t.Errorf("want %s, but the hook's reply was %s", what, cmp.Or(strings.TrimSpace(c.Reply), "silence"))
	}
	return c
}

// Passes asserts that no handler objects, approves or fails.
func (c Check) Passes() Check {
	c.t.Helper()
	for _, run := range c.Runs {
		if run.Err != nil {
			c.t.Errorf("the handler %s failed: %v", run.Handler.Name, run.Err)
		}
	}
	return c.want(c.Decision == event.Pass, "no objection")
}

// Denies asserts a refusal whose reason holds the text.
func (c Check) Denies(reason string) Check {
	c.t.Helper()
	return c.want(c.Decision == event.Deny && strings.Contains(c.Reason, reason), fmt.Sprintf("a denial that says %q", reason))
}

// Stops asserts a refusal, or a question to the person, whose reason holds the text.
func (c Check) Stops(reason string) Check {
	c.t.Helper()
	return c.want(c.Decision.Stops() && strings.Contains(c.Reason, reason), fmt.Sprintf("a stop that says %q", reason))
}

// Approves asserts that the host's permission prompt is skipped.
func (c Check) Approves() Check {
	c.t.Helper()
	return c.want(c.Decision == event.Approve, "an approval")
}

// TellsModel asserts that the text reaches the model as context.
func (c Check) TellsModel(text string) Check {
	c.t.Helper()
	return c.want(c.Context != "" && strings.Contains(c.Context, text), fmt.Sprintf("context that says %q", text))
}

// TellsPerson asserts that the person is shown the text.
func (c Check) TellsPerson(text string) Check {
	c.t.Helper()
	return c.want(c.Notice != "" && strings.Contains(c.Notice, text), fmt.Sprintf("a notice that says %q", text))
}

// Rewrites asserts that the shell would get this command instead.
func (c Check) Rewrites(command string) Check {
	c.t.Helper()
	var input event.BashInput
	return c.want(json.Unmarshal(c.Input, &input) == nil && input.Command == command, fmt.Sprintf("a rewrite to %q", command))
}
