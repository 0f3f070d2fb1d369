package script

import (
	"slices"
	"strings"
)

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
	open  bool
	text  string
	parts []*Value
	cases []alternative
	flows []Flow
	at    Pos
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

// joined returns the concatenation of the values.
func joined(at Pos, values ...*Value) *Value {
	v := &Value{kind: concat, at: at}
	for _, value := range values {
		parts := []*Value{value}
		if value.kind == concat {
			parts = value.parts
		}
		for _, part := range parts {
			v.append(part)
		}
	}
	switch {
	case v.size > maxSize:
		return &Value{at: at, flows: v.flows}
	case len(v.parts) == 0:
		return &Value{kind: str, at: at}
	case len(v.parts) == 1:
		return v.parts[0]
	}
	return v
}

func (v *Value) append(part *Value) {
	if part.kind == oneOf && len(part.cases) == 1 && part.cases[0].value.constant() {
		part = part.cases[0].value
	}
	if part.empty() {
		return
	}
	v.size, v.width = v.size+part.size+1, max(v.width, part.width)
	last := len(v.parts) - 1
	switch {
	case !part.constant():
		v.parts, v.flows = append(v.parts, part), addFlows(v.flows, part.Flows(), 0)
	case v.size > maxSize:
	case last >= 0 && v.parts[last].kind == str:
		v.parts[last] = newString(v.parts[last].text+part.text, v.parts[last].at)
	default:
		v.parts = append(v.parts, newString(part.text, part.at))
	}
}

func newString(text string, at Pos) *Value {
	return &Value{kind: str, text: text, at: at, size: len(text)}
}

// variant returns the value with alternative i of each choice in it, and the trail of those alternatives.
// Choices that one branch has made have their alternatives in the same order, so they stay together.
func (v *Value) variant(i int) (*Value, *Trail) {
	switch {
	case v.kind == oneOf:
		c := v.cases[min(i, len(v.cases)-1)]
		value, trail := c.value.variant(max(0, i-len(v.cases)+1))
		return value, both(c.trail, trail)
	case v.kind == concat && v.width > 0:
		var trail *Trail
		parts := make([]*Value, len(v.parts))
		for j, part := range v.parts {
			var inner *Trail
			parts[j], inner = part.variant(i)
			trail = both(trail, inner)
		}
		return joined(v.at, parts...), trail
	}
	return v, nil
}

// Variants returns the things that the value may be, each free of choices.
func (v *Value) Variants() []*Value {
	n := min(max(1, v.width), maxVariants)
	if v.kind == oneOf {
		n = max(n, len(v.cases))
	}
	variants := make([]*Value, n)
	for i := range variants {
		variants[i], _ = v.variant(i)
	}
	return variants
}

// Parts returns the known texts and the unknown values that a string is made of.
func (v *Value) Parts() []*Value {
	if v.kind == concat {
		return v.parts
	}
	return []*Value{v}
}

// Known returns the value's text, if that is certain.
func (v *Value) Known() (string, bool) {
	if v.kind == oneOf && len(v.cases) == 1 {
		v = v.cases[0].value
	}
	if v.constant() || v.kind == regex {
		return v.text, true
	}
	return "", false
}

func (v *Value) known() string {
	text, _ := v.Known()
	return text
}

// Text spells the value, with a [Hole] for each part that is not known.
func (v *Value) Text() string { return v.spell(func(*Value) string { return Hole }) }

func (v *Value) spell(hole func(*Value) string) string {
	if text, ok := v.Known(); ok {
		return text
	}
	var b strings.Builder
	for _, part := range v.Parts() {
		if text, ok := part.Known(); ok {
			b.WriteString(text)
		} else {
			b.WriteString(hole(part))
		}
	}
	return b.String()
}

// Where returns the position of one of the value's [Value.Constants].
func (v *Value) Where(text string) Pos {
	for _, constant := range v.constants() {
		if constant.text == text {
			return constant.at
		}
	}
	return v.at
}

// Constants returns the known texts among the value's alternatives and a list's items.
func (v *Value) Constants() []string {
	var texts []string
	for _, constant := range v.constants() {
		texts = append(texts, constant.text)
	}
	return texts
}

func (v *Value) constants() []*Value {
	var found []*Value
	for _, c := range v.alternatives() {
		items := []*Value{c.value}
		if c.value.kind == list {
			items = c.value.parts
		}
		for _, item := range items {
			for _, inner := range item.alternatives() {
				if inner.value.constant() && inner.value.kind != absent || inner.value.kind == regex {
					found = append(found, inner.value)
				}
			}
		}
	}
	return found
}
