package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Check runs the rules, and the custom ones of each file's options. It returns one finding for each rule and
// place, in the order of the files' names and lines.
func (p *Project) Check() []*Finding {
	p.rules = All()
	found := make([][]*Finding, len(p.Hooks)+len(p.Files)+1)
	parallel(len(found), func(i int) {
		c := &collector{}
		report := c.report
		for _, c.rule = range p.rules {
			switch {
			case i < len(p.Hooks):
				c.checkHook(p.Hooks[i], report)
			case i < len(found)-1:
				if c.rule.File != nil {
					c.rule.File(p.Files[i-len(p.Hooks)], report)
				}
			case c.rule.Project != nil:
				c.rule.Project(p, report)
			}
		}
		if i < len(p.Hooks) {
			for _, c.rule = range p.Hooks[i].Config.Options.Custom {
				c.checkHook(p.Hooks[i], report)
			}
		}
		found[i] = c.found
	})
	return merge(slices.Concat(found...))
}

type collector struct {
	rule  *Rule
	hook  *Hook
	found []*Finding
}

// checkHook passes over a hook on an unknown event, so that every check can rely on the event's facts.
func (c *collector) checkHook(h *Hook, report Report) {
	if c.hook = h; c.rule.Hook != nil && h.Event != nil && !h.File.Unread {
		c.rule.Hook(h, report)
	}
}

func (c *collector) report(at Place, format string, args ...any) *Finding {
	r := c.rule
	f := &Finding{Rule: r, Place: at, Message: fmt.Sprintf(format, args...), Severity: r.Severity, Breaks: r.Breaks,
		Deduction: r.Deduction, Consequence: r.Consequence, Fix: r.Fix}
	if c.hook != nil {
		f.Hooks = []*Hook{c.hook}
	}
	c.found = append(c.found, f)
	return f
}

// merge keeps the worst of the findings that share a rule and a place, and charges it to the hooks of them all.
func merge(found []*Finding) []*Finding {
	type key struct {
		rule *Rule
		at   Place
	}
	index := make(map[key]int, len(found))
	merged := found[:0]
	for _, f := range found {
		if f.Breaks {
			f.Severity = max(f.Severity, High)
		}
		i, seen := index[key{f.Rule, f.Place}]
		if !seen {
			index[key{f.Rule, f.Place}] = len(merged)
			merged = append(merged, f)
			continue
		}
		hooks := append(merged[i].Hooks, f.Hooks...) //nolint:gocritic // It goes to whichever finding stays.
		if f.Severity > merged[i].Severity {
			merged[i] = f
		}
		merged[i].Hooks = hooks
	}
	slices.SortStableFunc(merged, func(a, b *Finding) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line, cmp.Compare(b.Severity, a.Severity), a.Column-b.Column)
	})
	return merged
}
