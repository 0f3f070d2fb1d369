// Package stack grows the main goroutine's stack once, while it is still shallow. Left alone it would be
// doubled four times during a call, and each copy pages in the tables of every function on it.
//
// It imports nothing, so it is initialised before the packages that would start the doubling.
package stack

func init() { grow(0) }

// grow's frame is never entered for real, so none of its pages is touched.
//
//go:noinline
func grow(i int) byte {
	if i == 0 {
		return 0
	}
	var frame [40 << 10]byte
	frame[i] = 1
	return frame[i/2]
}
