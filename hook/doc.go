// Package hook turns Go functions into hooks for Claude Code, Copilot CLI, Codex, Gemini CLI and Cursor.
//
// [On] makes a handler from a function that takes a typed event. [Main] serves handlers as a command
// hook; the same handlers serve HTTP hooks through hookhttp and in-process callbacks through agent.
//
// The package answers in the calling host's dialect and before its timeout. A handler that panics, fails
// or hangs is treated as its [Failure] policy says, and never as the host would treat a crash.
package hook
