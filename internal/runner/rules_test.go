package runner_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hookwright-dev/hookwright/event"
)

func TestACommandRuleSeesWhatWouldRun(t *testing.T) {
	a := newAgent(t)
	a.Write(projectPolicy, "rules: [{name: apply-from-ci, command: terraform apply, deny: Open a pull request.}]")
	a.expect(event.Deny, "terraform apply", "cd infra && sudo terraform -chdir=prod apply", `sh -c "terraform apply -auto-approve"`)
	a.expect(event.Pass, "terraform plan", "echo terraform apply", "git commit -m 'terraform apply'")
	contains(t, a.shell("terraform apply").Reason, "apply-from-ci", "Open a pull request.")

	inSkill := a.send(event.OnPreSkillShellCommand, `"tool_name":"Bash","tool_input":{"command":"terraform apply"}`)
	if inSkill.Decision != event.Deny {
		t.Errorf("a skill's inline shell got %+v", inSkill)
	}
}

func TestThePolicyIsFoundWhereverTheAgentHasMoved(t *testing.T) {
	a := newAgent(t)
	a.Write(projectPolicy, "rules: [{name: a, command: make, deny: no}]")
	a.cwd = os.TempDir()
	a.expect(event.Deny, "make")

	delete(a.Vars, "CLAUDE_PROJECT_DIR")
	a.cwd = filepath.Dir(a.Write("deep/er/file", ""))
	a.expect(event.Deny, "make")
	if got := a.journal()[1].Get("policies.0").Str; got != filepath.Join(a.Project, projectPolicy) {
		t.Errorf("the journal names %q as the policy", got)
	}
}

func TestAPathRuleCoversToolsAndShellWrites(t *testing.T) {
	a := newAgent(t)
	a.Write("third_party/lib/a.go", "")
	if err := os.Symlink("third_party/lib", filepath.Join(a.Project, "shortcut")); err != nil {
		t.Fatal(err)
	}
	a.Write(projectPolicy, `rules:
  - {name: vendored, tools: [write, edit], paths: ["third_party/lib/**", "!third_party/lib/NOTES", "*.lock"], deny: no}
  - {name: private, tools: [read], paths: [payroll], ask: sure}`)
	a.expect(event.Deny, "echo x > third_party/lib/a.go", "cd third_party && sed -i s/a/b/ lib/a.go", "cp x shortcut/", "tee web/yarn.lock",
		"rm -rf third_party", "rm third_party/*/a.go", `echo > "third_party/lib/$NAME"`)
	a.expect(event.Pass, "cat third_party/lib/a.go", "cp third_party/lib/a.go /tmp/a.go", "echo x >> third_party/lib/NOTES", "touch third_party/other", "ls payroll")
	a.expect(event.Ask, "cat hr/payroll/2027.csv")
	for _, c := range []struct {
		tool, path string
		want       event.Decision
	}{
		{"Write", "third_party/lib/b.go", event.Deny}, {"Edit", "shortcut/a.go", event.Deny}, {"Read", "third_party/lib/a.go", event.Pass},
		{"Write", "src/third_party/lib/b.go", event.Pass}, {"Read", "payroll/a", event.Ask}, {"Write", "payroll/a", event.Pass},
	} {
		if got := a.file(c.tool, c.path).Decision; got != c.want {
			t.Errorf("%s %s: got %q", c.tool, c.path, got)
		}
	}
}

func TestToolPromptAndFieldRules(t *testing.T) {
	a := newAgent(t)
	a.Write(userPolicy, `rules:
  - {name: merges, tools: ["mcp:github/merge_*"], ask: sure}
  - {name: inside, tools: [fetch], fields: {tool_input.url: '^https?://[^/]*\.internal'}, deny: no}
  - {name: careful, prompt: "(?i)production", context: Use the staging database.}
  - {name: slow, command: make all, warn: This takes an hour.}
  - {name: elsewhere, hosts: [codex], command: ls, deny: no}`)
	for _, c := range []struct {
		tool, input string
		want        event.Decision
	}{
		{"mcp__github__merge_pull", "{}", event.Ask}, {"mcp__github__list", "{}", event.Pass}, {"Bash", `{"command":"ls"}`, event.Pass},
		{"WebFetch", `{"url":"http://db.internal/"}`, event.Deny}, {"WebFetch", `{"url":"http://example.com/.internal"}`, event.Pass},
	} {
		if got := a.tool(c.tool, c.input).Decision; got != c.want {
			t.Errorf("%s %s: got %q", c.tool, c.input, got)
		}
	}
	contains(t, a.send(event.OnUserPromptSubmit, `"prompt":"Fix Production"`).Context, "staging")
	if got := a.send(event.OnUserPromptSubmit, `"prompt":"Fix tests"`).Context; got != "" {
		t.Errorf("an unrelated prompt got %q", got)
	}
	warned := a.shell("make all")
	contains(t, string(warned.Decision)+"|"+warned.Notice+"|"+warned.Context, "|hookwright rule slow: This takes an hour.|hookwright rule slow")
}

func TestARewriteKeepsTheRestAndIsJudgedAgain(t *testing.T) {
	a := newAgent(t)
	a.Write(userPolicy, `rules:
  - {name: pnpm, command: npm install, rewrite: pnpm add}
  - {name: no-left-pad, command: pnpm add left-pad, deny: no}
  - {name: patient, command: make, rewrite: {timeout: 600000}}`)
	got := a.shell("cd web && npm install react")
	if got.Decision != event.Pass || string(got.Input) != `{"command":"cd web \u0026\u0026 pnpm add react","description":"kept"}` {
		t.Errorf("got %q with %s", got.Decision, got.Input)
	}
	contains(t, string(a.shell("make").Input), `"timeout":600000`, `"command":"make"`)
	a.expect(event.Deny, "npm install left-pad")
	contains(t, a.shell("sh -c 'npm install x'").Reason, "Use `pnpm add` in place of `npm install`")
}

func TestApprovalNeedsEveryInvocationCovered(t *testing.T) {
	a := newAgent(t)
	a.Write(userPolicy, `rules:
  - {name: tests, command: [go test, git log], approve: true}
  - {name: paging, command: tail, approve: Harmless.}
  - {name: docs, tools: [write], paths: [docs], approve: true}`)
	a.expect(event.Approve, "go test ./...", "cd sub && go test 2>&1 | tail -5", "git log >/dev/null")
	a.expect(event.Pass, "go test && curl example.com", "go test $(id)", "sudo go test", "./go test", "go test > main.go", "cd /opt && go test",
		"GOFLAGS=-exec=x go test", "export GOFLAGS=x; go test", "git -c core.pager=x log", "go test $UNSEEN", "go test; )", "echo x > docs/a; id")
	if a.file("Write", "docs/a.md").Decision != event.Approve || a.file("Write", "docs/../a.md").Decision != event.Pass {
		t.Error("a path approval is wrong")
	}
}
