package rules

import (
	"slices"
	"strings"

	"github.com/hookwright-dev/hookwright/event"
	"github.com/hookwright-dev/hookwright/internal/host"
	"github.com/hookwright-dev/hookwright/internal/vet/script"
)

var exit1Example = Example{Script: "guard.sh", Code: shellReads + `case $command in "terraform destroy"*)
  echo "Blocked: terraform destroy needs a person." >&2
  exit ⟦1‖2⟧
esac
`}

// The phrases of a message that refuses, and of one that says why the hook could not do its job.
const (
	refusalWords = "block|denied|deny|refus|forbid|not allowed|not permitted|prohibit|reject|must not|🚫|⛔"
	ownTrouble   = "not found|not installed|not available|is required|could not|failed to|skipping"
)

var guardExit1 = Rule{
	ID: "guard-exit-1", Severity: High, Aspect: Robustness, Deduction: 6, Breaks: true,
	Summary:     "The hook means to refuse, and exits with a status that the host does not take as a refusal.",
	Consequence: "The host counts it as a hook error and goes ahead. The model is not told.",
	Fix:         "Exit 2, with the reason on stderr.",
	Bad:         bad(exit1Example), Good: good(exit1Example),
	Hook: func(h *Hook, report Report) {
		if !h.Can(host.Deny) || h.FailClosed && !host.EndsTurn(h.Event.Name) {
			return
		}
		for _, d := range h.Code.endings {
			severity := h.meansRefusal(d)
			if severity == 0 {
				continue
			}
			var found *Finding
			switch status := d.exit.Status; {
			case d.exit.Thrown:
				found = report(h.in(d.At), "an uncaught error exits 1, which does not refuse")
			case status < 0:
				found = report(h.in(d.At), "the hook ends with the status of %s, which is 1 on a failure and does not refuse", d.exit.Run.Words[0])
			default:
				found = report(h.in(d.At), "exit %d does not refuse on %s's %s", status, h.Host.Title, h.Key)
			}
			if found.Breaks = !h.Code.refusalWorks(); severity < High {
				found.Soften(severity).Deduction = 3
			}
			if !h.refusesBy(2) {
				found.Advise("Print the refusal as JSON and exit 0: no exit status refuses here.")
			}
		}
	},
}

// meansRefusal says how plainly a failing exit that refuses nothing is meant to. It is 0 if it is not.
func (h *Hook) meansRefusal(d *deed) Severity {
	prevents := !h.Can(host.Feedback) && !host.EndsTurn(h.Event.Name)
	if run := d.exit.Run; run != nil && run.Work == script.Testing && run.Words[0] != "make" && !h.refusesBy(1) && !h.Code.Denies && h.BeforeTool() {
		return Medium
	}
	if d.exit.Status <= 0 || d.works || d.inHandler() || h.Code.repliesBefore(d) {
		return 0
	}
	said, trigger := d.lastWords(), d.trigger()
	switch {
	case d.exit.Status == 2:
		return High
	case mentions(said, "non-block|nonblock|not block|unblock|warn|advisory|usage"):
	case mentions(said, ownTrouble) && (trigger == nil || !testsContent(*trigger)):
	case mentions(said, refusalWords) && (prevents || !h.Code.refusalWorks()):
		return High
	case d.Catch != nil && mentions(d.Catch.Types, refusalWords+"|violation|unsafe|danger") && prevents:
		return High
	case trigger == nil || slices.ContainsFunc(h.Code.refusals, func(d *deed) bool { return d.works && !d.lacksProgram() }):
	case trigger.Holds && testsContent(*trigger) && trigger.Operator != script.Exists && trigger.Operator != script.Truthy && prevents:
		return High
	case failedCheck(*trigger) && prevents:
		return High
	case failedCheck(*trigger), said != "" && testsContent(*trigger) && !mentions(said, "missing|invalid|no |not found|could not|required"):
		return Medium
	}
	return 0
}

func failedCheck(t script.Test) bool {
	return slices.ContainsFunc(t.Subject.Flows(), func(f script.Flow) bool { return f.Run != nil && f.Run.Work.Checks() })
}

// trigger returns the last condition on the way to the deed, or nil.
func (d *deed) trigger() *script.Test {
	if len(d.Tests) == 0 {
		return nil
	}
	return &d.Tests[0]
}

// lastWords returns what is printed just before the deed.
func (d *deed) lastWords() string {
	var said []string
	for _, p := range d.Prints[:min(len(d.Prints), 8)] {
		if len(p.Trail.History().Tests) >= len(d.Prints[0].Trail.History().Tests) {
			said = append(said, p.Text)
		}
	}
	return strings.Join(said, "\n")
}

// repliesBefore reports whether a reply that refuses is printed on the way to an exit.
func (c *conduct) repliesBefore(d *deed) bool {
	return slices.ContainsFunc(c.answers, func(a *answer) bool {
		return a.works && (slices.Contains(d.Prints, a.print) || slices.Contains(d.MayPrints, a.print))
	})
}

