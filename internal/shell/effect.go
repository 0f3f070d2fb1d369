package shell

import (
	"strings"
)

// Op is what an invocation does to a file.
type Op uint8

// The operations.
const (
	// Use is reading a file without giving its content away: loading it, counting in it, testing it.
	Use Op = iota
	// Print is writing the content, or parts of it, to standard output.
	Print
	// Copy is copying or archiving it, on this computer or to another.
	Copy
	// Overwrite is creating a file or replacing its content.
	Overwrite
	Append
	// Edit is changing a file in place.
	Edit
	Delete
	// Move is taking a file away from this path.
	Move
	// Chmod is changing permissions or ownership.
	Chmod
)

// Reads reports whether the operation reads the file's content and leaves the file as it is.
func (op Op) Reads() bool { return op <= Copy }

func (op Op) String() string {
	return [...]string{"uses", "prints", "copies", "overwrites", "appends to", "edits", "deletes", "moves", "changes the permissions of"}[op]
}

// Effect is one thing that an invocation does to a file.
type Effect struct {
	Op Op
	// File is the path as the command gives it, and Dir is the folder that it is relative to.
	File, Dir Word
	// Recursive is set when everything beneath File is affected too.
	Recursive bool
	// To is where a copied or moved file goes. It is empty for an upload.
	To Word
	// Remote is set for a path such as host:/srv, of which File is the part after the colon.
	Remote bool
	// Redirected is set when the shell opens the file, not the program.
	Redirected bool
}

// Path is the absolute path, if its start is known.
func (f Effect) Path() Word { return f.File.From(f.Dir).Clean() }

type effects struct {
	inv  *Invocation
	list []Effect
}

func (fx *effects) add(like Effect, files ...Word) {
	like.Dir = fx.inv.Dir
	for _, file := range files {
		if like.File = file; file != "" && file != "-" {
			fx.list = append(fx.list, like)
		}
	}
}

// Effects lists what the invocation does to files, through its redirects and as one of the common tools.
func (inv *Invocation) Effects() []Effect {
	fx := effects{inv: inv}
	for _, r := range inv.Redirects {
		op := Overwrite
		switch {
		case r.Target.In("/dev/null /dev/stdout /dev/stderr /dev/stdin /dev/tty") || r.Target.HasPrefix("/dev/fd/"):
			continue
		case r.Op == "<" && (inv.PassesInputOn() || inv.Sends()):
			op = Print
		case r.Op == "<":
			op = Use
		case r.Op == "<>":
			op = Edit
		case strings.HasSuffix(r.Op, ">>"):
			op = Append
		}
		fx.list = append(fx.list, Effect{Op: op, File: r.Target, Dir: r.Dir, Redirected: true})
	}
	if len(inv.Args) > 0 && inv.Args[0] != "--help" && inv.Args[0] != "--version" {
		fx.ofProgram()
	}
	return fx.list
}

func (fx *effects) ofProgram() {
	inv := fx.inv
	if inv.Script != "" {
		fx.add(Effect{Op: Use}, inv.Script)
	}
	switch inv.Program {
	case "rm", "grm", "unlink", "shred", "srm":
		args := Syntax{Values: "-n --iterations -s --size"}.Parse(inv.Args)
		op := Delete
		if inv.Program == "shred" && !args.Has("-u --remove") {
			op = Overwrite
		}
		fx.add(Effect{Op: op, Recursive: args.Has("-r -R --recursive")}, args.Operands...)
	case "rimraf", "del-cli":
		for _, pattern := range (Syntax{}).Parse(inv.Args).Operands {
			fx.add(Effect{Op: Delete, Recursive: true}, Glob(pattern))
		}
	case "trash", "trash-put", "gio":
		if files := (Syntax{}).Parse(inv.Args).Operands; inv.Program != "gio" {
			fx.add(Effect{Op: Move, Recursive: true}, files...)
		} else if inv.Args[0] == "trash" {
			fx.add(Effect{Op: Move, Recursive: true}, files[1:]...)
		}
	case "pv", "sort":
		fx.add(Effect{Op: Overwrite}, Syntax{Values: "-o --output"}.Parse(inv.Args).Value("-o --output"))
		fx.textTool()
	case "sqlite3":
		fx.add(Effect{Op: Print}, Syntax{OneDash: true}.Parse(inv.Args).Operand(0))
	case "find", "gfind":
		if s := parseSearch(inv); s.deletes {
			fx.add(Effect{Op: Delete}, s.results...)
		}
	case "cp", "gcp", "mv", "gmv", "install", "ln":
		fx.copyOrMove()
	case "rsync", "scp":
		fx.transfer()
	case "chmod", "chown", "chgrp", "chattr", "setfacl":
		fx.permissions()
	case "tee", "sponge":
		args, op := Syntax{}.Parse(inv.Args), Overwrite
		if args.Has("-a --append") {
			op = Append
		}
		fx.add(Effect{Op: op}, args.Operands...)
	case "truncate":
		fx.add(Effect{Op: Overwrite}, Syntax{Values: "-s --size -r --reference"}.Parse(inv.Args).Operands...)
	case "touch":
		fx.add(Effect{Op: Append}, Syntax{Values: "-d -t -r --date --reference"}.Parse(inv.Args).Operands...)
	case "dd", "gdd", "dcfldd", "dc3dd":
		fx.dd()
	case "curl", "wget":
		fx.transferByURL()
	case "tar", "gtar", "bsdtar", "zip", "7z":
		fx.archive()
	case "vi", "vim", "nvim", "nano", "ed", "ex", "patch", "sudoedit", "dos2unix":
		fx.add(Effect{Op: Edit}, Syntax{Values: "-c -u -S -i -p -d"}.Parse(inv.Args).Operands...)
	case "git":
		fx.git()
	case "gh", "aws", "gsutil", "gcloud", "rclone", "docker", "kubectl":
		fx.upload()
	default:
		fx.textTool()
	}
}

func (fx *effects) permissions() {
	recursive, referenced := false, false
	var operands []Word
	for _, arg := range fx.inv.Args {
		switch {
		case arg.HasPrefix("--") || isFlag(arg) && strings.Trim(string(arg[1:]), "RfvchHLPVm") == "":
			recursive = recursive || arg == "--recursive" || arg[1] != '-' && arg.Contains("R")
			referenced = referenced || arg.HasPrefix("--reference")
		default:
			operands = append(operands, arg)
		}
	}
	if !referenced && len(operands) > 0 {
		operands = operands[1:]
	}
	fx.add(Effect{Op: Chmod, Recursive: recursive}, operands...)
}

// git lists the work tree's files that git is told by name to change, and those that it shows from a commit.
func (fx *effects) git() {
	verb := fx.inv.Args[0]
	if !verb.In("show diff rm mv checkout restore") {
		return
	}
	args := Syntax{Values: "-s --source -b -B"}.Parse(fx.inv.Args[1:])
	switch _, file, inCommit := args.Operand(0).Cut(":"); {
	case verb == "show" && inCommit:
		fx.add(Effect{Op: Print}, file)
	case verb == "diff" && args.Has("--no-index"):
		fx.add(Effect{Op: Print}, args.Operands...)
	case verb.In("rm mv") && !args.Has("--cached -n --dry-run"):
		fx.add(Effect{Op: Edit, Recursive: true}, args.Operands...)
	case verb == "checkout" && args.Dashes != 0:
		fx.add(Effect{Op: Edit}, args.After(1)...)
	case verb == "restore" && args.Has("-s --source"):
		fx.add(Effect{Op: Edit}, args.Operands...)
	}
}
