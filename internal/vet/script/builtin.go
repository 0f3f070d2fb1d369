package script

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hookwright-dev/hookwright/internal/vet/script/ir"
	"github.com/hookwright-dev/hookwright/internal/vet/script/lower"
)

// builtin runs one of the shell's own commands. It returns nil for any other name.
func (e *evaluator) builtin(name string, args []*Value) *Value {
	first := e.nothing
	if len(args) > 0 {
		first = args[0]
	}
	switch name {
	case "exit":
		if len(args) == 0 {
			return e.quit(e.last)
		}
		return e.quit(e.statusOf(first))
	case "exec":
		if len(args) > 0 {
			return e.quit(e.execute(args))
		}
	case "set":
		e.setOptions(words(args))
	case "shift":
		n, err := strconv.Atoi(first.known())
		if all := e.name("@"); all.kind == list && (err == nil || len(args) == 0) {
			e.set(e.scope.nearest("@"), e.newList(all.parts[min(max(n, 1), len(all.parts)):]...))
		}
	case "cd", "pushd":
		if _, folders := split(args, ""); len(folders) > 0 {
			e.set(e.dir, e.absolute(folders[0]))
		}
		if !e.dir.value.constant() {
			return e.succeeds(nil)
		}
	case "pwd":
		e.emit(e.out, e.dir.value)
	case "read", "mapfile", "readarray":
		return e.readInto(args)
	case "eval":
		return e.interpret(ir.Shell, e.printed(args), "eval", e.run)
	case "source", ".":
		return e.source(first)
	case "trap":
		e.trap(args)
	case "unset":
		for _, name := range words(args) {
			e.set(e.scope.nearest(name), e.nothing)
		}
	case "command", "type", "hash", "which":
		if name == "command" && !strings.HasPrefix(first.known(), "-") && len(args) > 0 {
			return e.execute(args)
		}
		if len(args) > 0 {
			e.installed(args[len(args)-1])
		}
		return e.newTest(Exists, e.derive())
	case "getopts":
		for _, name := range append(words(args), "OPTARG") {
			e.set(e.scope.nearest(name), e.derive())
		}
		return e.succeeds(nil)
	case "shopt", "umask", "wait", "disown", "popd", "ulimit":
	default:
		return nil
	}
	return e.newStatus(0)
}

// installed prints the path of a program, as `command -v` does, where the code keeps that.
func (e *evaluator) installed(program *Value) {
	if e.out.capture != nil {
		e.emit(e.out, program)
	}
}

func words(args []*Value) []string {
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = arg.Text()
	}
	return texts
}

// flags are a program's options, each with its value if it takes one.
type flags map[string]*Value

func (f flags) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return f[name] != nil })
}

// split sorts arguments into options and operands. valued lists the letters of the short options that take a value.
func split(args []*Value, valued string) (flags, []*Value) {
	options, operands := flags{}, []*Value(nil)
	for i := 0; i < len(args); i++ {
		switch text := args[i].known(); {
		case text == "--":
			return options, append(operands, args[i+1:]...)
		case len(text) < 2 || text[0] != '-':
			operands = append(operands, args[i])
		case text[1] == '-':
			options[text] = args[i]
		default:
			i += options.bundle(text[1:], valued, args[i:])
		}
	}
	return options, operands
}

// bundle takes the short options in args[0], and returns how many more arguments they use.
func (f flags) bundle(letters, valued string, args []*Value) int {
	for j := range len(letters) {
		letter := letters[j : j+1]
		switch f[letter] = args[0]; {
		case !strings.Contains(valued, letter):
		case j+1 < len(letters):
			f[letter] = newString(letters[j+1:], args[0].at)
			return 0
		case len(args) > 1:
			f[letter] = args[1]
			return 1
		}
	}
	return 0
}

func (e *evaluator) setOptions(options []string) {
	for i, option := range options {
		if option == "--" {
			return
		}
		if len(option) < 2 || option[0] != '-' && option[0] != '+' {
			continue
		}
		on, long := option[0] == '-', ""
		if strings.HasSuffix(option, "o") && i+1 < len(options) {
			long = options[i+1]
		}
		if strings.Contains(option, "e") || long == "errexit" {
			e.errexit = on
		}
		if long == "pipefail" {
			e.pipefail = on
		}
		if on && (strings.Contains(option, "x") || long == "xtrace") && e.err.stream != 0 {
			e.slip(Traced, "")
		}
	}
}

func (e *evaluator) readInto(args []*Value) *Value {
	options, names := split(args, "adnNptu")
	v := e.in.value
	if array := options["a"]; array != nil {
		names = []*Value{array}
	}
	if len(names) > 1 || options.has("a") {
		v = e.treated(Altered, v)
	}
	for _, name := range append(words(names), "REPLY") {
		e.set(e.scope.nearest(name), v)
	}
	return e.succeeds(nil)
}

func (e *evaluator) source(file *Value) *Value {
	name, known := e.access(Execute, file).Path.likeliest().Known()
	var u *unit
	if known {
		u = e.load(name, ir.Shell)
	} else {
		e.Evals = append(e.Evals, &Eval{Site: e.site(), Language: ir.Shell, Code: e.treated(Quoted, file), By: "source"})
		e.gap("it sources a file whose name is decided at run time")
	}
	if u == nil {
		return e.succeeds(nil)
	}
	outer, own := e.returns, e.scope.nearest("__file__")
	before := own.value
	e.set(own, e.str(name))
	e.returns = e.open()
	e.leave(e.returns, e.run(u))
	result := e.meet(e.returns)
	e.returns = outer
	e.set(own, before)
	return result
}

// trap judges the handler at once. One for ERR handles the errors of all that follows.
func (e *evaluator) trap(args []*Value) {
	if len(args) < 2 || args[0].known() == "-" {
		return
	}
	catch := &Catch{}
	if slices.Contains(words(args), "ERR") {
		catch = e.catchAll()
	}
	last := e.last
	e.last = e.succeeds(nil)
	e.perhaps(func() *Value {
		return e.catching(catch, func(*Value) *Value { return e.interpret(ir.Shell, args[0], "", e.run) })
	})
	e.last = last
}

// catchAll returns a handler for the errors of all that follows.
func (e *evaluator) catchAll() *Catch { return &Catch{From: e.order, To: maxSteps * 4, All: true} }

func (e *evaluator) echo(args []*Value) {
	escapes := e.posix
	for len(args) > 0 && len(args[0].known()) > 1 && args[0].known()[0] == '-' && strings.Trim(args[0].known(), "-neE") == "" {
		escapes, args = escapes || strings.Contains(args[0].known(), "e"), args[1:]
	}
	v := e.printed(args)
	if escapes && v.kind == str && !strings.HasPrefix(v.text, "{") {
		v = e.str(lower.Unescape(v.text, true))
	}
	e.emit(e.out, v)
}

func (e *evaluator) printf(args []*Value) {
	var variable *Value
	if len(args) > 1 && args[0].known() == "-v" {
		variable, args = args[1], args[2:]
	}
	if len(args) > 0 && args[0].known() == "--" {
		args = args[1:]
	}
	if len(args) == 0 {
		return
	}
	v := joined(e.position, args...)
	if args[0].kind == str {
		v = e.percent(strings.TrimSuffix(lower.Unescape(args[0].text, true), "\n"), e.newList(args[1:]...))
	}
	if variable != nil {
		e.set(e.scope.nearest(variable.known()), v)
	} else {
		e.emit(e.out, v)
	}
}
