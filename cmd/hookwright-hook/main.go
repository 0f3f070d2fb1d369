// Hookwright-hook is the program that coding agents start for each event. It reads the payload from
// stdin, applies the policy and the guard, and answers on stdout.
//
// Usage:
//
//	hookwright-hook [--host HOST] [--event EVENT]
package main

import (
	"os"

	"github.com/hookwright-dev/hookwright/internal/runner"
)

func main() { runner.Program(os.Getenv, os.Environ).Main() }
