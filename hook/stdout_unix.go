//go:build unix

package hook

import (
	"io"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// claimStdout moves the reply to a private descriptor and points descriptor 1 at stderr, which also
// covers child processes. Writing there to a closed pipe fails without a fatal SIGPIPE.
func claimStdout() io.Writer {
	fd, err := unix.FcntlInt(1, syscall.F_DUPFD_CLOEXEC, 3)
	if err != nil || unix.Dup2(2, 1) != nil {
		return os.Stdout
	}
	return os.NewFile(uintptr(fd), "reply")
}
