package store

import (
	"cmp"
	"hash/fnv"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hookwright-dev/hookwright/event"
	"github.com/hookwright-dev/hookwright/internal/host"
	"github.com/hookwright-dev/hookwright/internal/journal"
)

// Entry is one call or event: its first record, completed by those that followed.
type Entry struct {
	journal.Record
	// OutcomeSource says where Outcome came from.
	OutcomeSource journal.Source `json:"outcome_source,omitempty"`
	// Row names the entry and orders it by time; see [rowAt]. It needs 61 bits, which is too many for JavaScript's numbers.
	Row int64 `json:"-"`
	// Seq is the number of the entry's latest change.
	Seq int64 `json:"-"`

	// parts holds, for each role, the key of the record that filled it.
	parts [roles]string
}

// Seen reports whether the runner was asked about the entry before it happened.
func (e *Entry) Seen() bool { return e.Source == journal.FromHook && roleOf(&e.Record) == before }

// rowBits is how many of a row's low bits tell apart the entries of one millisecond.
const rowBits = 20

// rowAt returns the first row of a millisecond. With times for keys, the table and each index are in order of time.
func rowAt(t time.Time) int64 { return min(max(t.UnixMilli(), 0), math.MaxInt64>>rowBits-1) << rowBits }

// role is what a record contributes to its entry.
type role int

const (
	// before is the decision, and all there is to an event that is not a call.
	before role = iota
	after
	transcribed
	roles
)

func roleOf(r *journal.Record) role {
	switch {
	case r.Source == journal.FromTranscript:
		return transcribed
	case r.IsCall() && r.Event != event.OnPreToolUse:
		return after
	}
	return before
}

// partKey is shared by a record, its resends and its twin from a runner that is registered twice.
func partKey(r *journal.Record) string { return cmp.Or(r.Key, r.ID) }

var hostsWithoutCallIDs = sync.OnceValue(func() (ids []event.Host) {
	for _, t := range host.All() {
		if !t.SendsCallIDs() {
			ids = append(ids, t.ID)
		}
	}
	return ids
})

// identified reports whether all records of the call have its id.
func identified(r *journal.Record) bool {
	return r.IsCall() && r.ToolUseID != "" && !slices.Contains(hostsWithoutCallIDs(), r.Host)
}

// linkOf is the same for all records of one entry. Entries of one session may share it.
func linkOf(r *journal.Record) int64 {
	switch {
	case identified(r):
		return digest(r.ToolUseID)
	case r.IsCall() && r.Command != "":
		return digest(r.Command)
	case r.IsCall() && r.Detail+strings.Join(r.Paths, "") != "":
		return digest(r.Tool, r.Detail, strings.Join(r.Paths, "\n"))
	case r.IsCall():
		return digest(r.Tool)
	}
	return digest(partKey(r))
}

func digest(parts ...string) int64 {
	h := fnv.New64a()
	for _, part := range parts {
		h.Write([]byte(part))
		h.Write([]byte{0})
	}
	return int64(h.Sum64())
}

const (
	// twinWindow is how far apart two runners record an event that is not a call. A call's twin has a key
	// of its own, and may come after the hooks that a host runs in between.
	twinWindow     = 3 * time.Second
	callTwinWindow = 2 * time.Minute
	// longestCall is how long before its end a call without an id may have started.
	longestCall = 2 * time.Hour
	// slack allows for the moment at which a host notes a call's start and end.
	slack = 2 * time.Second
)

// window returns the rows between which the record's entry is, if it has one yet.
func window(r *journal.Record) (first, last int64) {
	from, to := r.Time.Add(-callTwinWindow), r.Time.Add(callTwinWindow)
	switch part := roleOf(r); {
	case identified(r):
		return 0, math.MaxInt64
	case !r.IsCall():
		from, to = r.Time.Add(-twinWindow), r.Time.Add(twinWindow)
	case part == after:
		from = r.Time.Add(-longestCall)
	case part == transcribed:
		to = endOf(r).Add(callTwinWindow)
	}
	return rowAt(from), rowAt(to) + 1<<rowBits - 1
}

func endOf(call *journal.Record) time.Time {
	if call.Outcome == journal.Unfinished {
		return call.Time.Add(longestCall)
	}
	return call.Time.Add(time.Duration(call.DurationMS) * time.Millisecond)
}

// entryOf finds the record's entry among those with its session and link, which are in the order of their rows.
func entryOf(r *journal.Record, linked []*Entry) *Entry {
	first, last := window(r)
	part, key, exact := roleOf(r), partKey(r), identified(r)
	start, _ := slices.BinarySearchFunc(linked, first, func(e *Entry, row int64) int { return cmp.Compare(e.Row, row) })
	var found *Entry
	for _, e := range linked[start:] {
		switch {
		case e.Row > last:
			return found
		case e.parts[part] == key:
			return e
		case e.parts[part] != "" || !r.IsCall():
		case exact || fits(r, e):
			// Hosts report the ends of equal calls in order; but after a refusal, a hook gets no report.
			if found == nil || part == after && !exact {
				found = e
			}
		}
	}
	return found
}

