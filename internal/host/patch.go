package host

import (
	"strconv"
	"strings"

	"github.com/hookwright-dev/hookwright/event"
)

const (
	patchTool = "apply_patch"
	// patchArg holds a patch's whole text, beside the arguments for its first file.
	patchArg = "patch"
)

// change is what a patch does to one file.
type change struct {
	path string
	// whole is set if the file is created or deleted, not edited.
	whole bool
	// gone is set if there is no such file afterwards.
	gone          bool
	before, after []string
	added         []string
}

// parsePatch is as lenient as the hosts, which trim a header line. A file that moves is two changes.
func parsePatch(patch, cwd string) []change {
	var changes []change
	for line := range strings.Lines(patch) {
		line = strings.TrimRight(line, "\r\n")
		verb, path := patchHeader(line)
		last := len(changes) - 1
		switch {
		case verb != "":
			if verb == "Move to" && last >= 0 {
				changes[last].whole, changes[last].gone = true, true
			}
			changes = append(changes, change{path: absolute(path, cwd), whole: verb == "Add File" || verb == "Delete File", gone: verb == "Delete File"})
		case last >= 0:
			changes[last].take(line)
		}
	}
	return changes
}

func patchHeader(line string) (verb, path string) {
	rest, ok := strings.CutPrefix(strings.TrimSpace(line), "*** ")
	if !ok {
		return "", ""
	}
	verb, path, _ = strings.Cut(rest, ":")
	if path = strings.TrimSpace(path); path != "" && (verb == "Add File" || verb == "Update File" || verb == "Delete File" || verb == "Move to") {
		return verb, path
	}
	return "", ""
}

func (c *change) take(line string) {
	if line == "" {
		line = " "
	}
	switch mark, text := line[0], line[1:]; {
	case mark == '+':
		c.after, c.added = append(c.after, text), append(c.added, text)
	case c.whole:
	case mark == '-':
		c.before = append(c.before, text)
	case mark == ' ':
		c.before, c.after = append(c.before, text), append(c.after, text)
	}
}

func lines(list []string) string {
	if len(list) == 0 {
		return ""
	}
	return strings.Join(list, "\n") + "\n"
}

// asCall spells the change as the Write or Edit that Claude Code would make. A deletion writes nothing.
func (c *change) asCall() (name string, args object) {
	if c.whole {
		return "Write", object{"file_path": raw(c.path), "content": raw(lines(c.after))}
	}
	return "Edit", object{"file_path": raw(c.path), "old_string": raw(lines(c.before)), "new_string": raw(lines(c.after))}
}

// fromPatch makes the call that stands for a whole patch. A patch that names no file changes none.
func fromPatch(call *event.ToolCall, patch, cwd string) {
	changes, args := parsePatch(patch, cwd), object{}
	if len(changes) > 0 {
		call.ToolName, args = changes[0].asCall()
	}
	args[patchArg] = raw(patch)
	call.ToolInput, call.Kind = raw(args), claude.Tool(call.ToolName).Kind
	summarisePatch(call, changes)
}

func summarisePatch(call *event.ToolCall, changes []change) {
	var added []string
	call.Paths = make([]string, len(changes))
	for i, c := range changes {
		call.Paths[i], added = c.path, append(added, c.added...)
	}
	call.Text = lines(added)
}

// Parts returns the events that Claude Code would raise in place of e: e itself, or for a patch one Write
// or Edit for each file. The whole patch has every path and all new text, but only its first file's name
// and arguments, so whatever reads those must get each part. After the call, files that are gone are left out.
func Parts(e event.Event) []event.Event {
	whole := event.CallOf(e)
	if whole == nil || whole.NativeTool != patchTool || copyOf(e) == nil {
		return []event.Event{e}
	}
	args, _ := parseObject(whole.ToolInput)
	changes := parsePatch(args.text(patchArg), e.Base().Cwd)
	if len(changes) == 0 {
		return []event.Event{e}
	}
	var parts []event.Event
	for i, c := range changes {
		if c.gone && e.Base().Name == event.OnPostToolUse {
			continue
		}
		part := copyOf(e)
		call := part.Call()
		name, args := c.asCall()
		call.ToolName, call.ToolInput, call.Kind = name, raw(args), claude.Tool(name).Kind
		summarisePatch(call, changes[i:i+1])
		if i > 0 && call.ToolUseID != "" {
			call.ToolUseID += "/" + strconv.Itoa(i)
		}
		parts = append(parts, part)
	}
	return parts
}
