package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// expansion gathers the fields that words expand to.
type expansion struct {
	fields []Word
	// open is the field being built. It exists once it has a part, even an empty one.
	open []Word
	// whole turns off splitting and wildcards, as in an assignment.
	whole bool
}

func (x *expansion) add(text Word) { x.open = append(x.open, text) }

func (x *expansion) endField() {
	if len(x.open) > 0 {
		x.fields, x.open = append(x.fields, join(x.open, "")), x.open[:0]
	}
}

// addValue adds the result of a variable or a substitution.
func (x *expansion) addValue(value Word, quoted bool) {
	if quoted || x.whole {
		x.add(value)
		return
	}
	for value != "" {
		end := strings.IndexAny(string(value), " \t\n")
		if end < 0 {
			x.add(Glob(value))
			return
		}
		if end > 0 {
			x.add(Glob(value[:end]))
		}
		x.endField()
		value = value[end+1:]
	}
}

// fields expands words as a command's arguments.
func (e *evaluator) fields(words ...*syntax.Word) []Word {
	x := expansion{fields: make([]Word, 0, len(words))}
	for _, w := range words {
		if lit, ok := w.Parts[0].(*syntax.Lit); ok && len(w.Parts) == 1 && !strings.ContainsAny(lit.Value, `\*?[{~`) {
			x.fields = append(x.fields, Word(lit.Value))
			continue
		}
		for _, parts := range e.braces(w) {
			e.parts(&x, parts, false)
			x.endField()
		}
	}
	e.spend(8 * len(x.fields))
	return x.fields
}

// word expands w as one value.
func (e *evaluator) word(w *syntax.Word) Word {
	if w == nil {
		return ""
	}
	x := expansion{whole: true}
	e.parts(&x, w.Parts, false)
	return join(x.open, "")
}

func (e *evaluator) parts(x *expansion, parts []syntax.WordPart, quoted bool) {
	for i, part := range parts {
		lit, ok := part.(*syntax.Lit)
		switch {
		case !ok:
			e.part(x, part, quoted)
		case quoted:
			x.add(unescape(lit.Value, "$`\\\""))
		case i == 0:
			x.addUnquoted(e.tilde(x, lit.Value))
		default:
			x.addUnquoted(lit.Value)
		}
	}
}

func (e *evaluator) part(x *expansion, part syntax.WordPart, quoted bool) {
	if !e.spend(1) {
		return
	}
	switch p := part.(type) {
	case *syntax.SglQuoted:
		if p.Dollar {
			x.add(decodeEscapes(Word(p.Value)))
		} else {
			x.add(Word(p.Value))
		}
	case *syntax.DblQuoted:
		if len(p.Parts) == 0 {
			x.add("")
		}
		e.parts(x, p.Parts, true)
	case *syntax.ParamExp:
		for i, value := range e.parameter(p) {
			if i > 0 && x.whole {
				x.add(" ")
			} else if i > 0 {
				x.endField()
			}
			if e.spend(len(value)) {
				x.addValue(value, quoted)
			}
		}
	case *syntax.CmdSubst:
		if output := e.drain(e.capture(p.Stmts)); e.spend(len(output)) {
			x.addValue(Word(strings.TrimRight(string(output), "\n")), quoted)
		}
	case *syntax.ProcSubst:
		x.add(e.processSubstitution(p))
	case *syntax.ExtGlob:
		x.add(Star)
	case *syntax.ArithmExp:
		e.substitutionsIn(p)
		x.add(Opaque)
	default:
		x.add(Opaque)
	}
}

func (e *evaluator) capture(stmts []*syntax.Stmt) *stream {
	if len(stmts) == 1 && stmts[0].Cmd == nil { // $(<file)
		cat := &syntax.CallExpr{Args: []*syntax.Word{{Parts: []syntax.WordPart{&syntax.Lit{Value: "cat"}}}}}
		stmts = []*syntax.Stmt{{Cmd: cat, Redirs: stmts[0].Redirs}}
	}
	out := &stream{Output: Output{Captured: true}}
	e.subshell(func() {
		e.out, e.redirects = out, nil
		e.stmts(stmts)
	})
	e.arguments = append(e.arguments, out)
	return out
}

func (e *evaluator) processSubstitution(p *syntax.ProcSubst) Word {
	name := Word("/dev/fd/" + strconv.Itoa(63+len(e.files)))
	if p.Op == syntax.CmdOut {
		e.subshell(func() { e.stmts(p.Stmts) })
	} else {
		content := e.capture(p.Stmts).parts
		e.write(name, false).parts = content
	}
	return name
}

