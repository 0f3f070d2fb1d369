package policy

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	// The rest of hookwright uses v4, whose start-up work would add a twentieth to every call of the runner.
	"go.yaml.in/yaml/v3"
)

// maxLocated bounds a file whose syntax error is placed exactly, which takes about twenty parses.
const maxLocated = 256 << 10

// questionMark stands in for ? while parsing. The library ends unquoted text at one inside brackets, as
// YAML 1.1 did, and so would refuse {ask: Are you sure?}.
const questionMark = "\uE03F"

func restoreQuestionMarks(node *yaml.Node) *yaml.Node {
	node.Value = strings.ReplaceAll(node.Value, questionMark, "?")
	for _, child := range node.Content {
		restoreQuestionMarks(child)
	}
	return node
}

// documents returns the root of each document that is not empty.
func documents(source []byte) (roots []*yaml.Node, _ error) {
	if !bytes.HasPrefix(source, []byte("\xFF\xFE")) && !bytes.HasPrefix(source, []byte("\xFE\xFF")) { // Not UTF-16.
		source = bytes.ReplaceAll(source, []byte("?"), []byte(questionMark))
	}
	for decoder := yaml.NewDecoder(bytes.NewReader(source)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return roots, nil
		case err != nil:
			return nil, err
		case len(document.Content) > 0 && !isNull(document.Content[0]):
			roots = append(roots, restoreQuestionMarks(document.Content[0]))
		}
	}
}

func syntaxProblem(path string, source []byte, err error) Problem {
	parts := regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`).FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	p := Problem{path, max(1, line), 1, "this is not valid YAML: " + parts[2] + remedy(parts[2])}
	if len(source) <= maxLocated {
		p.Line, p.Column = locate(source, err)
	}
	return p
}

// locate finds the shortest start of the source that has the same error. The library gives no column,
// and often the line of the enclosing block.
func locate(source []byte, err error) (line, column int) {
	failsAlike := func(length int) bool {
		_, other := documents(source[:length])
		return other != nil && other.Error() == err.Error()
	}
	lines, starts := slices.Collect(bytes.Lines(source)), []int{0}
	for _, text := range lines {
		starts = append(starts, starts[len(starts)-1]+len(text))
	}
	i := sort.Search(len(lines)-1, func(i int) bool { return failsAlike(starts[i+1]) })
	at := sort.Search(len(lines[i])-1, func(n int) bool { return failsAlike(starts[i] + n + 1) })
	return i + 1, utf8.RuneCount(lines[i][:at]) + 1
}

// remedy is for the ways in which a glob, a pattern or a sentence trips over YAML's own marks.
func remedy(message string) string {
	switch {
	case strings.Contains(message, "unknown anchor"), strings.Contains(message, "expected alphabetic or numeric"):
		return "; put text that starts with * in quotes"
	case strings.Contains(message, "did not find expected ','"):
		return "; close the bracket, and inside brackets put text that holds a comma or a bracket in quotes"
	case strings.Contains(message, "mapping values are not allowed"):
		return `; put text that holds ": " in quotes, or check the indentation`
	case strings.Contains(message, "cannot start any token"), strings.Contains(message, "tab character"):
		return "; indent with spaces, not tabs, and put text that starts with @, % or ` in quotes"
	case strings.Contains(message, "unknown escape"):
		return "; put text with a backslash in single quotes"
	}
	return ""
}
