// Package lower parses scripts and turns them into the form of package ir.
package lower

import (
	"fmt"
	"strings"

	"github.com/hookwright-dev/hookwright/internal/vet/script/ir"
)

// The limits on what is parsed.
const (
	MaxSize  = 1 << 20
	maxDepth = 600
)

// Parse lowers text. It never fails: the program says what was wrong.
func Parse(language ir.Language, text string) *ir.Program {
	p := &ir.Program{Language: language}
	text = strings.TrimPrefix(text, "\uFEFF")
	switch {
	case strings.HasPrefix(text, "\xff\xfe"), strings.HasPrefix(text, "\xfe\xff"):
		p.Refused = "it is UTF-16, not UTF-8"
	case strings.Contains(text[:min(len(text), 1024)], "\x00"):
		p.Refused = "it is a binary file"
	case len(text) > MaxSize:
		p.Refused = fmt.Sprintf("it is larger than %d MiB", MaxSize>>20)
	case language == ir.JQ:
		lowerJQ(p, text)
	case language == ir.Shell:
		lowerShell(p, text)
		measure(p, text, "#")
	case language == ir.Python:
		lowerPython(p, text)
		measure(p, text, "#")
	default:
		lowerJavaScript(p, text)
		measure(p, text, "//", "/*", "*")
	}
	return p
}

// headerLines is how much code, such as imports or set -e, may stand before the header.
const headerLines = 12

// measure counts the lines, and finds the header. It adds to what the docstrings have given.
func measure(p *ir.Program, text string, marks ...string) {
	var header strings.Builder
	docstrings := p.CommentLines
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		comment := false
		for _, mark := range marks {
			comment = comment || strings.HasPrefix(line, mark)
		}
		switch {
		case line == "" || strings.HasPrefix(line, "#!"):
		case !comment:
			p.CodeLines++
		default:
			if p.CommentLines++; p.CodeLines <= headerLines {
				header.WriteString(strings.TrimLeft(line, "#/* ") + "\n")
			}
		}
	}
	p.Header += header.String()
	p.CodeLines = max(0, p.CodeLines-docstrings)
}

// place is a position that nodes are made at.
type place struct{ line, column int32 }

func (p place) node(op ir.Op, kids ...*ir.Node) *ir.Node { return p.named(op, "", kids...) }

func (p place) named(op ir.Op, text string, kids ...*ir.Node) *ir.Node {
	return &ir.Node{Op: op, Line: p.line, Column: p.column, Text: text, Kids: kids}
}

func (p place) str(text string) *ir.Node { return p.named(ir.String, text) }

func (p place) remark(text string) *ir.Remark {
	return &ir.Remark{Line: p.line, Column: p.column, Text: text}
}

// temporary returns a variable that no source text can name.
func (p place) temporary() *ir.Node {
	return p.named(ir.Name, fmt.Sprintf("·%d:%d", p.line, p.column))
}

// method calls owner.name(args).
func (p place) method(owner *ir.Node, name string, args ...*ir.Node) *ir.Node {
	return p.node(ir.Call, append([]*ir.Node{p.named(ir.Attribute, name, owner)}, args...)...)
}

// compare lowers a comparison, so that each test has one operator and its negation is a Not.
func (p place) compare(operator string, left, right *ir.Node) *ir.Node {
	if search := p.position(operator, left, right); search != nil {
		return search
	}
	switch operator {
	case "==", "===", "is":
		return p.named(ir.Binary, "==", left, right)
	case "!=", "!==", "is not":
		return p.node(ir.Not, p.named(ir.Binary, "==", left, right))
	case "not in":
		return p.node(ir.Not, p.named(ir.Binary, "in", left, right))
	}
	return p.named(ir.Binary, operator, left, right)
}

// position lowers a comparison of where a text is found to the search that it stands for. It returns nil for any other.
func (p place) position(operator string, left, right *ir.Node) *ir.Node {
	if left == nil || right == nil || right.Op != ir.Number || left.Op != ir.Call || len(left.Kids) != 2 || left.Kids[0] == nil {
		return nil
	}
	if name := left.Kids[0].Member(); name != "indexOf" && name != "find" {
		return nil
	}
	subject, needle := left.Kids[0].Kids[0], left.Kids[1]
	switch operator + right.Text {
	case "!=-1", "!==-1", ">-1", ">=0":
		return p.compare("in", needle, subject)
	case "==-1", "===-1", "<0":
		return p.compare("not in", needle, subject)
	case "==0", "===0":
		return p.method(subject, "startswith", needle)
	}
	return nil
}

func (p place) concat(parts []*ir.Node) *ir.Node {
	switch {
	case len(parts) == 0:
		return p.str("")
	case len(parts) == 1 && parts[0].Op == ir.String:
		return parts[0]
	}
	return p.node(ir.Concat, parts...)
}

func each[T any](items []T, lower func(T) *ir.Node) []*ir.Node {
	nodes := make([]*ir.Node, 0, len(items))
	for _, item := range items {
		if n := lower(item); n != nil {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// Unescape replaces the backslash escapes that Python, JavaScript and printf share. With keep, any other
// keeps its backslash.
func Unescape(text string, keep bool) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var b strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] != '\\' || i+1 == len(text) {
			b.WriteByte(text[i])
			continue
		}
		i++
		switch at := strings.IndexByte(`ntr\'"`, text[i]); {
		case at >= 0:
			b.WriteByte("\n\t\r\\'\""[at])
		case text[i] == '\n':
		case keep || text[i] == 'u' || text[i] == 'x':
			b.WriteString(text[i-1 : i+1])
		default:
			b.WriteByte(text[i])
		}
	}
	return b.String()
}
