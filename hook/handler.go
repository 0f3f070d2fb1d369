package hook

import (
	"context"
	"reflect"
	"time"

	"github.com/hookwright-dev/hookwright/event"
)

// Failure says what happens when a handler returns an error, panics or runs out of time.
type Failure uint8

const (
	// FailOpen lets the action go ahead, as an observer should. It is the default.
	FailOpen Failure = iota
	// FailClosed stops the action, as a guard should: the host asks the person, or denies where it cannot
	// ask or the handler returned a deny with its error. It never reaches beyond the events that it matches.
	FailClosed
)

// Handler answers one event. [On] makes one from a typed function.
type Handler struct {
	// Name appears in failure messages and records.
	Name  string
	Event event.Name
	// Match narrows the handler's scope. Nil matches every event of that name.
	Match Matcher
	// Timeout bounds one call. With zero, only the host's timeout does.
	Timeout time.Duration
	OnError Failure
	// Attempts is how often in one turn a Stop or SubagentStop handler may send the agent back. Zero means once.
	Attempts int
	// Inline promises that Handle returns soon after its context ends. It then needs no goroutine to watch it.
	Inline bool
	// Handle must treat the event as read-only, since handlers run concurrently.
	Handle func(context.Context, event.Event) (event.Outcome, error)
}

// Option adjusts a handler. Every [Matcher] is one; several matchers must all match.
type Option interface{ apply(*Handler) }

type optionFunc func(*Handler)

func (f optionFunc) apply(h *Handler) { f(h) }

func (f Failure) apply(h *Handler) { h.OnError = f }

// Named sets the handler's name. The default is the event's.
func Named(name string) Option { return optionFunc(func(h *Handler) { h.Name = name }) }

// Timeout ends the handler's context after d, and counts that as its failure.
func Timeout(d time.Duration) Option { return optionFunc(func(h *Handler) { h.Timeout = d }) }

// Attempts lets a Stop or SubagentStop handler send the agent back up to n times in one turn.
func Attempts(n int) Option { return optionFunc(func(h *Handler) { h.Attempts = n }) }

// On makes a handler for the event that fn takes. A tool event has the call's id in ToolUseID.
func On[E any, P interface {
	*E
	event.Event
}](fn func(context.Context, P) (event.Reply, error), options ...Option) Handler {
	name := reflect.TypeFor[E]().Name()
	h := Handler{
		Name:  name,
		Event: event.Name(name),
		Handle: func(ctx context.Context, e event.Event) (event.Outcome, error) {
			reply, err := fn(ctx, e.(P))
			return reply.Outcome(), err
		},
	}
	for _, option := range options {
		option.apply(&h)
	}
	return h
}

// handles reports whether the event is of the handler's type. A handler for [event.Unknown] gets every
// event that has no type of its own.
func (h *Handler) handles(e event.Event) bool {
	_, unknown := e.(*event.Unknown)
	return h.Event == e.Base().Name || unknown && h.Event == "Unknown"
}