var maskedExample = Example{Event: "Stop", Script: "tests.sh", Code: "⟦set -u‖set -uo pipefail⟧\n" + stopsOnce + `if ! make test 2>&1 | tail -n 20 >&2; then
  echo "The tests fail. Fix them." >&2
  exit 2
fi
`}

var maskedExitStatus = Rule{
	ID: "masked-exit-status", Severity: High, Aspect: Robustness, Deduction: 6,
	Summary:     "The status of a check is lost before it is tested: behind a pipe without pipefail, behind local, behind || true or behind an echo.",
	Consequence: "A failure counts as a pass.",
	Fix:         "Add set -o pipefail, or keep the output in a variable and test the check's own status.",
	Bad:         bad(maskedExample), Good: good(maskedExample),
	Hook: func(h *Hook, report Report) {
		for _, slip := range h.Code.slips(script.StatusHidden) {
			if !slip.Origin.Tested {
				continue
			}
			found := report(h.in(slip.At), "the status that is tested is that of %s, not that of %s", slip.Text, commandOf(slip.Run))
			if !slices.ContainsFunc(h.Code.endings, func(d *deed) bool { return d.exit.Status > 0 }) && !h.Code.Denies {
				found.Soften(Medium).Deduction = 2
			}
		}
		passedOn := slices.ContainsFunc(h.Code.endings, func(d *deed) bool { return d.exit.Status == 2 })
		for _, exit := range h.Code.InnerExits {
			if d := (&deed{History: exit.Trail.History()}); exit.Status == 2 && !passedOn && !d.inHandler() && slices.ContainsFunc(d.Tests, concernsWork) && h.refusesBy(2) && !h.Code.refusalWorks() {
				report(h.Place(), "the command line drops the exit 2%s", h.onLine(exit.At, script.Pos{})).So("The hook never refuses.").
					Advise("Let the script be the last thing that the command runs, with no pipe or || after it.").Breaks = true
				return
			}
		}
	},
}

func commandOf(run *script.Run) string { return strings.Join(run.Words[:min(len(run.Words), 3)], " ") }

var errexitExample = Example{Event: "Stop", Script: "tests.sh", Code: "set -e\n" + stopsOnce + `⟦make test >&2
if [ $? -ne 0 ]; then‖if ! make test >&2; then⟧
  echo "The tests fail. Fix them." >&2
  exit 2
fi
`}

var errexitSkipsHandler = Rule{
	ID: "errexit-skips-handler", Severity: Medium, Aspect: ErrorHandling, Deduction: 2,
	Summary:     "A script under set -e looks at $? after a command. It is high if a refusal depends on that.",
	Consequence: "A failure ends the script first, with that command's status, so the code for it never runs.",
	Fix:         "Test the command itself: if ! command; then …, or command || status=$?.",
	Bad:         bad(errexitExample), Good: good(errexitExample),
	Hook: func(h *Hook, report Report) {
		for _, slip := range h.Code.slips(script.StatusNeverSeen) {
			if slip.Origin == nil || !slip.Origin.Tested {
				continue
			}
			found := report(h.in(slip.At), "set -e has ended the script before $? can show a failure")
			if slices.ContainsFunc(h.Code.refusals, func(d *deed) bool {
				t := d.trigger()
				return t != nil && !t.Holds && slices.ContainsFunc(t.Subject.Flows(), func(f script.Flow) bool { return f.Origin == slip.Origin })
			}) {
				found.Severity = High
			}
		}
	},
}

var spuriousExample = Example{Event: "SessionStart", Command: `[ -f "$CLAUDE_PROJECT_DIR/NOTES.md" ] && cat "$CLAUDE_PROJECT_DIR/NOTES.md"⟦‖ || true⟧`}

var spuriousFailure = Rule{
	ID: "spurious-failure", Severity: Medium, Aspect: Degradation, Deduction: 2,
	Summary:     "The last command is a test, or an && chain that starts with one, so the hook fails when it has nothing to do.",
	Consequence: "The hook exits 1, and the host shows a hook error each time.",
	Fix:         "Use if, or end with || true or exit 0.",
	Bad:         bad(spuriousExample), Good: good(spuriousExample),
	Hook: func(h *Hook, report Report) {
		for _, d := range h.Code.endings {
			if d.exit.Test == nil {
				continue
			}
			found := report(h.in(d.At), "when this test is false, its status 1 is the hook's")
			if h.refusesBy(1) || h.FailClosed {
				found.So("%s takes that as a refusal, so harmless calls are denied.", h.Host.Title)
			}
			return
		}
	},
}

var failsOpenExample = Example{Script: "guard.js", Code: "try {\n  " + nodeReads + `  if (/^npm unpublish\b/.test(event.tool_input.command)) {
    console.error("Blocked: unpublishing needs a person.");
    process.exit(2);
  }
} catch {
  console.error("The guard could not read its input.");
  process.exit(⟦0‖2⟧);
}
`}

