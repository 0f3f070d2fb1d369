package event

// Reply is a typed handler's answer. An event's methods make one; the zero Reply is no objection.
type Reply struct{ outcome Outcome }

// Outcome returns what the reply says.
func (r Reply) Outcome() Outcome { return r.outcome }

// And combines two replies, as [Outcome.Merge] does.
func (r Reply) And(other Reply) Reply { return Reply{r.outcome.Merge(other.outcome)} }

// Tell shows the person a message. The model does not see it.
func (*Common) Tell(message string) Reply { return Reply{Outcome{Notice: message}} }

// EndTurn halts the agent and shows the person the reason. Before a tool it also refuses the call,
// which Claude Code would otherwise run first.
func (*Common) EndTurn(reason string) Reply {
	return Reply{Outcome{EndTurn: orUnexplained(reason)}}
}

// Signal sends the terminal an escape sequence that the host permits, such as a bell or a window title.
func (*Common) Signal(sequence string) Reply { return Reply{Outcome{TerminalSequence: sequence}} }

func decide(d Decision, reason string) Reply {
	if d.Stops() {
		reason = orUnexplained(reason)
	}
	return Reply{Outcome{Decision: d, Reason: reason}}
}

func blockUnseen(reason string) Reply {
	return Reply{Outcome{Decision: Deny, Reason: orUnexplained(reason), HidePrompt: true}}
}

func addContext(text string) Reply { return Reply{Outcome{Context: text}} }

func watch(paths []string) Reply { return Reply{Outcome{WatchPaths: paths}} }
