package script

import "slices"

// Hole stands in a text for a part that is decided at run time.
const Hole = "…"

type kind uint8

const (
	unknown kind = iota
	// The constants, whose text is their value. A status is an exit status, which is true if it is 0.
	absent
	null
	boolean
	number
	str
	status
	regex

	concat
	list
	object
	// encoded is the JSON text of parts[0].
	encoded
	// payload is the hook's input or a part of it, as text or parsed. Its one flow says which part.
	payload
	// symbol is the dotted name of something in a library.
	symbol
	function
	class
	// handle is the file parts[0], opened in the mode text.
	handle
	// test applies the operator text to a subject, parts[0], and perhaps a pattern.
	test
	negation
	// code is the status parts[0] seen as a number.
	code
	oneOf
)

// The bounds that keep a value small, whatever the code does.
const (
	maxCases    = 200
	maxFlows    = 48
	maxSize     = 1 << 16
	maxVariants = 12
	maxNesting  = 6
)

type truth int8

const (
	maybe truth = 0
	yes   truth = 1
	no    truth = -1
)

func truthOf(holds bool) truth {
	if holds {
		return yes
	}
	return no
}

// Value is what is known of a value at run time.
type Value struct {
	kind kind
	// assumed is what a branch has established about a value that is not a constant.
	assumed truth
	// open is set for a list or an object that may hold more than is known.
	open bool
	// assembled is set for a string that is put together from several.
	assembled bool
	text      string
	parts     []*Value
	cases     []alternative
	flows     []Flow
	at        Pos
	// size bounds the work of spelling the value out, and width is the number of its variants.
	size, width int

	record   *record
	callable *callable
	print    *Print
	// wide is the value that a branch has narrowed to this one.
	wide *Value
}

// alternative is one of the things that a value may be. The trail says when, and may be nil.
type alternative struct {
	value *Value
	trail *Trail
}

// record holds an object's fields.
type record struct {
	born   int
	keys   []string
	fields map[string]*cell
	// class is where methods are looked up.
	class *Value
}

func (v *Value) constant() bool { return v.kind >= absent && v.kind <= status }

func (v *Value) isSymbol(name string) bool { return v.kind == symbol && v.text == name }

func (v *Value) empty() bool { return v.kind == absent || v.kind == str && v.text == "" }

func (v *Value) alternatives() []alternative {
	if v.kind == oneOf {
		return v.cases
	}
	return []alternative{{value: v}}
}

func (v *Value) truth() truth {
	switch v.kind {
	case absent, null:
		return no
	case boolean:
		return truthOf(v.text == "true")
	case number:
		return truthOf(v.text != "0")
	case str:
		return truthOf(v.text != "")
	case status:
		return truthOf(v.text == "0")
	case function, class, handle, regex, encoded:
		return yes
	case concat:
		if slices.ContainsFunc(v.parts, func(p *Value) bool { return p.kind == str }) {
			return yes
		}
	case object:
		for _, field := range v.record.fields {
			if field.value != nil && field.value.kind != oneOf {
				return yes
			}
		}
	case oneOf:
		first := v.cases[0].value.truth()
		if !slices.ContainsFunc(v.cases[1:], func(c alternative) bool { return c.value.truth() != first }) {
			return first
		}
	}
	return v.assumed
}

// narrow returns what is left of v in the arm where its truth is holds.
func (v *Value) narrow(holds bool) *Value {
	if v.kind != oneOf {
		if v.truth() != maybe {
			return v
		}
		narrowed := *v
		narrowed.assumed, narrowed.wide = truthOf(holds), v.widest()
		return &narrowed
	}
	var cases []alternative
	for _, c := range v.cases {
		if c.value.truth() != truthOf(!holds) {
			cases = append(cases, alternative{c.value.narrow(holds), c.trail})
		}
	}
	return v.only(cases)
}

