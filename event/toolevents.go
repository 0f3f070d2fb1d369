package event

import "encoding/json"

// PreToolUse fires before a tool runs, and before the host's permission check.
type PreToolUse struct {
	Common
	ToolCall
}

// Deny refuses the call. The model reads the reason, so say what to do instead.
func (*PreToolUse) Deny(reason string) Reply { return decide(Deny, reason) }

// Ask puts the call to the person. A host that cannot ask denies it.
func (*PreToolUse) Ask(reason string) Reply { return decide(Ask, reason) }

// Approve lets the call run without the host's permission prompt. For no objection, return the zero Reply.
func (*PreToolUse) Approve() Reply { return decide(Approve, "") }

// Defer ends a non-interactive Claude Code run so that its caller can decide. The terminal interface
// runs the call; other hosts deny it.
func (*PreToolUse) Defer() Reply { return decide(Defer, "") }

// Rewrite changes the call's arguments. Those that input's type does not know are kept.
func (e *PreToolUse) Rewrite(input ToolInput) Reply { return e.rewrite(input) }

// AddContext gives the model text beside the call's result.
func (*PreToolUse) AddContext(text string) Reply { return addContext(text) }

// PermissionRequest fires when the host is about to ask the person. It has no ToolUseID.
type PermissionRequest struct {
	Common
	ToolCall
	Suggestions []PermissionUpdate `json:"permission_suggestions,omitempty"`
}

// Deny answers the prompt with no.
func (*PermissionRequest) Deny(reason string) Reply { return decide(Deny, reason) }

// Approve answers the prompt with yes and applies the updates, typically some of Suggestions.
func (*PermissionRequest) Approve(updates ...PermissionUpdate) Reply {
	return Reply{Outcome{Decision: Approve, Permissions: updates}}
}

// ApproveRewritten answers the prompt with yes, for the call with these arguments.
func (e *PermissionRequest) ApproveRewritten(input ToolInput) Reply {
	return e.Approve().And(e.rewrite(input))
}

// PermissionUpdate is a change to the host's permission settings.
type PermissionUpdate struct {
	Type        string           `json:"type"`
	Destination string           `json:"destination,omitempty"`
	Behavior    string           `json:"behavior,omitempty"`
	Mode        string           `json:"mode,omitempty"`
	Rules       []PermissionRule `json:"rules,omitempty"`
	Directories []string         `json:"directories,omitempty"`
}

// PermissionRule is one permission entry, such as Bash(git push *).
type PermissionRule struct {
	ToolName    string `json:"toolName"`
	RuleContent string `json:"ruleContent,omitempty"`
}

// PermissionDenied fires when auto mode refuses a call. A hook's or a rule's refusal does not raise it.
type PermissionDenied struct {
	Common
	ToolCall
	Reason string `json:"reason"`
}

// Retry tells the model that it may try the call again.
func (*PermissionDenied) Retry() Reply { return Reply{Outcome{Retry: true}} }

// PreSkillShellCommand fires before a skill's inline shell command, which PreToolUse never sees.
type PreSkillShellCommand struct {
	Common
	ToolCall
	CommandName   string `json:"command_name"`
	CommandSource string `json:"command_source"`
	InvokedBy     string `json:"invoked_by"`
}

// Deny refuses the command.
func (*PreSkillShellCommand) Deny(reason string) Reply { return decide(Deny, reason) }

// Ask puts the command to the person.
func (*PreSkillShellCommand) Ask(reason string) Reply { return decide(Ask, reason) }

// Approve lets the command run without the host's permission prompt.
func (*PreSkillShellCommand) Approve() Reply { return decide(Approve, "") }

// PostToolUse fires after a tool succeeds.
type PostToolUse struct {
	Common
	ToolCall
	// ToolResponse has the tool's own shape: an object for a built-in tool, an array for an MCP tool.
	ToolResponse json.RawMessage `json:"tool_response,omitempty"`
	DurationMS   float64         `json:"duration_ms,omitempty"`
}

// Feedback tells the model that something is wrong with the result. Claude Code still shows it the
// output; the other hosts show the reason instead.
func (*PostToolUse) Feedback(reason string) Reply { return decide(Deny, reason) }

// AddContext gives the model text beside the result.
func (*PostToolUse) AddContext(text string) Reply { return addContext(text) }

// ReplaceOutput changes what the model sees. The host ignores output that lacks ToolResponse's shape.
func (*PostToolUse) ReplaceOutput(output json.RawMessage) Reply {
	return Reply{Outcome{Output: output}}
}

// InformClassifier gives auto mode's classifier a note about the result.
func (*PostToolUse) InformClassifier(text string) Reply {
	return Reply{Outcome{ClassifierContext: text}}
}

// PostToolUseFailure fires instead of PostToolUse when a tool fails, a non-zero shell exit included.
type PostToolUseFailure struct {
	Common
	ToolCall
	Error       string  `json:"error"`
	IsInterrupt bool    `json:"is_interrupt"`
	DurationMS  float64 `json:"duration_ms,omitempty"`
}

// Feedback tells the model what is wrong.
func (*PostToolUseFailure) Feedback(reason string) Reply { return decide(Deny, reason) }

// AddContext gives the model text beside the error.
func (*PostToolUseFailure) AddContext(text string) Reply { return addContext(text) }

// PostToolBatch fires once all calls of one model response have ended, refused ones included.
type PostToolBatch struct {
	Common
	ToolCalls []FinishedCall `json:"tool_calls"`
}

// FinishedCall is a call with its response as the model sees it.
type FinishedCall struct {
	ToolCall
	ToolResponse json.RawMessage `json:"tool_response,omitempty"`
}

// Block ends the turn.
func (*PostToolBatch) Block(reason string) Reply { return decide(Deny, reason) }

// AddContext gives the model text beside the results.
func (*PostToolBatch) AddContext(text string) Reply { return addContext(text) }
