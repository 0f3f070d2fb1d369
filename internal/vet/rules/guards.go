package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookwright-dev/hookwright/internal/host"
)

var asyncGuard = Rule{
	ID: "async-guard", Severity: High, Aspect: Robustness, Deduction: 6, Breaks: true,
	Summary:     "A hook that is written to refuse runs in the background.",
	Consequence: "The host does not wait for its answer, so the refusal stops nothing.",
	Fix:         "Remove async.",
	Bad:         Example{Handler: `{"type": "command", "command": ` + guardCommand + `, "timeout": 5, "async": true}`},
	Hook: func(h *Hook, report Report) {
		rewake := h.Node.Get("asyncRewake")
		// asyncRewake hands the refusal to the model later, which serves every event but those that precede an act.
		if !h.Async || !h.guards() || rewake.True() && !h.BeforeTool() {
			return
		}
		node := h.Node.Get("async")
		if !node.True() {
			node = rewake
		}
		report(h.Config.AtKey(node), "the hook can refuse, but %s is set", node.Key).Advise("Remove %s.", node.Key)
	},
}

// guards reports whether the hook is meant to prevent something.
func (h *Hook) guards() bool {
	return h.Can(host.Deny) && !h.Can(host.Feedback) && (h.Code.Denies || h.FailClosed)
}

var guardDisarmedByDuplicate = Rule{
	ID: "guard-disarmed-by-duplicate", Severity: High, Aspect: Robustness, Deduction: 6, Breaks: true,
	Summary:     "A later handler has the same command as a guard, and is async or lacks its onFailure.",
	Consequence: "Equal commands run once, and the later copy wins with all its fields, so the guard no longer blocks.",
	Fix:         "Delete the later copy, or give it the same fields.",
	Bad: Example{Event: "PreToolUse", Files: []ExampleFile{{".claude/settings.local.json",
		"{\"hooks\": {\"PreToolUse\": [{\"matcher\": \"Bash\", \"hooks\": [\n  {\"type\": \"command\", \"command\": " + guardCommand + ", \"timeout\": 5, \"async\": true}\n]}]}}\n"}}},
	Project: func(p *Project, report Report) {
		p.duplicates(func(earlier, later *Hook) {
			if later.Host.Loading().Duplicates != host.LaterWins || earlier.Async || !earlier.Can(host.Deny) || earlier.Can(host.Feedback) {
				return
			}
			var found *Finding
			switch first := earlier.Place(); {
			case later.Async && (earlier.guards() || earlier.Code.Unread != "" && earlier.BeforeTool()):
				found = report(later.Config.AtKey(cmp.Or(later.Node.Get("async"), later.Node.Get("asyncRewake"))),
					"this async copy replaces the guard at %s:%d", p.Rel(first.Path), first.Line)
			case earlier.FailClosed && !later.FailClosed:
				found = report(later.Place(), "this copy lacks onFailure, and replaces the guard at %s:%d", p.Rel(first.Path), first.Line)
				found.Soften(High).So("Equal commands run once and the later copy wins, so a crash or a timeout now lets the call through.")
			default:
				return
			}
			found.Hooks = []*Hook{earlier, later}
		})
	},
}

var duplicateHook = Rule{
	ID: "duplicate-hook", Severity: Low, Aspect: Modularity, Deduction: 1,
	Summary:     "One file registers the same command twice for the same calls.",
	Consequence: "Depending on the host it runs twice, or one copy is ignored and a change to it has no effect.",
	Fix:         "Keep one copy.",
	Bad:         Example{Group: guardGroup + ",\n  " + guardGroup},
	Project: func(p *Project, report Report) {
		p.duplicates(func(earlier, later *Hook) {
			if earlier.File != later.File {
				return
			}
			found := report(later.Place(), "the same command is registered on line %d", earlier.Place().Line)
			found.So("%s runs only one of the two.", later.Host.Title).Hooks = []*Hook{later}
			if later.Host.Loading().Duplicates == host.AllRun {
				found.So("%s runs it twice.", later.Host.Title)
			}
		})
	},
}

