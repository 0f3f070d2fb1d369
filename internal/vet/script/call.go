package script

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookwright-dev/hookwright/internal/vet/script/ir"
)

// callable is a function of the code, or one of the evaluator's own.
type callable struct {
	node   *ir.Node
	unit   *unit
	scope  *scope
	native func(*call) *Value
}

type call struct {
	callee, this *Value
	args         []*Value
	// names and named are the keyword arguments.
	names []string
	named []*Value
}

// arg returns the argument at a position or of a name. It is absent if there is none.
func (c *call) arg(i int, names ...string) *Value {
	if i >= 0 && i < len(c.args) {
		return c.args[i]
	}
	for j, name := range c.names {
		if slices.Contains(names, name) {
			return c.named[j]
		}
	}
	return &Value{kind: absent}
}

// option returns a keyword argument, or a field of an object of options.
func (c *call) option(name string) *Value {
	for _, arg := range slices.Backward(c.args) {
		if arg.kind == object && arg.record.get(name) != nil {
			return arg.record.get(name)
		}
	}
	return c.arg(-1, name)
}

func (c *call) all() []*Value { return slices.Concat(c.args, c.named) }

func (e *evaluator) arguments(nodes []*ir.Node) *call {
	c := &call{}
	for i, n := range nodes {
		switch {
		case n != nil && n.Op == ir.Keyword:
			c.names, c.named = append(c.names, n.Text), append(c.named, e.eval(n.Kids[0]))
		case n != nil && n.Op == ir.Spread && n.Text == "**":
			v := e.eval(n.Kids[0])
			if v.kind != object {
				c.names, c.named = append(c.names, "**"), append(c.named, v)
				continue
			}
			for _, key := range v.record.keys {
				c.names, c.named = append(c.names, key), append(c.named, cmp.Or(v.record.get(key), e.nothing))
			}
		default:
			c.args = append(c.args, e.evalAll(nodes[i:i+1])...)
		}
	}
	return c
}

func (e *evaluator) call(n *ir.Node) *Value {
	callee := n.Kids[0]
	if callee == nil {
		return e.derive()
	}
	name := callee.Member()
	if name == "" {
		target := e.eval(callee)
		c := e.arguments(n.Kids[1:])
		c.callee = target
		return e.invoke(c)
	}
	owner := e.eval(callee.Kids[0])
	c := e.arguments(n.Kids[1:])
	if e.dead {
		return e.nothing
	}
	for _, alternative := range owner.alternatives() {
		v := alternative.value
		if v.kind == symbol {
			return e.library(v.text+"."+name, c)
		}
		if member := e.field(v, name); member != nil && member.likeliest().kind >= symbol && member.likeliest().kind <= class {
			c.this, c.callee = v, member
			return e.invoke(c)
		}
	}
	c.this = owner
	return e.method(name, c)
}

// apply calls a function with these arguments.
func (e *evaluator) apply(f *Value, args ...*Value) *Value {
	return e.invoke(&call{callee: f, args: args})
}

func (e *evaluator) invoke(c *call) *Value {
	switch callee := c.callee; {
	case e.dead:
		return e.nothing
	case callee.kind == oneOf:
		return e.invokeEither(c)
	case callee.kind == symbol:
		return e.library(callee.text, c)
	case callee.kind == class:
		return e.instantiate(c)
	case callee.kind != function:
		return e.foreign("", c)
	case callee.callable.native != nil:
		return callee.callable.native(c)
	}
	f := c.callee.callable
	if e.calls[f.node]++; e.calls[f.node] > maxCalls || !e.begin(f.node) {
		return e.treated(Derived, c.all()...)
	}
	defer e.end()
	e.Calls++
	outer, at := e.frame, e.position
	parent := f.scope
	if f.unit.Language == ir.Shell {
		parent = e.scope
	}
	e.unit, e.returns, e.breaks, e.continues = f.unit, e.open(), nil, nil
	e.scope = e.newScope(parent)
	e.pass(f, c)
	e.eval(f.node.Kids[0])
	e.leave(e.returns, e.nothing)
	v := e.meet(e.returns)
	e.frame, e.position = outer, at
	return v
}

// invokeEither calls each function that the callee may be. Stand-ins for a failed import come last, and are left out.
func (e *evaluator) invokeEither(c *call) *Value {
	var arms []func() *Value
	for _, alternative := range c.callee.cases {
		fallback := len(arms) > 0 && alternative.trail.History().Catch != nil
		if !alternative.value.constant() && !fallback && len(arms) < maxVariants {
			one := *c
			one.callee = alternative.value
			arms = append(arms, func() *Value {
				e.trail = both(e.trail, alternative.trail)
				return e.invoke(&one)
			})
		}
	}
	if arms == nil {
		return e.derive(c.all()...)
	}
	return e.ways(arms...)
}

