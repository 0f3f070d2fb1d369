package lower

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hookwright-dev/hookwright/internal/vet/script/ir"
)

type jsLowerer struct{ *ir.Program }

func lowerJavaScript(p *ir.Program, text string) {
	if root := parseTree(p, text); root != nil {
		p.Body = (&jsLowerer{p}).block(root, root.kids)
	}
}

// block puts the function declarations first, as the language does.
func (l *jsLowerer) block(n *node, statements []*node) *ir.Node {
	var hoisted, rest []*node
	for _, s := range statements {
		if s.is("function_declaration") || s.get("declaration").is("function_declaration") {
			hoisted = append(hoisted, s)
		} else {
			rest = append(rest, s)
		}
	}
	return n.node(ir.Block, each(append(hoisted, rest...), l.statement)...)
}

func (l *jsLowerer) statement(n *node) *ir.Node {
	if n == nil {
		return nil
	}
	if n.is("interface_declaration") || n.is("type_alias_declaration") {
		l.typed(n)
	}
	switch n.kind {
	case "statement_block":
		return l.block(n, n.kids)
	case "expression_statement", "else_clause", "labeled_statement", "finally_clause":
		return l.statement(n.last())
	case "lexical_declaration", "variable_declaration":
		return n.node(ir.Block, each(n.kids, l.declarator)...)
	case "function_declaration", "generator_function_declaration", "class_declaration", "abstract_class_declaration":
		return n.node(ir.Declare, n.named(ir.Name, n.get("name").source()), l.expr(n))
	case "enum_declaration":
		return n.node(ir.Declare, n.named(ir.Name, n.get("name").source()), l.enum(n.get("body")))
	case "if_statement":
		return n.node(ir.If, l.expr(n.get("condition")), l.statement(n.get("consequence")), l.statement(n.get("alternative")))
	case "for_in_statement":
		return n.node(ir.Each, l.expr(n.get("left")), l.expr(n.get("right")), l.statement(n.get("body")))
	case "for_statement":
		// The counter has changed before the body is judged, so that it is not taken for its first value.
		return n.node(ir.Block, l.statement(n.get("initializer")), l.expr(n.get("increment")),
			n.node(ir.While, l.statement(n.get("condition")), l.statement(n.get("body"))))
	case "while_statement", "do_statement":
		return n.node(ir.While, l.expr(n.get("condition")), l.statement(n.get("body")))
	case "switch_statement":
		return l.choice(n)
	case "try_statement":
		try := n.node(ir.Try, l.statement(n.get("body")), nil, l.statement(n.get("finalizer")))
		if handler := n.get("handler"); handler != nil {
			try.Kids = append(try.Kids, handler.node(ir.Catch, l.expr(handler.get("parameter")), l.statement(handler.get("body"))))
		}
		return try
	case "return_statement":
		return n.node(ir.Return, l.expr(n.kid(0)))
	case "throw_statement":
		return n.node(ir.Throw, l.expr(n.kid(0)))
	case "break_statement":
		return n.node(ir.Break)
	case "continue_statement":
		return n.node(ir.Continue)
	case "import_statement":
		l.Imports = cmp.Or(l.Imports, n.remark("a .cjs file cannot have import statements"))
		return l.imports(n)
	case "export_statement":
		return l.exports(n)
	case "interface_declaration", "type_alias_declaration", "ambient_declaration", "function_signature",
		"empty_statement", "hash_bang_line":
		return nil
	}
	return l.expr(n)
}

// enum leaves a member without a value of its own unknown.
func (l *jsLowerer) enum(body *node) *ir.Node {
	if body == nil {
		return nil
	}
	return body.node(ir.Object, each(body.kids, func(member *node) *ir.Node {
		return member.node(ir.Pair, l.expr(cmp.Or(member.get("name"), member)), cmp.Or(l.expr(member.get("value")), member.node(ir.Unknown)))
	})...)
}

// typed notes a type, if there is one.
func (l *jsLowerer) typed(n *node) {
	if n != nil && l.Types == nil {
		l.Types = n.remark("a JavaScript file cannot have TypeScript's types")
	}
}

func (l *jsLowerer) declarator(n *node) *ir.Node {
	if n.kind != "variable_declarator" {
		return nil
	}
	l.typed(n.get("type"))
	value := l.expr(n.get("value"))
	if value != nil && value.Op == ir.Function && value.Text == "" {
		l.Functions = append(l.Functions, n.get("value").signature(n.get("name").source()))
	}
	return n.node(ir.Declare, l.expr(n.get("name")), value)
}

