version: 1
guard: {levels: {git-force-push: "off"}, wrappers: [rtk]}
rules:
  - name: apply-from-ci
    value: Keeps production changes in the reviewed pipeline.
    hosts: [claude, codex]
    command: terraform apply
    deny: Open a pull request.
    per_call: {outcome: costly-mistake, permission: a, git_hook: b, ci: c, server: d, rarer_event: e}
    examples: {stop: [terraform apply], pass: [terraform plan, {write: a.tf, content: x}]}
  - name: licence-check
    event: PreToolUse
    tools: [write, edit]
    paths: ["vendor/**"]
    fields: {tool_input.content: "(?i)licen[cs]e"}
    run: python3 scripts/licence.py
    protocol: action
    on_error: stop
    timeout: 2s
    may_approve: true
  - {name: pnpm, command: npm install, rewrite: pnpm add}
  - {name: quick, tools: shell, rewrite: {timeout: 5000}}
  - {name: tests, command: go test, approve: true}
  - {name: release, prompt: (?i)release, context: See docs/RELEASING.md.}
  - {name: lockfile, paths: [go.sum], ask: Is this meant?}
  - {name: hooks, command: git commit --no-verify, warn: This skips the Git hooks.}
context: [date, git, memory, {file: docs/NOTES.md}, {run: make status, cache: 1h}, {url: "https://example.com/a", name: news}, {env: {STAGE: dev}}]
checks: [{run: make check, attempts: 3}, {forbid: should work, say: Run it.}]
notify: [{url: "${SLACK_WEBHOOK}", when: [finished, waiting, denied], longer_than: 60s}, desktop]
secrets: {prompts: block, output: redact, writes: block, sends: block}
sync: [{git: snapshot, push: origin}, {run: make backup, timeout: 30m}, {notion: "${NOTION_PAGE}"}, memory]
export: [{server: "https://example.com", token: "${POST_TOKEN}", sender: dev}, {otlp: "https://example.com/v1/logs", headers: {X-Key: "${KEY}"}}]
audit: {mode: turn, prompts: false, keep: 90d}
