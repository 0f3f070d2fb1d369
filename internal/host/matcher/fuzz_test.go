package matcher_test

import (
	"testing"

	"github.com/hookwright-dev/hookwright/event"
	"github.com/hookwright-dev/hookwright/internal/host"
	"github.com/hookwright-dev/hookwright/internal/host/matcher"
)

func FuzzCompile(f *testing.F) {
	for _, seed := range []string{"Edit, Write", "^(?!Read).*", "Bash(git push*)", "[[:alpha:]]+|mcp__.*", `a\`, "(?i:bash", ")|("} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, pattern string) {
		for _, table := range host.All() {
			m := matcher.Compile(table, table.Event(event.OnPreToolUse), pattern)
			m.Alternatives()
			if tools := m.Tools(); m.Err != nil && len(tools) > 0 || m.All && len(tools) != len(table.Tools) {
				t.Errorf("%s: %+v selects %d tools", table.ID, m, len(tools))
			}
		}
	})
}
