package rules

import (
	"bytes"
	"runtime"
	"slices"
	"strings"

	"github.com/hookwright-dev/hookwright/internal/vet/script"
)

var syntaxExample = Example{Script: "guard.py", Code: pythonReads + `if command.startswith("dropdb ")⟦‖:⟧
    print("Blocked: ask a person.", file=sys.stderr)
    sys.exit(2)
`}

var syntaxError = Rule{
	ID: "syntax-error", Severity: High, Aspect: Structure, Deduction: 8, Breaks: true,
	Summary:     "The code does not parse, or is a shell script with Windows line ends.",
	Consequence: "Python and Node exit 1, so a guard is off. A shell exits 2, which refuses every matching call.",
	Fix:         "Correct the code, and run it once by hand.",
	Bad:         bad(syntaxExample), Good: good(syntaxExample),
	Hook: func(h *Hook, report Report) {
		for _, slip := range h.Code.slips(script.SyntaxError) {
			// A command line with a placeholder has a finding of its own.
			if slip.At.Path != "" || h.placeholder() == "" {
				report(h.in(slip.At), "%s", slip.Text)
			}
		}
		for _, slip := range h.Code.slips(script.CarriageReturns) {
			if runtime.GOOS != "windows" {
				report(h.in(slip.At), "the script has CRLF line ends").Soften(Medium).Advise("Save it with LF, and add `*.sh text eol=lf` to .gitattributes.").
					So("On Linux and macOS the shell takes the CR as part of each line's last word, and the script fails.").Deduction = 3
			}
		}
	},
}

var unreadCode = Rule{
	ID: "unread-code", Severity: Low, Aspect: Structure,
	Summary:     "Some of the hook's code could not be read: it is too large, too deep, not text, or chosen at run time. This costs no points.",
	Consequence: "Defects in that code are not found.",
	Fix:         "Name the file with a fixed path from the root, and register the source rather than a bundle.",
	Bad:         Example{Script: "run.sh", Code: "source \"$HOOK_LIBRARY\"\n"},
	Hook: func(h *Hook, report Report) {
		for _, gap := range h.Code.Gaps {
			if gap.Refused || h.Code.Unread == "" && gap.At.Path != "" {
				report(h.in(gap.At), "%s", gap.Why)
			}
		}
	},
}

var deadExample = Example{Script: "guard.sh", Code: "⟦exit 0\n‖⟧" + shellReads + `case $command in "dropdb "*) echo "Blocked: ask a person." >&2; exit 2 ;; esac
`}

var deadHook = Rule{
	ID: "dead-hook", Severity: High, Aspect: Robustness, Deduction: 6, Breaks: true,
	Summary:     "The script exits before it does anything, or defines functions and calls none.",
	Consequence: "The hook is started each time, and has no effect.",
	Fix:         "Remove the early exit or call the main function; or remove the hook.",
	Bad:         bad(deadExample), Good: good(deadExample),
	Hook: func(h *Hook, report Report) {
		c := h.Code
		if !c.complete() || c.Denies || h.Type == callbackType || len(c.Runs)+len(c.Requests)+len(c.Prints) > 0 ||
			slices.ContainsFunc(c.Accesses, func(a *script.Access) bool { return a.Operation >= script.Write }) {
			return
		}
		if slips := c.slips(script.Unreached); len(slips) > 0 {
			report(h.in(slips[0].At), "the script always exits here, before it has done anything")
			return
		}
		for _, s := range c.Scripts {
			if !s.Imported && len(s.Functions) > 0 && c.Calls == 0 && len(c.Parses) == 0 {
				report(Place{s.Path, int(s.Functions[0].Line), 1}, "none of the script's functions is ever called")
			}
		}
	},
}

var bashismExample = Example{Command: `c=$(jq -r .tool_input.command); ⟦if [[ $c == dropdb* ]]; then echo No >&2; exit 2; fi‖case $c in dropdb*) echo No >&2; exit 2;; esac⟧`}

var bashismInSh = Rule{
	ID: "bashism-in-sh", Severity: High, Aspect: Robustness, Deduction: 6, Breaks: true,
	Summary:     "Code that runs under /bin/sh uses something that only bash has. Inline commands run there, whatever their shell field says.",
	Consequence: "Where /bin/sh is dash, as on Debian and Ubuntu, the command fails or takes the wrong branch.",
	Fix:         "Use POSIX syntax, or move the code to a script that bash runs.",
	Bad:         bad(bashismExample), Good: good(bashismExample),
	Hook: func(h *Hook, report Report) {
		slips := h.Code.slips(script.Bashism)
		if len(slips) == 0 {
			return
		}
		// dash reads &> as & and >, so the command still runs.
		worst := slips[max(0, slices.IndexFunc(slips, func(s script.Slip) bool { return !strings.HasPrefix(s.Text, "&>") }))]
		found := report(h.in(worst.At), "%s is not POSIX, and this code runs under /bin/sh", worst.Text)
		// A script that asks for bash is right, and the command that overrules it is wrong.
		if sources := h.Code.Sources; len(sources) > 0 && sources[0].Path == worst.At.Path && asksForBash(sources[0].Data) {
			found.Place, found.Message = h.Place(), "sh runs a script that is written for bash, with "+worst.Text+h.onLine(worst.At, script.Pos{})
			found.Advise("Start the script with bash, or by its own path.")
		}
		if strings.HasPrefix(worst.Text, "&>") {
			found.Soften(Medium).So("dash runs the command in the background, and its status is always 0.").Deduction = 2
		}
	},
}

func asksForBash(code []byte) bool {
	first, _, _ := bytes.Cut(code, []byte("\n"))
	return bytes.HasPrefix(first, []byte("#!")) && bytes.Contains(first, []byte("bash"))
}