// choice lowers a switch to a chain of ifs, inside a loop that its breaks can leave.
func (l *jsLowerer) choice(n *node) *ir.Node {
	subject := n.temporary()
	var chain *ir.Node
	for _, clause := range slices.Backward(n.get("body").all()) {
		body := slices.DeleteFunc(slices.Clone(clause.kids), func(kid *node) bool { return kid.field != "body" })
		if clause.get("value") == nil {
			chain = cmp.Or(chain, l.block(clause, body))
			continue
		}
		test := clause.compare("==", subject, l.expr(clause.get("value")))
		switch {
		case len(body) > 0:
			chain = clause.node(ir.If, test, l.block(clause, body), chain)
		case chain != nil && chain.Op == ir.If:
			chain.Kids[0] = clause.node(ir.Or, test, chain.Kids[0])
		}
	}
	return n.node(ir.Block, n.node(ir.Declare, subject, l.expr(n.get("value"))),
		n.node(ir.While, n.named(ir.Bool, "true"), n.node(ir.Block, chain, n.node(ir.Break))))
}

func (l *jsLowerer) imports(n *node) *ir.Node {
	if strings.HasPrefix(n.text, "import type ") || n.get("source") == nil {
		return nil
	}
	module := n.named(ir.Library, "require", l.expr(n.get("source")))
	block := n.node(ir.Block, module)
	declare := func(name *node, value *ir.Node) {
		block.Kids = append(block.Kids, n.node(ir.Declare, n.named(ir.Name, name.source()), value))
	}
	for _, item := range n.kid(0).all() {
		switch item.kind {
		case "identifier":
			declare(item, n.named(ir.Library, "import-default", module))
		case "namespace_import":
			declare(item.kid(0), module)
		case "named_imports":
			for _, one := range item.kids {
				declare(one.last(), n.node(ir.Index, module, n.str(one.get("name").source())))
			}
		}
	}
	return block
}

// exports lowers to assignments to module.exports.
func (l *jsLowerer) exports(n *node) *ir.Node {
	exports := n.node(ir.Index, n.named(ir.Name, "module"), n.str("exports"))
	declaration := n.get("declaration")
	block := n.node(ir.Block, l.statement(declaration))
	export := func(as string, value *ir.Node) {
		if strings.HasPrefix(n.text, "export default") {
			as = "default"
		}
		block.Kids = append(block.Kids, n.node(ir.Assign, n.node(ir.Index, exports, n.str(as)), value))
	}
	if value := n.get("value"); value != nil {
		export("default", l.expr(value))
	}
	for _, declared := range append([]*node{declaration}, declaration.all()...) {
		if name := declared.get("name"); name != nil {
			export(name.text, n.named(ir.Name, name.text))
		}
	}
	var module *ir.Node
	if source := n.get("source"); source != nil {
		if module = n.named(ir.Library, "require", l.expr(source)); !n.kid(0).is("export_clause") {
			return n.named(ir.Library, "Object.assign", exports, module)
		}
	}
	for _, one := range n.kid(0).all() {
		switch name := one.get("name").source(); {
		case !one.is("export_specifier"):
		case module != nil:
			export(one.last().source(), n.node(ir.Index, module, n.str(name)))
		default:
			export(one.last().source(), n.named(ir.Name, name))
		}
	}
	return block
}

func (l *jsLowerer) function(n *node) *ir.Node {
	body := n.get("body")
	f := n.named(ir.Function, n.get("name").source(), l.statement(body))
	if !body.is("statement_block") {
		f.Kids[0] = n.node(ir.Return, f.Kids[0])
	}
	if f.Text != "" {
		l.Functions = append(l.Functions, n.signature(f.Text))
	}
	// The colon of `a ? (b) : c => d` can be taken for that of a result's type.
	if !n.is("arrow_function") {
		l.typed(n.get("return_type"))
	}
	if only := n.get("parameter"); only != nil {
		f.Kids = append(f.Kids, l.expr(only))
	}
	for _, parameter := range n.get("parameters").all() {
		l.typed(parameter.get("type"))
		pattern := l.expr(parameter.get("pattern"))
		if value := parameter.get("value"); value != nil {
			pattern = parameter.node(ir.Default, pattern, l.expr(value))
		}
		f.Kids = append(f.Kids, pattern)
	}
	return f
}

