package shell

import "strings"

// mount makes the host's folder source appear at target inside a container.
type mount struct{ source, target Word }

// DockerValues are the options of docker and docker compose themselves that take a value.
const DockerValues = "-H --host --context --config --log-level -f --file -p --project-name --profile --env-file --project-directory"

const containerValues = "-e --env --env-file -u --user -w --workdir -v --volume --mount -p --publish --name --network --net --entrypoint " +
	"--platform -l --label -h --hostname -m --memory --cpus --add-host --cap-add --cap-drop --device --dns --gpus --ipc --pid --link " +
	"--log-driver --log-opt --pull --restart --runtime --security-opt --shm-size --tmpfs --ulimit --volumes-from --index --detach-keys " +
	"--group-add --health-cmd --userns --expose -a --attach"

// container handles exec and run, of docker and of docker compose.
func (e *evaluator) container(inv *Invocation) bool {
	global := Syntax{Values: DockerValues, InOrder: true}
	args := global.Parse(inv.Args)
	if args.Operand(0).In("compose container") {
		args = global.Parse(args.After(1))
	}
	place := Container
	if args.Operand(0) == "run" {
		place = NewContainer
	} else if args.Operand(0) != "exec" {
		return false
	}
	args = Syntax{Values: containerValues, InOrder: true}.Parse(args.After(1))
	argv := args.After(1)
	if entry := args.Value("--entrypoint"); entry != "" {
		argv = append([]Word{entry}, argv...)
	} else if image, _, _ := args.Operand(0).Base().Cut(":"); place == NewContainer && image.In("terraform aws-cli kubectl helm git") {
		argv = append([]Word{Word(strings.TrimSuffix(string(image), "-cli"))}, argv...)
	}
	if len(argv) == 0 {
		return false
	}
	mounts := e.mountsOf(args)
	e.within(inv, place, func() {
		if e.mounts = mounts; args.Has("-w --workdir") {
			e.dir = args.Value("-w --workdir")
		}
		e.export(args.Values("-e --env"))
		e.run(argv, nil)
	})
	return true
}

func (e *evaluator) mountsOf(args Args) []mount {
	var mounts []mount
	for _, flag := range args.Flags {
		var fields []Word
		switch flag.Name {
		case "-v", "--volume":
			fields = Split(flag.Value, ":")
		case "--mount":
			fields = mountFields(flag.Value)
		}
		if len(fields) < 2 || len(fields) > 2 && fields[2] == "ro" {
			continue
		}
		source := "/var/lib/docker/volumes/" + fields[0]
		if fields[0].Contains("/") || fields[0] == "." || !fields[0].Known() {
			source = e.abs(fields[0])
		}
		if mounts = append(mounts, mount{source, fields[1].Clean()}); len(mounts) > maxMounts {
			e.Limit = errTooBig()
			return nil
		}
	}
	return mounts
}

// mountFields returns the source and the target of a writable --mount.
func mountFields(spec Word) []Word {
	var source, target Word
	for _, field := range Split(spec, ",") {
		switch key, value, _ := field.Cut("="); {
		case key.In("src source"):
			source = value
		case key.In("dst destination target"):
			target = value
		case key.In("ro readonly"):
			return nil
		}
	}
	if source == "" || target == "" {
		return nil
	}
	return []Word{source, target}
}

// OnHost returns the path on this computer of a path inside a new container, if a mount shares it.
func (inv *Invocation) OnHost(file Word) (Word, bool) {
	for _, m := range inv.mounts {
		if (file + "/").HasPrefix(string(m.target) + "/") {
			return m.source + file[len(m.target):], true
		}
	}
	return "", false
}
