package guard

import (
	"path"
	"slices"
	"strings"

	"github.com/hookwright-dev/hookwright/internal/shell"
)

var gitTools = []tool{
	{names: "git", check: checkGit},
	{names: "git-filter-repo", commands: []command{{without: "--analyze --version", rule: gitHistoryRewrite}}},
	{names: "bfg", harmless: "--version", commands: []command{{rule: gitHistoryRewrite}}},
	{names: "gh glab tea", values: "-R --repo -X --method -H --header -f -F --field --jq -q", harmless: "-h", commands: []command{
		{words: "repo|project|release delete", rule: repositoryDelete},
		{words: "repo sync", with: "--force", rule: gitForcePush},
		{words: "api", rule: repositoryDelete, when: deletesByAPI},
	}},
	{names: "hub", commands: []command{{words: "delete", rule: repositoryDelete}, {words: "release delete", rule: repositoryDelete}}},
}

func deletesByAPI(_ *judge, args shell.Args, rest []shell.Word) bool {
	return lower(args.Value("-X --method")) == "delete" && len(rest) > 0 && isRepositoryEndpoint(rest[0])
}

func isRepositoryEndpoint(endpoint shell.Word) bool {
	route := shell.Word(strings.Trim(string(endpoint), "/"))
	_, branch, isRef := route.Cut("/git/refs/heads/")
	return oneOf("repos/*/*|repos/*/*/releases/*|projects/*", route) || isRef && isSharedBranch(branch)
}

// gitCall is one use of git.
type gitCall struct {
	*judge
	repository
	verb shell.Word
	shell.Args
}

// gitValues lists the options of a subcommand that take a value.
func gitValues(verb shell.Word) string {
	switch verb {
	case "checkout":
		return "-b -B --orphan --conflict --pathspec-from-file"
	case "switch":
		return "-c -C --create --force-create --orphan"
	case "restore":
		return "-s --source --pathspec-from-file"
	case "clean":
		return "-e --exclude"
	case "push":
		return "-o --push-option --repo --receive-pack --exec"
	case "stash", "update-ref":
		return "-m --message"
	}
	return ""
}

func parseGit(inv *shell.Invocation) (global shell.Args, verb shell.Word, args shell.Args) {
	global = shell.Syntax{Values: "-C -c --git-dir --work-tree --namespace --config-env", InOrder: true}.Parse(inv.Args)
	verb = global.Operand(0)
	return global, verb, shell.Syntax{Values: gitValues(verb)}.Parse(global.After(1))
}

func checkGit(j *judge, _ shell.Args) {
	global, verb, args := parseGit(j.inv)
	if !verb.In("reset checkout restore switch clean stash branch worktree reflog update-ref filter-branch filter-repo read-tree checkout-index submodule push") || args.Has("-h") {
		return
	}
	g := gitCall{judge: j, repository: repositoryOf(j.inv, j.inv.Dir, global), verb: verb, Args: args}
	if verb == "push" {
		g.push()
		return
	}
	if !g.isThrowaway() {
		g.local()
	}
	for _, fallback := range j.inv.Fallbacks {
		if g.repository = repositoryOf(j.inv, fallback.Dir, global); fallback.Failed.Plain() && !isFolder(fallback.Failed) && g.visible && isFolder(g.dir) {
			g.local()
		}
	}
}

// isThrowaway reports whether the repository is in a temp folder and not there yet, or in a new container.
func (g gitCall) isThrowaway() bool {
	if g.inv.Place == shell.NewContainer {
		_, shared := g.inv.OnHost(g.dir)
		return !shared && g.dir.IsAbs()
	}
	return g.dir.IsAbs() && g.located().inTemp(resolve(g.dir)) && lstat(g.dir) == nil
}

