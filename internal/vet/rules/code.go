package rules

import (
	"bytes"
	"path/filepath"

	"github.com/hookwright-dev/hookwright/internal/settings"
)

// Code is what a hook runs, as far as it can be read.
type Code struct {
	// Sources are the files that were read, the entry point first. Inline code has none.
	Sources []*Source
	// Language is that of the entry point: shell, python, javascript or typescript.
	Language string
	// Unread, if set, says why the code is not assessed, in lower case. Only the registration is then judged.
	Unread string
	// Denies is set if the code can refuse, and Rewrites if it can replace a call's arguments.
	Denies, Rewrites bool
}

var scriptRules = []*Rule{}

// callbacks returns the source files that register SDK callbacks, as files of hooks of the type "callback".
func (p *Project) callbacks() []*settings.File { return nil }

// readCode runs after the command line is read.
func (h *Hook) readCode() Code {
	code := Code{Language: "shell", Unread: "it runs no script that can be read"}
	for _, target := range h.Targets {
		if target.Source == nil || target.Source.Err != nil || bytes.IndexByte(target.Source.Data, 0) >= 0 {
			continue
		}
		if filepath.Ext(target.Source.Path) == ".py" {
			code.Language = "python"
		}
		code.Sources, code.Unread = append(code.Sources, target.Source), ""
		code.Denies = code.Denies || bytes.Contains(target.Source.Data, []byte("exit 2"))
		code.Rewrites = code.Rewrites || bytes.Contains(target.Source.Data, []byte("updatedInput"))
	}
	return code
}
