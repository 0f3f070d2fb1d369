package script

// Trail is what has happened on the way to some point. Trails share their beginnings. nil is the start.
type Trail struct {
	prev *Trail
	// also has happened too, and so has one of some.
	also *Trail
	some []*Trail

	depth, order int
	// A step has at most one of these. The condition's truth is holds.
	condition *Value
	holds     bool
	print     *Print
	catch     *Catch
}

func (t *Trail) then(step Trail) *Trail {
	if step.prev, step.depth = t, 1; t != nil {
		step.depth, step.order = t.depth+1, max(step.order, t.order)
	}
	return &step
}

func both(a, b *Trail) *Trail {
	switch {
	case a == nil || a == b:
		return b
	case b == nil:
		return a
	}
	return a.then(Trail{also: b})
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
	return shared(trails).then(Trail{some: trails})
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

// History reads the trail, from its end.
func (t *Trail) History() *History {
	r := reader{History: &History{}, seen: map[*Trail]bool{}}
	r.read(t, true)
	for len(r.uncertain) > 0 && len(r.seen) < maxHistory {
		next := r.uncertain[0]
		r.uncertain = r.uncertain[1:]
		r.joint = r.searches(next) > 1
		r.read(next, false)
	}
	return r.History
}

const maxHistory = 3000

// reader takes all that is certain first, so that a step that is reached both ways counts as certain.
type reader struct {
	*History
	seen      map[*Trail]bool
	uncertain []*Trail
	// joint is set while the way being read has more than one search that holds.
	joint bool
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
		r.uncertain = append(r.uncertain, t.some...)
	}
}

// searches counts the conditions that hold on a way, before it joins those that have been read.
func (r *reader) searches(t *Trail) int {
	n := 0
	for ; t != nil && !r.seen[t]; t = t.prev {
		if c := t.condition; c != nil && t.holds && (c.kind == test && c.text != string(Equals) || c.kind == oneOf) {
			n++
		}
	}
	return n
}

func (r *reader) condition(v *Value, holds, certain bool, depth int) {
	switch {
	case v.constant() || depth > maxNesting || len(r.Tests) > maxHistory:
	case v.kind == negation || v.kind == code:
		r.condition(v.parts[0].narrow(!holds), !holds, certain, depth+1)
	case v.kind == oneOf:
		certain = certain && len(v.cases) == 1
		for _, c := range v.cases {
			joint := r.joint
			r.joint = joint || !certain && r.searches(c.trail) > 0
			r.condition(c.value, holds, certain, depth+1)
			if r.joint = joint; certain {
				r.read(c.trail, true)
			} else {
				r.uncertain = append(r.uncertain, c.trail)
			}
		}
	case v.kind == list && holds:
		// A list that is not empty has passed the conditions of one of its items.
		for _, item := range v.parts {
			for _, c := range item.cases {
				r.uncertain = append(r.uncertain, c.trail)
			}
		}
	default:
		t := v.asTest()
		t.Holds, t.Certain, t.Alone = holds, certain, !r.joint
		r.Tests = append(r.Tests, t)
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