func (g gitCall) local() {
	forced := g.Has("-f --force")
	switch g.verb {
	case "reset":
		if g.Has("--hard") {
			g.discard(nil, true)
		}
	case "checkout":
		g.checkout()
	case "restore":
		if (g.Has("-W --worktree") || !g.Has("-S --staged")) && !g.Has("-p --patch --ours --theirs") && (len(g.Operands) > 0 || g.Has("--pathspec-from-file")) {
			g.discard(g.Operands, g.Has("-S --staged"))
		}
	case "switch", "checkout-index":
		if forced || g.Has("--discard-changes") {
			g.discard(nil, true)
		}
	case "read-tree":
		if g.Has("--reset") && g.Has("-u") {
			g.discard(nil, true)
		}
	case "submodule":
		if forced && g.Operand(0) == "deinit" {
			g.report(gitDiscardChanges, g.dir, "")
		}
	case "clean":
		if (forced || slices.ContainsFunc(g.inv.Args, func(w shell.Word) bool { return lower(w).HasPrefix("clean.requireforce") })) && !g.Has("-n -i --interactive") {
			g.lose(gitClean, g.untracked)
		}
	case "worktree":
		if forced && g.Operand(0) == "remove" {
			g.lose(gitWorktreeRemove, g.worktreeChanges)
		}
	default:
		g.refs()
	}
}

// refs judges the commands that drop commits rather than files.
func (g gitCall) refs() {
	switch g.verb {
	case "stash":
		if g.Operand(0).In("drop clear") {
			g.lose(gitStashDrop, g.stashes)
		}
	case "branch":
		if (g.Has("-D") || g.Has("-d --delete") && g.Has("-f --force")) && !g.Has("-r --remotes") && len(g.Operands) > 0 {
			g.lose(gitBranchDelete, func() (string, bool) { return g.unmerged(g.Operands) })
		}
	case "update-ref":
		if branch, ok := strings.CutPrefix(string(g.Operand(0)), "refs/heads/"); g.Has("-d") && (ok || branch == "HEAD") {
			g.lose(gitBranchDelete, func() (string, bool) {
				// Unlike git branch, update-ref also takes away the branch that is checked out.
				detail, safe := g.unmerged([]shell.Word{shell.Word(branch)})
				if safe && g.currentBranch() == shell.Word(branch) {
					return "It is the branch that is checked out.", false
				}
				return detail, safe
			})
		} else if g.Has("-d") && branch == "refs/stash" {
			g.lose(gitStashDrop, g.stashes)
		}
	case "reflog":
		if g.Operand(0).In("expire drop") && !g.Has("-n") {
			g.report(gitReflogExpire, g.dir, "")
		}
	case "filter-branch", "filter-repo":
		if !g.Has("--analyze --version") {
			g.report(gitHistoryRewrite, g.dir, "")
		}
	}
}

// lose reports a rule unless look shows that nothing would be lost. look's detail says what would be.
func (g gitCall) lose(id string, look func() (detail string, safe bool)) {
	if !g.matters(id) {
		return
	}
	if detail, safe := look(); !safe {
		g.report(id, g.dir, detail)
	}
}

func (g gitCall) discard(paths []shell.Word, staged bool) {
	g.lose(gitDiscardChanges, func() (string, bool) { return g.changes(paths, staged) })
}

func (g gitCall) checkout() {
	switch {
	case g.Has("-p --patch --ours --theirs"):
	case g.Dashes >= 0 && g.Dashes < len(g.Operands):
		g.discard(g.After(g.Dashes), g.Dashes > 0)
	case g.Has("-f --force --pathspec-from-file"):
		g.discard(nil, true)
	case g.Has("-b -B --orphan -t --track --detach") || len(g.Operands) == 0 || g.Dashes >= 0:
	case len(g.Operands) > 1:
		g.discard(g.Operands, true)
	case g.isPath(g.Operands[0]):
		g.discard(g.Operands, false)
	}
}

