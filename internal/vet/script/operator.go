package script

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hookwright-dev/hookwright/internal/vet/script/ir"
)

func (e *evaluator) not(v *Value) *Value {
	return v.each(func(v *Value) *Value {
		if t := v.truth(); v.constant() || t != maybe && v.assumed == maybe {
			return e.newBool(t == no)
		}
		return &Value{kind: negation, parts: []*Value{v}, flows: e.treated(Derived, v).flows, assumed: -v.assumed, at: e.position}
	})
}

func (e *evaluator) binary(operator string, left, right *Value) *Value {
	switch operator {
	case "==":
		if left.constant() {
			left, right = right, left
		}
		return left.each(func(v *Value) *Value { return e.equal(v, right) })
	case "in":
		return e.within(left, right)
	case "glob":
		return e.glob(left, right)
	case "+":
		return e.add(left, right)
	case "/":
		if e.unit.Language == ir.Python && left.kind != number && right.kind != number {
			return e.joinPath(left, right)
		}
	case "%":
		if left.kind == str {
			return e.percent(left.text, right)
		}
	case "|":
		if left.kind == object {
			return e.add(left, right)
		}
	case "<", ">", "<=", ">=", "instanceof":
		if operator == ">" && right.known() == "0" && left.kind == code {
			return left
		}
		return e.newTest(Compares, left, right)
	}
	return e.treated(Derived, left, right)
}

func (e *evaluator) equal(left, right *Value) *Value {
	if left.kind == oneOf || right.kind == oneOf {
		return e.newTest(Equals, left, right)
	}
	missing := func(v *Value) bool {
		return v.kind == absent || v.kind == null || v.empty() && e.unit.Language == ir.Shell
	}
	switch solid := left.truth() == yes && left.assumed == maybe; {
	case missing(right) && (missing(left) || solid || left.constant() || left.record != nil || left.kind == list && e.unit.Language != ir.Shell):
		return e.newBool(missing(left))
	case left.constant() && right.constant():
		return e.newBool(left.text == right.text && !missing(left))
	case left.record != nil && right.record != nil:
		return e.newBool(left == right)
	case left.kind == code && right.text == "0":
		return left.parts[0]
	case left.kind == code && right.constant():
		return left.parts[0].each(func(v *Value) *Value {
			if v.kind == status {
				return e.newBool(v.text == right.text)
			}
			return e.not(v)
		})
	case missing(right), right.empty(), right.kind == boolean && right.text == "false":
		return e.not(left)
	case right.kind == boolean, right.text == "true" && left.kind == test:
		return left
	}
	return e.newTest(Equals, left, right)
}

// within is `needle in haystack`.
func (e *evaluator) within(needle, haystack *Value) *Value {
	switch v := haystack.likeliest(); {
	case v.isSymbol(environment) && needle.kind == str:
		return e.getenv(needle.text)
	case v.kind == object && haystack.kind == oneOf:
		return e.newTest(Contains, haystack, needle)
	case v.kind == object:
		haystack = e.keys(v)
	case v.kind == payload && v.flows[0].Parent == nil && needle.kind == str && slices.Contains(e.options.Fields, needle.text):
		e.payloadField(v, needle)
		fallthrough
	case v.kind != list:
		return e.searching(Contains, haystack, needle)
	}
	if len(needle.flows) == 0 && len(haystack.Flows()) > 0 {
		return e.newTest(Equals, e.derive(haystack), needle)
	}
	options := haystack.Constants()
	closed := haystack.kind == list && !haystack.open && len(options) == len(haystack.parts) && len(options) > 0
	return needle.each(func(v *Value) *Value {
		if v.constant() && closed {
			return e.newBool(slices.Contains(options, v.text))
		}
		return e.newTest(Equals, v, haystack)
	})
}