var guardFailsOpen = Rule{
	ID: "guard-fails-open", Severity: Medium, Aspect: Degradation, Deduction: 2,
	Summary:     "A guard catches its own errors and lets the call through. It is low if only unreadable input or a missing program does that.",
	Consequence: "A bug in the guard, or input that it does not expect, turns it off unnoticed.",
	Fix:         "In the handler, say what failed on stderr and exit 2.",
	Bad:         bad(failsOpenExample), Good: good(failsOpenExample),
	Hook: func(h *Hook, report Report) {
		if !h.BeforeTool() && h.Event.Name != event.OnUserPromptSubmit || !h.Code.Denies {
			return
		}
		var parseOnly *script.Pos
		for _, catch := range h.Code.Catches {
			whole := catch.All && slices.ContainsFunc(h.Code.refusals, func(d *deed) bool { return catch.Covers(d.Site) })
			if !whole && !slices.ContainsFunc(h.Code.Parses, catch.Covers) || h.closes(func(d *deed) bool { return d.Catch == catch }) {
				continue
			}
			if catch.Status == 2 && h.refusesBy(2) && h.Code.refusalWorks() {
				continue
			}
			if whole {
				report(h.in(catch.At), "any error in the guard ends here, and the call goes ahead")
				return
			}
			if parseOnly == nil {
				parseOnly = &catch.At
			}
		}
		for _, d := range h.Code.endings {
			if d.Catch == nil && d.inHandler() && !h.closes(func(other *deed) bool { return other.Catch == nil && other.inHandler() }) {
				parseOnly = &d.At
			}
			if d.lacksProgram() && !slices.ContainsFunc(d.Tests, concernsWork) && d.exit.Status >= 0 && !h.closes((*deed).lacksProgram) {
				report(h.in(d.At), "if a program that the guard needs is missing, the call goes ahead").Soften(Low).Deduction = 1
				return
			}
		}
		if slips := h.Code.slips(script.ParseIgnored); len(slips) > 0 && !h.closes((*deed).onEmptyInput) {
			parseOnly = &slips[0].At
		}
		if parseOnly != nil {
			report(h.in(*parseOnly), "if the input cannot be read, the call goes ahead").Soften(Low).Deduction = 1
		}
	},
}

func (d *deed) lacksProgram() bool {
	t := d.trigger()
	return t != nil && t.Certain && !t.Holds && t.Operator == script.Exists && t.Subject.Text() == script.Hole && len(t.Subject.Flows()) == 0
}

func (d *deed) onEmptyInput() bool {
	t := d.trigger()
	return t != nil && t.Operator == script.Truthy && !t.Holds
}

// closes reports whether any of the chosen exits and replies refuses.
func (h *Hook) closes(chosen func(*deed) bool) bool {
	return slices.ContainsFunc(h.Code.endings, func(d *deed) bool { return chosen(d) && (d.works || h.FailClosed && d.exit.Status != 0) }) ||
		slices.ContainsFunc(h.Code.answers, func(a *answer) bool { return chosen(&a.deed) && a.works })
}

var stopLoopExample = Example{Event: "Stop", Script: "tests.sh", Code: "⟦‖" + stopsOnce + "⟧" + testsMustPass}

var stopLoop = Rule{
	ID: "stop-loop", Severity: Medium, Aspect: Idempotency, Deduction: 3,
	Summary:     "A hook sends the agent back to work without looking at stop_hook_active, and keeps no count of its own.",
	Consequence: "A failure that the agent cannot fix keeps it going. The host's own limit starts again with every tool call.",
	Fix:         "Exit 0 when stop_hook_active is true.",
	Bad:         bad(stopLoopExample), Good: good(stopLoopExample),
	Hook: func(h *Hook, report Report) {
		const flag = "stop_hook_active"
		first := slices.IndexFunc(h.Code.refusals, func(d *deed) bool { return d.works })
		if !host.EndsTurn(h.Event.Name) || first < 0 || h.Async || len(h.Code.Gaps) > 0 || !slices.Contains(payloadFields(h.Host, h.Event), flag) ||
			slices.ContainsFunc(h.Code.Reads, func(o *script.Origin) bool { return o.Name == flag && o.Tested }) || h.Code.keepsState() {
			return
		}
		report(h.in(h.Code.refusals[first].At), "this blocks %s whatever %s says", h.Key, flag)
	},
}

// keepsState reports whether the code changes a file that it also looks at, as a counter or a marker does.
func (c *conduct) keepsState() bool {
	looked := map[string]bool{}
	for _, a := range c.Accesses {
		switch name := a.Path.Variants()[0].Text(); {
		case strings.HasPrefix(name, script.Temporary):
		case a.Operation == script.Read || a.Operation == script.Probe:
			looked[name] = true
		case a.Operation >= script.Write && a.Operation <= script.Delete && looked[name]:
			return true
		}
	}
	return false
}
