package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func (e *evaluator) stmts(list []*syntax.Stmt) {
	for i, stmt := range list {
		if i > 0 {
			e.endList()
		}
		e.stmt(stmt)
	}
}

// endList marks a point that is reached whether or not the commands before it succeeded.
func (e *evaluator) endList() {
	const kept = 4
	if len(e.pending) > 0 && !e.errexit && len(e.fallbacks) < kept {
		e.fallbacks, e.guessed = slices.Concat(e.fallbacks, e.pending), true
	}
	e.pending = nil
}

func (e *evaluator) stmt(s *syntax.Stmt) {
	if s == nil || !e.enter() {
		return
	}
	defer e.leave()
	if s.Background {
		e.subshell(func() {
			e.background = true
			e.redirected(s)
		})
		return
	}
	e.redirected(s)
}

func (e *evaluator) redirected(s *syntax.Stmt) {
	if len(s.Redirs) == 0 {
		e.command(s.Cmd)
		return
	}
	in, out, redirects := e.in, e.out, e.redirects
	e.redirects = slices.Clip(redirects)
	for _, r := range s.Redirs {
		e.redirect(r)
	}
	before := len(e.Invocations)
	e.command(s.Cmd)
	if len(e.Invocations) == before {
		e.record([]Word{":"}, nil)
	}
	e.in, e.out, e.redirects = in, out, redirects
}

func (e *evaluator) redirect(r *syntax.Redirect) {
	if r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc {
		e.feed(func() Word { return e.heredoc(r) })
		return
	}
	if r.Op == syntax.WordHdoc {
		e.feed(func() Word { return e.word(r.Word) + "\n" })
		return
	}
	target, op := join(e.fields(r.Word), " "), r.Op
	if op == syntax.DplIn || op == syntax.DplOut && strings.Trim(string(target), "0123456789-") == "" {
		return
	}
	if op == syntax.DplOut {
		op = syntax.RdrAll
	}
	e.redirects = append(e.redirects, Redirect{Op: op.String(), Target: target, Dir: e.dir})
	switch {
	case op == syntax.RdrIn || op == syntax.RdrInOut:
		e.in = streamOf(e.read(target))
	case (r.N == nil || r.N.Value == "1") && !target.In("/dev/stdout /dev/stderr /dev/tty"):
		e.out = e.write(target, op == syntax.AppOut || op == syntax.AppAll)
	}
}

// feed makes the text standard input. The substitutions in it end up where the statement's output does.
func (e *evaluator) feed(text func() Word) {
	mark := len(e.arguments)
	e.in = streamOf(text())
	for _, s := range e.arguments[mark:] {
		s.Captured = false
	}
	e.arguments = e.arguments[:mark]
}

func (e *evaluator) command(cmd syntax.Command) {
	switch c := cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		e.call(c)
	case *syntax.BinaryCmd:
		e.chain(c)
	case *syntax.Block:
		e.stmts(c.Stmts)
	case *syntax.Subshell:
		e.subshell(func() { e.stmts(c.Stmts) })
	case *syntax.IfClause:
		e.ifClause(c)
	case *syntax.WhileClause:
		e.whileClause(c)
	case *syntax.ForClause:
		e.forClause(c)
	case *syntax.CaseClause:
		e.word(c.Word)
		for _, item := range c.Items {
			e.fields(item.Patterns...)
			e.alternative(item.Stmts)
		}
	case *syntax.FuncDecl:
		if e.functions == nil {
			e.functions = map[string]*syntax.Stmt{}
		}
		if c.Name != nil {
			e.functions[c.Name.Value] = c.Body
		}
		e.guessed = true
	case *syntax.DeclClause:
		e.declare(c)
	case *syntax.TimeClause:
		e.stmt(c.Stmt)
	case *syntax.CoprocClause:
		e.subshell(func() { e.stmt(c.Stmt) })
	default:
		e.substitutionsIn(cmd)
	}
}

// chain evaluates a pipeline or an && list. The tree leans left, as deep as the chain is long.
func (e *evaluator) chain(last *syntax.BinaryCmd) {
	piped := func(c *syntax.BinaryCmd) bool { return c.Op == syntax.Pipe || c.Op == syntax.PipeAll }
	links := []*syntax.BinaryCmd{last}
	for {
		left := links[len(links)-1].X
		c, ok := left.Cmd.(*syntax.BinaryCmd)
		if !ok || len(left.Redirs) > 0 || piped(c) != piped(last) {
			break
		}
		links = append(links, c)
	}
	slices.Reverse(links)
	if piped(last) {
		e.pipeline(links)
		return
	}
	e.stmt(links[0].X)
	for _, link := range links {
		if link.Op == syntax.AndStmt {
			e.branch(func() { e.stmt(link.Y) })
		} else if e.alternative([]*syntax.Stmt{link.Y}) {
			e.pending = nil
		}
	}
}

