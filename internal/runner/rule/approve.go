package rule

import (
	"path/filepath"
	"slices"

	"github.com/hookwright-dev/hookwright/event"
	"github.com/hookwright-dev/hookwright/internal/policy"
	"github.com/hookwright-dev/hookwright/internal/shell"
)

// approve skips the host's prompt only if approve rules cover everything that the call does. Where a
// deny should match generously, an approval must match strictly.
func (s *set) approve(r *policy.Rule, e event.Event) event.Outcome {
	// Handlers run concurrently, so this one works on a subject of its own.
	own := &set{Scene: s.Scene}
	var rules []*policy.Rule
	for _, other := range s.approvals {
		if own.matches(other, e) && s.Policy.Standing(other) == policy.InForce {
			rules = append(rules, other)
		}
	}
	if !own.allCovered(rules, e) {
		return event.Outcome{}
	}
	if r.Approve == "true" {
		return event.Outcome{Decision: event.Approve}
	}
	return event.Outcome{Decision: event.Approve, Reason: said(r, r.Approve)}
}

func (s *set) allCovered(rules []*policy.Rule, e event.Event) bool {
	if analysis := s.Shell(event.CallOf(e)); analysis != nil {
		return analysis.Certain() && !slices.ContainsFunc(analysis.Invocations, func(inv *shell.Invocation) bool {
			return !s.invocationCovered(rules, inv)
		})
	}
	if slices.ContainsFunc(rules, func(r *policy.Rule) bool { return len(r.Paths) == 0 }) {
		return true
	}
	for _, file := range s.touchedBy(e) {
		for _, name := range file.paths {
			if !slices.ContainsFunc(rules, func(r *policy.Rule) bool { return s.listed(r.Paths, name, false) }) {
				return false
			}
		}
	}
	return true
}

func (s *set) invocationCovered(rules []*policy.Rule, inv *shell.Invocation) bool {
	if len(inv.Env) > 0 || !s.inProject(inv.Dir) || slices.ContainsFunc(inv.Effects(), func(f shell.Effect) bool { return f.Redirected }) {
		return false
	}
	if inv.Name == "cd" {
		return len(inv.Args) == 1 && s.inProject(inv.Args[0].From(inv.Dir))
	}
	return slices.ContainsFunc(rules, func(r *policy.Rule) bool {
		everyCommand := len(r.Words)+len(r.Paths)+len(r.Fields) == 0
		return everyCommand || slices.ContainsFunc(r.Words, func(words []string) bool { return startsWith(inv, words) })
	})
}

// startsWith takes no flag between the words: `git -c core.pager=x log` is not `git log`.
func startsWith(inv *shell.Invocation, words []string) bool {
	return inv.Name == shell.Word(words[0]) && len(inv.Args) >= len(words)-1 &&
		slices.EqualFunc(inv.Args[:len(words)-1], words[1:], func(arg shell.Word, word string) bool { return string(arg) == word })
}

func (s *set) inProject(dir shell.Word) bool {
	return dir.Plain() && !slices.ContainsFunc(s.spellings(dir.Clean().Text()), func(name string) bool {
		inside, err := filepath.Rel(s.Policy.Root, name)
		return err != nil || !filepath.IsLocal(inside)
	})
}
