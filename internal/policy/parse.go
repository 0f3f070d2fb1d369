package policy

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"time"

	"go.yaml.in/yaml/v3"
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
func (r *reading) document(source []byte) *yaml.Node {
	roots, err := documents(source)
	switch {
	case err != nil:
		r.problems = append(r.problems, syntaxProblem(r.Path, source, err))
	case len(roots) > 1:
		checker{r, roots[1]}.fail("a policy is one YAML document; remove the --- above")
	case len(roots) == 1:
		return roots[0]
	}
	return nil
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