// fits reports whether the times allow a record and an entry with the same content to be of one call.
func fits(r *journal.Record, e *Entry) bool {
	during := func(call *journal.Record, t time.Time) bool {
		return !t.Before(call.Time.Add(-slack)) && !t.After(endOf(call).Add(slack))
	}
	switch roleOf(r) {
	case transcribed:
		return during(r, e.Time)
	case after:
		return !e.Time.After(r.Time) && e.Decision != string(event.Deny) && (e.parts[transcribed] == "" || during(&e.Record, r.Time))
	}
	return e.parts[after] == "" && during(&e.Record, r.Time)
}

// strength orders decisions. Twins can differ, as when only one finds a grant still unspent.
func strength(decision string) int { return slices.Index(decisions(), decision) }

// absorb completes the entry with a record, and reports whether that changed it. Doing it again does not.
func (e *Entry) absorb(r *journal.Record) (changed bool) {
	part := roleOf(r)
	fresh, empty := e.parts[part] == "", e.parts == [roles]string{}
	e.parts[part] = partKey(r)
	switch known := e.Record; {
	case empty:
		e.Record = *r
	case fresh && part == before:
		e.Record = *r
		e.Time, e.ToolUseID = known.Time, cmp.Or(r.ToolUseID, known.ToolUseID)
		e.Outcome, e.ExitCode, e.DurationMS = known.Outcome, known.ExitCode, known.DurationMS
		e.Handlers = slices.Concat(r.Handlers, known.Handlers)
		r = &known
	case fresh:
		e.ToolUseID, e.Handlers = cmp.Or(e.ToolUseID, r.ToolUseID), slices.Concat(e.Handlers, r.Handlers)
		e.AgentID, e.AgentType = cmp.Or(e.AgentID, r.AgentID), cmp.Or(e.AgentType, r.AgentType)
	}
	if strength(r.Decision) > strength(e.Decision) {
		e.Decision, e.Rule, e.Reason, changed = r.Decision, r.Rule, r.Reason, true
	}
	// A transcript knows best: some hosts tell their hooks that a command which exited non-zero succeeded.
	open := e.Outcome == "" || e.Outcome == journal.Unfinished
	better := part == transcribed && r.Outcome != journal.Unfinished && e.OutcomeSource != journal.FromTranscript
	if r.Outcome != "" && (empty || better || open && r.Outcome != e.Outcome) {
		e.Outcome, e.ExitCode, e.OutcomeSource, changed = r.Outcome, r.ExitCode, r.Source, true
		e.DurationMS = cmp.Or(e.DurationMS, r.DurationMS)
	}
	return changed || fresh
}

// Facet is the part of an entry that has few distinct values. Entries refer to it by its digest, so that
// one index serves any combination of these filters.
type Facet struct {
	Source                  journal.Source
	Sender, Project         string
	Host                    event.Host
	Event                   event.Name
	Tool, NativeTool        string
	Kind                    event.ToolKind
	Decision, Rule, Outcome string
	// Faulty is set if a handler failed, or the payload or a policy could not be read.
	Faulty bool
}

// facetColumns is in the order of [Facet.fields].
const facetColumns = "source, sender, project, host, event, tool, native_tool, kind, decision, rule, outcome, faulty"

func (f *Facet) fields() []any {
	return []any{&f.Source, &f.Sender, &f.Project, &f.Host, &f.Event, &f.Tool, &f.NativeTool, &f.Kind, &f.Decision, &f.Rule, &f.Outcome, &f.Faulty}
}

// IsCall reports whether the facet's entries are tool calls.
func (f *Facet) IsCall() bool { return (&journal.Record{Tool: f.Tool, Event: f.Event}).IsCall() }

// Facet returns the entry's facet.
func (e *Entry) Facet() Facet {
	faulty := e.Error != "" || slices.ContainsFunc(e.Handlers, func(h journal.Handler) bool { return h.Error != "" })
	return Facet{e.Source, e.Sender, e.Project, e.Host, e.Event, e.Tool, e.NativeTool, e.Kind, e.Decision, e.Rule, e.Outcome, faulty}
}

func (f *Facet) id() int64 {
	id := digest(string(f.Source), f.Sender, f.Project, string(f.Host), string(f.Event), f.Tool, f.NativeTool, string(f.Kind), f.Decision, f.Rule, f.Outcome)
	if f.Faulty {
		return ^id
	}
	return id
}

// searchText is what a text query looks in, in lower case, since databases disagree on case beyond ASCII.
func (e *Entry) searchText() string {
	texts := append([]string{e.Command, e.Detail, e.Prompt, e.Rule, e.Reason, e.Error}, e.Paths...)
	for _, h := range e.Handlers {
		texts = append(texts, h.Error)
	}
	if e.Command == "" && len(e.Paths) == 0 {
		texts = append(texts, cmp.Or(e.Tool, string(e.Event)))
	}
	return strings.ToLower(strings.Join(slices.DeleteFunc(texts, func(s string) bool { return s == "" }), "\n"))
}

// pathText has each path between a line break and a slash, so that a file and a folder are sought alike.
func (e *Entry) pathText() string {
	var b strings.Builder
	for _, path := range e.Paths {
		b.WriteString("\n" + slashed(path) + "/")
	}
	return b.String()
}

func slashed(path string) string { return strings.ToLower(strings.ReplaceAll(path, `\`, "/")) }
