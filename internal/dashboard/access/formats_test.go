package access

import (
	"testing"

	"github.com/hookwright-dev/hookwright/internal/testenv"
)

func TestStoredTokens(t *testing.T) {
	env, want := testenv.New(t), Tokens{Read: "READREADREADREADREADREAD22", Post: "POSTPOSTPOSTPOSTPOSTPOST22"}
	env.Write("~/.local/state/hookwright/serve/read-token", want.Read+"\n")
	env.Write("~/.local/state/hookwright/serve/post-token", want.Post+"\n")
	if got, err := LoadTokens(env.Getenv, true); err != nil || got != want {
		t.Errorf("got %+v, %v", got, err)
	}
}
