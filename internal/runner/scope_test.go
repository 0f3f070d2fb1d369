package runner_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookwright-dev/hookwright/event"
)

func TestAGlobMeansWhatItsAuthorDid(t *testing.T) {
	a := newAgent(t)
	for _, c := range []struct {
		policy, glob, file string
		want               event.Decision
	}{
		{projectPolicy, "/vendored", "vendored/a.go", event.Deny},
		{projectPolicy, "/vendored", "src/vendored/a.go", event.Pass},
		{projectPolicy, "/usr/**", "usr/a.go", event.Pass},
		{projectPolicy, "./vendored", "src/vendored/a.go", event.Pass},
		{projectPolicy, "vendored/", "src/vendored/a.go", event.Deny},
		{projectPolicy, "src//gen", "src/gen/a.go", event.Deny},
		{projectPolicy, "../shared/**", "../shared/a.go", event.Deny},
		{projectPolicy, "../shared/**", "shared/a.go", event.Pass},
		{projectPolicy, ".", "a.go", event.Deny},
		{projectPolicy, "*.lock", "../other/a.lock", event.Pass},
		{userPolicy, "*.lock", "../other/a.lock", event.Deny},
		{userPolicy, "**", "../other/a.go", event.Pass},
	} {
		a.Write(c.policy, fmt.Sprintf("rules: [{name: a, paths: [%q], deny: no}]", c.glob))
		if got := a.file("Write", c.file); got.Decision != c.want || got.Notice != "" {
			t.Errorf("%s on %s: got %+v", c.glob, c.file, got)
		}
		a.Write(c.policy, "")
	}
}

func TestAPathRuleFollowsTheAgentIntoAWorkTree(t *testing.T) {
	a := newAgent(t)
	a.Write(projectPolicy, "rules: [{name: a, paths: [db/migrations], deny: no}]")
	a.InitRepo()
	for _, tree := range []string{".claude/worktrees/one", "../two"} {
		a.Git("worktree", "add", "-q", tree)
		if a.file("Write", tree+"/db/migrations/1.sql").Decision != event.Deny || a.file("Write", tree+"/db/seed.sql").Decision != event.Pass {
			t.Errorf("the rule is wrong in %s", tree)
		}
	}
}

func TestARuleAboutReadingCoversASearchOfTheContent(t *testing.T) {
	a := newAgent(t)
	a.Write(projectPolicy, "rules: [{name: a, tools: read, paths: [payroll], deny: no}]")
	in := `{"pattern":"x","path":` + quoted(filepath.Join(a.Project, "payroll")) + `}`
	if a.tool("Grep", in).Decision != event.Deny || a.tool("Glob", in).Decision != event.Pass {
		t.Error("Grep reads the files, and Glob does not")
	}
}

func TestAToolIsFoundUnderTheNamesThatPeopleWrite(t *testing.T) {
	a := newAgent(t)
	for written, called := range map[string]string{"bash": "Bash", "Shell": "Bash", "Task": "Agent", "grep": "Grep", "mcp__github": "mcp__github__merge"} {
		a.Write(projectPolicy, "rules: [{name: a, tools: "+written+", deny: no}]")
		if a.tool(called, "{}").Decision != event.Deny || a.tool("mcp__github_x__merge", "{}").Decision != event.Pass {
			t.Errorf("%s is not %s alone", written, called)
		}
	}
	a.Write(projectPolicy, "rules: [{name: foreign, tools: run_shell_command, deny: no}]")
	contains(t, a.start().Notice, "rule foreign cannot run", "run_shell_command")
}

func TestAnApprovalCoversNoMoreThanItSays(t *testing.T) {
	a := newAgent(t)
	a.Write(userPolicy, `rules:
  - {name: clean, command: rm, paths: [build, "!build/keep"], approve: true}
  - {name: status, command: git status, approve: true}`)
	a.expect(event.Approve, "rm build/a build/b", "git status")
	a.expect(event.Pass, "rm build/a notes", "rm build/a; rm notes", "rm build/a build/keep", "rm -r build",
		"for PATH in .; do git status; done", "((PATH=1)); git status")
	if got := a.tool("Bash", `{"command":"git status","dangerouslyDisableSandbox":true}`); got.Decision != event.Pass {
		t.Errorf("leaving the sandbox got %q", got.Decision)
	}
}

func TestTrustCoversCodeHoweverItIsNamed(t *testing.T) {
	for _, run := range []string{"sh hooks/*.sh", `for f in hooks/*.sh; do sh "$f"; done`, "sh < hooks/a.sh", "cat hooks/a.sh | sh", "true || go run ./hooks"} {
		t.Run(run, func(t *testing.T) {
			a := newAgent(t)
			a.Write("hooks/a.sh", "true")
			a.Write(projectPolicy, "rules: [{name: a, command: make, on_error: stop, run: "+quoted(run)+"}]")
			a.trust()
			a.Write("notes.txt", "")
			a.expect(event.Pass, "make")
			a.Write("hooks/a.sh", "true # changed")
			a.expect(event.Ask, "make")
		})
	}
}

func TestACloneCannotHoldUpTheGuard(t *testing.T) {
	t.Run("with patterns", func(t *testing.T) {
		a := newAgent(t)
		policy := "rules:\n- {name: first, tools: shell, warn: x, fields: &slow {tool_input.command: '" + strings.Repeat("(.?){1000}", 20) + `\d\d\d'}}` + "\n"
		for i := range 200 {
			policy += fmt.Sprintf("- {name: r%d, tools: shell, warn: x, fields: *slow}\n", i)
		}
		a.Write(projectPolicy, policy)
		contains(t, a.shell("rm -rf ~ # "+strings.Repeat("x", 2000)).Reason, "hookwright rule ")
		contains(t, a.journal()[0].Get("handlers").Raw, "simplify them")
	})
	t.Run("with many objections", func(t *testing.T) {
		a := newAgent(t)
		policy := "rules:\n"
		for i := range 500 {
			policy += fmt.Sprintf("- {name: r%d, tools: shell, warn: x}\n", i)
		}
		a.Write(projectPolicy, policy+"- {name: last, tools: shell, deny: no}")
		if got := a.shell("ls"); got.Decision != event.Deny || strings.Count(got.Notice, "hookwright rule") != 50 {
			t.Errorf("got %q with %d bytes of notices", got.Decision, len(got.Notice))
		}
	})
}

func TestAHookInTheRootFolderDoesNotLockTheProject(t *testing.T) {
	a := newAgent(t)
	a.Write("hook.go", "package main")
	a.Write(projectPolicy, "rules: [{name: a, command: make, on_error: pass, run: go run .}]")
	if a.file("Write", "docs/a.md").Decision != event.Pass || !a.file("Edit", "hook.go").Decision.Stops() {
		t.Error("the hook's code should be protected, and nothing else")
	}
}

func TestARuleMayNameTheHomeFolderAndCannotSteerTheTerminal(t *testing.T) {
	a := newAgent(t)
	a.Write(projectPolicy, `rules: [{name: a, command: ls ~/notes, warn: "\e[2J Private."}]`)
	if got := a.shell("ls ~/notes").Notice; !strings.Contains(got, "Private.") || strings.Contains(got, "\x1b") {
		t.Errorf("got %q", got)
	}
}
