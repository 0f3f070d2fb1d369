package shell

import (
	"errors"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// script evaluates shell text in the current shell. What precedes a syntax error is still evaluated.
func (e *evaluator) script(text Word, program string) {
	if !e.spend(len(text)) {
		return
	}
	source := strings.TrimPrefix(string(text), "\uFEFF")
	stmts, err := e.parse(source, program)
	if closed, ok := closeHeredoc(source, err); ok {
		source = closed
		stmts, err = e.parse(source, program)
	}
	if err != nil && e.Limit == nil {
		rest := source
		if len(stmts) > 0 {
			rest = source[min(int(stmts[len(stmts)-1].End().Offset()), len(source)):]
		}
		e.Unparsed = append(e.Unparsed, rest)
		if e.SyntaxError == nil {
			e.SyntaxError = err
		}
	}
	e.stmts(stmts)
}

func (e *evaluator) parse(source, program string) ([]*syntax.Stmt, error) {
	dialect := syntax.LangBash
	if program == "zsh" {
		dialect = syntax.LangZsh
	}
	reader := &shallowReader{}
	reader.Reset(source)
	var stmts []*syntax.Stmt
	var failure error
	// The statements are collected first: a here-document's body is read after its statement is yielded.
	for stmt, err := range syntax.NewParser(syntax.Variant(dialect)).StmtsSeq(reader) {
		switch {
		case err != nil:
			failure = err
		case len(stmts) == MaxSteps:
			e.Limit, reader.stopped = errTooLong(), true
		default:
			stmts = append(stmts, stmt)
		}
	}
	if reader.stopped && e.Limit == nil {
		e.Limit = errTooDeep()
	}
	return stmts, failure
}

// closeHeredoc repairs the two unclosed here-documents that Bash accepts with a warning and the parser
// rejects: one that the end of the text closes, and one whose delimiter is followed by the ) of a $(.
func closeHeredoc(source string, err error) (string, bool) {
	failure, ok := errors.AsType[syntax.ParseError](err)
	if !ok {
		return "", false
	}
	quoted, ok := strings.CutPrefix(failure.Text, "unclosed here-document ")
	if !ok || len(quoted) < 2 {
		return "", false
	}
	closing := "\n" + quoted[1:len(quoted)-1]
	if strings.Contains(source, closing+")") {
		return strings.ReplaceAll(source, closing+")", closing+"\n)"), true
	}
	return source + closing + "\n", true
}

// shallowReader fails once its caller's stack is deep. The parser recurses without a bound of its own,
// and a stack overflow cannot be recovered; but it reads a little at a time, so the stack can be
// measured as it goes, whatever construct makes it grow.
type shallowReader struct {
	strings.Reader
	unchecked int
	stopped   bool
}

func (r *shallowReader) Read(p []byte) (int, error) {
	const checkEvery, maxFrames = 8 << 10, 25 * MaxDepth
	if r.unchecked >= checkEvery {
		var frame [1]uintptr
		r.unchecked, r.stopped = 0, r.stopped || runtime.Callers(maxFrames, frame[:]) > 0
	}
	if r.stopped {
		return 0, errTooDeep()
	}
	n, err := r.Reader.Read(p)
	r.unchecked += n
	return n, err
}
