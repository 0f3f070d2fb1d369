package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/hookwright-dev/hookwright/event"
	"github.com/hookwright-dev/hookwright/internal/host"
)

// Result is the combined answer to an event.
type Result struct {
	Outcome event.Outcome
	// Runs has one entry for each call of a handler, in the handlers' order.
	Runs []Run
}

// Run is one call of one handler.
type Run struct {
	Handler *Handler
	// Outcome is the handler's answer or, if Err is set, what its failure policy made of that.
	Outcome event.Outcome
	Err     error
	Took    time.Duration
}

// Dispatch runs the matching handlers concurrently and combines their answers in the order given: deny
// beats ask, ask beats approve, and contexts join.
//
// If a handler rewrites the call, the first such rewrite is applied and the other handlers judge the new
// input, which they may rewrite in turn. An objection to any version stands; an approval counts only for
// the version that will run. That second look gets a second even if ctx has run out.
//
// A patch reaches the handlers as one Write or Edit for each file, as it would in Claude Code.
func Dispatch(ctx context.Context, e event.Event, handlers ...Handler) Result {
	parts := host.Parts(e)
	if len(parts) == 1 {
		return dispatch(ctx, parts[0], handlers)
	}
	var whole Result
	allApproved := true
	for _, runs := range runParts(ctx, parts, handlers) {
		result := Result{Runs: runs}
		for _, run := range runs {
			result.Outcome = result.Outcome.Merge(run.Outcome)
		}
		if o := &result.Outcome; o.Input != nil {
			*o = o.Merge(event.Outcome{Decision: event.Deny, Rule: o.Rule, Reason: fmt.Sprintf("Make this file's change on its own, with these arguments: %s", o.Input)})
		}
		allApproved = allApproved && result.Outcome.Decision == event.Approve
		whole.Outcome, whole.Runs = whole.Outcome.Merge(result.Outcome), append(whole.Runs, result.Runs...)
	}
	if !allApproved {
		whole.Outcome = unapproved(whole.Outcome)
	}
	return whole
}

// runParts lets each handler go through the files at its own pace, so that one that hangs takes no time from the others.
func runParts(ctx context.Context, parts []event.Event, handlers []Handler) [][]Run {
	runs := make([][]Run, len(parts))
	lanes := map[*Handler][]func(){}
	for i, part := range parts {
		runs[i] = matching(part, handlers, nil)
		for j := range runs[i] {
			run := &runs[i][j]
			lanes[run.Handler] = append(lanes[run.Handler], func() {
				run.Err = cmp.Or(run.Err, ended(ctx))
				run.perform(ctx, part)
			})
		}
	}
	var all sync.WaitGroup
	for _, lane := range lanes {
		all.Go(func() {
			for _, perform := range lane {
				perform()
			}
		})
	}
	all.Wait()
	return runs
}

func unapproved(o event.Outcome) event.Outcome {
	if o.Decision == event.Approve {
		o.Decision, o.Reason, o.Rule = event.Pass, "", ""
	}
	return o
}

// lastLook is the time that a rewritten call is judged in, even if a handler that hung has used up the deadline.
const lastLook = time.Second

func dispatch(ctx context.Context, e event.Event, handlers []Handler) Result {
	var result Result
	var done []*Handler
	for extended := false; ; {
		runs := runAll(ctx, e, handlers, done)
		result.Runs = append(result.Runs, runs...)
		first := slices.IndexFunc(runs, func(r Run) bool { return r.Outcome.Input != nil })
		denied := slices.ContainsFunc(runs, func(r Run) bool { return r.Outcome.Decision == event.Deny })
		if first < 0 || denied {
			for _, run := range runs {
				result.Outcome = result.Outcome.Merge(run.Outcome)
			}
			return result
		}
		result.Outcome = carryOver(result.Outcome, runs, first)
		rewritten, err := host.Rewritten(e, runs[first].Outcome.Input)
		if err != nil {
			name := runs[first].Handler.Name
			result.Outcome = result.Outcome.Merge(event.Outcome{Decision: event.Deny, Rule: name, Reason: fmt.Sprintf("The hook %s could not rewrite this call: %v", name, err)})
			return result
		}
		e = rewritten
		for i, run := range runs {
			if i == first || errors.Is(run.Err, overrun{}) {
				done = append(done, run.Handler)
			}
		}
		if deadline, ok := ctx.Deadline(); ok && !extended && time.Until(deadline) < lastLook {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), lastLook)
			defer cancel() // This happens once at most.
			extended = true
		}
	}
}

