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
		switch {
		case i < len(p.Hooks):
			c.checkHook(p.Hooks[i])
		case i < len(found)-1:
			for _, c.rule = range p.rules {
				if c.rule.File != nil {
					c.rule.File(p.Files[i-len(p.Hooks)], c.report)
				}
			}
		default:
			for _, c.rule = range p.rules {
				if c.rule.Project != nil {
					c.rule.Project(p, c.report)
				}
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
func (c *collector) checkHook(h *Hook) {
	defer func() {
		if fault := recover(); fault != nil {
			h.fault = fmt.Sprint(fault)
		}
		if c.rule = &unreadableFile; h.fault != "" {
			c.report(h.Place(), "vet failed on this hook: %s", h.fault).Advise("This is a defect of hookwright's. Please report it.")
		}
	}()
	if c.hook = h; h.Event == nil || h.fault != "" {
		return
	}
	report := c.report
	for _, list := range [...][]*Rule{h.Project.rules, h.Config.Options.Custom} {
		for _, c.rule = range list {
			if c.rule.Hook != nil {
				c.rule.Hook(h, report)
			}
		}
	}
	// Entries in a file that is never read will change when they move. Their scripts will not.
	if h.File.Unread {
		c.found = slices.DeleteFunc(c.found, func(f *Finding) bool { return f.Path == h.File.Path })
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
		secrets := merged[i].Secrets
		for _, value := range f.Secrets {
			if !slices.Contains(secrets, value) {
				secrets = append(secrets, value)
			}
		}
		if f.Severity > merged[i].Severity {
			merged[i] = f
		}
		merged[i].Hooks, merged[i].Secrets = hooks, secrets
	}
	slices.SortStableFunc(merged, func(a, b *Finding) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line, cmp.Compare(b.Severity, a.Severity), a.Column-b.Column)
	})
	return merged
}
