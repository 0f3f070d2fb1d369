package settings

import (
	"bytes"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"
)

// Kind is a value's type, in JSON's words whatever the file's format.
type Kind string

// The kinds.
const (
	KindNull   Kind = "null"
	KindBool   Kind = "boolean"
	KindNumber Kind = "number"
	KindString Kind = "string"
	KindArray  Kind = "array"
	KindObject Kind = "object"
)

// Node is a value in a JSON, TOML or YAML file. Its methods accept a nil Node, which is an absent value.
type Node struct {
	Kind Kind
	// Text is a string's value, or another scalar's spelling.
	Text string
	// Items are an array's elements or an object's members, in the file's order.
	Items []*Node
	// Key is the name of an object's member, and KeyStart the offset of that name.
	Key      string
	KeyStart int
	// Start is the value's offset in [File.Data]. End is the offset after it, and is set for JSON only.
	Start, End int
}

// Get returns an object's member. Of two with one name it returns the last, as the hosts do.
func (n *Node) Get(key string) *Node {
	if n.Is(KindObject) {
		for _, member := range slices.Backward(n.Items) {
			if member.Key == key {
				return member
			}
		}
	}
	return nil
}

// Path returns the value that keys joined by dots lead to.
func (n *Node) Path(dotted string) *Node {
	for key := range strings.SplitSeq(dotted, ".") {
		n = n.Get(key)
	}
	return n
}

// First returns the member for the first of keys that the object has.
func (n *Node) First(keys []string) *Node {
	for _, key := range keys {
		if member := n.Get(key); member != nil {
			return member
		}
	}
	return nil
}

// Is reports whether the value is present and of that kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Str returns a string's value, and "" for anything else.
func (n *Node) Str() string {
	if n.Is(KindString) {
		return n.Text
	}
	return ""
}

// True reports whether the value is the boolean true.
func (n *Node) True() bool { return n.Is(KindBool) && n.Text == "true" }

// Pos is a place in a file. Both numbers start at 1, and Column counts characters.
type Pos struct{ Line, Column int }

// Lines turns a text's offsets into positions.
type Lines struct {
	data   []byte
	starts []int
	// marks[i] counts the characters before offset i*markStep, so that a minified file costs no more than another.
	marks []int
}

const markStep = 512

// NewLines indexes a text.
func NewLines(data []byte) *Lines {
	l := &Lines{data: data, starts: []int{len(data) - len(bytes.TrimPrefix(data, []byte(bom)))}}
	characters := 0
	for i, b := range data {
		if i%markStep == 0 {
			l.marks = append(l.marks, characters)
		}
		if utf8.RuneStart(b) {
			characters++
		}
		if b == '\n' {
			l.starts = append(l.starts, i+1)
		}
	}
	l.marks = append(l.marks, characters)
	return l
}

// Pos returns an offset's position.
func (l *Lines) Pos(offset int) Pos {
	offset = min(max(offset, l.starts[0]), len(l.data))
	line := sort.SearchInts(l.starts, offset+1)
	return Pos{line, l.before(offset) - l.before(l.starts[line-1]) + 1}
}

func (l *Lines) before(offset int) int {
	n := l.marks[offset/markStep]
	for _, b := range l.data[offset-offset%markStep : offset] {
		if utf8.RuneStart(b) {
			n++
		}
	}
	return n
}

// Offset is the inverse of Pos. A position past the end of its line gives that end.
func (l *Lines) Offset(p Pos) int {
	line := min(max(p.Line, 1), len(l.starts))
	start := l.starts[line-1]
	want := l.before(start) + p.Column
	return start + sort.Search(len(l.Line(line)), func(i int) bool { return l.before(start+i+1) >= want })
}

// Count returns the number of lines.
func (l *Lines) Count() int { return len(l.starts) }

// Line returns a line without its ending, or nil if there is no such line.
func (l *Lines) Line(n int) []byte {
	if n < 1 || n > len(l.starts) {
		return nil
	}
	end := len(l.data)
	if n < len(l.starts) {
		end = l.starts[n]
	}
	return bytes.TrimRight(l.data[l.starts[n-1]:end], "\r\n")
}
