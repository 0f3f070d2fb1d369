package shell

import (
	"path"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// parameter expands $name and ${...}. An array or $@ gives one value for each element.
func (e *evaluator) parameter(p *syntax.ParamExp) []Word {
	if !e.enter() {
		return nil
	}
	defer e.leave()
	e.steps-- // a long text may well have more variables than a command has steps
	if p.Param == nil || p.Excl || p.Length || p.Slice != nil || len(p.Modifiers) > 0 {
		e.operandsOf(p)
		return []Word{Opaque}
	}
	values, seen := e.elements(p)
	switch {
	case p.Exp != nil:
		return e.operate(p, values, seen)
	case p.Repl != nil:
		return replace(e.orUnset(values, seen), e.word(p.Repl.Orig), e.word(p.Repl.With), p.Repl.All)
	}
	return e.orUnset(values, seen)
}

// operandsOf evaluates the words inside an expansion whose own value is not worked out.
func (e *evaluator) operandsOf(p *syntax.ParamExp) {
	operands := []syntax.ArithmExpr{p.Index}
	if p.Slice != nil {
		operands = append(operands, p.Slice.Offset, p.Slice.Length)
	}
	for _, operand := range operands {
		if operand != nil {
			e.substitutionsIn(operand)
		}
	}
	if p.Exp != nil {
		e.word(p.Exp.Word)
	}
	if p.Repl != nil {
		e.word(p.Repl.Orig)
		e.word(p.Repl.With)
	}
}

func (e *evaluator) orUnset(values []Word, seen bool) []Word {
	switch {
	case seen:
		return values
	case e.nounset:
		return []Word{Opaque}
	}
	return []Word{Unset}
}

func (e *evaluator) elements(p *syntax.ParamExp) (values []Word, seen bool) {
	name := p.Param.Value
	if name == "@" || name == "*" {
		return e.params, e.params != nil
	}
	if name[0] >= '1' && name[0] <= '9' {
		if n, _ := strconv.Atoi(name); n >= 1 && n <= len(e.params) {
			return e.params[n-1 : n], true
		}
	}
	values, seen = e.lookup(name)
	index := "0"
	if w, ok := p.Index.(*syntax.Word); ok {
		index = string(e.word(w))
	} else if p.Index != nil {
		e.substitutionsIn(p.Index)
		index = Opaque
	}
	if index == "@" || index == "*" || !seen {
		return values, seen
	}
	if n, err := strconv.Atoi(index); err == nil && n >= 0 && n < len(values) {
		return values[n : n+1], true
	}
	return []Word{Opaque}, true
}

func (e *evaluator) operate(p *syntax.ParamExp, values []Word, seen bool) []Word {
	operand, op := e.word(p.Exp.Word), p.Exp.Op
	missing := !seen || strings.HasPrefix(op.String(), ":") && join(values, "").IfUnset() == ""
	switch op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		if !missing {
			return values
		}
		if e.guessed = true; op == syntax.AssignUnset || op == syntax.AssignUnsetOrNull {
			e.set(p.Param.Value, false, operand)
		}
		return []Word{operand}
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		if !missing {
			return values
		}
		e.set(p.Param.Value, false, Opaque)
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		if missing {
			return []Word{Unset}
		}
		return []Word{operand}
	case syntax.RemSmallPrefix, syntax.RemLargePrefix, syntax.RemSmallSuffix, syntax.RemLargeSuffix:
		var trimmed []Word
		for _, value := range e.orUnset(values, seen) {
			trimmed = append(trimmed, e.trim(value, operand, op))
		}
		return trimmed
	}
	return []Word{Opaque}
}

// trim removes a matching prefix or suffix, as ${value#pattern} and ${value%pattern} do.
func (e *evaluator) trim(value, pattern Word, op syntax.ParExpOperator) Word {
	const longest = 1024
	if value == Unset {
		return value
	}
	if !pattern.Known() || len(value) > longest || len(pattern) > longest || !e.spend(len(value)*len(pattern)) {
		return Opaque
	}
	// path.Match stops a * at a slash, and the shell does not.
	flat := func(w Word) string { return strings.ReplaceAll(string(w), "/", "\x00") }
	text, glob := flat(value), flat(pattern)
	prefix := op == syntax.RemSmallPrefix || op == syntax.RemLargePrefix
	for i := range len(text) + 1 {
		cut := i
		if op == syntax.RemLargePrefix || op == syntax.RemSmallSuffix {
			cut = len(text) - i
		}
		removed, kept := text[cut:], value[:cut]
		if prefix {
			removed, kept = text[:cut], value[cut:]
		}
		if matched, _ := path.Match(glob, removed); matched && (kept != "" || value.Known()) {
			return kept
		}
	}
	return value
}

func replace(values []Word, old, with Word, all bool) []Word {
	const longest = 1024
	if len(values) != 1 || old == "" || !Glob(old).Plain() || strings.ContainsAny(string(old[:1]), "#%") || len(values[0])+len(with) > longest {
		return []Word{Opaque}
	}
	count := 1
	if all {
		count = -1
	}
	return []Word{Word(strings.Replace(string(values[0]), string(old), string(with), count))}
}
