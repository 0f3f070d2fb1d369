package rules

import "strings"

// The examples of the rules that read code come in pairs that differ in one place. ⟦bad‖good⟧ marks it.

func bad(e Example) Example { return e.choose(0) }

func good(e Example) Example { return e.choose(1) }

func (e Example) choose(side int) Example {
	pick := func(text string) string {
		before, rest, marked := strings.Cut(text, "⟦")
		if !marked {
			return text
		}
		sides, after, _ := strings.Cut(rest, "⟧")
		return before + strings.SplitN(sides, "‖", 2)[side] + after
	}
	e.Event, e.Command, e.Code = pick(e.Event), pick(e.Command), pick(e.Code)
	return e
}

const (
	// shellReads and the like start a script that has the call's command in a variable.
	shellReads    = "command=$(jq -r '.tool_input.command // empty') || exit 2\n"
	pythonReads   = "import json, sys\n\ncommand = json.load(sys.stdin)[\"tool_input\"][\"command\"]\n"
	nodeReads     = "const event = JSON.parse(require(\"fs\").readFileSync(0, \"utf8\"));\n"
	pythonGuard   = pythonReads + "if command.startswith(\"dropdb \"):\n"
	pythonDeny    = `{"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "Ask a person."}`
	stopsOnce     = "[ \"$(jq -r .stop_hook_active)\" = true ] && exit 0\n"
	testsMustPass = "make test >&2 || { echo \"The tests fail. Fix them.\" >&2; exit 2; }\n"
)
