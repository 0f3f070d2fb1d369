package rules

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hookwright-dev/hookwright/internal/settings"
)

// ignoreMark starts a suppression: hookwright-ignore RULE[,RULE]: REASON.
const ignoreMark = "hookwright-ignore"

type suppression struct {
	rules  []string
	reason string
}

func parseSuppression(line string) (suppression, bool) {
	_, rest, ok := strings.Cut(line, ignoreMark)
	rest = strings.ReplaceAll(strings.TrimLeft(rest, ": \t"), ", ", ",\x00")
	end := strings.IndexAny(rest+" ", " \t\r\n:\"")
	ids, reason := strings.ReplaceAll(rest[:end], "\x00", ""), strings.ReplaceAll(rest[end:], "\x00", " ")
	return suppression{strings.Split(ids, ","), strings.Trim(reason, " \t\r\n:-*/\",")}, ok
}

// Suppressed returns the reason that a mark gives for ignoring the finding, or "". The mark is on the
// finding's line or alone on the one above; in a settings file, also in a string of its handler or group.
func (f *Finding) Suppressed(lines *settings.Lines) string {
	var marks []string
	if line := lines.Line(f.Line); len(line) < 1000 && (len(f.Hooks) == 0 || f.Path != f.Hooks[0].File.Path || !f.Hooks[0].File.IsJSON() || f.Hooks[0].Command == "") {
		marks = append(marks, string(line))
		if above := bytes.TrimSpace(lines.Line(f.Line - 1)); len(above) > 0 && strings.ContainsRune("#/*", rune(above[0])) {
			marks = append(marks, string(above))
		}
	}
	for _, h := range f.Hooks[:min(len(f.Hooks), 1)] {
		for _, n := range h.notes() {
			marks = append(marks, n.Text)
		}
	}
	for _, mark := range marks {
		if s, ok := parseSuppression(mark); ok && slices.Contains(s.rules, f.Rule.ID) && s.reason != "" && f.Rule != &badSuppression {
			return s.reason
		}
	}
	return ""
}

// notes returns the strings of the hook's handler and group that hold a mark.
func (h *Hook) notes() []*settings.Node {
	var notes []*settings.Node
	for _, object := range []*settings.Node{h.Node, h.GroupNode} {
		for i := 0; object != nil && i < len(object.Items); i++ {
			if n := object.Items[i]; strings.Contains(n.Text, ignoreMark) {
				notes = append(notes, n)
			}
		}
	}
	return notes
}

var badSuppression = Rule{
	ID: "bad-suppression", Severity: Low, Aspect: Practices,
	Summary:     "A hookwright-ignore mark gives no reason, or names no rule.",
	Consequence: "The mark has no effect.",
	Fix:         "Write hookwright-ignore RULE: REASON.",
	Bad:         Example{Handler: `{"type": "command", "command": ` + guardCommand + `, "description": "hookwright-ignore no-timeout"}`},
	Good:        Example{Handler: `{"type": "command", "command": ` + guardCommand + `, "description": "hookwright-ignore no-timeout: it waits for a person"}`},
	Hook: func(h *Hook, report Report) {
		check := func(at Place, line string) {
			s, _ := parseSuppression(line)
			for _, id := range s.rules {
				if !slices.ContainsFunc(slices.Concat(h.Project.rules, h.Config.Options.Custom), func(r *Rule) bool { return r.ID == id }) {
					report(at, "there is no rule %s", quoted(id))
				}
			}
			if s.reason == "" {
				report(at, "the suppression gives no reason")
			}
		}
		for _, n := range h.notes() {
			check(h.Config.At(n), n.Text)
		}
		for _, source := range h.Code.Sources {
			if !bytes.Contains(source.Data, []byte(ignoreMark)) {
				continue
			}
			number := 0
			for line := range bytes.Lines(source.Data) {
				if number++; bytes.Contains(line, []byte(ignoreMark)) {
					check(Place{source.Path, number, 1}, string(line))
				}
			}
		}
	},
}