// isPath tells `git checkout FILE` from `git checkout BRANCH`.
func (g gitCall) isPath(operand shell.Word) bool {
	if operand.Wild() || operand.HasPrefix(".") || operand.HasPrefix(":") || operand.HasSuffix("/") || operand.IsAbs() {
		return true
	}
	if g.visible && isFolder(g.dir) {
		if lstat(operand.From(g.dir)) == nil {
			return false
		}
		_, isRef := g.git(g.dir, "rev-parse", "--verify", "--quiet", "--end-of-options", string(operand)+"^{commit}")
		return !isRef
	}
	if folder, _, _ := operand.Cut("/"); folder.In("origin upstream feature feat fix bugfix hotfix chore release dependabot renovate tags refs") {
		return false
	}
	extension := strings.TrimPrefix(path.Ext(string(operand)), ".")
	return operand.Base().In("Makefile Dockerfile Gemfile LICENSE") || operand == "src" ||
		len(extension) <= 6 && extension != "" && extension != "x" && strings.Trim(extension, "abcdefghijklmnopqrstuvwxyz") == ""
}

func (g gitCall) push() {
	if g.Has("-n") {
		return
	}
	refspecs := g.After(1)
	if g.Has("--mirror") || g.Has("--prune") && (g.Has("--all") || slices.ContainsFunc(refspecs, func(w shell.Word) bool { return strings.Contains(w.Text(), "*") })) {
		g.report(gitPushMirror, g.dir, "")
	}
	leased := g.Has("--force-with-lease")
	if g.Has("-f --force") || leased && g.Has("--all") {
		g.report(gitForcePush, g.dir, "")
	}
	if len(refspecs) == 0 {
		refspecs = []shell.Word{"HEAD"}
	}
	for _, refspec := range refspecs {
		source, branch, mapped := refspec.Cut(":")
		if !mapped {
			branch = source
		}
		switch {
		case g.Has("-d --delete") || source == "" || source == "+":
			if g.isShared(branch) {
				g.report(gitRemoteBranchDelete, g.dir, "")
			}
		case source.HasPrefix("+"):
			g.report(gitForcePush, g.dir, "")
		case leased && g.matters(gitForcePush) && g.isShared(branch) && (branch != "HEAD" || g.mayHoldLease()):
			g.report(gitForcePush, g.dir, "A lease does not make it safe to rewrite a branch that others build on.")
		}
	}
}

// mayHoldLease is false if the current branch tracks nothing, in which case a lease cannot overwrite anything.
func (g gitCall) mayHoldLease() bool {
	tracking, ok := g.git(g.dir, "for-each-ref", "refs/remotes/*/"+string(g.currentBranch()))
	return !ok || tracking != "" || g.Value("--force-with-lease").Contains(":") ||
		g.ranEarlier(func(inv *shell.Invocation) bool { return inv.Is("git", "fetch") || inv.Is("git", "pull") }) != nil
}

func isSharedBranch(branch shell.Word) bool {
	return oneOf("main|master|trunk|develop|development|production|prod|stable|release|release/*|release-*|release_*|releases/*", branch)
}

// isShared reports whether a branch is the default one or a release branch.
func (g gitCall) isShared(branch shell.Word) bool {
	if branch = shell.Word(strings.TrimPrefix(string(branch), "refs/heads/")); branch == "HEAD" {
		branch = g.currentBranch()
	}
	if isSharedBranch(branch) {
		return true
	}
	remote := g.Operand(0)
	if remote == "" {
		remote = "origin"
	}
	head, _ := g.git(g.dir, "symbolic-ref", "--quiet", "refs/remotes/"+string(remote)+"/HEAD")
	return strings.TrimSpace(head) == "refs/remotes/"+string(remote+"/"+branch)
}

func (g gitCall) currentBranch() shell.Word {
	var switched shell.Word
	g.ranEarlier(func(inv *shell.Invocation) bool {
		if _, verb, args := parseGit(inv); inv.Program == "git" && verb.In("checkout switch") && args.Dashes < 0 {
			if switched = args.Value("-b -B -c -C"); switched == "" {
				switched = args.Operand(0)
			}
		}
		return switched != ""
	})
	if switched != "" {
		return switched
	}
	branch, _ := g.git(g.dir, "symbolic-ref", "--quiet", "--short", "HEAD")
	return shell.Literal(strings.TrimSpace(branch))
}
