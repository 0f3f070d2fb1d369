package lower

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookwright-dev/hookwright/internal/vet/script/ir"
)

// quoting says what a backslash means in a word's literal text.
type quoting uint8

const (
	bare quoting = iota
	inQuotes
	inDocument
	verbatim
)

func (q quoting) unquote(text string) string {
	if q == verbatim || !strings.Contains(text, `\`) {
		return text
	}
	escapable := [...]string{inQuotes: "$`\\\n\"", inDocument: "$`\\\n"}[q]
	var b strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (q == bare || strings.IndexByte(escapable, text[i+1]) >= 0) {
			if i++; text[i] == '\n' {
				continue
			}
		}
		b.WriteByte(text[i])
	}
	return b.String()
}

// word lowers a word that stays one value.
func (l *shellLowerer) word(w *syntax.Word) *ir.Node {
	if w == nil || len(w.Parts) == 0 {
		return nil
	}
	parts := l.parts(w.Parts, bare)
	if first, ok := w.Parts[0].(*syntax.Lit); ok && (first.Value == "~" || strings.HasPrefix(first.Value, "~/")) {
		parts[0].Text = parts[0].Text[1:]
		parts = slices.Insert(parts, 0, at(w).named(ir.Variable, "HOME"))
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return at(w).concat(parts)
}

// argument lowers a word that may become several.
func (l *shellLowerer) argument(w *syntax.Word) *ir.Node {
	n := l.word(w)
	for _, part := range w.Parts {
		x, ok := part.(*syntax.ParamExp)
		if ok && l.UnquotedRoot == nil && x.Param != nil && (strings.HasSuffix(x.Param.Value, "_PROJECT_DIR") || strings.HasSuffix(x.Param.Value, "_PLUGIN_ROOT")) {
			l.UnquotedRoot = at(x).remark(x.Param.Value)
		}
	}
	if n == nil || len(w.Parts) > 1 {
		return n
	}
	switch w.Parts[0].(type) {
	case *syntax.ParamExp, *syntax.CmdSubst:
		return at(w).node(ir.Spread, at(w).node(ir.Split, n))
	}
	if n.Op == ir.Library && n.Text == "words" {
		return at(w).node(ir.Spread, n)
	}
	return n
}

func (l *shellLowerer) parts(parts []syntax.WordPart, how quoting) []*ir.Node {
	var nodes []*ir.Node
	for _, part := range parts {
		switch p := at(part); part := part.(type) {
		case *syntax.Lit:
			nodes = append(nodes, p.str(how.unquote(part.Value)))
		case *syntax.SglQuoted:
			if nodes = append(nodes, p.str(part.Value)); part.Dollar {
				nodes[len(nodes)-1].Text = Unescape(part.Value, true)
			}
		case *syntax.DblQuoted:
			nodes = append(nodes, l.parts(part.Parts, inQuotes)...)
		case *syntax.ParamExp:
			nodes = append(nodes, l.parameter(p, part))
		case *syntax.CmdSubst:
			l.captures++
			nodes = append(nodes, p.node(ir.Capture, l.substituted(p, part.Stmts)))
		case *syntax.ProcSubst:
			nodes = append(nodes, p.named(ir.Library, "as-file", p.node(ir.Capture, l.block(p, part.Stmts))))
		case *syntax.ArithmExp:
			nodes = append(nodes, p.node(ir.Unknown, l.arithmetic(p, part.X)))
		default:
			nodes = append(nodes, p.node(ir.Unknown))
		}
	}
	return nodes
}

// substituted treats $(<file) as the cat that it stands for.
func (l *shellLowerer) substituted(p place, stmts []*syntax.Stmt) *ir.Node {
	if len(stmts) == 1 && stmts[0].Cmd == nil && len(stmts[0].Redirs) == 1 {
		return p.node(ir.Command, nil, p.str("cat"), l.word(stmts[0].Redirs[0].Word))
	}
	return l.block(p, stmts)
}

func (l *shellLowerer) parameter(p place, x *syntax.ParamExp) *ir.Node {
	if x.Param == nil || x.Excl {
		return p.node(ir.Unknown)
	}
	value := variable(p, x)
	switch {
	case x.Length:
		return p.named(ir.Library, "len", value)
	case x.Slice != nil:
		return p.method(value, "slice")
	case x.Repl != nil:
		return p.method(value, "replace", cmp.Or(l.word(x.Repl.Orig), p.str("")), cmp.Or(l.word(x.Repl.With), p.str("")))
	case x.Exp == nil:
		return value
	}
	operand := cmp.Or(l.word(x.Exp.Word), p.str(""))
	switch operator := strings.TrimPrefix(x.Exp.Op.String(), ":"); {
	case operator == "-":
		return p.node(ir.Or, value, operand)
	case operator == "=":
		return p.node(ir.Assign, p.named(ir.Name, x.Param.Value), p.node(ir.Or, value, operand))
	case operator == "+":
		return p.node(ir.If, value, operand, p.str(""))
	case operator == "##" && operand.Text == "*/":
		return p.named(ir.Library, "os.path.basename", value)
	case operator == "%" && operand.Text == "/*":
		return p.named(ir.Library, "os.path.dirname", value)
	case operator == "@" && operand.Text == "Q":
		return p.named(ir.Library, "shlex.quote", value)
	case operator[0] == '#' || operator[0] == '%':
		return p.named(ir.Library, "part", value)
	}
	return value
}

func variable(p place, x *syntax.ParamExp) *ir.Node {
	name := x.Param.Value
	switch position, err := strconv.Atoi(name); {
	case name == "0" || name == "BASH_SOURCE":
		return p.named(ir.Name, "__file__")
	case err == nil:
		return p.node(ir.Index, p.named(ir.Variable, "@"), p.named(ir.Number, strconv.Itoa(position-1)))
	case name == "@" || name == "*":
		return p.named(ir.Library, "words", p.named(ir.Variable, "@"))
	case name == "#":
		return p.named(ir.Library, "len", p.named(ir.Variable, "@"))
	case name == "?":
		return p.named(ir.Library, "$?")
	case name == "PIPESTATUS":
		return p.named(ir.Library, "pipe-status")
	case name == "PWD":
		return p.named(ir.Library, "os.getcwd")
	case !syntax.ValidName(name):
		return p.node(ir.Unknown)
	}
	value := p.named(ir.Variable, name)
	if index, ok := x.Index.(*syntax.Word); ok && (index.Lit() == "@" || index.Lit() == "*") {
		return p.named(ir.Library, "words", value)
	} else if x.Index != nil {
		return p.named(ir.Library, "element", value)
	}
	return value
}

// pattern lowers a glob, in which quoted wildcards are plain text.
func (l *shellLowerer) pattern(w *syntax.Word) *ir.Node {
	return l.matching(w, strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace)
}

func (l *shellLowerer) matching(w *syntax.Word, escape func(string) string) *ir.Node {
	var parts []*ir.Node
	for _, part := range w.Parts {
		_, unquoted := part.(*syntax.Lit)
		for _, n := range l.parts([]syntax.WordPart{part}, verbatim) {
			if n.Op == ir.String && !unquoted && strings.ContainsAny(n.Text, `\.+*?()|[]{}^$`) {
				n.Text = escape(n.Text)
			}
			parts = append(parts, n)
		}
	}
	return at(w).concat(parts)
}

// test lowers the inside of [[ ]].
func (l *shellLowerer) test(x syntax.TestExpr) *ir.Node {
	switch p := at(x); x := x.(type) {
	case *syntax.Word:
		return unaryTest(p, "-n", l.word(x))
	case *syntax.ParenTest:
		return l.test(x.X)
	case *syntax.UnaryTest:
		if x.Op == syntax.TsNot {
			return p.node(ir.Not, l.test(x.X))
		}
		word, _ := x.X.(*syntax.Word)
		return unaryTest(p, x.Op.String(), l.word(word))
	case *syntax.BinaryTest:
		left, _ := x.X.(*syntax.Word)
		switch right, _ := x.Y.(*syntax.Word); {
		case x.Op == syntax.AndTest:
			return p.node(ir.And, l.test(x.X), l.test(x.Y))
		case x.Op == syntax.OrTest:
			return p.node(ir.Or, l.test(x.X), l.test(x.Y))
		case left == nil || right == nil:
		case x.Op == syntax.TsReMatch:
			return p.named(ir.Library, "=~", l.matching(right, regexp.QuoteMeta), l.word(left))
		case x.Op == syntax.TsMatch || x.Op == syntax.TsMatchShort:
			return p.named(ir.Binary, "glob", l.word(left), l.pattern(right))
		case x.Op == syntax.TsNoMatch:
			return p.node(ir.Not, p.named(ir.Binary, "glob", l.word(left), l.pattern(right)))
		default:
			return binaryTest(p, x.Op.String(), l.word(left), l.word(right))
		}
	}
	return at(x).node(ir.Unknown)
}

// bracket lowers the arguments of [ and test.
func (l *shellLowerer) bracket(p place, args []*syntax.Word) *ir.Node {
	if len(args) > 3 && len(args) < maxDepth {
		for i, op := range []ir.Op{ir.Or, ir.And} {
			if cut := slices.IndexFunc(args, func(w *syntax.Word) bool { return w.Lit() == []string{"-o", "-a"}[i] }); cut > 0 {
				return p.node(op, l.bracket(p, args[:cut]), l.bracket(p, args[cut+1:]))
			}
		}
	}
	switch {
	case len(args) > 1 && len(args) <= 4 && args[0].Lit() == "!":
		return p.node(ir.Not, l.bracket(p, args[1:]))
	case len(args) == 1:
		return unaryTest(p, "-n", l.word(args[0]))
	case len(args) == 2:
		return unaryTest(p, args[0].Lit(), l.word(args[1]))
	case len(args) == 3:
		return binaryTest(p, args[1].Lit(), l.word(args[0]), l.word(args[2]))
	}
	return p.node(ir.Unknown, each(args, l.word)...)
}

func unaryTest(p place, operator string, operand *ir.Node) *ir.Node {
	switch operand = cmp.Or(operand, p.str("")); operator {
	case "-z":
		return p.compare("==", operand, p.str(""))
	case "-n":
		return p.compare("!=", operand, p.str(""))
	case "-t", "-v", "-o":
		return p.node(ir.Unknown)
	}
	return p.named(ir.Library, "os.path.exists", operand)
}

func binaryTest(p place, operator string, left, right *ir.Node) *ir.Node {
	spelled := map[string]string{"=": "==", "-eq": "==", "-ne": "!=", "-gt": ">", "-ge": ">=", "-lt": "<", "-le": "<="}[operator]
	return p.compare(cmp.Or(spelled, operator), cmp.Or(left, p.str("")), cmp.Or(right, p.str("")))
}
