package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// Any of these, linked, would cost a large part of the runner's time on every call.
func TestTheRunnerLinksNothingHeavy(t *testing.T) {
	list := exec.Command("go", "list", "-deps", ".")
	list.Env = append(list.Environ(), "CGO_ENABLED=1")
	out, err := list.Output()
	linked := strings.Fields(string(out))
	if err != nil || !slices.Contains(linked, "mvdan.cc/sh/v3/syntax") {
		t.Fatalf("go list: %v\n%s", err, out)
	}
	for _, banned := range []string{"net", "os/user", "runtime/cgo", "text/template", "database/sql", "mvdan.cc/sh/v3/expand", "github.com/spf13/cobra"} {
		if slices.Contains(linked, banned) {
			t.Errorf("the runner links %s", banned)
		}
	}
}
