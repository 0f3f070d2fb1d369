package transcript

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hookwright-dev/hookwright/event"
)

// codex keeps sessions/YEAR/MONTH/DAY/rollout-TIME-THREAD.jsonl, one for each session and each subagent.
type codex struct{}

const codexRollouts = "*/*/*/rollout-*.jsonl"

func (codex) patterns(string) []string {
	return []string{"sessions/" + codexRollouts, "archived_sessions/rollout-*.jsonl"}
}

// relatives are the rollouts that started no earlier than this one.
func (codex) relatives(f *File) []string {
	return slices.DeleteFunc(glob(filepath.Join(filepath.Dir(f.Path), "../../.."), codexRollouts), func(path string) bool { return path < f.Path })
}

func (codex) header(f *File, line gjson.Result) bool {
	meta := line.Get("payload")
	thread := text(meta, "id")
	if f.Session, f.Cwd = cmp.Or(text(meta, "session_id"), thread), text(meta, "cwd"); f.Session != thread {
		f.AgentID, f.AgentType = thread, cmp.Or(text(meta, "source.subagent.thread_spawn.agent_role"), "default")
	}
	return true
}

func (codex) line(r *reader, line string) {
	record := gjson.Parse(line)
	switch record.Get("type").Str {
	case "turn_context":
		r.cwd = cmp.Or(text(record, "payload.cwd"), r.cwd)
	case "event_msg":
		if item := record.Get("payload.item"); r.open[item.Get("id").Str] != nil && record.Get("payload.type").Str == "item_completed" {
			r.end(item.Get("id").Str, codexStatus(item.Get("status").Str), int(item.Get("exit_code").Int()), record.Get("timestamp"))
		}
	case "response_item":
		codexItem(r, record.Get("payload"), record.Get("timestamp"))
	}
}

func codexItem(r *reader, item, when gjson.Result) {
	switch kind := item.Get("type").Str; kind {
	case "custom_tool_call":
		r.start(item.Get("call_id").Str, item.Get("name").Str, item.Get("input"), when)
	case "function_call":
		codexFunction(r, item, when)
	case "function_call_output", "custom_tool_call_output":
		if id := item.Get("call_id").Str; r.open[id] != nil {
			if outcome, status := codexOutput(cmp.Or(item.Get("output").Str, item.Get("output.0.text").Str)); outcome != Unfinished {
				r.end(id, outcome, status, when)
			}
		}
	}
}

// codexFunction gives a call the name and arguments that hooks get, which are not the model's.
func codexFunction(r *reader, item, when gjson.Result) {
	id, name, args := item.Get("call_id").Str, item.Get("name").Str, item.Get("arguments")
	if namespace := item.Get("namespace").Str; strings.HasPrefix(namespace, r.file.Host.Dialect.MCP.Prefix) {
		name = strings.TrimSuffix(namespace, "__") + "__" + name
	}
	if name != "exec_command" && name != "shell_command" {
		r.start(id, name, args, when)
		return
	}
	shell := gjson.Parse(args.Str)
	command := cmp.Or(shell.Get("cmd").Raw, shell.Get("command").Raw, `""`)
	c := r.start(id, "Bash", gjson.Parse(`{"command":`+command+`}`), when)
	if dir := text(shell, "workdir"); c != nil && c.Kind == event.ShellTool && dir != "" {
		if c.Dir = dir; !filepath.IsAbs(dir) {
			c.Dir = filepath.Join(c.Cwd, dir)
		}
	}
}

func codexStatus(status string) Outcome {
	switch status {
	case "completed", "":
		return Succeeded
	case "declined":
		return Denied
	}
	return Failed
}

// codexOutput reads the lines that the client puts before a tool's own output.
func codexOutput(output string) (Outcome, int) {
	switch {
	case hasAnyPrefix(output, "Command blocked by", "Tool call blocked by", "exec command rejected", "patch rejected", "user rejected"):
		return Denied, 0
	case hasAnyPrefix(output, "unsupported call", "unsupported custom tool call", "failed to parse function arguments"):
		return Invalid, 0
	case hasAnyPrefix(output, "apply_patch verification failed", "exec_command failed", "unable to locate image"):
		return Failed, 0
	case strings.HasPrefix(output, "aborted"):
		return Interrupted, 0
	}
	head, _, _ := strings.Cut(output, "\nOutput:")
	for line := range strings.Lines(head) {
		if strings.HasPrefix(line, "Process running with session ID") {
			return Unfinished, 0
		}
		if status := cmp.Or(numberAfter(line, "Process exited with code "), numberAfter(line, "Exit code: ")); status != 0 {
			return Failed, status
		}
	}
	return Succeeded, 0
}
