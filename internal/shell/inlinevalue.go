package shell

import "strings"

// argumentList reads the positional arguments that start at i, with lists flattened, and returns the index after the ).
func (r *inlineReader) argumentList(i, depth int) (args []Word, end int) {
	const longest = 256
	positional, first := true, i
	for open, limit := 1, min(i+longest, len(r.tokens)); i < limit && r.spend(1); {
		switch t := r.tokens[i]; {
		case i == first && r.is(i+1, "=") && t.text.In("path args cmd command file src"):
			i++
		case open == 1 && positional && !t.isString && r.lists[t.text] != nil && (r.is(i+1, ")") || r.is(i+1, ",")):
			if items := r.lists[t.text]; r.spend(16 * len(items)) {
				args = append(args, items...)
			}
		case t.isString || isNameByte(t.text[0]):
			if positional = positional && !r.is(i+1, "="); positional && open == 1 {
				var value Word
				value, i = r.expression(i, depth+1)
				args = append(args, value)
				continue
			}
		case t.text.In("( {"):
			open++
		case t.text.In(") }"):
			if open--; open == 0 {
				return args, i + 1
			}
		}
		i++
	}
	return args, min(i, len(r.tokens))
}

// list reads the items of the list that opens at i, if one does.
func (r *inlineReader) list(i int) (items []Word) {
	const longest = 64
	for open := r.is(i, "["); open && len(items) < longest && !r.is(i+1, "]") && r.spend(1); open = r.is(i, ",") {
		var item Word
		item, i = r.expression(i+1, 1)
		items = append(items, item)
	}
	return items
}

// loop notes the values of the variable at token i, for a loop over a list or a pattern.
func (r *inlineReader) loop(i int) {
	name, items := r.tokens[i].text, r.list(i+2)
	if items == nil && i+2 < len(r.tokens) {
		items = r.lists[r.tokens[i+2].text]
	}
	if items == nil {
		if pattern, _ := r.expression(i+2, 0); pattern.Wild() {
			items = []Word{pattern}
		}
	}
	delete(r.constants, name)
	r.lists[name] = items
}

// option returns the index of the value that a call, from token i to end, gives as name=value or name: value.
func (r *inlineReader) option(i, end int, name Word) (int, bool) {
	for ; i < end; i++ {
		if r.tokens[i].text == name && (r.is(i+1, "=") || r.is(i+1, ":")) {
			return i + 2, true
		}
	}
	return 0, false
}

// expression reads strings, constants and the usual ways to build a path.
func (r *inlineReader) expression(i, depth int) (value Word, end int) {
	const deepest, longest = 8, 1024
	if depth > deepest {
		return Opaque, i + 1
	}
	for value, i = r.operand(i, depth); len(value) < longest; {
		switch {
		case r.is(i, "+") || r.is(i, "/"):
			if r.is(i, "/") {
				value += "/"
			}
			var next Word
			next, i = r.operand(i+1, depth)
			if next != Opaque || !value.HasSuffix(Opaque) {
				value += next
			}
		case r.is(i, "%") && value.Contains("%s"):
			var next Word
			next, i = r.operand(i+1, depth)
			value = Word(strings.Replace(string(value), "%s", string(next), 1))
		case r.is(i, ".format") && r.is(i+1, "("):
			var args []Word
			args, i = r.argumentList(i+2, depth)
			for _, arg := range args {
				value = Word(strings.Replace(string(value), "{}", string(arg), 1))
			}
		case r.is(i, ".expanduser") || r.is(i, ".resolve"):
			value, i = r.expandHome(value), i+3
		case r.is(i, ".homedir"):
			value, i = r.home(), i+3
		case r.is(i, ".split") && r.is(i+2, ")"):
			i += 3
		case i < len(r.tokens) && !r.tokens[i].isString && r.tokens[i].text.HasPrefix("."):
			return Opaque, i
		default:
			return value, i
		}
	}
	return Opaque, i
}

// interpolated fills in a template's placeholders.
func (r *inlineReader) interpolated(template token, depth int) Word {
	var pieces []Word
	inner := *r
	for text := template.text; ; {
		before, rest, found := text.Cut(template.placeholder)
		if pieces = append(pieces, before); !found {
			return join(pieces, "")
		}
		var code Word
		code, text, _ = rest.Cut("}")
		inner.tokens, _ = tokenize(nil, string(code))
		value, end := inner.expression(0, depth+1)
		if end != len(inner.tokens) || !r.spend(len(value)) {
			value = Opaque
		}
		pieces = append(pieces, value)
	}
}

func (r *inlineReader) expandHome(file Word) Word {
	if file == "~" || file.HasPrefix("~/") {
		return r.home() + file[1:]
	}
	return file
}

func (r *inlineReader) environment(name Word) Word {
	if value := r.value(string(name)); value != "" {
		return value
	}
	return Opaque
}

func (r *inlineReader) operand(i, depth int) (value Word, end int) {
	if i >= len(r.tokens) {
		return Opaque, i
	}
	t := r.tokens[i]
	switch {
	case t.placeholder != "":
		return r.interpolated(t, depth), i + 1
	case t.isString:
		return t.text, i + 1
	case t.text == "Dir.home":
		return r.home(), i + 1
	case t.text.HasPrefix("process.env."):
		return r.environment(lastName(t.text)), i + 1
	case t.text.In("os.environ ENV") && r.is(i+3, "]"):
		return r.environment(r.tokens[i+2].text), i + 4
	case !r.is(i+1, "("):
		if value, ok := r.constants[t.text]; ok {
			return value, i + 1
		}
		return Opaque, i + 1
	}
	args, end := r.argumentList(i+2, depth)
	switch function := lastName(t.text); {
	case function.In("home homedir"):
		return r.home(), end
	case function.In("getcwd cwd"):
		return r.dir, end
	case function.In("mkdtemp mkdtempSync TemporaryDirectory"):
		return "/tmp/" + Opaque, end
	case function.In("tmpdir gettempdir"):
		return "/tmp", end
	case len(args) == 0:
	case t.text.In("glob glob.glob glob.iglob globSync fs.globSync"):
		return Glob(args[0]), end
	case t.text == "shlex.split":
		return args[0], end
	case function.In("expanduser expand_path"):
		return r.expandHome(args[0]), end
	case function == "getenv" || t.text == "os.environ.get":
		return r.environment(args[0]), end
	case function.In("Path str abspath realpath") || t.text.HasSuffix("path.join") || t.text == "path.resolve":
		return join(args, "/"), end
	}
	return Opaque, end
}
