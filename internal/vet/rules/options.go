package rules

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hookwright-dev/hookwright/internal/settings"
)

// Options are the parts of .hooks-eval.yaml that change what the rules report.
type Options struct {
	// BeforeTool, AfterTool and MemoryMB are the upper bounds of "good".
	BeforeTool, AfterTool time.Duration
	MemoryMB              float64
	RequireTimeout        bool
	Custom                []*Rule
}

// DefaultOptions returns the rubric's own thresholds.
func DefaultOptions() Options {
	return Options{BeforeTool: 100 * time.Millisecond, AfterTool: 200 * time.Millisecond, MemoryMB: 50}
}

// Pattern is a user's own rule over the text of hooks' commands and scripts.
type Pattern struct {
	Name, Message string
	Regexp        *regexp.Regexp
	// MustMatch makes the absence of a match the finding.
	MustMatch bool
	// FileTypes limits the rule to scripts with these endings. Without it, commands are searched too.
	FileTypes []string
	Severity  Severity
}

// Rule returns the pattern as a rule. A forbidden match counts against security, and a missing one against best practices.
func (p Pattern) Rule() *Rule {
	rule := &Rule{ID: p.Name, Severity: p.Severity, Aspect: Security, Summary: "A custom rule of .hooks-eval.yaml.",
		Consequence: p.Message, Fix: fmt.Sprintf("Remove what matches %s.", p.Regexp), Hook: p.check}
	if p.MustMatch {
		rule.Aspect, rule.Deduction, rule.Fix = Practices, 1, fmt.Sprintf("Add what %s asks for.", p.Regexp)
	}
	return rule
}

type patternKey struct {
	re     *regexp.Regexp
	source *Source
}

func (p Pattern) check(h *Hook, report Report) {
	if p.covers(h.File.Path) && !p.MustMatch && p.Regexp.MatchString(strings.Join(append([]string{h.Command}, h.Args...), " ")) {
		report(h.Place(), "the command matches %s", p.Regexp)
	}
	for _, source := range h.Code.Sources {
		if !p.covers(source.Path) {
			continue
		}
		places := once(h.Project, patternKey{p.Regexp, source}, func() []Place { return p.search(source) })
		if p.MustMatch {
			if places == nil {
				report(Place{source.Path, 1, 1}, "nothing in the file matches %s", p.Regexp)
			}
			continue
		}
		for _, at := range places {
			report(at, "the line matches %s", p.Regexp)
		}
	}
}

func (p Pattern) covers(path string) bool {
	return p.FileTypes == nil || slices.ContainsFunc(p.FileTypes, func(ending string) bool {
		return strings.EqualFold(filepath.Ext(path), "."+strings.TrimLeft(ending, "*."))
	})
}

// search returns the first match on each line.
func (p Pattern) search(source *Source) []Place {
	var places []Place
	lines := settings.NewLines(source.Data)
	for n := 1; n <= lines.Count(); n++ {
		if match := p.Regexp.FindIndex(lines.Line(n)); match != nil {
			places = append(places, Place{source.Path, n, lines.Pos(lines.Offset(settings.Pos{Line: n, Column: 1}) + match[0]).Column})
		}
	}
	return places
}
