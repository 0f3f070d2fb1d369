package shell

import "slices"

// packageTools are programs that package managers run by name, or that a package script of that name runs.
const packageTools = "prisma drizzle-kit sequelize sequelize-cli knex typeorm mikro-orm supabase cdk cdktf sst serverless sls wrangler vercel netlify firebase " +
	"rimraf del-cli shx dotenv cross-env concurrently"

// launcher evaluates what is started by the programs that no row of the wrappers table can describe.
func (e *evaluator) launcher(inv *Invocation) bool {
	verb := Args{Operands: inv.Args}.Operand(0)
	switch inv.Program {
	case "git":
		return e.gitCommands(inv)
	case "gcloud", "fly", "flyctl":
		return e.cloudShell(inv)
	case "npm", "yarn", "pnpm", "bun":
		return e.packageTool(inv)
	case "go":
		if args := (Syntax{Values: "-tags -ldflags -C", OneDash: true, InOrder: true}).Parse(inv.Args[min(1, len(inv.Args)):]); len(args.Operands) > 0 && verb == "run" {
			inv.Script, inv.ScriptArgs = packageProgram(args.Operand(0)), args.After(1)
		}
	case "java":
		if at := slices.Index(inv.Args, "-jar"); at >= 0 && at+1 < len(inv.Args) {
			inv.Script, inv.ScriptArgs = inv.Args[at+1], inv.Args[at+2:]
		}
	case "rtk":
		return verb == "proxy" && e.child(inv, inv.Args[1:]...)
	case "uv":
		if args := (Syntax{Values: uvValues, InOrder: true}).Parse(inv.Args[min(1, len(inv.Args)):]); verb == "run" && (args.Operand(0) == "-" || isURL(args.Operand(0))) {
			return e.child(inv, append([]Word{"python"}, args.Operands...)...)
		}
	case "nix":
		return e.nix(inv)
	case "tmux":
		keys := Syntax{Values: "-t"}.Parse(inv.Args).After(1)
		if last := len(keys) - 1; verb.In("send-keys send") && last > 0 && keys[last].In("Enter C-m") {
			return e.launch(inv, &wrapper{joined: true}, Args{Operands: keys[:last]})
		}
	case "ansible":
		args := Syntax{Values: "-m --module-name -a --args -i -u -e -l"}.Parse(inv.Args)
		if module := lastName(args.Value("-m --module-name")); (module == "" || module.In("shell command raw")) && !args.Has("-C --check") {
			return e.launch(inv, &wrapper{code: "-a --args", place: Remote}, Args{Flags: args.Flags})
		}
	case "concurrently":
		for _, line := range (Syntax{Values: "-n --names -c --prefix-colors -p --prefix -s --success"}).Parse(inv.Args).Operands {
			e.launch(inv, &wrapper{joined: true}, Args{Operands: []Word{line}})
		}
	}
	return inv.Wraps
}

// child evaluates argv as a child of inv.
func (e *evaluator) child(inv *Invocation, argv ...Word) bool {
	return e.launch(inv, &wrapper{}, Args{Operands: argv})
}

func isURL(w Word) bool { return w.HasPrefix("https://") || w.HasPrefix("http://") }

func (e *evaluator) packageTool(inv *Invocation) bool {
	args := Syntax{Values: npmValues, InOrder: true}.Parse(inv.Args)
	if args.Operand(0) == "workspace" {
		args.Operands = args.After(2)
	}
	if args.Operand(0).In("run run-script") {
		args.Operands = args.After(1)
	}
	return args.Operand(0).In(packageTools) && e.child(inv, slices.DeleteFunc(slices.Clone(args.Operands), func(w Word) bool { return w == "--" && inv.Program == "npm" })...)
}

func (e *evaluator) nix(inv *Invocation) bool {
	if at := slices.IndexFunc(inv.Args, func(w Word) bool { return w.In("-c --command") }); at >= 0 {
		return e.child(inv, inv.Args[at+1:]...)
	}
	args := Syntax{}.Parse(inv.Args)
	_, program, named := args.Operand(1).Cut("#")
	return args.Operand(0) == "run" && named && e.child(inv, append([]Word{program}, args.After(2)...)...)
}

// gitCommands handles `git rebase --exec` and `git submodule foreach`.
func (e *evaluator) gitCommands(inv *Invocation) bool {
	if len(inv.Args) > 0 && inv.Args[0] == "rebase" {
		const code = "-x --exec"
		e.launch(inv, &wrapper{code: code}, Args{Flags: Syntax{Values: code}.Parse(inv.Args).Flags})
		inv.Wraps = false // the rebase has effects of its own
		return false
	}
	at := slices.Index(inv.Args, "foreach")
	if at < 1 || !slices.Contains(inv.Args[:at], "submodule") {
		return false
	}
	args := Syntax{InOrder: true}.Parse(inv.Args[at+1:])
	args.Flags = []Flag{{"-C", "./" + Opaque}}
	return e.launch(inv, &wrapper{joined: true, chdir: "-C"}, args)
}

// cloudShell handles `gcloud compute ssh --command` and `fly ssh console -C`.
func (e *evaluator) cloudShell(inv *Invocation) bool {
	const code = "--command -C"
	args := Syntax{Values: code}.Parse(inv.Args)
	return slices.Contains(args.Operands, "ssh") && e.launch(inv, &wrapper{code: code, place: Remote}, Args{Flags: args.Flags})
}
