package session

import (
	"path/filepath"
	"testing"

	"github.com/hookwright-dev/hookwright/event"
)

func TestStoredMarksCountersAndNotes(t *testing.T) {
	state, _ := filepath.Abs("testdata")
	e := new(event.Stop)
	e.SessionID = "one"
	m := Of(e, func(name string) string { return map[string]string{"XDG_STATE_HOME": state}[name] })
	if m.Count("counter") != 3 || m.Get("note") != "A note." || m.First("mark") {
		t.Errorf("%s is not read as it was written", m.dir)
	}
}
