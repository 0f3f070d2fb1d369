package host

import (
	"time"

	"github.com/hookwright-dev/hookwright/event"
)

const (
	blocks      = Deny | DenyByExit | DenyByJSON
	blocksByRun = Deny | DenyByExit
	byTool      = "tool_name"
	contextKey  = "additionalContext"
)

var (
	claudeTypes     = [...]string{"command", "mcp_tool", "http", "prompt", "agent"}
	claudeDecision  = [...]string{"permissionDecision", "permissionDecisionReason"}
	claudeContext   = [...]string{contextKey}
	claudeWatch     = [...]string{"watchPaths"}
	claudeForm      = [...]string{"action", "content"}
	claudeCompacted = [...]string{"manual", "auto"}
)

// claude was observed on Linux in January 2027. TeammateIdle, and the reply fields that no test in e2e
// exercises, come from the client's type declarations.
var claude = Table{
	ID: event.Claude, Title: "Claude Code", Version: "2.1.358", Program: "claude",
	ProjectVar: "CLAUDE_PROJECT_DIR", EnvFileVar: "CLAUDE_ENV_FILE",
	Env: []string{
		"CLAUDE_PROJECT_DIR", "CLAUDECODE", "CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_PID",
		"CLAUDE_EFFORT", "AI_AGENT", "CLAUDE_ENV_FILE", "CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA",
	},
	ContextLimit: 10_000,
	Timeout:      10 * time.Minute,
	codec:        claudeCodec{},

	Config: Config{
		HomeVar: "CLAUDE_CONFIG_DIR", HomeDir: ".claude",
		Files: []File{
			{Scope: User, Path: "settings.json", Install: true},
			{Scope: User, Path: "skills/*/SKILL.md", FrontMatter: true},
			{Scope: User, Path: "agents/**/*.md", FrontMatter: true},
			{Scope: Project, Path: ".claude/settings.json", Install: true},
			{Scope: Project, Path: ".claude/skills/*/SKILL.md", FrontMatter: true},
			{Scope: Project, Path: ".claude/agents/**/*.md", FrontMatter: true},
			{Scope: Local, Path: ".claude/settings.local.json", Install: true},
			{Scope: Plugin, Path: "hooks/hooks.json"},
			{Scope: Plugin, Path: ".claude-plugin/plugin.json"},
			{Scope: Plugin, Path: "skills/*/SKILL.md", FrontMatter: true},
			{Scope: Plugin, Path: "agents/**/*.md", FrontMatter: true},
		},
		TimeoutKey: "timeout", TimeoutUnit: time.Second,
		GroupKeys: []string{"matcher", "hooks"},
		HandlerKeys: []string{
			"type", "if", "timeout", "statusMessage", "once", "command", "args", "shell", "async", "asyncRewake",
			"onFailure", "url", "headers", "allowedEnvVars", "server", "tool", "input", "prompt", "model", "continueOnBlock",
		},
		HandlerTypes: claudeTypes[:],
		Shell:        "sh",
	},

	Events: []Event{
		{Name: event.OnPreToolUse, Matches: byTool, Types: claudeTypes[:], Strict: true,
			Can:    blocks | Ask | Approve | Defer | Rewrite | Context,
			Output: []string{"permissionDecision", "permissionDecisionReason", "updatedInput", contextKey}},
		{Name: event.OnPermissionRequest, Matches: byTool, Types: claudeTypes[:], Strict: true,
			Can: Deny | DenyByJSON | Approve | Rewrite, Output: []string{"decision"}},
		{Name: event.OnPermissionDenied, Matches: byTool, Types: claudeTypes[:], Output: []string{"retry"}},
		{Name: event.OnPostToolUse, Matches: byTool, Types: claudeTypes[:],
			Can:    blocks | Feedback | Context | ReplaceOutput,
			Output: []string{contextKey, "updatedToolOutput", "updatedMCPToolOutput", "classifierContext"}},
		{Name: event.OnPostToolUseFailure, Matches: byTool, Types: claudeTypes[:],
			Can: blocks | Feedback | Context, Output: claudeContext[:]},
		{Name: event.OnPostToolBatch, Types: claudeTypes[:], Can: blocks | Context, Output: claudeContext[:]},
		{Name: event.OnPreSkillShellCommand, Matches: byTool, Types: claudeTypes[:], Strict: true,
			Can: blocks | Ask | Approve, Output: claudeDecision[:]},
		{Name: event.OnUserPromptSubmit, Types: claudeTypes[:], Timeout: 30 * time.Second,
			Can: blocks | Context | PlainContext, Output: []string{contextKey, "sessionTitle", "suppressOriginalPrompt"}},
		{Name: event.OnUserPromptExpansion, Matches: "command_name", Types: claudeTypes[:],
			Can: blocks | Context | PlainContext, Output: []string{contextKey, "suppressOriginalPrompt"}},
		{Name: event.OnMessageDisplay, Types: claudeTypes[:3], Timeout: 10 * time.Second, Output: []string{"displayContent"}},
		{Name: event.OnStop, Types: claudeTypes[:], Can: blocks | Context, Output: claudeContext[:]},
		{Name: event.OnStopFailure, Matches: "error", Types: claudeTypes[:3]},
		{Name: event.OnInterrupt, Matches: "source", Types: claudeTypes[:3]},
		{Name: event.OnSubagentStart, Matches: "agent_type", Types: claudeTypes[:3], Can: Context, Output: claudeContext[:]},
		{Name: event.OnSubagentStop, Matches: "agent_type", Types: claudeTypes[:], Can: blocks | Context, Output: claudeContext[:]},
		{Name: event.OnSessionStart, Matches: "source", Values: []string{"startup", "resume", "clear", "compact", "fork"},
			Types: claudeTypes[:2], Can: Context | PlainContext,
			Output: []string{contextKey, "initialUserMessage", "sessionTitle", "watchPaths", "reloadSkills"}},
		{Name: event.OnSessionEnd, Matches: "reason", Types: claudeTypes[:3], Timeout: 1500 * time.Millisecond,
			Values: []string{"clear", "resume", "logout", "prompt_input_exit", "other"}},
		{Name: event.OnSetup, Matches: "trigger", Values: []string{"init", "maintenance"}, Types: claudeTypes[:2],
			Can: Context, Output: claudeContext[:]},
		{Name: event.OnPreCompact, Matches: "trigger", Values: claudeCompacted[:], Types: claudeTypes[:3], Can: blocks | PlainContext},
		{Name: event.OnPostCompact, Matches: "trigger", Values: claudeCompacted[:], Types: claudeTypes[:3]},
		{Name: event.OnPreModelSwitch, Matches: "to_model", Types: claudeTypes[:3], Can: blocks | Ask | Approve, Output: claudeDecision[:]},
		{Name: event.OnPostModelSwitch, Matches: "to_model", Types: claudeTypes[:3], Can: Context, Output: claudeContext[:]},
		{Name: event.OnNotification, Matches: "notification_type", Types: claudeTypes[:3], Can: Context, Output: claudeContext[:]},
		{Name: event.OnTaskCreated, Types: claudeTypes[:], Can: blocksByRun},
		{Name: event.OnTaskCompleted, Types: claudeTypes[:], Can: blocksByRun},
		{Name: event.OnTeammateIdle, Types: claudeTypes[:], Can: blocksByRun},
		{Name: event.OnElicitation, Matches: "mcp_server_name", Types: claudeTypes[:3], Can: blocks, Output: claudeForm[:]},
		{Name: event.OnElicitationResult, Matches: "mcp_server_name", Types: claudeTypes[:3], Can: blocks, Output: claudeForm[:]},
		{Name: event.OnConfigChange, Matches: "source", Types: claudeTypes[:3], Can: blocks,
			Values: []string{"user_settings", "project_settings", "local_settings", "policy_settings", "skills"}},
		{Name: event.OnInstructionsLoaded, Matches: "load_reason", Types: claudeTypes[:3]},
		{Name: event.OnCwdChanged, Types: claudeTypes[:3], Output: claudeWatch[:]},
		{Name: event.OnFileChanged, Matches: "file_path", Types: claudeTypes[:3], Output: claudeWatch[:]},
		{Name: event.OnDirectoryAdded, Matches: "source", Types: claudeTypes[:3]},
		{Name: event.OnWorktreeCreate, Types: claudeTypes[:3], Can: blocksByRun, Output: []string{"worktreePath"}},
		{Name: event.OnWorktreeRemove, Types: claudeTypes[:3]},
	},

	Tools: []Tool{
		{Name: "Bash", Kind: event.ShellTool},
		{Name: "PowerShell", Kind: event.ShellTool},
		{Name: "Monitor", Kind: event.ShellTool},
		{Name: "Read", Kind: event.ReadTool},
		{Name: "Write", Kind: event.WriteTool},
		{Name: "Edit", Kind: event.EditTool},
		{Name: "NotebookEdit", Kind: event.EditTool},
		{Name: "Glob", Kind: event.SearchTool},
		{Name: "Grep", Kind: event.SearchTool},
		{Name: "WebFetch", Kind: event.FetchTool},
		{Name: "WebSearch", Kind: event.FetchTool},
		{Name: "Agent", Kind: event.AgentTool, Aliases: []string{"Task"}},
		{Name: "AskUserQuestion"}, {Name: "Skill"}, {Name: "TodoWrite"}, {Name: "ToolSearch"}, {Name: "LSP"},
		{Name: "TaskCreate"}, {Name: "TaskUpdate"}, {Name: "TaskGet"}, {Name: "TaskList"}, {Name: "TaskOutput"}, {Name: "TaskStop"},
		{Name: "EnterPlanMode"}, {Name: "ExitPlanMode"}, {Name: "EnterWorktree"}, {Name: "ExitWorktree"},
		{Name: "CronCreate"}, {Name: "CronDelete"}, {Name: "CronList"}, {Name: "SendMessage"},
		{Name: "ListMcpResourcesTool"}, {Name: "ReadMcpResourceTool"},
	},
}
