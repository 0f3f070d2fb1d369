package shell

import (
	"slices"
	"strings"
)

// token is a piece of inline Python, JavaScript, Ruby or Perl: a dotted name, a string or one other character.
type token struct {
	text     Word
	isString bool
}

// inlineCalls are the calls that are read in inline code, by the last part of their name.
const (
	treeDeletes = "rmtree remove_tree rm_rf rm_r rimraf rimrafSync removeSync emptyDirSync"
	fileDeletes = "unlink unlinkSync rm rmSync rmdir rmdirSync remove"
	shellCalls  = "system popen getoutput getstatusoutput shell_exec execSync exec"
	argvCalls   = "run call check_call check_output Popen spawn spawnSync execFile execFileSync"
	fileWrites  = "writeFileSync writeFile appendFileSync"
	connects    = "connect create_engine Database DatabaseSync createConnection createPool Client Pool"
	statements  = "execute executescript query exec"
)

// inlineReader finds direct deletes, writes, shell calls and SQL statements whose arguments are literal.
type inlineReader struct {
	*evaluator
	tokens    []token
	constants map[Word]Word
	// client is the command that would send a statement to the database that the code last opened.
	client []Word
}

// inline lists those calls as the invocations that would do the same.
func (e *evaluator) inline(code Word) {
	if !e.spend(len(code)) {
		return
	}
	r := inlineReader{evaluator: e, constants: map[Word]Word{}}
	r.in, r.redirects = nil, nil
	// Code is taken a stretch at a time, so that memory does not grow with its length.
	for text := string(code); text != "" && e.Limit == nil; {
		r.tokens, text = tokenize(r.tokens[:0], text)
		for i, t := range r.tokens {
			switch {
			case t.isString:
			case r.is(i+1, "("):
				r.call(i, i+2)
			case i+1 < len(r.tokens) && r.tokens[i+1].isString && lastName(t.text).In(treeDeletes+" system"):
				r.call(i, i+1) // Ruby and Perl need no parentheses
			case r.is(i+1, "=") && !r.is(i+2, "=") && !r.is(i-1, "(") && !r.is(i-1, ","):
				r.constants[t.text], _ = r.expression(i+2, 0)
			}
		}
	}
}

func isNameByte(c byte) bool {
	return c == '_' || c == '.' || c == '$' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= 0x80
}

func tokenize(tokens []token, text string) ([]token, string) {
	const stretch = 4096
	for text != "" && len(tokens) < 4*stretch {
		c, length := text[0], 1
		switch {
		case c == '\n' && len(tokens) > stretch:
			return tokens, text
		case c == ' ' || c == '\t' || c == '\r' || c == '\n':
		case c == '#' || strings.HasPrefix(text, "// "):
			comment, _, _ := strings.Cut(text, "\n")
			length = len(comment)
		case c == '\'' || c == '"' || c == '`':
			var value Word
			value, length = stringLiteral(text)
			if last := len(tokens) - 1; last >= 0 && !tokens[last].isString && tokens[last].text.In("f r b rb fr") {
				if tokens[last].text.Contains("f") {
					value = interpolated(value, "{")
				}
				tokens = tokens[:last]
			}
			tokens = append(tokens, token{value, true})
		default:
			for isNameByte(c) && length < len(text) && isNameByte(text[length]) {
				length++
			}
			tokens = append(tokens, token{text: Word(text[:length])})
		}
		text = text[length:]
	}
	return tokens, text
}

