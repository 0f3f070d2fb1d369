package rule

import (
	"path/filepath"
	"slices"
	"strings"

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
	if !own.allCovered(rules, e) || slices.ContainsFunc(rules, own.isUndecided) {
		return event.Outcome{}
	}
	if r.Approve == "true" {
		return event.Outcome{Decision: event.Approve}
	}
	return event.Outcome{Decision: event.Approve, Reason: said(r, r.Approve)}
}

func (s *set) allCovered(rules []*policy.Rule, e event.Event) bool {
	call := event.CallOf(e)
	if analysis := s.Shell(call); analysis != nil {
		return analysis.Certain() && !leavesSandbox(call) && !slices.ContainsFunc(analysis.Invocations, func(inv *shell.Invocation) bool {
			return !s.invocationCovered(rules, inv)
		})
	}
	if slices.ContainsFunc(rules, func(r *policy.Rule) bool { return len(r.Paths) == 0 }) {
		return true
	}
	for _, file := range s.touchedBy(e) {
		for _, name := range file.paths {
			if !slices.ContainsFunc(rules, func(r *policy.Rule) bool { return s.listed(r, name, false) }) {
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
		return everyCommand || slices.ContainsFunc(r.Words, func(words []string) bool { return startsWith(inv, words) }) && s.keepsToPaths(r, inv)
	})
}

// leavesSandbox reports whether the host's prompt is about more than the command.
func leavesSandbox(call *event.ToolCall) bool {
	input, err := call.Input()
	bash, _ := input.(*event.BashInput)
	return err != nil || bash != nil && bash.DangerouslyDisableSandbox
}

// keepsToPaths reports whether every file that the program names is among the rule's paths, if it has any.
func (s *set) keepsToPaths(r *policy.Rule, inv *shell.Invocation) bool {
	if len(r.Paths) == 0 {
		return true
	}
	named := s.touchedByProgram(inv)
	unlisted := func(name string) bool { return !s.listed(r, name, false) }
	// A folder that is removed whole may hold what an exception keeps out.
	excepts := slices.ContainsFunc(r.Paths, func(glob string) bool { return strings.HasPrefix(glob, "!") })
	return len(named) > 0 && !slices.ContainsFunc(inv.Effects(), func(f shell.Effect) bool { return f.Remote }) &&
		!slices.ContainsFunc(named, func(file touched) bool { return file.tree && excepts || slices.ContainsFunc(file.paths, unlisted) })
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
