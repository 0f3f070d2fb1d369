package host

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/hookwright-dev/hookwright/event"
)

// The limits on a payload.
const (
	MaxPayload = 64 << 20
	MaxDepth   = 200
)

// ReadPayload reads one JSON object. It returns when the object closes, so a host that leaves the pipe
// open delays nothing. With an error, it returns what it had read.
func ReadPayload(r io.Reader) ([]byte, error) {
	data := make([]byte, 0, 4096)
	var scan nesting
	for {
		if len(data) == cap(data) {
			data = slices.Grow(data, min(3*len(data), MaxPayload+1-len(data)))
		}
		n, err := r.Read(data[len(data):cap(data)])
		fresh := data[len(data) : len(data)+n]
		data = data[:len(data)+n]
		if len(data) > MaxPayload {
			return data, fmt.Errorf("the payload is over %d MiB", MaxPayload>>20)
		}
		closed := scan.feed(fresh)
		payload := bytes.TrimPrefix(data, []byte("\uFEFF"))
		switch {
		case scan.depth > MaxDepth:
			return data, fmt.Errorf("the payload is nested over %d deep", MaxDepth)
		case closed:
			return payload, nil
		case errors.Is(err, io.EOF) && len(bytes.TrimSpace(payload)) == 0:
			return nil, errors.New("the payload is empty")
		case errors.Is(err, io.EOF):
			return payload, nil
		case err != nil:
			return data, err
		}
	}
}

// nesting follows JSON's brackets across reads.
type nesting struct {
	depth             int
	inString, escaped bool
}

// feed reports whether the outermost value has closed. It stops early if the depth passes MaxDepth.
func (s *nesting) feed(data []byte) bool {
	for _, c := range data {
		switch {
		case s.escaped:
			s.escaped = false
		case s.inString:
			s.escaped, s.inString = c == '\\', c != '"'
		case c == '"':
			s.inString = true
		case c == '{' || c == '[':
			if s.depth++; s.depth > MaxDepth {
				return false
			}
		case c == '}' || c == ']':
			if s.depth--; s.depth == 0 {
				return true
			}
		}
	}
	return false
}

// EventKeyIn finds the event's name in a payload that may be broken, or returns "".
func EventKeyIn(payload []byte) string {
	_, rest, found := bytes.Cut(payload, []byte(`"hook_event_name"`))
	if !found {
		return ""
	}
	rest, found = bytes.CutPrefix(bytes.TrimLeft(rest, ": \t\r\n"), []byte(`"`))
	key, _, closed := bytes.Cut(rest[:min(len(rest), 64)], []byte(`"`))
	if !found || !closed {
		return ""
	}
	return string(key)
}

// ClaudePayload returns the payload that Claude Code would send for the event, whichever host sent it.
func ClaudePayload(e event.Event) ([]byte, error) {
	base := e.Base()
	_, untyped := e.(*event.Unknown)
	if base.Raw == nil || base.Host != event.Claude && !untyped {
		return json.Marshal(e)
	}
	call := event.CallOf(e)
	if call == nil || bytes.Contains(base.Raw, call.ToolInput) {
		return base.Raw, nil
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(base.Raw, &fields); err != nil {
		return nil, err
	}
	fields["tool_input"] = call.ToolInput
	return json.Marshal(fields)
}