func (e *evaluator) glob(subject, patterns *Value) *Value {
	globs := patterns.Constants()
	switch all := len(globs) == max(1, len(patterns.parts)) && patterns.kind != oneOf; {
	case all && slices.Contains(globs, "*"):
		return e.newBool(true)
	case all && len(globs) == 1 && !strings.ContainsAny(globs[0], `*?[\`):
		return e.binary("==", subject, e.str(globs[0]))
	case all && subject.constant():
		return e.newBool(slices.ContainsFunc(globs, func(glob string) bool {
			matched, _ := path.Match(strings.ReplaceAll(glob, "/", "\x00"), strings.ReplaceAll(subject.text, "/", "\x00")) // A bad pattern matches nothing.
			return matched
		}))
	case all && !strings.ContainsAny(strings.Join(globs, ""), `*?[\`):
		return e.newTest(Equals, subject, patterns)
	}
	return e.searching(Glob, subject, patterns)
}

// searching tests a text. A search of the whole payload for a field's name counts as reading that field.
func (e *evaluator) searching(operator Operator, subject, pattern *Value) *Value {
	if field := e.searched(subject, pattern); field != nil {
		subject = field
	}
	return e.newTest(operator, subject, pattern)
}

func (e *evaluator) searched(subject, pattern *Value) *Value {
	subject, text := subject.likeliest(), strings.Join(pattern.Constants(), " ")
	if subject.kind != payload || subject.flows[0].Parent != nil {
		return nil
	}
	parent := subject.flows[0].Origin
	read := func(name string) *Value {
		v := e.newPayload(parent, name)
		parent, parent.Searched, v.flows[0].Searched = v.flows[0].Origin, true, true
		return v
	}
	for _, name := range e.options.Fields {
		if strings.Contains(text, `"`+name+`"`) || strings.Contains(name, "_") && strings.Contains(text, name) {
			return read(name)
		}
	}
	for _, name := range [...]string{"command", "file_path"} {
		if strings.Contains(text, `"`+name+`"`) {
			read("tool_input")
			return read(name)
		}
	}
	return nil
}

func (e *evaluator) add(left, right *Value) *Value {
	a, b := left.likeliest(), right.likeliest()
	switch {
	case a.kind == list && b.kind == list:
		sum := e.newList(slices.Concat(a.parts, b.parts)...)
		sum.parts, sum.open = sum.parts[:min(len(sum.parts), maxCases)], a.open || b.open
		return sum
	case a.kind == list || b.kind == list:
		grow(left)
		if a.kind == list {
			return e.newList(append(slices.Clip(a.parts[:min(len(a.parts), maxCases)]), right)...)
		}
		return e.treated(0, left, right)
	case a.kind == object || b.kind == object:
		sum := e.newObject()
		e.update(sum, left)
		e.update(sum, right)
		return sum
	case a.kind == number && b.kind != str && b.kind != concat, b.kind == number && a.kind != str && a.kind != concat:
		return e.treated(Derived, left, right)
	}
	return joined(e.position, left, right)
}

// percent fills in a format of printf's kind.
func (e *evaluator) percent(format string, operands *Value) *Value {
	args := []*Value{operands}
	if operands.kind == list {
		args = operands.parts
	}
	var parts []*Value
	for {
		before, after, found := strings.Cut(format, "%")
		parts = append(parts, e.str(before))
		verb := strings.IndexFunc(after, func(r rune) bool { return !strings.ContainsRune("0123456789.-+ #*", r) })
		if !found || verb < 0 {
			return joined(e.position, append(parts, args...)...)
		}
		switch format = after[verb+1:]; {
		case after[verb] == '%':
			parts = append(parts, e.str("%"))
			continue
		case len(args) == 0:
			continue
		case after[verb] == 'q':
			parts = append(parts, e.treated(Quoted, args[0]))
		case strings.ContainsRune("dfx", rune(after[verb])) && !args[0].constant():
			parts = append(parts, e.treated(Derived, args[0]))
		default:
			parts = append(parts, args[0])
		}
		args = args[1:]
	}
}

// braces fills in a format of str.format's kind.
func (e *evaluator) braces(format string, c *call) *Value {
	var parts []*Value
	for next := 0; ; {
		before, after, _ := strings.Cut(format, "{")
		parts = append(parts, e.str(strings.ReplaceAll(before, "}}", "}")))
		if rest, doubled := strings.CutPrefix(after, "{"); doubled {
			parts, format = append(parts, e.str("{")), rest
			continue
		}
		field, rest, closed := strings.Cut(after, "}")
		if format = rest; !closed {
			return joined(e.position, parts...)
		}
		name := strings.FieldsFunc(" "+field, func(r rune) bool { return strings.ContainsRune(":!.[", r) })[0][1:]
		position, err := strconv.Atoi(name)
		if name == "" {
			position, next = next, next+1
		} else if err != nil {
			position = -1
		}
		if v := c.arg(position, name); v.kind != absent {
			parts = append(parts, v)
		} else {
			parts = append(parts, e.derive(c.all()...))
		}
	}
}

// substitute returns a text with something replaced, and judges from the pattern what that makes it safe for.
func (e *evaluator) substitute(subject, pattern, replacement *Value) *Value {
	from, to := strings.Join(pattern.Constants(), " "), strings.ToLower(replacement.Text())
	var treatment Treatment
	switch {
	case subject.kind == str && pattern.kind == str && replacement.kind == str && len(subject.text)*len(replacement.text) < maxSize:
		return e.str(strings.ReplaceAll(subject.text, pattern.text, replacement.text))
	case strings.Contains(from, "[^") || strings.Contains(from, `\W`) || strings.Contains(from, "[!"):
		treatment = Quoted | Flattened | Altered
	case strings.Contains(to, "redact") || strings.Contains(to, "***") || from == "":
		treatment = Derived
	}
	if strings.ContainsAny(from, "'`") || strings.Contains(from, "$") && strings.Contains(to, `\`) {
		treatment |= Quoted
	}
	if strings.Contains(from, "/") || strings.Contains(from, "..") {
		treatment |= Flattened
	}
	if treatment == 0 && len(subject.flows) == 0 {
		return e.derive(subject, replacement)
	}
	v := e.treated(treatment, subject)
	v.flows = addFlows(v.flows, replacement.flows, 0)
	return v
}

// newRegex makes a pattern of a text. prefix anchors it or sets flags.
func (e *evaluator) newRegex(source *Value, prefix, suffix string) *Value {
	return source.each(func(v *Value) *Value {
		if v.kind != str && v.kind != regex {
			return v
		}
		if suffix == "" && prefix != "^" {
			return &Value{kind: regex, text: prefix + v.text, at: v.at}
		}
		return &Value{kind: regex, text: prefix + "(?:" + v.text + ")" + suffix, at: v.at}
	})
}

func (e *evaluator) escaped(v *Value) *Value {
	return v.each(func(v *Value) *Value {
		if v.kind == str {
			return newString(regexp.QuoteMeta(v.text), v.at)
		}
		return v
	})
}

// found is the result of a search: true if the pattern matches, and holding parts of the subject.
func (e *evaluator) found(subject, pattern *Value) *Value {
	v := e.searching(Matches, subject, pattern)
	v.flows = addFlows(e.derive(v.parts[0]).flows, v.flows, 0)
	return v
}
