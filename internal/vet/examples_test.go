package vet

import (
	"slices"
	"testing"

	"github.com/hookwright-dev/hookwright/internal/vet/rules"
)

func TestEachRulesExamples(t *testing.T) {
	for _, rule := range rules.All() {
		t.Run(rule.ID, func(t *testing.T) {
			t.Parallel()
			if rule.Summary == "" || rule.Consequence == "" || rule.Fix == "" || rule.Deduction > rule.Aspect.Points() {
				t.Error("the rule lacks a sentence, or deducts more than its aspect has")
			}
			if bad := newProject(t, rule.Bad).vet(); bad.find(rule.ID) == nil {
				t.Errorf("the bad example gives only:\n%s", bad.list())
			}
			if good := newProject(t, rule.Good).vet(); good.find(rule.ID) != nil || good.Counts.High+good.Counts.Critical > 0 {
				t.Errorf("the good example gives:\n%s", good.list())
			}
		})
	}
}

func TestTheExampleProjects(t *testing.T) {
	p := with(t)
	p.vet(func(o *Options) { o.Paths = []string{"../../examples/sound"} }).quiet(t)
	broken := p.vet(func(o *Options) { o.Paths = []string{"../../examples/broken"} })
	broken.must(t, "matcher-never-matches", rules.High)
	broken.must(t, "relative-path", rules.High)
	broken.must(t, "guard-exit-1", rules.High)
	broken.must(t, "phantom-payload-field", rules.High)
	if broken.Passed {
		t.Error("the broken project passes")
	}
}

func TestEveryAspectHasARule(t *testing.T) {
	for aspect := range rules.Aspects {
		if !slices.ContainsFunc(rules.All(), func(r *rules.Rule) bool { return r.Aspect == aspect && (r.Deduction > 0 || aspect == rules.Security) }) {
			t.Errorf("nothing deducts from %s", aspect)
		}
	}
}
