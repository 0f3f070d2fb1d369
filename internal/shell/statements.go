package shell

import "mvdan.cc/sh/v3/syntax"

// Statements parses text in the dialect of the named shell, within the limits of an analysis. It returns
// the statements before the first syntax error, and either that error or the limit at which it gave up.
func Statements(text, program string) (stmts []*syntax.Stmt, syntaxError, limit error) {
	e := &evaluator{Analysis: &Analysis{}}
	stmts, err := e.parse(text, program)
	if closed, ok := closeHeredoc(text, err); ok {
		stmts, err = e.parse(closed, program)
	}
	if e.Limit != nil {
		return nil, nil, e.Limit
	}
	return stmts, err, nil
}