func (e *evaluator) pipeline(links []*syntax.BinaryCmd) {
	in, stage := e.in, links[0].X
	for i := 0; i <= len(links); i++ {
		out := e.out
		if i < len(links) {
			out = new(stream)
		}
		e.subshell(func() {
			e.in, e.out, e.background = in, out, true
			e.stmt(stage)
		})
		if i < len(links) {
			in, stage = out, links[i].Y
		}
	}
}

// alternative evaluates a branch and reports whether it leaves the shell, the function or the loop.
func (e *evaluator) alternative(body []*syntax.Stmt) bool {
	before := e.frame
	e.exited = false
	e.branch(func() { e.stmts(body) })
	exited := e.exited
	if exited {
		e.dir, e.fallbacks, e.pending = before.dir, before.fallbacks, before.pending
	}
	e.exited = before.exited
	return exited
}

func (e *evaluator) ifClause(c *syntax.IfClause) {
	for ; c != nil; c = c.Else {
		e.stmts(c.Cond)
		e.pending = nil
		dir := e.dir
		e.alternative(c.Then)
		if c.Else != nil {
			e.dir = dir
		}
	}
}

// whileClause takes a loop once, or once for each line that a pipe is known to feed it.
func (e *evaluator) whileClause(c *syntax.WhileClause) {
	in := e.in
	for _, line := range e.repeatable(Split(e.drain(in), "\n")) {
		if in != nil {
			e.in = streamOf(line)
		}
		e.stmts(c.Cond)
		e.alternative(c.Do)
	}
	e.in, e.guessed = in, true
}

func (e *evaluator) forClause(c *syntax.ForClause) {
	loop, ok := c.Loop.(*syntax.WordIter)
	if !ok {
		e.substitutionsIn(c.Loop)
		e.alternative(c.Do)
		return
	}
	items := e.params
	if loop.InPos.IsValid() {
		items = e.fields(loop.Items...)
	}
	for _, item := range e.repeatable(items) {
		if item.IfUnset() == "" {
			item = Opaque
		}
		e.set(loop.Name.Value, false, item)
		e.guessed = e.guessed || e.steers(loop.Name.Value)
		dir := e.dir
		e.alternative(c.Do)
		e.dir, e.guessed = dir, e.guessed || e.dir != dir
	}
}

// repeatable returns the values to take a loop with: its items, or one unknown in place of too many.
func (e *evaluator) repeatable(items []Word) []Word {
	if len(items) == 0 || e.passes+len(items) > maxPasses {
		return []Word{Opaque}
	}
	e.passes += len(items)
	return items
}

// substitutionsIn evaluates the words inside a test or arithmetic, for the commands that they run.
func (e *evaluator) substitutionsIn(root syntax.Node) {
	e.guessed = true // Arithmetic can assign to any variable.
	start := e.depth
	syntax.Walk(root, func(node syntax.Node) bool {
		switch n := node.(type) {
		case nil:
			e.leave()
			return true
		case *syntax.UnaryTest:
			if operand, ok := n.X.(*syntax.Word); ok {
				e.tested(operand)
			}
		case *syntax.BinaryArithm:
			e.counted(n.X, n.Op == syntax.Assgn || n.Op == syntax.AddAssgn || n.Op == syntax.SubAssgn)
		case *syntax.UnaryArithm:
			e.counted(n.X, n.Op == syntax.Inc || n.Op == syntax.Dec)
		case *syntax.Word:
			e.word(n)
			return false
		}
		return e.enter()
	})
	e.depth = start
}

func (e *evaluator) counted(target syntax.ArithmExpr, assigned bool) {
	if name, ok := target.(*syntax.Word); ok && assigned {
		e.set(name.Lit(), false, Opaque)
	}
}

// tested notes that the command checks an unseen variable, so that it will not use an empty one.
func (e *evaluator) tested(w *syntax.Word) {
	parts := w.Parts
	if quoted, ok := parts[0].(*syntax.DblQuoted); ok && len(parts) == 1 {
		parts = quoted.Parts
	}
	if len(parts) != 1 {
		return
	}
	if p, ok := parts[0].(*syntax.ParamExp); ok && p.Param != nil && e.value(p.Param.Value).IfUnset() == "" {
		e.set(p.Param.Value, false, Opaque)
	}
}
