package script

import (
	"cmp"

	"github.com/hookwright-dev/hookwright/internal/vet/script/ir"
)

// CallbackMark is in every Python file that registers callbacks with the Agent SDK.
const CallbackMark = "HookMatcher"

// Callback is one function in the hooks of a HookMatcher.
type Callback struct {
	// Event, Matcher and Timeout are the nodes that give these. The last two may be nil.
	Event, Matcher, Timeout *ir.Node
	Name                    string
	Line, Column            int
	// Signature is nil unless the function is defined in the same file, with that many Parameters.
	Signature  *ir.Signature
	Parameters int

	node, definition *ir.Node
}

// Callbacks returns the callbacks that a Python file registers.
func (c *Cache) Callbacks(path string, data []byte) []*Callback {
	program := c.file(ir.Python, path, data)
	declared := map[string]*ir.Node{}
	program.Body.Walk(func(n *ir.Node) {
		if n.Op == ir.Declare && n.Kids[0] != nil && n.Kids[1] != nil && n.Kids[0].Op == ir.Name {
			declared[n.Kids[0].Text] = n
		}
	})
	finder := callbackFinder{program: program, declared: declared}
	program.Body.Walk(func(n *ir.Node) {
		switch {
		case n.Op == ir.Pair:
			finder.under(n.Kids[0], n.Kids[1])
		case n.Op == ir.Declare && n.Kids[0] != nil && n.Kids[0].Op == ir.Index:
			finder.under(n.Kids[0].Kids[1], n.Kids[1])
		}
	})
	return finder.found
}

type callbackFinder struct {
	program  *ir.Program
	declared map[string]*ir.Node
	found    []*Callback
}

// resolve replaces a variable with what it is set to.
func (f *callbackFinder) resolve(n *ir.Node) *ir.Node {
	if n != nil && n.Op == ir.Name && f.declared[n.Text] != nil {
		return f.declared[n.Text].Kids[1]
	}
	return n
}

func (f *callbackFinder) under(event, matchers *ir.Node) {
	if matchers = f.resolve(matchers); event == nil || event.Op != ir.String || matchers == nil || matchers.Op != ir.List {
		return
	}
	for _, matcher := range matchers.Kids {
		if matcher = f.resolve(matcher); matcher.Op != ir.Call || matcher.Kids[0] == nil || cmp.Or(matcher.Kids[0].Member(), matcher.Kids[0].Text) != CallbackMark {
			continue
		}
		if hooks := f.argument(matcher, 1, "hooks"); hooks != nil && hooks.Op == ir.List {
			for _, hook := range hooks.Kids {
				f.add(&Callback{Event: event, Matcher: f.argument(matcher, 0, "matcher"), Timeout: f.argument(matcher, 2, "timeout"), node: hook})
			}
		}
	}
}

func (f *callbackFinder) argument(call *ir.Node, position int, name string) *ir.Node {
	for i, arg := range call.Kids[1:] {
		if arg.Op == ir.Keyword && arg.Text == name {
			return f.resolve(arg.Kids[0])
		} else if arg.Op != ir.Keyword && i == position {
			return f.resolve(arg)
		}
	}
	return nil
}

func (f *callbackFinder) add(c *Callback) {
	c.Name, c.Line, c.Column = cmp.Or(c.node.Text, "callback"), int(c.node.Line), int(c.node.Column)
	if function := f.resolve(c.node); function.Op == ir.Function {
		c.definition, c.Parameters = f.declared[c.node.Text], len(function.Kids)-1
		for _, parameter := range function.Kids[1:] {
			if parameter != nil && parameter.Op == ir.Spread {
				c.Parameters = 3
			}
		}
		for i, signature := range f.program.Functions {
			if signature.Line == function.Line {
				c.Signature = &f.program.Functions[i]
			}
		}
	}
	f.found = append(f.found, c)
}
