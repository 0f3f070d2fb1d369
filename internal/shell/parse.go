package shell

import (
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
	if stmts, ok := e.parseLifting(source, program); ok {
		e.stmts(stmts)
		return
	}
	stmts, err := e.parse(source, program)
	if closed, ok := closeHeredoc(source, err); ok {
		source = closed
		stmts, err = e.parse(source, program)
	}
	// The agent's shell is often zsh, whatever its tool is called.
	const longestRetried = 1 << 20
	if err != nil && e.Limit == nil && program != "zsh" && len(source) <= longestRetried {
		if asZsh, zshErr := e.parse(source, "zsh"); zshErr == nil {
			stmts, err, e.guessed = asZsh, nil, true
		}
	}
	if err != nil && e.Limit == nil {
		rest := source
		if len(stmts) > 0 {
			rest = source[min(int(stmts[len(stmts)-1].End().Offset()), len(source)):]
		}
		e.unparsed(rest, err)
	}
	e.stmts(stmts)
}

func (e *evaluator) unparsed(text string, err error) {
	if e.Unparsed = append(e.Unparsed, text); e.SyntaxError == nil {
		e.SyntaxError = err
	}
}

func (e *evaluator) parse(source, program string) ([]*syntax.Stmt, error) {
	dialect := syntax.LangBash
	if program == "zsh" {
		dialect = syntax.LangZsh
	}
	reader := newShallowReader(source)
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

// shallowReader fails once its caller's stack is deep. The parser recurses without a bound of its own,
// and a stack overflow cannot be recovered; but it reads a little at a time, so the stack can be
// measured as it goes, whatever construct makes it grow.
type shallowReader struct {
	strings.Reader
	unchecked int
	stopped   bool
}

func newShallowReader(source string) *shallowReader {
	return &shallowReader{Reader: *strings.NewReader(source)}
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
