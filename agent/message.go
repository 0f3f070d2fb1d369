package agent

import (
	"encoding/json"
	"strings"
)

// Message is a *[System], *[Assistant], *[User], *[Result] or *[Other].
type Message interface {
	// Base returns the fields that all messages share.
	Base() *Common
}

// Common holds the fields that all messages share.
type Common struct {
	Type      string `json:"type"`
	Subtype   string `json:"subtype"`
	SessionID string `json:"session_id"`
	// ParentToolUseID is set on a subagent's messages.
	ParentToolUseID string `json:"parent_tool_use_id"`
	// Raw is the message as the client sent it.
	Raw json.RawMessage `json:"-"`
}

// Base implements [Message].
func (c *Common) Base() *Common { return c }

// System reports on the session. The one with Subtype "init" has the other fields.
type System struct {
	Common
	Model string   `json:"model"`
	Cwd   string   `json:"cwd"`
	Tools []string `json:"tools"`
}

// Assistant is something that the model said or asked for.
type Assistant struct {
	Common
	Body `json:"message"`
}

// User is something that the model was given, mostly tools' results.
type User struct {
	Common
	Body `json:"message"`
}

// Body is a message's content.
type Body struct {
	Content Blocks `json:"content"`
}

// Blocks is a list of content blocks.
type Blocks []Block

// Block is text, thinking, a tool_use or a tool_result, as Type says.
type Block struct {
	Type     string `json:"type"`
	Text     string `json:"text"`
	Thinking string `json:"thinking"`

	ID    string          `json:"id"`
	Name  string          `json:"name"`
	Input json.RawMessage `json:"input"`

	ToolUseID string `json:"tool_use_id"`
	Content   Blocks `json:"content"`
	IsError   bool   `json:"is_error"`
}

// UnmarshalJSON also takes a plain string, as one block of text.
func (b *Blocks) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		*b = Blocks{{Type: "text"}}
		return json.Unmarshal(data, &(*b)[0].Text)
	case '[':
		return json.Unmarshal(data, (*[]Block)(b))
	}
	return nil
}

// String returns the text in the blocks, and in the results among them.
func (b Blocks) String() string {
	var text strings.Builder
	for _, block := range b {
		text.WriteString(block.Text + block.Content.String())
	}
	return text.String()
}

// Result ends a turn. Subtype is "success" also when a hook blocked a call or the prompt.
type Result struct {
	Common
	Text           string   `json:"result"`
	IsError        bool     `json:"is_error"`
	TerminalReason string   `json:"terminal_reason"`
	Denials        []Denial `json:"permission_denials"`
	Turns          int      `json:"num_turns"`
	DurationMS     float64  `json:"duration_ms"`
	CostUSD        float64  `json:"total_cost_usd"`
}

// Denial is a call that was refused.
type Denial struct {
	ToolName  string          `json:"tool_name"`
	ToolUseID string          `json:"tool_use_id"`
	ToolInput json.RawMessage `json:"tool_input"`
}

// Other is a message that has no type here. See Raw.
type Other struct{ Common }

func decodeMessage(kind string, line []byte) Message {
	var message Message
	switch kind {
	case "system":
		message = new(System)
	case "assistant":
		message = new(Assistant)
	case "user":
		message = new(User)
	case "result":
		message = new(Result)
	default:
		message = new(Other)
	}
	// The line is valid JSON, so an error is about one field's type, and the other fields are filled in.
	_ = json.Unmarshal(line, message)
	message.Base().Raw = line
	return message
}
