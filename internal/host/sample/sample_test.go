package sample

import (
	"strings"
	"testing"

	"github.com/hookwright-dev/hookwright/event"
	"github.com/hookwright-dev/hookwright/internal/host"
)

func TestASampleIsTakenForItsHostAndScene(t *testing.T) {
	scene := Scene{Project: "/p", Session: "s", Tool: "Write", Input: []byte(`{"file_path":"/p/a","content":"one\ntwo\n"}`), Output: "written"}
	for _, table := range host.All() {
		getenv := func(name string) string {
			for _, pair := range Env(table, scene) {
				if value, ok := strings.CutPrefix(pair, name+"="); ok {
					return value
				}
			}
			return ""
		}
		payload := Payload(table, table.Event(event.OnPostToolUse), scene)
		if got := host.Detect(host.Claude(), payload, getenv); got != table {
			t.Errorf("%s is taken for %s: %s", table.ID, got.ID, payload)
		}
		e, err := table.Decode(payload, "", getenv)
		if err != nil {
			t.Fatal(err)
		}
		after := e.(*event.PostToolUse)
		if after.SessionID != "s" || after.Cwd != "/p" || after.ToolName != "Write" || after.Paths[0] != "/p/a" ||
			after.Text != "one\ntwo\n" || !strings.Contains(string(after.ToolResponse), "written") {
			t.Errorf("%s: %s decodes as %+v", table.ID, payload, after)
		}
	}
}