func stringLiteral(text string) (value Word, length int) {
	quote := text[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(text, triple) {
		quote = triple
	}
	end := len(quote)
	for end < len(text) && !strings.HasPrefix(text[end:], quote) {
		if text[end] == '\\' {
			end++
		}
		end++
	}
	end = min(end, len(text))
	if value = decodeEscapes(Word(text[len(quote):end])); quote == "`" {
		value = interpolated(value, "${")
	}
	return value, min(end+len(quote), len(text))
}

// interpolated makes the placeholders of a template unknown.
func interpolated(template Word, opening string) Word {
	var pieces []Word
	for {
		before, rest, found := template.Cut(opening)
		if pieces = append(pieces, before); !found {
			return join(pieces, Opaque)
		}
		_, template, _ = rest.Cut("}")
	}
}

func (r *inlineReader) is(i int, text Word) bool {
	return i >= 0 && i < len(r.tokens) && !r.tokens[i].isString && r.tokens[i].text == text
}

func lastName(name Word) Word { return name[strings.LastIndexByte(string(name), '.')+1:] }

// call reads the call whose name is token i and whose arguments start at first.
func (r *inlineReader) call(i, first int) {
	name := r.tokens[i].text
	function := lastName(name)
	if file, ok := r.constants[Word(strings.TrimSuffix(string(name), "."+string(function)))]; ok && function.In("write_text write_bytes unlink") {
		r.pathMethod(function, file)
		return
	}
	if !function.In(treeDeletes+" "+fileDeletes+" "+shellCalls+" "+argvCalls+" "+fileWrites+" "+connects+" "+statements+" open Path readFileSync eval") || !r.spend(64) {
		return
	}
	args, end := r.argumentList(first, 0)
	if name.In("exec eval") && slices.ContainsFunc(r.tokens[first:end], isFetch) {
		r.record([]Word{name}, nil).Code = Download
		return
	}
	if function.In(connects) {
		r.connect(name, Args{Operands: args}.Operand(0))
		return
	}
	if len(args) == 0 || function == "eval" {
		return
	}
	if function.In(statements) && r.client != nil {
		r.run(append(slices.Clip(r.client), args[0]), nil)
		return
	}
	r.translate(i, end, args)
}

func isFetch(t token) bool {
	return !t.isString && (lastName(t.text).In("urlopen fetch") || t.text.In("requests.get httpx.get URI.open"))
}

// translate runs the command that does what the call from token i to end does.
func (r *inlineReader) translate(i, end int, args []Word) {
	name := r.tokens[i].text
	function := lastName(name)
	hasOption := func(option Word) bool { return slices.Contains(r.tokens[i:end], token{text: option}) }
	shown := r.is(i-2, "print") || r.is(i-2, "console.log") || r.is(i-6, "console.log")
	switch {
	case function.In(treeDeletes):
		r.run([]Word{"rm", "-r", "--", args[0]}, nil)
	case function == "remove" && !name.In("os.remove fs.remove Deno.remove"):
	case function.In(fileDeletes) && hasOption("recursive"):
		r.run([]Word{"rm", "-r", "--", args[0]}, nil)
	case function.In(fileDeletes), function == "Path" && r.is(end, ".unlink"):
		r.pathMethod("unlink", args[0])
	case function == "appendFileSync", name == "open" && len(args) > 1 && args[1].In("a r+"):
		r.run([]Word{"tee", "-a", "--", args[0]}, nil)
	case function.In(fileWrites), function == "Path" && r.is(end, ".write_text"), name == "open" && len(args) > 1 && args[1].In("w wb w+"):
		r.pathMethod("write_text", args[0])
	case function.In("open Path readFileSync"):
		if shown {
			r.run([]Word{"cat", "--", args[0]}, nil)
		}
	case function.In(argvCalls) && (r.is(i+2, "[") || r.is(i+4, "[")):
		r.run(args, nil)
	case function.In(shellCalls) || name.HasPrefix("subprocess.") || name == function || hasOption("shell"):
		if args[0] != Opaque {
			// A function with such a name may take something other than shell text, so a syntax error is no finding.
			unparsed, syntaxError := r.Unparsed, r.SyntaxError
			r.subshell(func() { r.newShell(args[0], "bash", nil) })
			r.Unparsed, r.SyntaxError, r.guessed = unparsed, syntaxError, true
		}
	}
}

func (r *inlineReader) pathMethod(method, file Word) {
	if method == "unlink" {
		r.run([]Word{"rm", "--", file}, nil)
	} else {
		r.run([]Word{"tee", "--", file}, nil)
	}
}

func (r *inlineReader) connect(name, database Word) {
	_, file, isURL := database.Cut("sqlite://")
	switch {
	case isURL:
		r.client = []Word{"sqlite3", "--", file[min(1, len(file)):]}
	case name.HasPrefix("sqlite3.") || name.HasPrefix("duckdb.") || lastName(name).HasPrefix("Database"):
		r.client = []Word{"sqlite3", "--", database}
	default:
		r.client = []Word{"usql", "-c"}
	}
}

// argumentList reads the positional arguments that start at i, with lists flattened, and returns the index after the ).
func (r *inlineReader) argumentList(i, depth int) (args []Word, end int) {
	const longest = 256
	positional := true
	for open, limit := 1, min(i+longest, len(r.tokens)); i < limit && r.spend(1); {
		switch t := r.tokens[i]; {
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
	case t.isString:
		return t.text, i + 1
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
	case len(args) == 0:
	case function.In("expanduser expand_path"):
		return r.expandHome(args[0]), end
	case function == "getenv" || t.text == "os.environ.get":
		return r.environment(args[0]), end
	case function.In("Path str abspath realpath") || t.text.HasSuffix("path.join") || t.text == "path.resolve":
		return join(args, "/"), end
	}
	return Opaque, end
}
