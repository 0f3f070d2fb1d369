//go:build cgo

package lower

// #include <stdlib.h>
// #include "flatten.h"
import "C"

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"
	python "github.com/tree-sitter/tree-sitter-python/bindings/go"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"

	"github.com/hookwright-dev/hookwright/internal/vet/script/ir"
)

type grammar struct {
	language      unsafe.Pointer
	kinds, fields []string
}

var (
	useSystemAllocator = sync.OnceFunc(func() { C.use_system_allocator() })
	pythonGrammar      = sync.OnceValue(func() *grammar { return loadGrammar(python.Language()) })
	// The TSX grammar reads JavaScript too. Only TypeScript has the <T>value casts that it cannot read.
	tsxGrammar        = sync.OnceValue(func() *grammar { return loadGrammar(typescript.LanguageTSX()) })
	typescriptGrammar = sync.OnceValue(func() *grammar { return loadGrammar(typescript.LanguageTypescript()) })
)

func loadGrammar(pointer unsafe.Pointer) *grammar {
	useSystemAllocator()
	g, language := &grammar{language: pointer}, sitter.NewLanguage(pointer)
	for id := range uint16(language.NodeKindCount()) {
		g.kinds = append(g.kinds, language.NodeKindForId(id))
	}
	for id := range uint16(language.FieldCount()) + 1 {
		g.fields = append(g.fields, language.FieldNameForId(id))
	}
	return g
}

// parseTree returns the text's tree, or nil if it is refused. The whole tree crosses from C in one call,
// because a call for each node would cost several times the parsing.
func parseTree(p *ir.Program, text string) *node {
	var g *grammar
	switch p.Language {
	case ir.Python:
		g = pythonGrammar()
	case ir.TypeScript:
		g = typescriptGrammar()
	default:
		g = tsxGrammar()
	}
	source := C.CString(text)
	defer C.free(unsafe.Pointer(source))
	flat := C.flatten(g.language, source, C.uint32_t(len(text)), maxDepth)
	defer C.free(unsafe.Pointer(flat.nodes))
	switch {
	case bool(flat.too_deep):
		p.Refused = fmt.Sprintf("it is nested more than %d deep", maxDepth)
	case bool(flat.too_slow):
		p.Refused = "it takes too long to parse"
	default:
		return g.build(p, text, unsafe.Slice(flat.nodes, flat.count))
	}
	return nil
}

func (g *grammar) build(p *ir.Program, text string, flat []C.flat_node) *node {
	nodes, kids := make([]node, len(flat)), make([]*node, len(flat))
	// The kids of all nodes share one array, so they are counted first.
	counts, parents := make([]int32, len(flat)), make([]int32, len(flat))
	var open [maxDepth + 1]int32
	for i, f := range flat {
		if open[f.depth] = int32(i); f.depth > 0 {
			parents[i] = open[f.depth-1]
			counts[parents[i]]++
		}
	}
	var faulty *node
	for i, f := range flat {
		n := &nodes[i]
		*n = node{place: place{int32(f.row) + 1, int32(f.column) + 1}, lastLine: int32(f.last_row) + 1,
			kind: "ERROR", field: g.fields[f.field], text: text[f.start:f.end]}
		if int(f.symbol) < len(g.kinds) {
			n.kind = g.kinds[f.symbol]
		}
		n.kids, kids = kids[:0:counts[i]], kids[counts[i]:]
		parent := &nodes[parents[i]]
		if i > 0 {
			parent.kids = append(parent.kids, n)
		}
		// An error within the first one lies nearer to the cause.
		if bool(f.error || f.missing) && (faulty == nil || faulty == parent) {
			faulty, p.Error = n, n.fault(bool(f.missing))
		}
	}
	// The grammar lacks these forms of TypeScript and JavaScript, so an error beside one proves nothing.
	if p.Error != nil && p.Language != ir.Python {
		line := strings.SplitN(text, "\n", int(p.Error.Line)+1)[p.Error.Line-1]
		if slices.ContainsFunc([]string{"import(", "using ", "accessor ", "export type *", " assert {"}, func(form string) bool { return strings.Contains(line, form) }) {
			p.Error = nil
		}
	}
	return &nodes[0]
}
