package shell

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Fields splits one simple command into its words. ok is false for anything that needs more than quoting.
func Fields(text string) (words []string, ok bool) {
	if len(text) > 4096 {
		return nil, false
	}
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(text)) {
		if err != nil {
			return nil, false
		}
		value := fixedValue(word)
		if !value.Plain() {
			return nil, false
		}
		words = append(words, string(value))
	}
	return words, true
}

// fixedValue is a word without its quotes, or Opaque if it has any expansion or escape.
func fixedValue(word *syntax.Word) Word {
	var value strings.Builder
	plain := true
	syntax.Walk(word, func(node syntax.Node) bool {
		switch node := node.(type) {
		case nil, *syntax.Word, *syntax.DblQuoted:
		case *syntax.Lit:
			value.WriteString(node.Value)
			plain = plain && !strings.Contains(node.Value, `\`)
		case *syntax.SglQuoted:
			value.WriteString(node.Value)
			plain = plain && !node.Dollar
		default:
			plain = false
		}
		return plain
	})
	if !plain {
		return Opaque
	}
	return Literal(value.String())
}

// Replace rewrites each invocation that is old, in the sense of [Invocation.Is], to have the words of
// replacement in their place. The rest of the text stays as it is. ok is false if one of them cannot be
// reached, as inside `sh -c '…'`.
func Replace(text string, options Options, old, replacement []string) (_ string, ok bool) {
	done := func(inv *Invocation) bool { return len(replacement) >= len(old) && inv.Is(replacement...) }
	outdated := func(inv *Invocation) bool { return inv.Is(old...) && !done(inv) }
	before := Analyze(text, options)
	var wrappers []string
	for _, inv := range before.Invocations {
		if outdated(inv) {
			wrappers = append(wrappers, inv.Via...)
		}
	}
	if !slices.ContainsFunc(before.Invocations, outdated) {
		return text, true
	}
	// A complete analysis also shows that the nesting is within what the parser can bear.
	if !before.Complete() || options.PowerShell {
		return text, false
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return text, false
	}
	var edits []textEdit
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok {
			edits = append(edits, editsOf(call.Args, wrappers, outdated, old, replacement)...)
		}
		return true
	})
	text = applyEdits(text, edits)
	return text, !slices.ContainsFunc(Analyze(text, options).Invocations, outdated)
}

type textEdit struct {
	start, end uint
	text       string
}

func editsOf(args []*syntax.Word, wrappers []string, outdated func(*Invocation) bool, old, replacement []string) []textEdit {
	words := make([]Word, len(args))
	for i, arg := range args {
		words[i] = fixedValue(arg)
	}
	for start := range words {
		if start > 0 && !slices.Contains(wrappers, programName(words[0])) {
			break
		}
		if outdated(&Invocation{Program: programName(words[start]), Args: words[start+1:]}) {
			return swapWords(args[start:], words[start:], old, replacement)
		}
	}
	return nil
}

// swapWords leaves the words that old and replacement start with, and puts the rest of replacement where
// the first of old's other words stood.
func swapWords(args []*syntax.Word, words []Word, old, replacement []string) (edits []textEdit) {
	places := []int{0}
	for _, word := range old[1:] {
		i := slices.Index(words[1:], Word(word))
		if i < 0 {
			return nil
		}
		places = append(places, i+1)
	}
	same := 0
	for same < min(len(old), len(replacement)) && old[same] == replacement[same] {
		same++
	}
	var added string
	for _, word := range replacement[same:] {
		if strings.HasPrefix(word, "-") && Quote(strings.ReplaceAll(word, "=", "")) == strings.ReplaceAll(word, "=", "") {
			added += " " + word
		} else {
			added += " " + Quote(word)
		}
	}
	if same == len(old) {
		end := args[places[same-1]].End().Offset()
		return []textEdit{{end, end, added}}
	}
	for _, place := range places[same:] {
		if place == 0 {
			edits = append(edits, textEdit{args[0].Pos().Offset(), args[0].End().Offset(), added[1:]})
		} else {
			// The blank before the word goes with it.
			edits = append(edits, textEdit{args[place].Pos().Offset() - 1, args[place].End().Offset(), added})
		}
		added = ""
	}
	return edits
}

func applyEdits(text string, edits []textEdit) string {
	slices.SortFunc(edits, func(a, b textEdit) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	var at uint
	for _, edit := range edits {
		if edit.start >= at {
			out.WriteString(text[at:edit.start] + edit.text)
			at = edit.end
		}
	}
	return out.String() + text[at:]
}
