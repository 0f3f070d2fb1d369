package settings

import (
	"bytes"
	"errors"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// parseTOML uses the library's parser and not its decoder, which gives no positions.
func (f *File) parseTOML() (*Node, error) {
	data := f.Data
	if bytes.HasPrefix(data, []byte(bom)) {
		data = append([]byte("   "), data[len(bom):]...)
	}
	var p unstable.Parser
	p.Reset(data)
	root := &Node{Kind: KindObject}
	table := root
	for p.NextExpression() {
		switch e := p.Expression(); e.Kind {
		case unstable.Table:
			table = descend(root, e.Key())
		case unstable.ArrayTable:
			list := descend(root, e.Key())
			first := e.Key()
			first.Next()
			table = &Node{Kind: KindObject, Start: int(first.Node().Raw.Offset)}
			list.Kind, list.Items = KindArray, append(list.Items, table)
		case unstable.KeyValue:
			assign(descend(table, e.Key()), e.Value())
		}
	}
	if bad, ok := errors.AsType[*unstable.ParserError](p.Error()); ok {
		return nil, &syntaxError{int(p.Range(bad.Highlight).Offset), bad.Message}
	}
	return root, p.Error()
}

// descend follows a dotted key and makes the tables that it lacks. An array on the way stands for its last table.
func descend(n *Node, key unstable.Iterator) *Node {
	for key.Next() {
		if n.Is(KindArray) && len(n.Items) > 0 {
			n = n.Items[len(n.Items)-1]
		}
		name, at := string(key.Node().Data), int(key.Node().Raw.Offset)
		next := n.Get(name)
		if next == nil {
			next = &Node{Kind: KindObject, Key: name, KeyStart: at, Start: at}
			n.Items = append(n.Items, next)
		}
		n = next
	}
	return n
}

func assign(n *Node, value *unstable.Node) {
	if value.Raw.Length > 0 {
		n.Start = int(value.Raw.Offset)
	}
	n.Text = string(value.Data)
	switch value.Kind {
	case unstable.Array:
		n.Kind = KindArray
		for it := value.Children(); it.Next(); {
			item := &Node{Start: n.Start}
			assign(item, it.Node())
			n.Items = append(n.Items, item)
		}
	case unstable.InlineTable:
		n.Kind = KindObject
		for it := value.Children(); it.Next(); {
			assign(descend(n, it.Node().Key()), it.Node().Value())
		}
	case unstable.Bool:
		n.Kind = KindBool
	case unstable.Integer, unstable.Float:
		n.Kind, n.Text = KindNumber, strings.ReplaceAll(n.Text, "_", "")
	default:
		n.Kind = KindString
	}
}
