package host

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"

	"github.com/hookwright-dev/hookwright/event"
)

type claudeCodec struct{}

// calls compares the session, because another agent started in Claude Code's shell inherits the variable.
func (claudeCodec) calls(payload []byte, getenv func(string) string) bool {
	return sameSession(payload, getenv("CLAUDE_CODE_SESSION_ID"))
}

func (claudeCodec) decode(_ *Table, payload []byte, key string, _ func(string) string) (event.Event, error) {
	e, err := decodeShaped(payload, event.Name(key))
	if err != nil {
		return nil, err
	}
	return e, summariseCalls(e)
}

func (claudeCodec) result(_ *Event, call *event.ToolCall, text string) json.RawMessage {
	return resultOf(call, text)
}

// decodeShaped decodes a payload that has Claude Code's shape. A right guess at its name saves a pass.
func decodeShaped(payload []byte, guess event.Name) (event.Event, error) {
	if !bytes.HasPrefix(bytes.TrimSpace(payload), []byte("{")) {
		return nil, errors.New("the payload is not a JSON object")
	}
	guess = cmp.Or(guess, event.Name(EventKeyIn(payload)))
	e := event.New(guess)
	if err := unmarshalLoosely(payload, e); err != nil {
		return nil, err
	}
	if name := e.Base().Name; name != guess {
		e = event.New(name)
		return e, unmarshalLoosely(payload, e)
	}
	return e, nil
}

func summariseCalls(e event.Event) error {
	cwd := e.Base().Cwd
	if batch, ok := e.(*event.PostToolBatch); ok {
		for i := range batch.ToolCalls {
			// A batch also reports calls that the host refused for their bad arguments.
			_ = claude.summarise(&batch.ToolCalls[i].ToolCall, cwd)
		}
	}
	if call := event.CallOf(e); call != nil {
		return claude.summarise(call, cwd)
	}
	return nil
}