// begin marks a function or a program as running, unless it already is or the nesting is too deep.
func (e *evaluator) begin(n *ir.Node) bool {
	if len(e.active) == maxDepth || slices.Contains(e.active, n) {
		return false
	}
	e.active = append(e.active, n)
	return true
}

func (e *evaluator) end() { e.active = e.active[:len(e.active)-1] }

// pass binds a call's arguments to the function's parameters.
func (e *evaluator) pass(f *callable, c *call) {
	parameters, args := f.node.Kids[1:], c.args
	if c.this != nil && c.this.record != nil {
		if e.set(e.scope.field("this"), c.this); len(parameters) > 0 && f.unit.Language == ir.Python && (parameters[0].Text == "self" || parameters[0].Text == "cls") {
			args = append([]*Value{c.this}, args...)
		}
	}
	for i, parameter := range parameters {
		if parameter == nil {
			continue
		}
		v, name := e.nothing, parameter.Text
		if parameter.Op == ir.Default && parameter.Kids[0] != nil {
			name = parameter.Kids[0].Text
		}
		switch {
		case parameter.Op == ir.Spread && name == "**":
			v = e.keywords(c)
		case parameter.Op == ir.Spread:
			v = e.newList(args[min(i, len(args)):]...)
		case i < len(args):
			v = args[i]
		case slices.Contains(c.names, name):
			v = c.arg(-1, name)
		case slices.Contains(c.names, "**"):
			v = e.derive(c.arg(-1, "**"))
		}
		e.bind(parameter, v, ir.Declare)
	}
}

func (e *evaluator) keywords(c *call) *Value {
	v := e.newObject()
	for i, name := range c.names {
		if name == "**" {
			e.update(v, c.named[i])
		} else {
			e.set(v.record.field(name), c.named[i])
		}
	}
	return v
}

// instantiate takes a class without a constructor for a dataclass.
func (e *evaluator) instantiate(c *call) *Value {
	constructor := cmp.Or(e.field(c.callee, "__init__"), e.field(c.callee, "constructor"))
	v := e.newObject()
	if constructor == nil {
		v = e.keywords(c)
		for i, key := range c.callee.record.keys[:min(len(c.args), len(c.callee.record.keys))] {
			e.set(v.record.field(key), c.args[i])
		}
		for _, key := range c.callee.record.keys {
			if preset := c.callee.record.get(key); preset != nil && preset.constant() && v.record.get(key) == nil {
				e.set(v.record.field(key), preset)
			}
		}
	}
	if v.record.class = c.callee; constructor != nil && constructor.kind == function {
		init := *c
		init.callee, init.this = constructor, v
		e.invoke(&init)
	}
	return v
}

func (e *evaluator) newNative(f func(*call) *Value) *Value {
	return &Value{kind: function, callable: &callable{native: f}, at: e.position}
}

// cached returns a function that, without arguments, calls f only the first time.
func (e *evaluator) cached(f *Value) *Value {
	result := e.newCell(e.nothing)
	return e.newNative(func(c *call) *Value {
		if c.callee = f; len(c.all()) > 0 {
			return e.invoke(c)
		}
		if result.value.kind == absent {
			e.set(result, e.invoke(c))
		}
		return result.value
	})
}

// foreign is a call of code that is not read. Its name tells what it makes of its arguments, and it may call those that are functions.
func (e *evaluator) foreign(name string, c *call) *Value {
	e.Calls++
	inputs := c.all()
	for i, arg := range inputs {
		if arg.isSymbol(stdin) {
			return e.readInput()
		}
		e.HandsOn = e.HandsOn || arg.whole()
		inputs[i] = e.contents(arg)
	}
	if c.this != nil {
		inputs = append(inputs, c.this)
	}
	treatment, name := Altered, strings.ToLower(name)
	for _, hint := range [...]string{"quote", "escape", "sanit", "redact", "mask", "scrub", "hash", "digest", "slug", "safe", "encode", "valid"} {
		if strings.Contains(name, hint) {
			treatment = Derived
		}
	}
	v := e.treated(treatment, inputs...)
	for _, arg := range c.all() {
		if arg.kind == function {
			e.perhaps(func() *Value { return e.apply(arg, v, v, v) })
		}
	}
	return v
}
