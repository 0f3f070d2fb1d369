package script

import (
	"slices"
	"sync"
	"sync/atomic"
)

// Trail is what has happened on the way to some point. Trails share their beginnings. nil is the start.
type Trail struct {
	step
	prev    *Trail
	depth   int
	history atomic.Pointer[History]
}

type step struct {
	// also has happened too, and so has one of some.
	also *Trail
	some []*Trail

	order int
	// A step has at most one of these. The condition's truth is holds.
	condition *Value
	holds     bool
	print     *Print
	catch     *Catch
}

func (t *Trail) then(s step) *Trail {
	next := &Trail{step: s, prev: t, depth: 1}
	if t != nil {
		next.depth, next.order = t.depth+1, max(s.order, t.order)
	}
	return next
}

func both(a, b *Trail) *Trail {
	switch {
	case a == nil || a == b:
		return b
	case b == nil:
		return a
	}
	return a.then(step{also: b})
}

// shared returns the longest beginning that the trails have in common.
func shared(trails []*Trail) *Trail {
	common := trails[0]
	for _, t := range trails[1:] {
		for t != common {
			switch {
			case t == nil || common == nil:
				return nil
			case t.depth > common.depth:
				t = t.prev
			default:
				common = common.prev
			}
		}
	}
	return common
}

// follows reports whether t has no condition or handler beyond what it shares with an earlier trail.
func (t *Trail) follows(earlier *Trail) bool {
	for common := shared([]*Trail{t, earlier}); t != common; t = t.prev {
		if t.condition != nil || t.catch != nil || t.some != nil {
			return false
		}
	}
	return true
}

func anyOf(trails []*Trail) *Trail {
	if len(trails) == 1 {
		return trails[0]
	}
	return shared(trails).then(step{some: trails})
}

// Operator is the kind of a [Test].
type Operator string

// The operators. The pattern of Equals may be a list, of which the subject is one.
const (
	Truthy   Operator = "truthy"
	Equals   Operator = "=="
	Contains Operator = "contains"
	Starts   Operator = "prefix"
	Ends     Operator = "suffix"
	Matches  Operator = "regex"
	Glob     Operator = "glob"
	Exists   Operator = "exists"
	Compares Operator = "compare"
	// Succeeds tests a program's status.
	Succeeds Operator = "ok"
)

// Test is a condition on a trail.
type Test struct {
	At       Pos
	Operator Operator
	// Pattern is nil for an operator that has none.
	Subject, Pattern *Value
	Holds            bool
	// Certain is false if this is one of several conditions that could each lead here.
	Certain bool
	// Alone is false if it stands in one of those ways together with another search that holds.
	Alone bool
}

// History is the content of a trail.
type History struct {
	Tests []Test
	// Prints have certainly happened, and MayPrints on some of the ways here.
	Prints, MayPrints []*Print
	// Catch is the handler that the trail has certainly entered last.
	Catch *Catch
}

// History reads the trail, from its end. The result must not be changed.
func (t *Trail) History() *History {
	if t == nil {
		return &History{}
	}
	if known := t.history.Load(); known != nil {
		return known
	}
	r, _ := readers.Get().(*reader)
	if r == nil {
		r = &reader{seen: map[*Trail]bool{}}
	}
	defer readers.Put(r)
	clear(r.seen)
	r.History, r.forks, r.tests, r.joint = &History{}, r.forks[:0], r.tests[:0], false
	r.read(t, true)
	for i := 0; i < min(len(r.forks), maxForks) && len(r.seen) < maxHistory; i++ {
		fork := r.forks[i]
		// Where the value is known to be one constant, the ways to the others were not taken.
		if slices.ContainsFunc(fork.ways, func(c alternative) bool { return c.value != nil && c.value.kind == str && r.seen[c.trail] }) {
			continue
		}
		for _, way := range fork.ways {
			r.joint = fork.joint || r.searches(way) > 1 || way.value != nil && way.value.kind == test && fork.failed
			r.read(way.trail, false)
		}
	}
	r.Tests = slices.Clone(r.tests)
	t.history.Store(r.History)
	return r.History
}

// A history is cut off after so many steps, and so many forks of those nearest to its end.
const (
	maxHistory = 1500
	maxForks   = 60
)

// readers keeps the working memory of readers, which would otherwise be most of what a large script allocates.
var readers sync.Pool

// reader takes all that is certain first, so that a step that is reached both ways counts as certain.
type reader struct {
	*History
	seen  map[*Trail]bool
	forks []fork
	tests []Test
	// joint is set while the way being read needs more than one search to hold.
	joint bool
}

// fork holds ways of which one was taken. failed is set if they are those on which a condition is false.
type fork struct {
	ways          []alternative
	joint, failed bool
}

func (r *reader) read(t *Trail, certain bool) {
	for ; t != nil && !r.seen[t] && len(r.seen) < maxHistory; t = t.prev {
		r.seen[t] = true
		switch {
		case t.condition != nil:
			r.condition(t.condition, t.holds, certain, 0)
		case t.print != nil && certain:
			r.Prints = append(r.Prints, t.print)
		case t.print != nil:
			r.MayPrints = append(r.MayPrints, t.print)
		case t.catch != nil && certain && r.Catch == nil:
			r.Catch = t.catch
		}
		r.read(t.also, certain)
		for _, way := range t.some {
			r.forks = append(r.forks, fork{ways: []alternative{{trail: way}}, joint: r.joint})
		}
	}
}

// searches counts the conditions that hold on a way, before it joins those that have been read.
func (r *reader) searches(way alternative) int {
	n := 0
	if way.value != nil && way.value.kind == test {
		n++
	}
	own := func(c alternative) bool { return way.value != nil && c.value.widest() == way.value.widest() }
	for t := way.trail; t != nil && !r.seen[t]; t = t.prev {
		if c := t.condition; c != nil && t.holds && (c.kind == test && c.text != string(Equals) || c.kind == oneOf) && !slices.ContainsFunc(c.alternatives(), own) {
			n++
		}
	}
	return n
}

func (r *reader) condition(v *Value, holds, certain bool, depth int) {
	switch {
	case v.constant() || depth > maxNesting || len(r.tests) > maxHistory:
	case v.kind == negation || v.kind == code:
		r.condition(v.parts[0].narrow(!holds), !holds, certain, depth+1)
	case v.kind == oneOf && len(v.cases) == 1:
		r.condition(v.cases[0].value, holds, certain, depth+1)
		r.read(v.cases[0].trail, certain)
	case v.kind == oneOf:
		joint := r.joint
		for _, c := range v.cases {
			r.joint = joint || r.searches(c) > 1
			r.condition(c.value, holds, false, depth+1)
		}
		r.joint, r.forks = joint, append(r.forks, fork{v.cases, joint, !holds})
	case v.kind == list && holds:
		// A list that is not empty has passed the conditions of one of its items.
		for _, item := range v.parts {
			r.forks = append(r.forks, fork{ways: item.cases, joint: r.joint})
		}
	default:
		t := v.asTest()
		t.Holds, t.Certain, t.Alone = holds, certain, !r.joint
		r.tests = append(r.tests, t)
	}
}

func (v *Value) asTest() Test {
	if v.kind != test {
		return Test{At: v.at, Operator: Truthy, Subject: v}
	}
	t := Test{At: v.at, Operator: Operator(v.text), Subject: v.parts[0]}
	if len(v.parts) > 1 {
		t.Pattern = v.parts[1]
	}
	return t
}
