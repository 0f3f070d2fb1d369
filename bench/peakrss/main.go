//go:build linux

// Peakrss runs a program and prints its peak resident memory in KiB. Linux counts the parent's memory in
// a child's peak, so the parent must be as small as this one.
package main

import (
	"os"
	"strconv"
	"syscall"
)

func main() {
	pid, err := syscall.ForkExec(os.Args[1], os.Args[1:], &syscall.ProcAttr{Env: os.Environ(), Files: []uintptr{0, 2, 2}})
	var usage syscall.Rusage
	if err == nil {
		_, err = syscall.Wait4(pid, nil, 0, &usage)
	}
	if err != nil {
		os.Stderr.WriteString(err.Error())
		os.Exit(1)
	}
	os.Stdout.WriteString(strconv.FormatInt(usage.Maxrss, 10))
}
