package host

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/hookwright-dev/hookwright/event"
)

// NativeResult spells a tool's output as this host's payload holds it.
func (t *Table) NativeResult(facts *Event, call *event.ToolCall, text string) json.RawMessage {
	return t.codec.result(facts, call, text)
}

// resultOf gives a tool's output, which the other hosts send as text, the shape that Claude Code's has.
func resultOf(call *event.ToolCall, text string) json.RawMessage {
	var path string
	if len(call.Paths) > 0 {
		path = call.Paths[0]
	}
	switch call.Kind {
	case event.ShellTool:
		return raw(object{"stdout": raw(text), "stderr": raw(""), "interrupted": raw(false), "isImage": raw(false)})
	case event.ReadTool:
		return raw(object{"type": raw("text"), "file": raw(object{"filePath": raw(path), "content": raw(text)})})
	case event.WriteTool, event.EditTool:
		return raw(object{"filePath": raw(path), "message": raw(text)})
	case event.MCPTool:
		return raw([]object{{"type": raw("text"), "text": raw(text)}})
	}
	return raw(object{"content": raw(text)})
}

// textOf returns the text of a tool's output: a string, a list of blocks, or a shape from resultOf.
func textOf(result json.RawMessage) string {
	result = raw(result)
	if text, ok := unquote(result); ok {
		return text
	}
	var texts []string
	var blocks []json.RawMessage
	if json.Unmarshal(result, &blocks) != nil {
		fields, _ := parseObject(result)
		for _, key := range [...]string{"stdout", "stderr", "file", "message", "content", "text"} {
			if fields.has(key) {
				blocks = append(blocks, fields[key])
			}
		}
	}
	for _, block := range blocks {
		if text := textOf(block); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

// replacement returns what the model reads in place of a tool's output. These hosts do that through a
// refusal, which they discard without a text.
func replacement(o event.Outcome) string {
	text := textOf(o.Output)
	if o.Decision == event.Deny {
		text += "\n\n" + o.Reason
	}
	return cmp.Or(strings.TrimSpace(text), "(no output)")
}
