package shell

import (
	"slices"
	"strings"
)

// The calls that are read in inline code, by the last part of their name.
const (
	treeDeletes = "rmtree remove_tree rm_rf rm_r rimraf rimrafSync removeSync emptyDir emptyDirSync"
	fileDeletes = "unlink unlinkSync rm rmSync rmdir rmdirSync remove"
	shellCalls  = "system popen getoutput getstatusoutput shell_exec execSync spawnSync execFileSync"
	// spawnCalls have everyday names, so they count only in code that mentions a module for processes.
	spawnCalls = "exec run call check_call check_output Popen spawn execFile execa execaSync"
	fileWrites = "writeFileSync writeFile appendFileSync"
	transfers  = "move rename renameSync copy copy2 copyfile copytree copyFileSync cpSync"
	connects   = "connect create_engine Database DatabaseSync createConnection createPool Client Pool"
	statements = "execute executescript query exec"

	inlineCalls = treeDeletes + " " + fileDeletes + " " + shellCalls + " " + spawnCalls + " " + fileWrites + " " + transfers + " " +
		connects + " " + statements + " open Path readFileSync eval chdir flushall flushdb flushAll flushDb drop_database dropDatabase"
)

// inlineReader finds direct deletes, writes, shell calls and SQL statements whose arguments are literal.
type inlineReader struct {
	*evaluator
	tokens    []token
	constants map[Word]Word
	// lists hold the names of lists, and of the variables that loop over one.
	lists map[Word][]Word
	// client is the command that would send a statement to the database that the code last opened.
	client []Word
	// What the code mentions: a module that starts processes, and one whose remove takes whole folders.
	spawns, removesTrees bool
	// printsResult is set when the interpreter prints the code's value.
	printsResult bool
}

// inline lists those calls in inv's code as the invocations that would do the same.
func (e *evaluator) inline(inv *Invocation) {
	code := inv.Code
	if !e.spend(len(code)) {
		return
	}
	r := inlineReader{
		evaluator: e, constants: map[Word]Word{}, lists: map[Word][]Word{},
		spawns:       slices.ContainsFunc([]string{"subprocess", "child_process", "shelljs", "execa", "Bun.spawn"}, code.Contains),
		removesTrees: code.Contains("fs-extra"),
		printsResult: inv.Program == "node" && len(inv.Args) > 0 && inv.Args[0].In("-p --print"),
	}
	r.in, r.redirects = nil, nil
	// Code is taken a stretch at a time, so that memory does not grow with its length.
	for text := string(code); text != "" && e.Limit == nil; {
		r.tokens, text = tokenize(r.tokens[:0], text)
		for i, t := range r.tokens {
			beforeString := i+1 < len(r.tokens) && r.tokens[i+1].isString
			switch {
			case t.isString:
			case r.is(i+1, "("):
				r.call(i, i+2)
			case beforeString && lastName(t.text).In(treeDeletes+" system"):
				r.call(i, i+1) // Ruby and Perl need no parentheses
			case beforeString && (t.text == "Bun.$" || t.text == "$" && r.is(i-1, "await")):
				text, _ := r.operand(i+1, 0)
				r.shellText(text)
			case r.is(i+1, "=") && !r.is(i+2, "=") && !r.is(i-1, "(") && !r.is(i-1, ","):
				r.constants[t.text], _ = r.expression(i+2, 0)
				r.lists[t.text] = r.list(i + 2)
			case r.is(i+1, "in") && r.is(i-1, "for") || r.is(i+1, "of"):
				r.loop(i)
			}
		}
	}
}

func (r *inlineReader) is(i int, text Word) bool {
	return i >= 0 && i < len(r.tokens) && !r.tokens[i].isString && r.tokens[i].text == text
}

func lastName(name Word) Word { return name[strings.LastIndexByte(string(name), '.')+1:] }

