package host

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/hookwright-dev/hookwright/event"
)

// arguments are the fields, in Claude Code's spelling, that a call's summary is made from.
type arguments struct {
	Command      string `json:"command"`
	FilePath     string `json:"file_path"`
	NotebookPath string `json:"notebook_path"`
	Path         string `json:"path"`
	Content      string `json:"content"`
	NewString    string `json:"new_string"`
	NewSource    string `json:"new_source"`
}

// summarise derives a call's kind, command, paths and text from its name and arguments, which must
// already have Claude Code's spelling.
func summarise(call *event.ToolCall, cwd string) error {
	call.NativeTool = cmp.Or(call.NativeTool, call.ToolName)
	if rest, ok := strings.CutPrefix(call.ToolName, "mcp__"); ok {
		server, _, _ := strings.Cut(rest, "__")
		call.Kind, call.MCPServer.Name = event.MCPTool, cmp.Or(call.MCPServer.Name, server)
		return nil
	}
	tool := claude.Tool(call.ToolName)
	if tool == nil || tool.Kind == "" {
		return nil
	}
	call.Kind = tool.Kind
	if len(call.ToolInput) == 0 {
		return nil
	}
	var args arguments
	if err := json.Unmarshal(call.ToolInput, &args); err != nil {
		return fmt.Errorf("the arguments of %s: %w", call.ToolName, err)
	}
	if call.Kind == event.ShellTool {
		call.Command, call.Dir = args.Command, cmp.Or(call.Dir, cwd)
	} else if path := cmp.Or(args.FilePath, args.NotebookPath, args.Path); path != "" {
		call.Paths = []string{absolute(path, cwd)}
	}
	call.Text = cmp.Or(args.Content, args.NewString, args.NewSource)
	return nil
}

// absolute leaves a path that starts with ~ for the reader to expand.
func absolute(path, cwd string) string {
	if filepath.IsAbs(path) || path == "~" || strings.HasPrefix(path, "~/") {
		return filepath.Clean(path)
	}
	return filepath.Join(cwd, path)
}

// Rewritten returns a copy of a before-tool event with other arguments, so that they can be judged too.
func Rewritten(e event.Event, input json.RawMessage) (event.Event, error) {
	var changed event.ToolEvent
	switch e := e.(type) {
	case *event.PreToolUse:
		changed = new(*e)
	case *event.PermissionRequest:
		changed = new(*e)
	case *event.PreSkillShellCommand:
		changed = new(*e)
	default:
		return nil, fmt.Errorf("a %s hook cannot rewrite a call", e.Base().Name)
	}
	if !isObject(input) {
		return nil, fmt.Errorf("the rewritten arguments are not a JSON object")
	}
	changed.Call().ToolInput = input
	return changed, summarise(changed.Call(), e.Base().Cwd)
}
