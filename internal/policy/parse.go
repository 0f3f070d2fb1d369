package policy

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"
)

// The limits on a policy file.
const (
	MaxSize = 4 << 20
	// maxValues bounds the file with its aliases written out.
	maxValues = 1_000_000
	// maxParseTime keeps a clone's file from holding the runner until the host gives up on the guard.
	maxParseTime = 8 * time.Second
)

// Parse reads and validates one file. Its error is a [Problems].
func Parse(source []byte, origin Origin) (*File, error) {
	return parseWithin(maxParseTime, source, origin)
}

func parseWithin(limit time.Duration, source []byte, origin Origin) (*File, error) {
	var file *File
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() {
			if fault := recover(); fault != nil {
				err = Problems{{File: origin.Path, Message: fmt.Sprint("reading it failed: ", fault)}}
			}
			done <- err
		}()
		file, err = decodeFile(source, origin)
	}()
	select {
	case err := <-done:
		return file, err
	case <-time.After(limit):
		return nil, Problems{{File: origin.Path, Message: "it takes over " + limit.String() + " to read; make it smaller"}}
	}
}

func decodeFile(source []byte, origin Origin) (*File, error) {
	file, r := new(File), &reading{Origin: origin}
	if root := r.document(source); root != nil && r.readable(checker{r, root}) {
		decode(checker{r, root}, reflect.ValueOf(file).Elem(), "")
	}
	if len(r.problems) > 0 {
		slices.SortStableFunc(r.problems, func(a, b Problem) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
		return nil, slices.Compact(r.problems)
	}
	return file, nil
}

// document returns the file's one YAML document, or nil if it has none or does not parse.
func (r *reading) document(source []byte) (root *yaml.Node) {
	decoder := yaml.NewDecoder(bytes.NewReader(source))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF):
			return root
		case err != nil:
			r.problems = append(r.problems, syntaxProblem(r.Path, err))
			return nil
		case len(document.Content) == 0 || isNull(document.Content[0]):
		case root != nil:
			checker{r, document.Content[0]}.fail("a policy is one YAML document; remove the --- above")
			return nil
		default:
			root = document.Content[0]
		}
	}
}

func syntaxProblem(path string, err error) Problem {
	bad, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return Problem{File: path, Message: err.Error()}
	}
	message := bad.Message
	if bad.ContextMsg != "" && bad.ContextMark.Line > 0 {
		message += " (" + bad.ContextMsg + " from line " + strconv.Itoa(bad.ContextMark.Line) + ")"
	}
	return Problem{path, bad.Mark.Line, bad.Mark.Column, "this is not valid YAML: " + message + remedy(bad.Message)}
}

// remedy is for the ways in which a glob, a pattern or a sentence trips over YAML's own marks.
func remedy(message string) string {
	switch {
	case strings.Contains(message, "unknown anchor"):
		return "; put text that starts with * in quotes"
	case strings.Contains(message, "mapping values are not allowed"):
		return `; put text that holds ": " in quotes, or check the indentation`
	case strings.Contains(message, "unknown escape"):
		return "; put text with a backslash in single quotes"
	}
	return ""
}

// readable refuses a file whose other mistakes would only mislead.
func (r *reading) readable(c checker) bool {
	if version, err := strconv.Atoi(c.at("version").node.Value); c.has("version") && err == nil && version != Version {
		c.at("version").fail("this hookwright reads version %d, not %d; upgrade it, or correct the number", Version, version)
	} else if budget := maxValues; !fits(c.node, &budget, 0) {
		c.fail("the file's aliases refer to themselves or expand to over %d values", maxValues)
	}
	return len(r.problems) == 0
}

func fits(node *yaml.Node, budget *int, depth int) bool {
	if *budget -= 1 + len(node.Value)/16; *budget < 0 || depth > 100 {
		return false
	}
	if node.Alias != nil {
		return fits(node.Alias, budget, depth+1)
	}
	return !slices.ContainsFunc(node.Content, func(child *yaml.Node) bool { return !fits(child, budget, depth+1) })
}
