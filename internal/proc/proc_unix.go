//go:build unix

package proc

import (
	"errors"
	"os"
	"syscall"
)

func shell() string { return "/bin/sh" }

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func ownSession() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// KillGroup ends a process that [Command] made, and everything that it started.
func KillGroup(p *os.Process) error {
	err := syscall.Kill(-p.Pid, syscall.SIGKILL)
	if errors.Is(err, syscall.ESRCH) {
		return os.ErrProcessDone
	}
	return err
}

// Terminate asks a process to clean up and exit.
func Terminate(p *os.Process) error { return p.Signal(syscall.SIGTERM) }