// call reads the call whose name is token i and whose arguments start at first.
func (r *inlineReader) call(i, first int) {
	name := r.tokens[i].text
	if name == "rimraf.sync" || name == ".sync" && i >= 2 && r.tokens[i-2].text == "rimraf" {
		name, r.tokens[i].text = "rimraf", "rimraf"
	}
	function := lastName(name)
	if file, ok := r.constants[Word(strings.TrimSuffix(string(name), "."+string(function)))]; ok && function.In("write_text write_bytes unlink") {
		r.pathMethod(function, file)
		return
	}
	if !function.In(inlineCalls) || !r.spend(64) {
		return
	}
	if r.is(first+1, ")") && r.is(first+2, "for") && r.is(first+4, "in") { // a comprehension names its variable afterwards
		r.loop(first + 3)
	}
	args, end := r.argumentList(first, 0)
	if r.is(first, "(") { // a tuple
		args, _ = r.argumentList(first+1, 0)
	}
	switch {
	case name.In("exec eval") && slices.ContainsFunc(r.tokens[first:end], isFetch):
		r.record([]Word{name}, nil).Code = Download
	case function.In(connects):
		r.connect(name, Args{Operands: args}.Operand(0))
	case name != function && function.In("flushall flushdb flushAll flushDb"):
		r.run([]Word{"redis-cli", function}, nil)
	case name != function && function.In("drop_database dropDatabase"):
		r.run([]Word{"mongosh", "--eval", "db.dropDatabase()"}, nil)
	case len(args) == 0:
	case function == "chdir":
		r.dir = r.abs(args[0])
	case function.In(statements) && r.client != nil:
		r.run(append(slices.Clip(r.client), args[0]), nil)
	case function.In(shellCalls) || function.In(spawnCalls) && (r.spawns || name == "exec"):
		r.process(first, end, args)
	case function.In(treeDeletes + " " + fileDeletes):
		r.deletion(i, end, args)
	default:
		r.fileCall(i, end, args)
	}
}

func isFetch(t token) bool {
	return !t.isString && (lastName(t.text).In("urlopen fetch") || t.text.In("requests.get httpx.get URI.open"))
}

// process runs what a call with the arguments from token first to end starts.
func (r *inlineReader) process(first, end int, args []Word) {
	r.subshell(func() {
		if at, ok := r.option(first, end, "cwd"); ok {
			dir, _ := r.expression(at, 0)
			r.dir = r.abs(dir)
		}
		if args[0].Contains(" ") || len(args) == 1 {
			r.shellText(args[0])
		} else {
			r.run(args, nil)
		}
	})
}

func (r *inlineReader) shellText(text Word) {
	if text == Opaque {
		return
	}
	// A function with such a name may take something other than shell text, so a syntax error is no finding.
	unparsed, syntaxError := r.Unparsed, r.SyntaxError
	r.subshell(func() { r.newShell(text, "bash", nil) })
	r.Unparsed, r.SyntaxError, r.guessed = unparsed, syntaxError, true
}

func (r *inlineReader) deletion(i, end int, args []Word) {
	name := r.tokens[i].text
	function := lastName(name)
	if i+2 >= end || r.lists[r.tokens[i+2].text] == nil {
		args = args[:1]
	}
	_, recursive := r.option(i, end, "recursive")
	switch {
	case function == "remove" && !r.removesTrees && !name.In("os.remove fs.remove Deno.remove"):
	case recursive || function.In(treeDeletes) || function == "remove" && r.removesTrees:
		r.run(append([]Word{"rm", "-r", "--"}, args...), nil)
	default:
		r.run(append([]Word{"rm", "--"}, args...), nil)
	}
}

// fileCall runs the command that reads, writes, copies or moves a file as the call from token i to end does.
func (r *inlineReader) fileCall(i, end int, args []Word) {
	name, second := r.tokens[i].text, Args{Operands: args}.Operand(1)
	switch function := lastName(name); {
	case function.In(transfers):
		if second == "" || !function.HasSuffix("Sync") && !name.HasPrefix("shutil.") && !name.HasPrefix("os.") {
			return
		}
		if function.In("move rename renameSync") {
			r.run([]Word{"mv", "--", args[0], second}, nil)
		} else {
			r.run([]Word{"cp", "-r", "--", args[0], second}, nil)
		}
	case function == "Path" && r.is(end, ".unlink"):
		r.pathMethod("unlink", args[0])
	case function == "appendFileSync", function == "Path" && r.is(end, ".touch"), name == "open" && second.In("a ab a+ r+ x"):
		r.run([]Word{"tee", "-a", "--", args[0]}, nil)
	case function.In(fileWrites), function == "Path" && r.is(end, ".write_text"), name == "open" && second.In("w wb wt w+"):
		r.pathMethod("write_text", args[0])
	case function.In("open Path readFileSync"):
		if r.is(i-2, "print") || r.is(i-2, "console.log") || r.is(i-6, "console.log") || r.printsResult && end == len(r.tokens) {
			r.run([]Word{"cat", "--", args[0]}, nil)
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
	_, file, isSQLite := database.Cut("sqlite://")
	switch {
	case isSQLite:
		r.client = []Word{"sqlite3", "--", file[min(1, len(file)):]}
	case name.HasPrefix("sqlite3.") || name.HasPrefix("duckdb.") || lastName(name).HasPrefix("Database"):
		r.client = []Word{"sqlite3", "--", database}
	default:
		r.client = []Word{"usql", "-c"}
	}
}
