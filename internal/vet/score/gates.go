package score

import (
	"fmt"

	"github.com/hookwright-dev/hookwright/internal/vet/rules"
)

// Off is a limit that is not applied.
const Off = -1

// Limits are the quality gates.
type Limits struct {
	// Least is the lowest passing score of each category and, last, of the overall one.
	Least                [Overall + 1]int
	MaxCritical, MaxHigh int
	// Severe is the security score below which a failure is marked severe.
	Severe int
}

// DefaultLimits returns the rubric's gates.
func DefaultLimits() Limits {
	return Limits{Least: [...]int{80, 70, 85, 85, Off, 75}, MaxCritical: 0, MaxHigh: 2, Severe: 70}
}

// Gate is the result of one gate.
type Gate struct {
	Name   string `json:"name"`
	Passed bool   `json:"passed"`
	// Blocking is false for a gate that only warns.
	Blocking bool   `json:"blocking"`
	Required string `json:"required"`
	// Actual is nil if the score was not assessed. The gate then passes.
	Actual *int `json:"actual"`
	Severe bool `json:"severe,omitempty"`
	// Hooks are the indexes of those that fail the gate alone.
	Hooks []int `json:"failing_hooks,omitempty"`
}

// Subject is a hook, or all of them together, with the limits that apply to it.
type Subject struct {
	Card           Card
	Critical, High int
	Limits         *Limits
}

// Gates applies the limits to the whole, and the blocking ones also to each hook alone.
func Gates(whole Subject, hooks []Subject) []Gate {
	var gates []Gate
	add := func(name, comparison string, blocking bool, read func(Subject) (actual, limit int, assessed bool)) {
		fails := func(s Subject) bool {
			actual, limit, assessed := read(s)
			return assessed && limit != Off && (comparison == ">=" && actual < limit || comparison == "<=" && actual > limit)
		}
		actual, limit, assessed := read(whole)
		g := Gate{Name: name, Blocking: blocking, Required: fmt.Sprintf("%s %d", comparison, limit)}
		if assessed {
			g.Actual = &actual
		}
		for i, hook := range hooks {
			if blocking && fails(hook) {
				g.Hooks = append(g.Hooks, i)
			}
		}
		if g.Passed = !fails(whole) && g.Hooks == nil; limit == Off {
			g.Required = "each hook's own limit"
		}
		g.Severe = !g.Passed && name == "security_score" && actual < whole.Limits.Severe
		if limit != Off || !g.Passed {
			gates = append(gates, g)
		}
	}
	for c := range Overall + 1 {
		add(Name(c)+"_score", ">=", c != rules.Performance, func(s Subject) (int, int, bool) {
			actual, assessed := s.Card.Score(c)
			return actual, s.Limits.Least[c], assessed
		})
	}
	add("max_critical_issues", "<=", true, func(s Subject) (int, int, bool) { return s.Critical, s.Limits.MaxCritical, true })
	add("max_high_issues", "<=", true, func(s Subject) (int, int, bool) { return s.High, s.Limits.MaxHigh, true })
	return gates
}
