package host

import "github.com/hookwright-dev/hookwright/event"

// Loading says how a host reads its settings files, and what it does about their defects.
type Loading struct {
	// Grouped hosts take {matcher, hooks: [handler]} under an event, and Flat hosts a bare handler.
	Grouped, Flat bool
	// TypeOptional is set if a handler with no type is a command.
	TypeOptional bool
	// CommandKeys and TimeoutKeys list a handler's fields for its command and its timeout, by precedence.
	CommandKeys, TimeoutKeys []string
	// ExecKey is the field that names a program which, given args, starts without a shell.
	ExecKey string
	// OnFailure lists the values of a handler's onFailure field.
	OnFailure []string
	// TopKeys, if set, lists the only top-level keys of a JSON file. Any other costs the file.
	TopKeys []string
	// Typed lists other settings whose wrong JSON type costs the file.
	Typed []Setting
	// Comments, TrailingCommas and BOM say what the host does with a JSON file that has them.
	Comments, TrailingCommas, BOM Tolerance
	// DisableKey is the top-level switch that, when true, turns all hooks off.
	DisableKey string
	Duplicates Duplicates
	// Manifest is the file that marks a plugin's root. PluginVar names that root in a command.
	Manifest, PluginVar string
	// Unread lists files that people put hooks in, and that the host does not read in a project.
	Unread []string
	// FollowsCd is set if a hook starts in the agent's current folder, which need not be the project's root.
	FollowsCd bool
	// Dialect applies to matchers. ClaudeKeyDialect, if set, replaces it under Claude Code's event names.
	Dialect, ClaudeKeyDialect Dialect
	// Borrows lists the scopes of Claude Code's settings files that the host also reads.
	Borrows []Scope
	// BorrowsStrictly is set if one entry that the host does not support costs a borrowed file all its hooks.
	BorrowsStrictly bool
}

// Setting is a top-level key with its JSON type: object, array, string, number or boolean.
type Setting struct{ Key, Type string }

// Tolerance is a host's answer to a departure from strict JSON.
type Tolerance uint8

// The tolerances.
const (
	// Untested means that the host was not run on it, and that its documents are silent.
	Untested Tolerance = iota
	Accepts
	Rejects
)

// Duplicates says what a host does with one command registered twice on an event.
type Duplicates uint8

// The treatments of duplicates.
const (
	AllRun Duplicates = iota
	// IdenticalOnce runs equal entries once.
	IdenticalOnce
	// LaterWins keeps, of the handlers with equal command, args and if, only the last one with all its fields.
	LaterWins
)

// Dialect is a host's language of matchers. Package matcher implements it.
type Dialect struct {
	// ListChars are the characters, besides letters, digits and _, of a matcher that lists exact names.
	ListChars string
	// Linear is set if the regex engine has no lookaround or backreferences. Otherwise it is JavaScript's.
	Linear bool
	// Anchored is set if a regex must match the whole name.
	Anchored bool
	// Everything lists the matchers that match all, besides an absent one.
	Everything []string
	// ClaudeNames is set if a tool also answers to its name in Claude Code.
	ClaudeNames bool
}

// Loading returns how the host reads its settings.
func (t *Table) Loading() *Loading {
	switch t.ID {
	case event.Copilot:
		return &copilotLoading
	case event.Codex:
		return &codexLoading
	case event.Gemini:
		return &geminiLoading
	case event.Cursor:
		return &cursorLoading
	}
	return &claudeLoading
}

var claudeLoading = Loading{
	Grouped: true, CommandKeys: []string{"command"}, TimeoutKeys: []string{"timeout"}, ExecKey: "command",
	Typed: []Setting{
		{"permissions", "object"}, {"env", "object"}, {"model", "string"}, {"statusLine", "object"},
		{"disableAllHooks", "boolean"}, {"enabledPlugins", "object"}, {"includeCoAuthoredBy", "boolean"},
		{"cleanupPeriodDays", "number"}, {"outputStyle", "string"}, {"enableAllProjectMcpServers", "boolean"},
	},
	OnFailure: []string{"block", "continue"},
	Comments:  Rejects, TrailingCommas: Rejects,
	DisableKey: "disableAllHooks", Duplicates: LaterWins,
	Manifest: ".claude-plugin/plugin.json", PluginVar: "CLAUDE_PLUGIN_ROOT",
	Unread:    []string{".claude/hooks/hooks.json", ".claude/hooks.json"},
	FollowsCd: true,
	Dialect:   Dialect{ListChars: "|,- ", Everything: []string{"", "*"}},
}

var copilotLoading = Loading{
	Grouped: true, Flat: true, TypeOptional: true,
	CommandKeys: []string{"exec", "bash", "command", "powershell"}, TimeoutKeys: []string{"timeoutSec", "timeout"}, ExecKey: "exec",
	DisableKey: "disableAllHooks", PluginVar: "PLUGIN_ROOT",
	Dialect:          Dialect{Anchored: true},
	ClaudeKeyDialect: Dialect{Anchored: true, Everything: []string{"*", "**"}, ClaudeNames: true},
	Borrows:          []Scope{Project, Local}, BorrowsStrictly: true,
}

var codexLoading = Loading{
	Grouped: true, CommandKeys: []string{"command"}, TimeoutKeys: []string{"timeout"},
	TopKeys:  []string{"hooks", "description"},
	Manifest: ".codex-plugin/plugin.json", PluginVar: "PLUGIN_ROOT",
	FollowsCd: true,
	Dialect:   Dialect{ListChars: "|", Linear: true, Everything: []string{"", "*"}},
}

var geminiLoading = Loading{
	Grouped: true, CommandKeys: []string{"command"}, TimeoutKeys: []string{"timeout"},
	Duplicates: IdenticalOnce,
	Manifest:   "gemini-extension.json", PluginVar: "extensionPath",
	Dialect: Dialect{Everything: []string{"", "*"}},
}

var cursorLoading = Loading{
	Flat: true, TypeOptional: true, CommandKeys: []string{"command"}, TimeoutKeys: []string{"timeout"},
	Manifest: ".cursor-plugin/plugin.json", PluginVar: "CURSOR_PLUGIN_ROOT",
	Dialect:          Dialect{Everything: []string{"", "*"}},
	ClaudeKeyDialect: Dialect{Everything: []string{"", "*"}, ClaudeNames: true},
	Borrows:          []Scope{User, Project, Local},
}