// session names the hooks that are active together on one event. The user's hooks have no root.
type session struct {
	event *host.Event
	root  string
}

// together calls visit for each hook, with the latest earlier one that has the same key and fires on the same call.
func (p *Project) together(key func(*Hook) string, visit func(earlier, later *Hook)) {
	type identity struct {
		session
		key string
	}
	// Comparing a hook with a few predecessors keeps the cost linear.
	const lookBack = 16
	seen := map[identity][]*Hook{}
	for _, scope := range []host.Scope{host.User, host.Project, host.Local, host.Plugin} {
		for _, h := range p.Hooks {
			if h.File.Scope != scope || !h.Loads() || h.File.FrontMatter {
				continue
			}
			id := identity{session{h.Event, h.File.Root}, key(h)}
			if id.key == "" {
				continue
			}
			users := identity{session{event: h.Event}, id.key}
			candidates := seen[id]
			if scope == host.User {
				id, candidates = users, seen[users]
			} else if scope != host.Plugin && len(candidates) < lookBack {
				candidates = slices.Concat(seen[users], candidates)
			}
			for _, earlier := range slices.Backward(candidates[max(0, len(candidates)-lookBack):]) {
				if earlier.overlaps(h) {
					visit(earlier, h)
					break
				}
			}
			seen[id] = append(seen[id], h)
		}
	}
}

func (p *Project) duplicates(visit func(earlier, later *Hook)) {
	p.together(func(h *Hook) string {
		if h.Command == "" {
			return ""
		}
		return strings.Join(append([]string{h.Command, h.If}, h.Args...), "\x00")
	}, visit)
}

func (h *Hook) overlaps(other *Hook) bool {
	return h.Match.All || other.Match.All || h.Matcher == other.Matcher || slices.ContainsFunc(h.Match.Names, other.Match.Matches) ||
		h.Match.Names == nil && slices.ContainsFunc(h.Match.Tools(), other.Match.Selects)
}

var competingRewrites = Rule{
	ID: "competing-rewrites", Severity: Medium, Aspect: Idempotency, Deduction: 2,
	Summary:     "Two hooks can rewrite the arguments of the same call.",
	Consequence: "Both start from the original arguments and the last to finish wins, so one rewrite is lost at random.",
	Fix:         "Make both changes in one hook, or run both as rules of a hookwright policy, which applies them in order.",
	Bad: Example{Script: "quiet.sh", Code: rewriteExample, Group: `{"matcher": "Bash", "hooks": [
    {"type": "command", "command": "sh \"$CLAUDE_PROJECT_DIR/.claude/hooks/quiet.sh\" --quiet", "timeout": 5},
    {"type": "command", "command": "sh \"$CLAUDE_PROJECT_DIR/.claude/hooks/quiet.sh\" --no-color", "timeout": 5}
  ]}`},
	Good: Example{Script: "quiet.sh", Code: rewriteExample, Command: `sh "$CLAUDE_PROJECT_DIR/.claude/hooks/quiet.sh" '--quiet --no-color'`},
	Project: func(p *Project, report Report) {
		p.together(func(h *Hook) string {
			if h.Code.Rewrites && h.Can(host.Rewrite) && !h.Async && !h.Host.Loading().InOrder {
				return "rewrites"
			}
			return ""
		}, func(earlier, later *Hook) {
			if earlier.Command == later.Command && slices.Equal(earlier.Args, later.Args) || earlier.If != "" && later.If != "" && earlier.If != later.If {
				return
			}
			first := earlier.Place()
			report(later.Place(), "the hook at %s:%d rewrites the same calls", p.Rel(first.Path), first.Line).Hooks = []*Hook{earlier, later}
		})
	},
}

const rewriteExample = `#!/bin/sh
# Adds its argument to each command.
command=$(jq -r .tool_input.command)
jq -n --arg command "$command $1" '{hookSpecificOutput: {hookEventName: "PreToolUse", updatedInput: {command: $command}}}'
`