// only returns v with fewer alternatives.
func (v *Value) only(cases []alternative) *Value {
	if len(cases) == 0 {
		return v
	}
	narrowed := choiceOf(cases)
	narrowed.wide = v.widest()
	return narrowed
}

func (v *Value) widest() *Value {
	if v.wide != nil {
		return v.wide
	}
	return v
}

func choiceOf(cases []alternative) *Value {
	v := &Value{kind: oneOf, cases: cases, at: cases[0].value.at, width: len(cases)}
	for _, c := range cases {
		v.flows = addFlows(v.flows, c.value.flows, 0)
		v.size, v.width = max(v.size, c.value.size+1), max(v.width, c.value.width)
	}
	return v
}

// either returns the value that may be any of these.
func either(given ...alternative) *Value {
	if len(given) == 0 {
		return &Value{kind: absent}
	}
	if first := given[0].value; len(given) > 1 && !slices.ContainsFunc(given, func(c alternative) bool { return c.value.widest() != first.widest() }) {
		return first.widest()
	} else if len(given) == 1 && given[0].trail == nil {
		return first
	}
	// A few equal constants are kept apart, since each has its own trail.
	const few = 12
	var cases []alternative
	for _, outer := range given {
		for _, c := range outer.value.alternatives() {
			c.trail = both(c.trail, outer.trail)
			i := slices.IndexFunc(cases, func(seen alternative) bool {
				return seen.value == c.value || len(cases) > few && c.value.constant() && c.value.kind != status &&
					seen.value.kind == c.value.kind && seen.value.text == c.value.text
			})
			switch {
			case i >= 0:
				cases[i].trail = anyOf([]*Trail{cases[i].trail, c.trail})
			case len(cases) < maxCases:
				cases = append(cases, c)
			default:
				cases[maxCases-1] = alternative{value: &Value{flows: addFlows(slices.Clip(cases[maxCases-1].value.flows), c.value.flows, 0)}}
			}
		}
	}
	return choiceOf(cases)
}

func eitherOf(values ...*Value) *Value {
	cases := make([]alternative, len(values))
	for i, v := range values {
		cases[i].value = v
	}
	return either(cases...)
}

// each applies f to every alternative of v.
func (v *Value) each(f func(*Value) *Value) *Value {
	if v.kind != oneOf {
		return f(v)
	}
	cases := make([]alternative, len(v.cases))
	for i, c := range v.cases {
		cases[i] = alternative{f(c.value), c.trail}
	}
	return either(cases...)
}

// likeliest returns the first alternative that is not empty.
func (v *Value) likeliest() *Value {
	for _, c := range v.cases {
		if !c.value.empty() && c.value.kind != null {
			return c.value
		}
	}
	return v.alternatives()[0].value
}

func addFlows(to, from []Flow, treatment Treatment) []Flow {
	for _, f := range from {
		if f.Treatment |= treatment; len(to) < maxFlows && !slices.Contains(to, f) {
			to = append(to, f)
		}
	}
	return to
}

// Flows returns what the value holds or depends on.
func (v *Value) Flows() []Flow {
	budget := 500
	return v.gather(nil, 0, &budget)
}

// gather looks into lists and objects each time, because their content can change.
func (v *Value) gather(flows []Flow, treatment Treatment, budget *int) []Flow {
	if *budget--; v == nil || *budget < 0 {
		return flows
	}
	flows = addFlows(flows, v.flows, treatment)
	switch v.kind {
	case list:
		for _, item := range v.parts {
			flows = item.gather(flows, treatment, budget)
		}
	case object:
		for _, key := range v.record.keys {
			flows = v.record.fields[key].value.gather(flows, treatment, budget)
		}
	case oneOf:
		for _, c := range v.cases {
			if c.value.kind == list || c.value.kind == object || c.value.kind == unknown {
				flows = c.value.gather(flows, treatment, budget)
			}
		}
	}
	return flows
}
