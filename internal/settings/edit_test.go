package settings

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestEditorKeepsTheForm(t *testing.T) {
	group := Object{{"b", "x && y"}, {"a", []int{1, 2}}}
	tests := []struct {
		name, before, after string
		edit                func(*Editor) error
	}{
		{"set a value", `{ "a" : 1 , "b":2 }`, `{ "a" : "é" , "b":2 }`,
			func(e *Editor) error { return e.Set(Pointer{"a"}, "é") }},
		{"set the copy that hosts read", `{"a":1,"a":2}`, `{"a":1,"a":3}`,
			func(e *Editor) error { return e.Set(Pointer{"a"}, 3) }},
		{"add to one tight line", `{"a":1}`, `{"a":1,"g":{"b":"x && y","a":[1,2]}}`,
			func(e *Editor) error { return e.Set(Pointer{"g"}, group) }},
		{"add to one spaced line", `{ "a": 1 }`, `{ "a": 1, "g": {"b": "x && y", "a": [1, 2]} }`,
			func(e *Editor) error { return e.Set(Pointer{"g"}, group) }},
		{"tabs, CRLF and a mark", "\uFEFF{\r\n\t\"a\": []\r\n}", "\uFEFF{\r\n\t\"a\": [\r\n\t\t{\r\n\t\t\t\"k\": 1\r\n\t\t}\r\n\t]\r\n}",
			func(e *Editor) error { return e.Insert(Pointer{"a", "-"}, Object{{"k", 1}}) }},
		{"a comment stays with its line", "{\n  \"a\": 1 // why\n}", "{\n  \"a\": 1, // why\n  \"b\": 2\n}",
			func(e *Editor) error { return e.Set(Pointer{"b"}, 2) }},
		{"a trailing comma stays", "[\n 1,\n]", "[\n 1,\n 2,\n]",
			func(e *Editor) error { return e.Insert(Pointer{"1"}, 2) }},
		{"insert first", `[1, 2]`, `[0, 1, 2]`, func(e *Editor) error { return e.Insert(Pointer{"0"}, 0) }},
		{"remove first", `[1, 2]`, `[2]`, func(e *Editor) error { return e.Remove(Pointer{"0"}) }},
		{"remove the only one", "[\n  1\n]", `[]`, func(e *Editor) error { return e.Remove(Pointer{"0"}) }},
		{"remove after a line comment", "[1, // one\n 2]", "[1 // one\n ]", func(e *Editor) error { return e.Remove(Pointer{"1"}) }},
		{"rename", `{"stop" : [], "b": 1}`, `{"Stop" : [], "b": 1}`, func(e *Editor) error { return e.Rename(Pointer{"stop"}, "Stop") }},
		{"move deeper", "{\n  \"x\": [\n    1\n  ],\n  \"h\": {}\n}", "{\n  \"h\": {\n    \"x\": [\n      1\n    ]\n  }\n}",
			func(e *Editor) error { return e.Move(Pointer{"x"}, Pointer{"h", "x"}) }},
		{"move within an array", `[1, 2, 3]`, `[3, 1, 2]`, func(e *Editor) error { return e.Move(Pointer{"2"}, Pointer{"0"}) }},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			e, err := NewEditor([]byte(test.before))
			if err != nil {
				t.Fatal(err)
			}
			if err := test.edit(e); err != nil {
				t.Fatal(err)
			}
			if got := string(e.Bytes()); got != test.after {
				t.Errorf("got  %q\nwant %q", got, test.after)
			}
		})
	}
}

func TestEditorRefusesWhatWouldLoseData(t *testing.T) {
	const document = `{"a": {"b": 1}, "c": [1]}`
	e, err := NewEditor([]byte(document))
	if err != nil {
		t.Fatal(err)
	}
	for name, err := range map[string]error{
		"rename over a member": e.Rename(Pointer{"a"}, "c"),
		"insert over a member": e.Insert(Pointer{"a"}, 1),
		"move over a member":   e.Move(Pointer{"c"}, Pointer{"a", "b"}),
		"move into itself":     e.Move(Pointer{"a"}, Pointer{"a", "x"}),
		"set with no parent":   e.Set(Pointer{"x", "y"}, 1),
		"insert past the end":  e.Insert(Pointer{"c", "5"}, 1),
		"remove the document":  e.Remove(nil),
	} {
		if err == nil {
			t.Errorf("%s: no error", name)
		}
	}
	if got := string(e.Bytes()); got != document {
		t.Errorf("the document became %s", got)
	}
}

func TestRemoveUndoesInsert(t *testing.T) {
	filler := rapid.SampledFrom([]string{"", " ", "\n", "\n\t", "\r\n  ", " /* c */ ", " // c\n  ", "\n\n"})
	rapid.Check(t, func(t *rapid.T) {
		var items []string
		for range rapid.IntRange(1, 3).Draw(t, "items") {
			items = append(items, filler.Draw(t, "lead")+`"k": 1`+filler.Draw(t, "trail"))
		}
		before := "{" + strings.Join(items, ",") + rapid.SampledFrom([]string{"", ",", ",\n"}).Draw(t, "end") + "}"
		e, err := NewEditor([]byte(before))
		if err != nil {
			t.Fatal(err)
		}
		if err := e.Insert(Pointer{"new"}, json.RawMessage(`{"a":[1]}`)); err != nil {
			t.Fatal(err)
		}
		if e, err = NewEditor(e.Bytes()); err != nil {
			t.Fatal(err)
		}
		if err := e.Remove(Pointer{"new"}); err != nil {
			t.Fatal(err)
		}
		if got := string(e.Bytes()); got != before {
			t.Fatalf("got  %q\nwant %q", got, before)
		}
	})
}