func (l *jsLowerer) expr(n *node) *ir.Node {
	if n == nil {
		return nil
	}
	switch n.kind {
	case "identifier", "this":
		return n.named(ir.Name, n.text)
	case "property_identifier", "private_property_identifier":
		return n.str(n.text)
	case "meta_property":
		return n.named(ir.Name, n.text)
	case "import":
		return n.named(ir.Name, "require")
	case "string":
		return n.str(Unescape(n.text[min(1, len(n.text)):max(min(1, len(n.text)), len(n.text)-1)], false))
	case "template_string":
		return n.concat(each(n.kids, l.expr))
	case "string_fragment", "escape_sequence":
		return n.str(Unescape(n.text, false))
	case "number":
		return n.named(ir.Number, n.text)
	case "true", "false":
		return n.named(ir.Bool, n.kind)
	case "null":
		return n.node(ir.Null)
	case "undefined":
		return n.node(ir.Absent)
	case "regex":
		if strings.Contains(n.get("flags").source(), "i") {
			return n.named(ir.Regex, "(?i)"+n.get("pattern").source())
		}
		return n.named(ir.Regex, n.get("pattern").source())
	case "parenthesized_expression", "await_expression", "as_expression", "satisfies_expression", "non_null_expression",
		"template_substitution", "computed_property_name":
		return l.expr(n.kid(0))
	case "type_assertion":
		return l.expr(n.last())
	case "sequence_expression":
		return n.node(ir.Block, each(n.kids, l.expr)...)
	case "array", "array_pattern":
		return n.node(ir.List, each(n.kids, l.expr)...)
	case "object", "object_pattern":
		return n.node(ir.Object, each(n.kids, l.member)...)
	case "spread_element", "rest_pattern":
		return n.node(ir.Spread, l.expr(n.kid(0)))
	case "assignment_pattern":
		return n.node(ir.Default, l.expr(n.get("left")), l.expr(n.get("right")))
	case "member_expression":
		return n.node(ir.Index, l.expr(n.get("object")), l.expr(n.get("property")))
	case "subscript_expression":
		return n.node(ir.Index, l.expr(n.get("object")), l.expr(n.get("index")))
	case "call_expression", "new_expression":
		return l.call(n)
	case "function_declaration", "generator_function_declaration", "function_expression", "generator_function", "arrow_function":
		return l.function(n)
	case "class", "class_declaration", "abstract_class_declaration":
		return n.node(ir.Class, append([]*ir.Node{nil}, each(n.get("body").all(), l.member)...)...)
	}
	return l.operation(n)
}

// member lowers a part of an object, of a pattern for one, or of a class.
func (l *jsLowerer) member(n *node) *ir.Node {
	switch n.kind {
	case "pair", "pair_pattern", "public_field_definition":
		return n.node(ir.Pair, l.expr(cmp.Or(n.get("key"), n.get("name"))), l.expr(n.get("value")))
	case "shorthand_property_identifier", "shorthand_property_identifier_pattern":
		return n.node(ir.Pair, n.str(n.text), n.named(ir.Name, n.text))
	case "object_assignment_pattern":
		name := n.get("left").source()
		return n.node(ir.Pair, n.str(name), n.node(ir.Default, n.named(ir.Name, name), l.expr(n.get("right"))))
	case "method_definition":
		return n.node(ir.Pair, l.expr(n.get("name")), l.function(n))
	case "spread_element", "rest_pattern":
		return l.expr(n)
	}
	return nil
}

func (l *jsLowerer) call(n *node) *ir.Node {
	callee, args := cmp.Or(n.get("function"), n.get("constructor")), each(n.get("arguments").all(), l.expr)
	if property := callee.get("property"); property.source() == "catch" && len(args) == 1 {
		failure := property.temporary()
		return n.node(ir.Try, l.expr(callee.get("object")), nil, nil, property.node(ir.Catch, failure, n.node(ir.Call, args[0], failure)))
	}
	return n.node(ir.Call, append([]*ir.Node{l.expr(callee)}, args...)...)
}

func (l *jsLowerer) operation(n *node) *ir.Node {
	left, operator, right := n.get("left"), n.get("operator").source(), n.get("right")
	switch argument := n.get("argument"); {
	case n.kind == "assignment_expression":
		return n.node(ir.Assign, l.expr(left), l.expr(right))
	case n.kind == "augmented_assignment_expression":
		return n.node(ir.Assign, l.expr(left), l.binary(n, strings.TrimSuffix(operator, "=")))
	case n.kind == "binary_expression":
		return l.binary(n, operator)
	case n.kind == "ternary_expression":
		return n.node(ir.If, l.expr(n.get("condition")), l.expr(n.get("consequence")), l.expr(n.get("alternative")))
	case n.kind == "update_expression":
		return n.node(ir.Assign, l.expr(argument), n.node(ir.Unknown, l.expr(argument)))
	case operator == "!":
		return n.node(ir.Not, l.expr(argument))
	case operator == "typeof":
		return n.named(ir.Library, "type", l.expr(argument))
	case operator == "-" && argument.is("number"):
		return n.named(ir.Number, n.text)
	case operator == "delete" && argument.is("member_expression"):
		return n.method(l.expr(argument.get("object")), "pop", l.expr(argument.get("property")))
	}
	return n.node(ir.Unknown, each(n.kids, l.expr)...)
}

func (l *jsLowerer) binary(n *node, operator string) *ir.Node {
	left, right := l.expr(n.get("left")), l.expr(n.get("right"))
	switch operator {
	case "&&":
		return n.node(ir.And, left, right)
	case "||", "??":
		return n.named(ir.Or, operator, left, right)
	}
	return n.compare(operator, left, right)
}
