package shell

import (
	"errors"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// longBody is the size from which a here-document is kept from the parser, which would copy it many times.
	longBody = 32 << 10
	// lifted begins the line that stands in for such a body.
	lifted = "\uFDD7"
)

// heredoc returns what a here-document feeds to its command.
func (e *evaluator) heredoc(r *syntax.Redirect) Word {
	if r.Hdoc == nil {
		return ""
	}
	delimiter := r.Word.Lit()
	body, isLong := e.bodies[r]
	if delimiter == "" || strings.Contains(delimiter, `\`) {
		if !isLong {
			body = r.Hdoc.Lit()
		}
		return Word(body)
	}
	if !isLong {
		return e.document(r.Hdoc)
	}
	if !strings.Contains(body, "$") && !strings.Contains(body, "`") {
		return unescape(body, `\`)
	}
	return e.longDocument(body)
}

func (e *evaluator) document(body *syntax.Word) Word {
	x := expansion{whole: true}
	for _, part := range body.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			x.add(unescape(lit.Value, "$`\\"))
		} else {
			e.part(&x, part, true)
		}
	}
	return join(x.open, "")
}

// longDocument expands a body some lines at a time, so that its syntax tree is never in memory whole.
func (e *evaluator) longDocument(body string) Word {
	var expanded strings.Builder
	expanded.Grow(len(body))
	parser := syntax.NewParser()
	for size := longBody; body != "" && e.Limit == nil; {
		end := len(body)
		if i := strings.IndexByte(body[min(size, end):], '\n'); i >= 0 {
			end = size + i + 1
		}
		reader := newShallowReader(body[:end])
		switch stretch, err := parser.Document(reader); {
		case reader.stopped:
			e.Limit = errTooDeep()
		case err != nil && end < len(body): // a substitution may go on in the lines that follow
			size *= 2
		case err != nil:
			e.unparsed(body, err)
			body = ""
		default:
			if stretch != nil {
				expanded.WriteString(string(e.document(stretch)))
			}
			body, size = body[end:], longBody
		}
	}
	return Word(expanded.String())
}

// parseLifting parses source without the bodies of its long here-documents. They are found by their look
// alone, so ok is false unless the parser confirms each one.
func (e *evaluator) parseLifting(source, program string) (stmts []*syntax.Stmt, ok bool) {
	const walkable = 1 << 20 // a longer text could be a chain too deep for syntax.Walk
	short, bodies := liftBodies(source)
	if len(bodies) == 0 || len(short) > walkable {
		return nil, false
	}
	stmts, err := e.parse(short, program)
	if err != nil {
		return nil, false
	}
	if e.bodies == nil {
		e.bodies = map[*syntax.Redirect]string{}
	}
	confirmed := 0
	syntax.Walk(&syntax.File{Stmts: stmts}, func(node syntax.Node) bool {
		if r, ok := node.(*syntax.Redirect); ok && r.Hdoc != nil {
			if body, ok := bodies[r.Hdoc.Lit()]; ok {
				e.bodies[r] = body
				confirmed++
			}
		}
		return true
	})
	return stmts, confirmed == len(bodies)
}

// liftBodies replaces each long body by one line, and returns the bodies by those lines.
func liftBodies(source string) (short string, bodies map[string]string) {
	var kept strings.Builder
	copied := 0
	for at, misses := 0, 0; len(source)-at > longBody && misses < 4; {
		operator := strings.Index(source[at:], "<<")
		if operator < 0 {
			break
		}
		line, _, _ := strings.Cut(source[at+operator+2:], "\n")
		at = min(at+operator+2+len(line)+1, len(source))
		length := bodyLength(source[at:], line)
		if length < 0 {
			misses++
			continue
		}
		if body := source[at : at+length]; length >= longBody && !strings.HasSuffix(body, "\\\n") {
			if bodies == nil {
				bodies = map[string]string{}
			}
			standIn := lifted + strconv.Itoa(len(bodies)) + "\n"
			bodies[standIn] = body
			kept.WriteString(source[copied:at] + standIn)
			copied = at + length
		}
		at += length
	}
	if bodies == nil {
		return source, nil
	}
	return kept.String() + source[copied:], bodies
}

// bodyLength returns the length of the body that text starts with, or -1. opening is what follows the <<.
func bodyLength(text, opening string) int {
	opening, dropsTabs := strings.CutPrefix(opening, "-")
	delimiter := strings.TrimLeft(opening, " \t")
	if end := strings.IndexAny(delimiter, " \t\r;&|<>()"); end >= 0 {
		delimiter = delimiter[:end]
	}
	if delimiter = strings.Trim(delimiter, `'"\`); delimiter == "" || strings.ContainsAny(delimiter, `'"\`) {
		return -1
	}
	length := 0
	for line := range strings.Lines(text) {
		bare := line
		if dropsTabs {
			bare = strings.TrimLeft(line, "\t")
		}
		if rest, ok := strings.CutPrefix(bare, delimiter); ok && (strings.TrimRight(rest, "\r\n") == "" || rest[0] == ')') {
			return length
		}
		length += len(line)
	}
	return -1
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
