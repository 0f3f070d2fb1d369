package agent

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/hookwright-dev/hookwright/event"
	"github.com/hookwright-dev/hookwright/internal/callback"
	"github.com/hookwright-dev/hookwright/internal/host"
)

// frame is one line of the stream protocol, in either direction.
type frame struct {
	Type      string    `json:"type"`
	RequestID string    `json:"request_id,omitempty"`
	Request   *request  `json:"request,omitempty"`
	Response  *response `json:"response,omitempty"`
	Message   *prompt   `json:"message,omitempty"`
}

type request struct {
	Subtype   string                         `json:"subtype"`
	Hooks     map[event.Name][]callbackGroup `json:"hooks,omitempty"`
	Input     json.RawMessage                `json:"input,omitempty"`
	ToolName  string                         `json:"tool_name,omitempty"`
	ToolUseID string                         `json:"tool_use_id,omitempty"`
}

type callbackGroup struct {
	IDs []string `json:"hookCallbackIds"`
	// Timeout is in seconds.
	Timeout float64 `json:"timeout"`
}

type response struct {
	Subtype   string          `json:"subtype"`
	RequestID string          `json:"request_id"`
	Response  json.RawMessage `json:"response,omitempty"`
	Error     string          `json:"error,omitempty"`
}

type prompt struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

const initializeID = "initialize"

// converse reads the client's output to its end.
func (c *client) converse(text string) {
	defer close(c.messages)
	defer c.background.wake()
	go c.send(frame{Type: "control_request", RequestID: initializeID, Request: &request{Subtype: "initialize", Hooks: c.groups()}})
	for lines := bufio.NewReader(c.stdout); ; {
		line, err := lines.ReadBytes('\n')
		c.receive(bytes.TrimSpace(line), text)
		if err != nil {
			return
		}
	}
}

// groups registers one callback for each event. Matching and combining stay here, as in a command hook.
func (c *client) groups() map[event.Name][]callbackGroup {
	groups := map[event.Name][]callbackGroup{}
	for _, h := range c.options.Hooks {
		if host.Claude().Event(h.Event) != nil {
			groups[h.Event] = []callbackGroup{{[]string{string(h.Event)}, c.timeout(h.Event).Seconds()}}
		}
	}
	return groups
}

// timeout is the client's default for the event, or more if a handler asks for more.
func (c *client) timeout(name event.Name) time.Duration {
	const toAnswer = 5 * time.Second
	longest := host.Claude().DefaultTimeout(name)
	for _, h := range c.options.Hooks {
		if h.Event == name && h.Timeout > 0 {
			longest = max(longest, h.Timeout+toAnswer)
		}
	}
	return longest
}

func (c *client) receive(line []byte, text string) {
	var f frame
	// A message's fields differ from a control frame's; only a line without a type is no message at all.
	if _ = json.Unmarshal(line, &f); f.Type == "" {
		return
	}
	switch {
	case f.Type == "control_request" && f.Request != nil:
		c.background.wake()
		ctx, cancel := context.WithCancel(c.ctx)
		c.pending.Store(f.RequestID, cancel)
		c.callbacks.Go(func() {
			defer c.pending.Delete(f.RequestID)
			defer cancel()
			answer := c.answer(ctx, f.Request)
			// A cancelled handler has given no verdict, and silence from a guard must not read as consent.
			if answer.RequestID = f.RequestID; ctx.Err() == nil {
				c.send(frame{Type: "control_response", Response: &answer})
			}
		})
	case f.Type == "control_cancel_request":
		if cancel, ok := c.pending.Load(f.RequestID); ok {
			cancel.(context.CancelFunc)()
		}
	case f.Type == "control_response" && f.Response != nil && f.Response.Subtype == "success":
		// The prompt waits for this, so that no call runs before the hooks are in place.
		go c.send(frame{Type: "user", Message: &prompt{"user", text}})
	case f.Type == "control_response" && f.Response != nil:
		c.failure = fmt.Errorf("the client refused the hooks: %s", f.Response.Error)
		c.cancel()
	case c.ctx.Err() == nil:
		message := decodeMessage(f.Type, line)
		c.follow(message.Base())
		c.messages <- message
	}
}

func (c *client) answer(ctx context.Context, r *request) response {
	switch {
	case r.Subtype == "hook_callback":
		return response{Subtype: "success", Response: callback.Answer(ctx, bytes.NewReader(r.Input), c.options.Hooks, c.timeout)}
	case r.Subtype == "can_use_tool" && c.options.Permit != nil:
		return response{Subtype: "success", Response: c.permission(ctx, r)}
	}
	return response{Subtype: "error", Error: "unsupported request " + r.Subtype}
}

func (c *client) permission(ctx context.Context, r *request) json.RawMessage {
	type verdict struct {
		Behavior string          `json:"behavior"`
		Input    json.RawMessage `json:"updatedInput,omitempty"`
		Message  string          `json:"message,omitempty"`
	}
	v := verdict{Behavior: "allow", Input: r.Input}
	if err := c.permit(ctx, r); err != nil {
		v = verdict{Behavior: "deny", Message: err.Error()}
	}
	data, _ := json.Marshal(v) // Input came from a line that parsed.
	return data
}

func (c *client) permit(ctx context.Context, r *request) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the permission check panicked: %v", cause)
		}
	}()
	call, err := host.Claude().Call(r.ToolName, r.Input, c.options.Dir, func(string) string { return "" })
	if err != nil {
		return err
	}
	call.ToolUseID = r.ToolUseID
	return c.options.Permit(ctx, &call)
}