// tilde expands a leading ~, also after NAME=, and returns the rest of the text.
func (e *evaluator) tilde(x *expansion, text string) string {
	if name, value, ok := strings.Cut(text, "=~"); ok && syntax.ValidName(name) {
		x.add(Word(name + "="))
		text = "~" + value
	}
	if !strings.HasPrefix(text, "~") {
		return text
	}
	user, _, _ := strings.Cut(text[1:], "/")
	switch home := e.home(); {
	case user == "" || home.Base() == Word(user):
		x.add(home)
	case user == "+":
		x.add(e.dir)
	case user == "-":
		x.add(e.value("OLDPWD"))
	case user == "root":
		x.add("/root")
	default:
		x.add(Word(path.Join("/home", user)))
		e.guessed = true
	}
	return text[1+len(user):]
}

func (x *expansion) addUnquoted(text string) {
	for text != "" {
		plain, escaped, _ := strings.Cut(text, `\`)
		if x.whole {
			x.add(Word(plain))
		} else {
			x.add(Glob(Word(plain)))
		}
		if escaped == "" {
			return
		}
		x.add(Word(escaped[:1]))
		text = escaped[1:]
	}
}

// unescape drops each backslash that precedes one of the special characters.
func unescape(text, special string) Word {
	if !strings.Contains(text, `\`) {
		return Word(text)
	}
	var b strings.Builder
	b.Grow(len(text))
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && strings.IndexByte(special, text[i+1]) >= 0 {
			i++
		}
		b.WriteByte(text[i])
	}
	return Word(b.String())
}

// decodeEscapes interprets backslashes as $'...', printf and most languages' strings do.
func decodeEscapes(w Word) Word {
	var b strings.Builder
	for text := string(w); ; {
		plain, escaped, found := strings.Cut(text, `\`)
		b.WriteString(plain)
		if !found {
			return Word(b.String())
		}
		r, _, rest, err := strconv.UnquoteChar(text[len(plain):], 0)
		switch {
		case err == nil:
			b.WriteString(string(Literal(string(r))))
			text = rest
		case escaped != "" && strings.IndexByte("'\"`", escaped[0]) >= 0:
			b.WriteByte(escaped[0])
			text = escaped[1:]
		case strings.HasPrefix(escaped, "0"):
			b.WriteByte(0)
			text = escaped[1:]
		default:
			b.WriteByte('\\')
			text = escaped
		}
	}
}

// braces returns the parts of each word that w's braces expand to.
func (e *evaluator) braces(w *syntax.Word) [][]syntax.WordPart {
	opening := 0
	for _, part := range w.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			opening += strings.Count(lit.Value, "{")
		}
	}
	if opening > MaxDepth {
		e.Limit = errTooDeep()
		return nil
	}
	if opening == 0 {
		return [][]syntax.WordPart{w.Parts}
	}
	copied := syntax.Word{Parts: slices.Clone(w.Parts)}
	syntax.SplitBraces(&copied)
	return e.braceProduct(copied.Parts)
}

func (e *evaluator) braceProduct(parts []syntax.WordPart) [][]syntax.WordPart {
	words := [][]syntax.WordPart{nil}
	for _, part := range parts {
		choices := [][]syntax.WordPart{{part}}
		if brace, ok := part.(*syntax.BraceExp); ok {
			choices = e.braceChoices(brace)
		}
		if len(words)*len(choices) > maxBraceWords {
			e.Limit = errTooBig()
		}
		var longer [][]syntax.WordPart
		for _, word := range words {
			for _, choice := range choices {
				if !e.spend(len(word) + len(choice)) {
					return nil
				}
				longer = append(longer, concatParts(word, choice))
			}
		}
		words = longer
	}
	return words
}

// concatParts joins adjacent literals, so that a ~ or a [ ] that braces had split is whole again.
func concatParts(left, right []syntax.WordPart) []syntax.WordPart {
	if len(left) > 0 && len(right) > 0 {
		a, aIsLit := left[len(left)-1].(*syntax.Lit)
		b, bIsLit := right[0].(*syntax.Lit)
		if aIsLit && bIsLit {
			return slices.Concat(left[:len(left)-1], []syntax.WordPart{&syntax.Lit{Value: a.Value + b.Value}}, right[1:])
		}
	}
	return slices.Concat(left, right)
}

// braceChoices spells out a list or a short range of numbers. One unknown stands for any other range.
func (e *evaluator) braceChoices(brace *syntax.BraceExp) (choices [][]syntax.WordPart) {
	if !brace.Sequence {
		for _, element := range brace.Elems {
			choices = append(choices, e.braceProduct(element.Parts)...)
		}
		return choices
	}
	const longest = 10
	from, _ := strconv.ParseUint(brace.Elems[0].Lit(), 10, 32)
	to, _ := strconv.ParseUint(brace.Elems[1].Lit(), 10, 32)
	if len(brace.Elems) > 2 || strconv.FormatUint(from, 10) != brace.Elems[0].Lit() || to <= from || to-from > longest {
		return [][]syntax.WordPart{{&syntax.Lit{Value: Opaque}}}
	}
	for n := from; n <= to; n++ {
		choices = append(choices, []syntax.WordPart{&syntax.Lit{Value: strconv.FormatUint(n, 10)}})
	}
	return choices
}
