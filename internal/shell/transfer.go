package shell

import (
	"slices"
	"strings"
)

func (fx *effects) copyOrMove() {
	program := fx.inv.Program
	args := Syntax{Values: "-t --target-directory -S --suffix -m --mode -o --owner -g --group"}.Parse(fx.inv.Args)
	sources, target := args.Operands, args.Value("-t --target-directory")
	if target == "" {
		if len(sources) < 2 || program == "install" && args.Has("-d") {
			return
		}
		sources, target = sources[:len(sources)-1], sources[len(sources)-1]
	}
	recursive := args.Has("-r -R -a --recursive --archive")
	switch program {
	case "mv", "gmv":
		fx.add(Effect{Op: Move, Recursive: true, To: target}, sources...)
	case "ln":
		if !args.Has("-f --force") {
			fx.add(Effect{Op: Append}, target)
			return
		}
	default:
		fx.add(Effect{Op: Copy, Recursive: recursive, To: target}, sources...)
	}
	if !args.Has("-n --no-clobber") {
		fx.fill(target, sources, args.Has("-t --target-directory"), recursive || strings.HasSuffix(program, "mv"))
	}
}

// fill adds the files that a copy creates. Without looking, a target may be a file or a folder.
func (fx *effects) fill(target Word, sources []Word, isFolder, recursive bool) {
	if !isFolder && len(sources) == 1 && !target.HasSuffix("/") && !target.Base().In(". ..") {
		fx.add(Effect{Op: Overwrite}, target)
	}
	if target.HasPrefix("/dev/") {
		return
	}
	for _, source := range sources {
		fx.add(Effect{Op: Overwrite, Recursive: recursive && source.Base() != "." && !source.HasSuffix("/")}, Word(strings.TrimSuffix(string(target), "/"))+"/"+source.Base())
	}
}

// remotePath splits host:path.
func remotePath(w Word) (Word, bool) {
	host, file, ok := w.Cut(":")
	if !ok || host.Contains("/") || w.IsAbs() {
		return w, false
	}
	return Word(strings.TrimPrefix(string(file), "~/")).From(unknownHome), true
}

func (fx *effects) transfer() {
	values := "-e --rsh --exclude --include --exclude-from --include-from --files-from -f --filter --chmod --chown --port --rsync-path --link-dest --backup-dir --bwlimit --timeout --log-file"
	if fx.inv.Program == "scp" {
		values = "-i -P -o -F -J -c -l -S"
	}
	args := Syntax{Values: values}.Parse(fx.inv.Args)
	if len(args.Operands) < 2 || args.Has("-n --dry-run --list-only") {
		return
	}
	sources := slices.Clone(args.Operands[:len(args.Operands)-1])
	target, remote := remotePath(args.Operands[len(sources)])
	deletes := slices.ContainsFunc(args.Flags, func(f Flag) bool { return f.Name == "--del" || strings.HasPrefix(f.Name, "--delete") })
	copied := Effect{Op: Copy, Recursive: args.Has("-r -a --recursive --archive")}
	if !remote {
		copied.To = target
	}
	moves := args.Has("--remove-source-files")
	for i, given := range sources {
		source, fromRemote := remotePath(given)
		copied.Remote, sources[i] = fromRemote, source
		fx.add(copied, source)
		if moves {
			fx.add(Effect{Op: Move, Recursive: true, Remote: fromRemote, To: copied.To}, source)
		}
		if mirrored := target + "/" + Star; deletes {
			if !source.HasSuffix("/") && source.Base() != "." && !source.Wild() {
				mirrored = target + "/" + source.Base() + "/" + Star
			}
			fx.add(Effect{Op: Delete, Recursive: true, Remote: remote}, mirrored)
		}
	}
	if !remote {
		fx.fill(target, sources, false, copied.Recursive)
	}
}

func (fx *effects) dd() {
	var input, output Word
	for _, arg := range fx.inv.Args {
		switch name, value, _ := arg.Cut("="); name {
		case "if":
			input = value
		case "of":
			output = value
		}
	}
	if output == "" {
		fx.add(Effect{Op: Print}, input)
		return
	}
	fx.add(Effect{Op: Copy, To: output}, input)
	fx.add(Effect{Op: Overwrite}, output)
}

func (fx *effects) transferByURL() {
	saved, _ := downloadTargets(fx.inv)
	fx.add(Effect{Op: Overwrite}, saved...)
	if fx.inv.Program == "wget" {
		fx.add(Effect{Op: Copy}, wgetSyntax().Parse(fx.inv.Args).Values("--post-file --body-file")...)
		return
	}
	args := curlSyntax().Parse(fx.inv.Args)
	fx.add(Effect{Op: Copy}, args.Values("-T --upload-file")...)
	for _, data := range args.Values("-d --data --data-binary --data-ascii --data-urlencode --json -F --form") {
		if field, file, ok := Word(strings.Replace(string(data), "=<", "=@", 1)).Cut("@"); ok && (field == "" || field.HasSuffix("=")) {
			file, _, _ = file.Cut(";")
			fx.add(Effect{Op: Copy}, file)
		}
	}
}

func (fx *effects) archive() {
	words := fx.inv.Args
	if !strings.HasSuffix(fx.inv.Program, "tar") {
		if fx.inv.Program == "7z" {
			words = words[1:]
		}
		if end := slices.Index(words, "-x"); end >= 0 {
			words = words[:end]
		}
		args := Syntax{Values: "-P"}.Parse(words)
		fx.add(Effect{Op: Copy, Recursive: true, To: args.Operand(0)}, args.After(1)...)
		return
	}
	if !isFlag(words[0]) {
		words = append([]Word{"-" + words[0]}, words[1:]...)
	}
	args := Syntax{Values: "-f --file -C --directory --exclude -X -T"}.Parse(words)
	if !args.Has("-c --create -r --append") {
		return
	}
	dir, archive, moves := args.Value("-C --directory"), args.Value("-f --file"), args.Has("--remove-files")
	for _, file := range args.Operands {
		if dir != "" {
			file = file.From(dir)
		}
		fx.add(Effect{Op: Copy, Recursive: true, To: archive}, file)
		if moves {
			fx.add(Effect{Op: Move, Recursive: true}, file)
		}
	}
	fx.add(Effect{Op: Overwrite}, archive)
}

// upload lists the files that the cloud tools copy.
func (fx *effects) upload() {
	args := Syntax{Values: "--profile --region --exclude --include -n --namespace -c -d --desc -f --filename --acl"}.Parse(fx.inv.Args)
	verb := slices.IndexFunc(args.Operands, func(w Word) bool { return w.In("cp copy copyto sync rsync") })
	switch {
	case fx.inv.Program == "gh" && (args.Operand(0) == "gist" && args.Operand(1) == "create" || args.Operand(1) == "upload"):
		fx.add(Effect{Op: Copy}, args.After(2)...)
	case verb >= 0 && verb <= 1 && len(args.Operands) > verb+2:
		for _, source := range args.Operands[verb+1 : len(args.Operands)-1] {
			if _, remote := remotePath(source); !remote {
				fx.add(Effect{Op: Copy, Recursive: true}, source)
			}
		}
	}
}
