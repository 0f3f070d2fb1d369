package policy

import (
	"cmp"
	"encoding/json"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v4"

	"github.com/hookwright-dev/hookwright/event"
	"github.com/hookwright-dev/hookwright/internal/host"
	"github.com/hookwright-dev/hookwright/internal/text"
)

func (r *Rule) validate(c checker) {
	if strings.TrimSpace(r.Name) == "" {
		c.fail("the rule needs a name")
	}
	r.Label = "rule " + r.Name
	if r.Approve == "false" {
		c.at("approve").fail("approve: false does nothing; remove the rule, or use ask")
	}
	if r.Event == "" && r.Prompt.Source != "" {
		r.Event = event.OnUserPromptSubmit
	}
	r.Event = cmp.Or(r.Event, event.OnPreToolUse)
	if !slices.Contains(event.Names(), r.Event) {
		c.at("event").fail("there is no event %q; %s", r.Event, text.Suggest(string(r.Event), event.Names()))
		return
	}
	switch actions := r.actions(); len(actions) {
	case 0:
		c.fail("the rule needs an action with its text: deny, ask, warn, context, rewrite, approve or run")
	case 1:
		r.checkScope(c)
		r.checkAction(c, actions[0])
	default:
		c.key(string(actions[1])).fail("a rule has one action, and this one has %s and %s", actions[0], actions[1])
	}
}

func (r *Rule) checkScope(c checker) {
	for i, id := range r.Hosts {
		if _, err := host.Lookup(id); err != nil {
			c.at("hosts").item(i).fail("%v", err)
		}
	}
	fields := payloadFields(reflect.TypeOf(event.New(r.Event)).Elem())
	for _, part := range [...]struct{ key, field string }{{"tools", "tool_name"}, {"command", "tool_name"}, {"prompt", "prompt"}} {
		if c.has(part.key) && !slices.Contains(fields, part.field) {
			c.key(part.key).fail("%s has no %s, so the rule would never match", r.Event, part.field)
		}
	}
	if len(r.Paths) > 0 && !slices.Contains(fields, "tool_name") && !slices.Contains(fields, "file_path") {
		c.key("paths").fail("%s names no file, so the rule would never match", r.Event)
	}
	for name := range r.Fields {
		if first, _, _ := strings.Cut(name, "."); !slices.Contains(fields, first) {
			c.at("fields").key(name).fail("%s has no field %q; %s", r.Event, first, text.Suggest(first, fields))
		}
	}
	for i, tool := range r.Tools {
		checkTool(c.at("tools").item(i), tool)
	}
	for i, command := range r.Command {
		r.Words = append(r.Words, splitCommand(c.at("command").item(i), command))
	}
	if len(r.Command) > 0 && len(r.Tools) > 0 && !slices.ContainsFunc(r.Tools, selectsShell) {
		c.key("command").fail("command matches shell calls, which tools leaves out, so the rule would never match")
	}
	r.checkPaths(c.at("paths"))
}

// maxGlobForks bounds the constructs that multiply the cost of a match.
const maxGlobForks = 6

func (r *Rule) checkPaths(c checker) {
	for i, glob := range r.Paths {
		if strings.TrimPrefix(glob, "!") == "" || !doublestar.ValidatePattern(strings.TrimPrefix(glob, "!")) {
			c.item(i).fail("%q is not a valid glob", glob)
		} else if strings.Count(glob, "{")+strings.Count(glob, "**") > maxGlobForks {
			c.item(i).fail("a glob may have %d of ** and {} in all; split it into several", maxGlobForks)
		}
	}
	if len(r.Paths) > 0 && !slices.ContainsFunc(r.Paths, func(glob string) bool { return !strings.HasPrefix(glob, "!") }) {
		c.fail(`paths has only exceptions, so the rule would never match; put "**" first`)
	}
}

