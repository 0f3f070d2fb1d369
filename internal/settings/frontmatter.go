package settings

import (
	"bytes"
	"errors"
	"strings"

	"go.yaml.in/yaml/v4"
)

// hooksBlock returns the extent of the hooks key in a Markdown file's header. The other keys stay unparsed:
// hosts forgive descriptions that are not valid YAML.
func hooksBlock(data []byte) (start, end int) {
	body := bytes.TrimPrefix(data, []byte(bom))
	first := len(data) - len(body)
	at := first
	for line := range bytes.Lines(body) {
		fence := string(bytes.TrimSpace(line)) == "---"
		switch {
		case at == first && !fence:
			return 0, 0
		case at == first:
		case fence && start == 0:
			return 0, 0
		case fence, start > 0 && !strings.ContainsRune(" \t\r\n#-}]", rune(line[0])):
			return start, at
		case bytes.HasPrefix(line, []byte("hooks:")):
			start = at
		}
		at += len(line)
	}
	return 0, 0
}

func (f *File) parseFrontMatter() (*Node, error) {
	start, end := hooksBlock(f.Data)
	if start == end {
		return nil, nil
	}
	r := yamlReader{lines: f.Lines(), skipped: f.Pos(start).Line - 1}
	var doc yaml.Node
	if err := yaml.Unmarshal(f.Data[start:end], &doc); err != nil {
		if bad, ok := errors.AsType[*yaml.LoadError](err); ok {
			return nil, &syntaxError{r.offset(max(bad.Mark.Line, 1), bad.Mark.Column), bad.Message}
		}
		return nil, &syntaxError{start, err.Error()}
	}
	return r.node(doc.Content[0], 0)
}

type yamlReader struct {
	lines           *Lines
	skipped, values int
}

func (r *yamlReader) offset(line, column int) int {
	return r.lines.Offset(Pos{line + r.skipped, column})
}

func (r *yamlReader) node(y *yaml.Node, depth int) (*Node, error) {
	if r.values++; r.values > maxValues || depth > maxDepth {
		return nil, errors.New("the header's aliases form a cycle or grow without bound")
	}
	if y.Kind == yaml.AliasNode {
		return r.node(y.Alias, depth+1)
	}
	n := &Node{Kind: KindString, Text: y.Value, Start: r.offset(y.Line, y.Column)}
	step := 1
	switch tag := y.ShortTag(); {
	case y.Kind == yaml.MappingNode:
		n.Kind, step = KindObject, 2
	case y.Kind == yaml.SequenceNode:
		n.Kind = KindArray
	case tag == "!!null":
		n.Kind = KindNull
	case tag == "!!bool":
		n.Kind, n.Text = KindBool, strings.ToLower(y.Value)
	case tag == "!!int", tag == "!!float":
		n.Kind = KindNumber
	}
	for i := step - 1; i < len(y.Content); i += step {
		item, err := r.node(y.Content[i], depth+1)
		if err != nil {
			return nil, err
		}
		if n.Kind == KindObject {
			key := y.Content[i-1]
			item.Key, item.KeyStart = key.Value, r.offset(key.Line, key.Column)
		}
		n.Items = append(n.Items, item)
	}
	return n, nil
}
