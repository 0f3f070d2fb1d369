package host

import (
	"path"
	"slices"
	"strings"

	"github.com/hookwright-dev/hookwright/event"
)

// Dialect says how a host reads a matcher. An absent matcher selects everything on every host.
type Dialect struct {
	// All lists the matchers that select everything without being read as a pattern.
	All []string
	// ListMarks is not empty if a matcher made only of letters, digits and these characters is a list of
	// exact names, split at Separators. Any other matcher is a regular expression.
	ListMarks, Separators string
	Syntax                Syntax
	// Anchored is set if a regular expression must match the whole name.
	Anchored bool
	// Exact is set if the matcher is one literal value and never a pattern.
	Exact bool
	// Aliases is set if a matcher is tried on a tool's aliases too.
	Aliases bool
	// SendsAliases is set if the payload names a tool by its first alias. A regular expression is then
	// tried on that name alone.
	SendsAliases bool
	MCP          MCPName
}

// Syntax is a dialect of regular expressions.
type Syntax string

// The syntaxes. Rust's is close to Go's: it has no lookaround and no backreferences.
const (
	JavaScript Syntax = "JavaScript"
	Rust       Syntax = "Rust"
)

// MCPName is how a host names an MCP tool: Prefix, server, Joint, tool. With no Joint it leaves the server out.
type MCPName struct {
	Prefix, Joint string
	// Underscores is set if hyphens and dots in either name become underscores.
	Underscores bool
}

// Of returns the name that matchers see for a server's tool.
func (m MCPName) Of(server, tool string) string {
	if m.Joint == "" {
		return m.Prefix + tool
	}
	return m.fold(m.Prefix + server + m.Joint + tool)
}

func (m MCPName) fold(name string) string {
	if !m.Underscores {
		return name
	}
	return strings.ReplaceAll(strings.ReplaceAll(name, "-", "_"), ".", "_")
}

// Calls reports whether the event is a call of a tool with this name, which is Claude Code's or the
// host's own, and in which * stands for any text.
func Calls(e event.Event, glob string) bool {
	call := event.CallOf(e)
	if call == nil {
		return false
	}
	if call.Kind == event.MCPTool {
		glob = Of(e).Dialect.MCP.fold(glob)
	}
	return named(glob, call.ToolName) || named(glob, call.NativeTool)
}

func named(glob, name string) bool {
	matched, _ := path.Match(glob, name) // A glob that does not parse is a literal name.
	return matched || glob == name
}

// DialectOf returns the matcher rules for one spelling of an event.
func (t *Table) DialectOf(e *Event) *Dialect {
	if e != nil && e.Dialect != nil {
		return e.Dialect
	}
	return &t.Dialect
}

// Names returns the names that a matcher, which is a list or not, is tried on for the tool.
func (d *Dialect) Names(tool *Tool, list bool) []string {
	if d.SendsAliases && !list && len(tool.Aliases) > 0 {
		return tool.Aliases[:1]
	}
	if d.Aliases {
		return append([]string{tool.Name}, tool.Aliases...)
	}
	return []string{tool.Name}
}

// MatchesTools reports whether the event's matcher selects tools by name.
func (e *Event) MatchesTools() bool { return e.Matches == byTool }

// Matcher returns the narrowest matcher that fires on the event for these kinds and names. A name is
// Claude Code's or the host's own, and * stands for any text. An empty matcher must be left out: the
// event then fires for everything. fires is false if the host lacks the event or all of the tools.
func (t *Table) Matcher(name event.Name, kinds []event.ToolKind, names []string) (matcher string, fires bool) {
	facts := t.Event(name)
	if facts == nil {
		return "", false
	}
	if !facts.MatchesTools() || len(kinds)+len(names) == 0 || slices.Contains(names, "*") {
		return "", true
	}
	if facts.WritesAreEdits && (slices.Contains(kinds, event.WriteTool) || slices.Contains(names, "Write")) {
		kinds = append(slices.Clone(kinds), event.EditTool)
	}
	d := t.DialectOf(facts)
	var listed, tried, others []string
	for i := range t.Tools {
		if tool := &t.Tools[i]; slices.ContainsFunc(kinds, tool.Covers) || slices.ContainsFunc(names, tool.answersTo) {
			listed, tried = append(listed, tool.Name), append(tried, d.Names(tool, false)[0])
		}
	}
	if slices.Contains(kinds, event.MCPTool) {
		others = append(others, d.MCP.Of("*", "*"))
	}
	for _, name := range names {
		if glob := d.globFor(name); glob != "" && !slices.Contains(others, glob) {
			others = append(others, glob)
		}
	}
	if list := strings.Join(slices.Concat(listed, others), "|"); list == "" || d.IsList(list) {
		return list, list != ""
	}
	return d.pattern(slices.Concat(slices.Compact(tried), others)), true
}

func (t *Tool) answersTo(glob string) bool {
	return slices.ContainsFunc(append(t.ClaudeNames(), t.Name), func(name string) bool { return named(glob, name) })
}

// globFor translates a name that may go beyond the built-in tools. It returns "" for a built-in tool of any host.
func (d *Dialect) globFor(name string) string {
	if rest, ok := strings.CutPrefix(name, claude.Dialect.MCP.Prefix); ok {
		server, tool, whole := strings.Cut(rest, claude.Dialect.MCP.Joint)
		if !whole {
			tool = "*"
		}
		return d.MCP.Of(server, tool)
	}
	for _, t := range tables {
		if tool := t.Tool(name); tool != nil && tool.Name == name {
			return ""
		}
	}
	return name
}

func (d *Dialect) pattern(globs []string) string {
	patterns := make([]string, len(globs))
	for i, glob := range globs {
		patterns[i] = asRegexp(glob)
	}
	if d.Anchored {
		return strings.Join(patterns, "|")
	}
	return "^(" + strings.Join(patterns, "|") + ")$"
}

// asRegexp does without package regexp, whose start-up every hook would pay for.
func asRegexp(glob string) string {
	var b strings.Builder
	for _, r := range glob {
		switch {
		case r == '*':
			b.WriteByte('.')
		case strings.ContainsRune(`\.+?()|[]{}^$`, r):
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

// IsList reports whether the host reads the matcher as exact names.
func (d *Dialect) IsList(matcher string) bool {
	return d.ListMarks != "" && !strings.ContainsFunc(matcher, func(r rune) bool {
		alphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
		return !alphanumeric && !strings.ContainsRune(d.ListMarks, r)
	})
}