func (r *Rule) checkAction(c checker, action Action) {
	can, here := host.Claude().Can(r.Event), c.key(string(action))
	switch {
	case (action == DenyAction || action == AskAction) && !can.Has(host.Deny):
		here.fail("%s cannot be refused; use warn, or an earlier event", r.Event)
	case action == AskAction && !can.Has(host.Ask):
		here.fail("the person cannot be asked on %s; use deny", r.Event)
	case action == ContextAction && can&(host.Context|host.PlainContext) == 0:
		here.fail("no text reaches the model from %s", r.Event)
	case action == ApproveAction && !can.Has(host.Approve):
		here.fail("%s has no permission prompt to skip", r.Event)
	case action == RewriteAction && r.Event != event.OnPreToolUse:
		here.fail("a call can be rewritten only on PreToolUse")
	case len(r.Rewrite.Words) > 0 && len(r.Command) == 0:
		here.fail("a rewrite of words needs a command whose words it replaces")
	case action != RunAction && host.BeforeTool(r.Event) && len(r.Tools)+len(r.Command)+len(r.Paths)+len(r.Fields) == 0:
		here.fail(`this would apply to every call; add tools, command, paths or fields (or tools: ["*"] if you mean it)`)
	}
	if c.has("attempts") && (r.Attempts < 1 || !host.EndsTurn(r.Event)) {
		c.key("attempts").fail("attempts is for Stop and SubagentStop, and is at least 1")
	}
	if action == RunAction {
		r.checkRun(c)
		return
	}
	for _, key := range [...]string{"protocol", "timeout", "may_approve"} {
		if c.has(key) {
			c.key(key).fail("%s goes with run", key)
		}
	}
}

func (r *Rule) checkRun(c checker) {
	if r.OnError == "" && Preventable(r.Event) {
		c.key("run").fail("say what happens if this script fails: on_error: stop (a safety check) or on_error: pass")
	}
	if limit := host.Claude().RunnerTimeout(r.Event); r.Timeout > limit {
		c.at("timeout").fail("a %s hook has %s at most", r.Event, limit)
	}
	if r.Protocol == "native" && len(r.Hosts) != 1 {
		c.at("protocol").fail("a native script speaks one host's protocol; name that host in hosts")
	}
	r.Stops = r.OnError == "stop"
	c.at("run").command(&r.Gate, r.Run)
}

// ToolKinds lists the kinds that a rule's tools can name.
func ToolKinds() []event.ToolKind {
	return []event.ToolKind{event.ShellTool, event.ReadTool, event.WriteTool, event.EditTool, event.SearchTool, event.FetchTool, event.AgentTool, event.MCPTool}
}

// ToolGlob turns an entry of a rule's tools into a pattern for tool names: mcp:a/b is mcp__a__b.
func ToolGlob(tool string) string {
	rest, ok := strings.CutPrefix(tool, "mcp:")
	if !ok {
		return tool
	}
	server, name, _ := strings.Cut(rest, "/")
	return "mcp__" + server + "__" + cmp.Or(name, "*")
}

// KindOf returns the kind that an entry of a rule's tools names, itself or through a host's tool, or "".
func KindOf(tool string) event.ToolKind {
	if slices.Contains(ToolKinds(), event.ToolKind(tool)) {
		return event.ToolKind(tool)
	}
	for _, table := range host.All() {
		if known := table.Tool(tool); known != nil {
			return known.Kind
		}
	}
	return ""
}

func selectsShell(tool string) bool {
	return strings.Contains(tool, "*") || KindOf(tool) == event.ShellTool
}

// checkTool lets an unknown name pass, as hosts gain tools, unless it looks like a slip.
func checkTool(c checker, tool string) {
	var known []string
	for _, kind := range ToolKinds() {
		known = append(known, string(kind))
	}
	for _, table := range host.All() {
		for _, t := range table.Tools {
			known = append(append(known, t.Name), t.Aliases...)
		}
	}
	known = append(known, "MultiEdit")
	_, err := path.Match(tool, "")
	switch near := text.Nearest(tool, known); {
	case tool == "" || tool == "mcp:" || err != nil || strings.ContainsAny(tool, "()|, ^$"):
		c.fail("%q is not a tool's name; list tools one by one, and match arguments with command, paths or fields", tool)
	case strings.ContainsAny(tool, "*:") || strings.HasPrefix(tool, "mcp__") || slices.Contains(known, tool):
	case near != "":
		c.fail("there is no tool %q; did you mean %q?", tool, near)
	}
}

// payloadFields lists the JSON names of an event type's fields.
func payloadFields(t reflect.Type) (names []string) {
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			names = append(names, name)
		}
	}
	return names
}

func (w *Rewrite) decode(c checker) {
	if c.node.Kind == yaml.ScalarNode {
		w.Words = splitCommand(c, c.node.Value)
		return
	}
	var object JSON
	object.decode(c)
	var arguments map[string]json.RawMessage
	if json.Unmarshal([]byte(object), &arguments) == nil {
		w.Arguments = map[string]string{}
		for name, value := range arguments {
			w.Arguments[name] = string(value)
		}
	}
}

func (*Rewrite) schema() *schema { return &schema{Type: []string{"string", "object"}} }
