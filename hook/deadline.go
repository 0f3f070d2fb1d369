package hook

import (
	"context"
	"sync"
	"time"
)

// lazyDeadline is a context with a deadline that starts no timer until somebody waits on it. A
// process's first timer wakes a thread and the poller, which a quick hook need not pay for.
type lazyDeadline struct {
	parent context.Context
	at     time.Time

	mutex  sync.Mutex
	armed  context.Context
	cancel context.CancelFunc
	over   bool
}

func until(parent context.Context, at time.Time) (context.Context, context.CancelFunc) {
	if earlier, ok := parent.Deadline(); ok && earlier.Before(at) {
		return parent, func() {}
	}
	d := &lazyDeadline{parent: parent, at: at}
	return d, d.end
}

func (d *lazyDeadline) end() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.over = true; d.cancel != nil {
		d.cancel()
	}
}

// current returns the context that answers for d: its parent, until there is a reason to arm.
func (d *lazyDeadline) current(arm bool) context.Context {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.armed == nil && (arm || d.over || !time.Now().Before(d.at)) {
		if d.armed, d.cancel = context.WithDeadline(d.parent, d.at); d.over {
			d.cancel()
		}
	}
	if d.armed == nil {
		return d.parent
	}
	return d.armed
}

func (d *lazyDeadline) Deadline() (time.Time, bool) { return d.at, true }
func (d *lazyDeadline) Done() <-chan struct{}       { return d.current(true).Done() }
func (d *lazyDeadline) Value(key any) any           { return d.current(false).Value(key) }

func (d *lazyDeadline) Err() error { return d.current(false).Err() }
