package main

import (
	"fmt"
	"strings"
)

// ruleShapes take the rule's number.
var ruleShapes = []struct{ name, shape string }{
	{"command", "command: tool%d deploy --prod\n    deny: Deploy through the pipeline."},
	{"path", "tools: [write, edit]\n    paths: [\"generated%d/**\"]\n    deny: Regenerate these files instead."},
	{"pattern", "tools: [shell]\n    fields: {tool_input.command: 'prod%d\\.internal:\\d+'}\n    ask: This reaches production."},
	{"run", "command: release%d\n    run: touch started\n    on_error: stop"},
}

func policyOf(count int, shapes ...string) string {
	var policy strings.Builder
	policy.WriteString("rules:\n")
	for i := range count {
		fmt.Fprintf(&policy, "  - name: rule-%d\n    value: Keeps the team's process.\n    %s\n", i, fmt.Sprintf(shapes[i%len(shapes)], i))
	}
	return policy.String()
}

func benchPolicy(b *bench) error {
	commands, err := b.shellCommands()
	if err != nil {
		return err
	}
	runner, err := b.program("cmd/hookwright-hook")
	if err != nil {
		return err
	}
	cli, err := b.program("cmd/hookwright")
	if err != nil {
		return err
	}
	names, policies := []string{"No policy"}, []string{""}
	var mixed []string
	for _, kind := range ruleShapes {
		names, policies = append(names, "200 "+kind.name+" rules"), append(policies, policyOf(200, kind.shape))
		mixed = append(mixed, kind.shape)
	}
	for _, count := range []int{10, 200, 2000} {
		names, policies = append(names, fmt.Sprint(count, " mixed rules")), append(policies, policyOf(count, mixed...))
	}

	var jobs []job
	for _, policy := range policies {
		s, err := b.newSite()
		if err == nil && policy != "" {
			if err = s.write(".hookwright.yaml", policy); err == nil {
				_, err = s.job(cli, "trust", "--yes").run(0)
			}
		}
		if err != nil {
			return err
		}
		jobs = append(jobs, s.hookJob(commands, runner, "--host", "claude", "--event", "PreToolUse"))
	}
	samples, err := interleave(b.scale(1500), jobs...)
	if err != nil {
		return err
	}
	rows := [][]string{{"Policy", "p50", "p99", "p50 ratio"}}
	for i, t := range samples {
		rows = append(rows, []string{names[i], ms(t.p50()), ms(t.percentile(99)), ratio(t.p50(), samples[0].p50())})
	}
	table(rows...)
	return nil
}
