package shell

import "github.com/hookwright-dev/hookwright/event"

// OptionsFor describes the shell that will run a tool call.
func OptionsFor(call *event.ToolCall, projectDir string, getenv func(string) string) Options {
	return Options{Dir: call.Dir, ProjectDir: projectDir, Getenv: getenv, PowerShell: call.ToolName == "PowerShell"}
}
