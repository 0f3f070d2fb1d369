package matcher_test

import (
	"strings"
	"testing"

	"github.com/hookwright-dev/hookwright/event"
	"github.com/hookwright-dev/hookwright/internal/host"
	"github.com/hookwright-dev/hookwright/internal/host/matcher"
)

// The rows are what the real clients did.
func TestDialects(t *testing.T) {
	for _, c := range []struct {
		host       event.Host
		key, tool  string
		fire, miss []string
	}{
		{event.Claude, "PreToolUse", "Bash",
			[]string{"", "*", "Bash", "Edit,Bash", "Edit, Bash", "Edit | Bash", "^Bash$", "Bas.", "ash$", "Bash*", "Bash(.*)", "^(?!Read).*", "(?<=B)ash", "(?i:bash)"},
			[]string{"bash", "Bas", "Edit Bash", "Edit,Bas.", "Bash(git push*)", "Bash(git *)", "Bash(*)", "(?i)bash", "(?P<n>Bash)", `\ABash`, "[[:alpha:]]+", "**"}},
		{event.Claude, "PreToolUse", "mcp__x__echo", []string{"mcp__x__.*", "mcp__x__*", "mcp__x__echo"}, []string{"mcp__x", "mcp__*__echo"}},
		{event.Claude, "PreToolUse", "Agent", []string{"Task", "^Task$"}, nil},
		{event.Claude, "PreToolUse", "NotebookEdit", []string{".*Edit"}, []string{"Edit"}},
		{event.Claude, "Stop", "Bash", []string{"Read"}, nil},
		{event.Codex, "PreToolUse", "Bash", []string{"", "*", "as.", "Edit|Bash"}, []string{"ash", "exec_command", "Bash(touch*)", "**", "^(?!Read).*"}},
		{event.Codex, "PreToolUse", "apply_patch", []string{"Edit", "Write"}, []string{"Edit, Write"}},
		{event.Copilot, "PreToolUse", "bash", []string{"Bash", "bash", "*", "**", "(?!Read).*"}, []string{"", "Bas", "Bash(touch*)", "Edit, Bash"}},
		{event.Copilot, "preToolUse", "bash", []string{"bash", ".*"}, []string{"Bash", "*", "bas"}},
		{event.Gemini, "BeforeTool", "read_file", []string{"", "*", "file"}, []string{"Read", "^file", "read_file("}},
	} {
		table, err := host.Lookup(c.host)
		if err != nil {
			t.Fatal(err)
		}
		for i, pattern := range append(c.fire, c.miss...) {
			m := matcher.Compile(table, table.EventByKey(c.key), pattern)
			got := m.Matches(c.tool)
			if tool := table.Tool(c.tool); tool != nil {
				got = m.Selects(tool)
			}
			if want := i < len(c.fire); got != want {
				t.Errorf("%s %s: %q on %s gives %v, want %v (%v)", c.host, c.key, pattern, c.tool, got, want, m.Err)
			}
		}
	}
}

func TestAPatternThatBacktracksWithoutEndGivesUp(t *testing.T) {
	claude := host.Claude()
	m := matcher.Compile(claude, claude.Event(event.OnPreToolUse), "^(.*.*.*)*(?=.)(.*)*!$")
	for range 1000 {
		if m.Matches(strings.Repeat("a", 60)) {
			t.Fatal("it matched")
		}
	}
}