// carryOver keeps what still holds once a round's input is replaced: the rewriter's answer, and objections.
func carryOver(sofar event.Outcome, runs []Run, rewriter int) event.Outcome {
	sofar = unapproved(sofar)
	for i, run := range runs {
		switch o := run.Outcome; {
		case i == rewriter:
			sofar = sofar.Merge(o)
		case o.Decision.Stops() || o.EndTurn != "":
			sofar = sofar.Merge(event.Outcome{Decision: o.Decision, Reason: o.Reason, Rule: o.Rule, EndTurn: o.EndTurn})
		}
	}
	return sofar
}

func matching(e event.Event, handlers []Handler, except []*Handler) (runs []Run) {
	for i := range handlers {
		h := &handlers[i]
		if !h.handles(e) || slices.Contains(except, h) {
			continue
		}
		if matched, err := matches(h, e); matched || err != nil {
			runs = append(runs, Run{Handler: h, Err: err})
		}
	}
	return runs
}

func runAll(ctx context.Context, e event.Event, handlers []Handler, except []*Handler) []Run {
	runs := matching(e, handlers, except)
	if len(runs) == 0 {
		return nil
	}
	var others sync.WaitGroup
	for i := 1; i < len(runs); i++ {
		others.Go(func() { runs[i].perform(ctx, e) })
	}
	runs[0].perform(ctx, e)
	others.Wait()
	return runs
}

func matches(h *Handler, e event.Event) (matched bool, err error) {
	defer recoverInto(&err)
	return h.Match == nil || h.Match(e), nil
}

func (r *Run) perform(ctx context.Context, e event.Event) {
	h := r.Handler
	start := time.Now()
	if r.Err == nil {
		r.Outcome, r.Err = call(ctx, h, e)
	}
	r.Took = time.Since(start)
	if r.Err != nil && (h.OnError == FailOpen || r.Outcome.Decision != event.Deny) {
		r.Outcome = failed(h, e, r.Err)
	}
	if r.Outcome.Decision != event.Pass || r.Outcome.Input != nil {
		r.Outcome.Rule = cmp.Or(r.Outcome.Rule, h.Name)
	}
	r.Outcome = limitAttempts(ctx, h, e, r.Outcome)
}

// unwind is how long a handler gets to end its child processes once its time is up.
const unwind = 50 * time.Millisecond

// call returns when the handler does or its time is up, so that one that hangs cannot hold the answer.
func call(ctx context.Context, h *Handler, e event.Event) (event.Outcome, error) {
	if h.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = until(ctx, time.Now().Add(h.Timeout))
		defer cancel()
	}
	if h.Inline {
		return callInline(ctx, h, e)
	}
	var outcome event.Outcome
	err := errors.New("it ended its goroutine without an answer")
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer recoverInto(&err)
		outcome, err = h.Handle(ctx, e)
	}()
	select {
	case <-done:
		if err == nil || ctx.Err() == nil {
			return outcome, err
		}
	case <-ctx.Done():
		select {
		case <-done:
		case <-time.After(unwind):
		}
	}
	return event.Outcome{}, ended(ctx)
}

func callInline(ctx context.Context, h *Handler, e event.Event) (outcome event.Outcome, err error) {
	defer recoverInto(&err)
	outcome, err = h.Handle(ctx, e)
	if late := ended(ctx); late != nil {
		return event.Outcome{}, late
	}
	return outcome, err
}

// ended returns why ctx has ended, or nil.
func ended(ctx context.Context) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return overrun{}
	}
	return ctx.Err()
}

// overrun is context.DeadlineExceeded in words for a person.
type overrun struct{}

func (overrun) Error() string { return "it ran out of time" }
func (overrun) Unwrap() error { return context.DeadlineExceeded }

func recoverInto(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("it panicked: %v", cause)
	}
}

func failed(h *Handler, e event.Event, err error) event.Outcome {
	if h.OnError == FailOpen {
		return event.Outcome{}
	}
	reason := fmt.Sprintf("The hook %s must check this, and failed: %v", h.Name, err)
	if e.Base().Name == event.OnPermissionRequest {
		return event.Outcome{Decision: event.Ask, Reason: reason, Notice: reason}
	}
	return event.Outcome{Decision: event.Ask, Reason: reason}
}
