// Bench times hookwright through the interfaces that people use, and prints Markdown tables.
//
// Usage:
//
//	go run ./bench [flags] [SUITE...]
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
)

// suite is one group of measurements.
type suite struct {
	name, about string
	run         func(*bench) error
}

var suites []suite

// onRequest names the suites that are too costly to run unless they are named.
var onRequest = []string{"log-memory"}

func register(s suite) { suites = append(suites, s) }

func main() {
	log.SetFlags(0)
	var b bench
	flag.BoolVar(&b.quick, "quick", false, "use a tenth of the rounds and of the large inputs")
	flag.StringVar(&b.commands, "commands", "", "JSON Lines `file` whose rows' \"command\" fields the runner is timed on")
	flag.StringVar(&b.repos, "repos", "", "`folder` of repositories to vet")
	flag.StringVar(&b.peers, "peers", "", "`folder` with other tools' programs to time beside ours")
	flag.StringVar(&b.bin, "bin", "", "`folder` with the programs already built")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "Usage: go run ./bench [flags] [SUITE...]\n\nSuites (by default all but "+strings.Join(onRequest, ", ")+"):")
		for _, s := range suites {
			fmt.Fprintf(os.Stderr, "  %-10s %s\n", s.name, s.about)
		}
		fmt.Fprintln(os.Stderr, "\nFlags:")
		flag.PrintDefaults()
	}
	flag.Parse()
	if err := b.runSuites(flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) runSuites(names []string) error {
	for _, name := range names {
		if !slices.ContainsFunc(suites, func(s suite) bool { return s.name == name }) {
			return fmt.Errorf("there is no suite %q; -help lists them", name)
		}
	}
	var err error
	if b.scratch, err = os.MkdirTemp("", "hookwright-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	for _, s := range suites {
		if !slices.Contains(names, s.name) && (len(names) > 0 || slices.Contains(onRequest, s.name)) {
			continue
		}
		fmt.Printf("## %s: %s\n\n", s.name, s.about)
		if err := s.run(b); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	return nil
}
