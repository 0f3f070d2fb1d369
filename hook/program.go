package hook

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/hookwright-dev/hookwright/event"
	"github.com/hookwright-dev/hookwright/internal/host"
	"github.com/hookwright-dev/hookwright/internal/session"
)

// Main runs the handlers as a command hook and exits. It takes --host (claude by default) and --event.
// Whatever else the program prints goes to stderr, where it cannot spoil the reply.
func Main(handlers ...Handler) { NewProgram(handlers...).Main() }

// NewProgram returns the program that [Main] runs.
func NewProgram(handlers ...Handler) Program {
	return Program{
		Handlers: func(event.Event) []Handler { return handlers },
		Guards: func(name event.Name) bool {
			return slices.ContainsFunc(handlers, func(h Handler) bool { return h.Event == name && h.OnError == FailClosed })
		},
	}
}

// Program is a command hook whose handlers depend on the event. Most hooks need only [Main].
type Program struct {
	// Handlers returns the handlers for an event.
	Handlers func(event.Event) []Handler
	// Guards reports whether a call must be stopped when its payload cannot be read. Nil means always.
	Guards func(event.Name) bool
	// Timeout returns the timeout that the hook is registered with. Nil means the host's default.
	Timeout func(event.Event) time.Duration
	// Settle may amend the result before it is sent.
	Settle func(*Exchange)
	// Done is called once the reply is out. Nil prints handlers' failures to stderr.
	Done func(*Exchange)
}

// Exchange is one event and the answer to it.
type Exchange struct {
	// Event has only its name and host if Err is about the payload.
	Event event.Event
	Result
	// Err says why no handler could run.
	Err   error
	Start time.Time
}

// Main serves this process's standard streams and exits.
func (p Program) Main() {
	os.Exit(p.Serve(context.Background(), os.Args[1:], os.Stdin, claimStdout(), os.Stderr))
}

// Serve answers one event and returns the exit status. That is 0 whatever goes wrong, since hosts read
// other statuses in conflicting ways; it is 2 only for a refusal that the host takes in no other form.
func (p Program) Serve(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	x := &Exchange{Start: time.Now()}
	x.Event, x.Err = receive(args, stdin, session.Env(ctx))
	if x.Err == nil {
		x.Err = p.decide(ctx, x)
	}
	name := x.Event.Base().Name
	if x.Err != nil && host.BeforeTool(name) && (p.Guards == nil || p.Guards(name)) {
		x.Outcome = event.Outcome{Decision: event.Ask, Rule: "unreadable-call", Reason: "The hook could not check this call: " + x.Err.Error()}
	}
	safely(p.Settle, x, stderr)

	table := host.Of(x.Event)
	x.Outcome = table.Fit(x.Event, x.Outcome)
	response := table.Encode(x.Event, x.Outcome)
	send(stdout, response.Stdout)
	send(stderr, response.Stderr)
	if p.Done == nil {
		x.printFailures(stderr)
	}
	safely(p.Done, x, stderr)
	return response.Exit
}

func send(w io.Writer, data []byte) {
	if len(data) > 0 {
		_, _ = w.Write(data) // Nobody is left to tell if the host has gone.
	}
}

func (p Program) decide(ctx context.Context, x *Exchange) (err error) {
	defer recoverInto(&err)
	timeout := host.Of(x.Event).DefaultTimeout(x.Event.Base().Name)
	if p.Timeout != nil {
		timeout = p.Timeout(x.Event)
	}
	ctx, cancel := until(ctx, x.Start.Add(timeout-min(timeout/5, 2*time.Second)))
	defer cancel()
	answered := mendStop(ctx, x.Event)
	x.Result = Dispatch(ctx, x.Event, p.Handlers(x.Event)...)
	answered(x.Outcome)
	return nil
}

func safely(step func(*Exchange), x *Exchange, stderr io.Writer) {
	if step == nil {
		return
	}
	defer func() {
		if cause := recover(); cause != nil {
			fmt.Fprintln(stderr, "hook: panic:", cause)
		}
	}()
	step(x)
}

func (x *Exchange) printFailures(stderr io.Writer) {
	if x.Err != nil {
		fmt.Fprintln(stderr, "hook:", x.Err)
	}
	for _, run := range x.Runs {
		if run.Err != nil {
			fmt.Fprintf(stderr, "hook: %s: %v\n", run.Handler.Name, run.Err)
		}
	}
}
