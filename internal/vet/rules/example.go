package rules

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"

	"github.com/hookwright-dev/hookwright/internal/host"
)

// Example is a tiny Claude Code project, of which it states only what matters. The rest is sound: one hook
// on PreToolUse for Bash, which runs .claude/hooks/guard.sh.
type Example struct {
	Event, Matcher string
	// Script is a file name in .claude/hooks. It holds Code, and the hook runs it instead.
	Script, Code string
	// Command replaces the hook's command, Handler its handler's JSON, and Group its group's JSON.
	Command, Handler, Group string
	// Files are added, or replace those of the same path. One that starts with #! is executable.
	Files []ExampleFile
}

// ExampleFile is a file of an [Example].
type ExampleFile struct{ Path, Text string }

const (
	exampleSettings = ".claude/settings.json"
	guardCommand    = `"\"$CLAUDE_PROJECT_DIR/.claude/hooks/guard.sh\""`
	guardHandler    = `{"type": "command", "command": ` + guardCommand + `, "timeout": 5}`
	guardGroup      = `{"matcher": "Bash", "hooks": [` + guardHandler + `]}`
	guardScript     = `#!/bin/sh
# PreToolUse on Bash: refuses terraform destroy. Reads the hook's JSON on stdin; exit 2 denies.
command=$(jq -r '.tool_input.command // empty') || exit 2
case $command in
"terraform destroy"*)
  echo "Blocked: terraform destroy needs a person." >&2
  exit 2
  ;;
esac
`
)

func (e Example) event() string { return cmp.Or(e.Event, "PreToolUse") }

func (e Example) handler() string {
	command := guardCommand
	if e.Script != "" {
		launcher := "node"
		switch path.Ext(e.Script) {
		case ".py":
			launcher = "python3"
		case ".sh":
			launcher = "bash"
		}
		command = strconv.Quote(launcher + ` "$CLAUDE_PROJECT_DIR/.claude/hooks/` + e.Script + `"`)
	}
	if e.Command != "" {
		command = strconv.Quote(e.Command)
	}
	return cmp.Or(e.Handler, `{"type": "command", "command": `+command+`, "timeout": 5}`)
}

func (e Example) settings() string {
	matcher := e.Matcher
	if facts := host.Claude().EventByKey(e.event()); facts == nil || facts.MatchesTools() {
		matcher = cmp.Or(matcher, "Bash")
	}
	if matcher != "" {
		matcher = fmt.Sprintf(`"matcher": %q, `, matcher)
	}
	group := cmp.Or(e.Group, "{"+matcher+"\"hooks\": [\n    "+e.handler()+"\n  ]}")
	return fmt.Sprintf("{\"hooks\": {%q: [\n  %s\n]}}\n", e.event(), group)
}

// Shown returns the files that a reader needs to see.
func (e Example) Shown() []ExampleFile {
	var shown []ExampleFile
	if e.Event+e.Matcher+e.Command+e.Handler+e.Group != "" || e.Script == "" && e.Files == nil {
		shown = append(shown, ExampleFile{exampleSettings, e.settings()})
	}
	if e.Script != "" {
		shown = append(shown, ExampleFile{".claude/hooks/" + e.Script, e.Code})
	}
	return append(shown, e.Files...)
}

// Tree returns the whole project. Of two files with one path, the later counts.
func (e Example) Tree() []ExampleFile {
	return slices.Concat([]ExampleFile{{exampleSettings, e.settings()}, {".claude/hooks/guard.sh", guardScript}}, e.Shown())
}
