package snapshot

import (
	"testing"

	"github.com/hookwright-dev/hookwright/internal/testenv"
)

func TestAStoredIDNamesTheSameRef(t *testing.T) {
	env := testenv.New(t)
	env.Write("hookwright-snapshot", "k3v7q2m5xa\n")
	if ref, err := refOf(env.Project); err != nil || ref != "refs/hookwright/snapshots/k3v7q2m5xa" {
		t.Errorf("got %s, %v", ref, err)
	}
}
