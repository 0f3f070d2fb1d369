package registration

import (
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hookwright-dev/hookwright/event"
	"github.com/hookwright-dev/hookwright/internal/dirs"
	"github.com/hookwright-dev/hookwright/internal/host"
)

// Need is an event that the runner must get. On an event about a tool, it is needed for the tools of
// these kinds and names, or for all tools if AllTools is set or neither is given.
type Need struct {
	Event    event.Name
	AllTools bool
	Kinds    []event.ToolKind
	// Tools holds Claude Code's names or a host's own. A * stands for any text, as in "mcp__github__*".
	Tools []string
}

// Patterns returns the host's names for the needed tools, as regular expressions, and whether the need
// cannot or should not be narrowed. With neither, the host has none of the tools.
func (n Need) Patterns(t *host.Table) (patterns []string, all bool) {
	facts := t.Event(n.Event)
	if facts == nil {
		return nil, false
	}
	if facts.Matches != "tool_name" || n.AllTools || len(n.Kinds)+len(n.Tools) == 0 || slices.Contains(n.Tools, "*") {
		return nil, true
	}
	for _, tool := range t.Tools {
		if slices.Contains(n.Kinds, tool.Kind) || slices.ContainsFunc(n.Tools, func(name string) bool { return selects(name, tool) }) {
			patterns = append(patterns, regexp.QuoteMeta(tool.Name))
		}
	}
	names := slices.Clone(n.Tools)
	if slices.Contains(n.Kinds, event.MCPTool) {
		names = append(names, "mcp__*")
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if !builtIn(name) {
			patterns = append(patterns, strings.ReplaceAll(regexp.QuoteMeta(name), `\*`, ".*"))
		}
	}
	return patterns, false
}

func selects(pattern string, tool host.Tool) bool {
	return slices.ContainsFunc(append([]string{tool.Name, tool.As}, tool.Aliases...), func(name string) bool {
		matched, _ := path.Match(pattern, name)
		return matched && name != ""
	})
}

// builtIn reports whether any host has a tool of this name.
func builtIn(name string) bool {
	return slices.ContainsFunc(host.All(), func(t *host.Table) bool { return t.Tool(name) != nil })
}

// Matcher returns the narrowest matcher that gives the runner the needed calls, or "" if it takes them
// all. ok is false if the host has no such event or none of the tools.
func (n Need) Matcher(t *host.Table) (matcher string, ok bool) {
	patterns, all := n.Patterns(t)
	matcher = strings.Join(patterns, "|")
	if strings.ContainsAny(matcher, `.\`) {
		matcher = "^(" + matcher + ")$"
	}
	return matcher, all || len(patterns) > 0
}

// covers reports whether a matcher selects every tool that a pattern does.
func covers(matcher, pattern string) bool {
	if matcher == "" || matcher == "*" || matcher == ".*" {
		return true
	}
	if inner, wrapped := strings.CutPrefix(matcher, "^("); wrapped {
		matcher = strings.TrimSuffix(inner, ")$")
	}
	for _, have := range strings.FieldsFunc(matcher, func(r rune) bool { return r == '|' || r == ',' }) {
		have = strings.Trim(have, " ^$")
		if prefix, open := strings.CutSuffix(have, ".*"); have == pattern || open && strings.HasPrefix(pattern, prefix) {
			return true
		}
	}
	return false
}

// Gap is a need that the installed entries do not meet.
type Gap struct {
	Event event.Name
	// Tools lists the uncovered tools in the host's spelling. It is empty if all of the event is needed.
	Tools []string
}

func (g Gap) String() string {
	if len(g.Tools) == 0 {
		return string(g.Event)
	}
	return string(g.Event) + " for " + strings.Join(g.Tools, ", ")
}

// Installed returns the host's settings files that hold an entry of the runner. The error names the files
// that could not be read; the others are returned all the same.
func Installed(t *host.Table, env dirs.Env, project string) ([]File, error) {
	var installed []File
	var errs []error
	for _, scope := range Scopes(t) {
		f, err := Load(t, scope, env, project)
		if errs = append(errs, err); len(f.Entries) > 0 {
			installed = append(installed, f)
		}
	}
	return installed, errors.Join(errs...)
}

// Missing compares what is installed, in all scopes together, with what is needed. A need that the host
// cannot serve at all is no gap, since installing would not close it. The error is that of [Installed].
func Missing(t *host.Table, env dirs.Env, project string, needs []Need) ([]Gap, error) {
	installed, err := Installed(t, env, project)
	var gaps []Gap
	for _, need := range needs {
		covered := func(pattern string) bool {
			return slices.ContainsFunc(installed, func(f File) bool {
				return slices.ContainsFunc(f.Entries, func(e Entry) bool {
					facts := t.EventByKey(e.Key)
					return facts != nil && facts.Name == need.Event && !e.Disarmed && (facts.Matches == "" || covers(e.Matcher, pattern))
				})
			})
		}
		patterns, all := need.Patterns(t)
		if patterns = slices.DeleteFunc(patterns, covered); len(patterns) > 0 || all && !covered(".*") {
			gaps = append(gaps, Gap{need.Event, patterns})
		}
	}
	return gaps, err
}
