package rules

import (
	"testing"

	"github.com/hookwright-dev/hookwright/internal/settings"
	"github.com/hookwright-dev/hookwright/internal/testenv"
)

func TestAPanicOverOneHookLeavesTheOthersChecked(t *testing.T) {
	e := testenv.New(t)
	e.Write(exampleSettings, `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "first"}, {"type": "command", "command": "second"}]}]}}`)
	found, err := settings.Find(e.Project, settings.Search{})
	if err != nil {
		t.Fatal(err)
	}
	options := DefaultOptions()
	options.Custom = []*Rule{{ID: "fragile", Severity: Low, Hook: func(h *Hook, report Report) {
		if h.Command == "first" {
			panic("it broke")
		}
		report(h.Place(), "it was checked")
	}}}
	p := &Project{Dir: e.Project, Env: e.Getenv}
	p.Load(found, func(string) *Options { return &options })
	messages := map[string]string{}
	for _, f := range p.Check() {
		messages[f.Rule.ID] = f.Hooks[0].Command + ": " + f.Message
	}
	if messages["unreadable-file"] != "first: vet failed on this hook: it broke" || messages["fragile"] != "second: it was checked" {
		t.Error(messages)
	}
}
