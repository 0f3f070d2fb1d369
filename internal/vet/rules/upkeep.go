package rules

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookwright-dev/hookwright/internal/vet/script"
	"github.com/hookwright-dev/hookwright/internal/vet/script/ir"
)

// The sizes, in lines of code or characters of a command, beyond which more care is expected.
const (
	shortScript  = 10
	largeScript  = 100
	longFunction = 120
	longCommand  = 400
	linesPerNote = 40
)

// programs returns the files that the hook runs, leaving out those that they import.
func (c *conduct) programs() []*script.Script {
	return slices.DeleteFunc(slices.Clone(c.Scripts), func(s *script.Script) bool { return s.Imported })
}

var unhandledExample = Example{Event: "PostToolUse", Script: "note.py", Code: `import json, sys

⟦event = json.load(sys.stdin)‖try:
    event = json.load(sys.stdin)
except ValueError:
    sys.exit("note: the input is not JSON")⟧
`}

var unhandledError = Rule{
	ID: "unhandled-error", Severity: Low, Aspect: ErrorHandling, Deduction: 2,
	Summary:     "Python or JavaScript parses the payload outside any error handler. It is medium in a guard.",
	Consequence: "Input that is empty or cut short ends in a stack trace and exit 1, which lets a call through.",
	Fix:         "Catch the error, say what failed in one line, and choose the exit status: 2 in a guard.",
	Bad:         bad(unhandledExample), Good: good(unhandledExample),
	Hook: func(h *Hook, report Report) {
		covered := func(site script.Site) bool {
			return site.Handled || slices.ContainsFunc(h.Code.Catches, func(c *script.Catch) bool { return c.Covers(site) })
		}
		for _, site := range h.Code.Parses {
			if !covered(site) && slices.ContainsFunc(h.Code.Scripts, func(s *script.Script) bool { return s.Path == site.At.Path && s.Language != ir.Shell }) {
				if found := report(h.in(site.At), "nothing catches an error in parsing the payload"); h.BeforeTool() && h.Code.Denies && !h.FailClosed {
					found.Severity = Medium
				}
				return
			}
		}
	},
}

var silentExample = Example{Script: "guard.sh", Code: shellReads + `case $command in "dropdb "*) ⟦‖echo "Blocked: ask a person to drop it." >&2; ⟧exit 2 ;; esac
`}

var silentDeny = Rule{
	ID: "silent-deny", Severity: Medium, Aspect: ErrorHandling, Deduction: 2,
	Summary:     "The hook exits 2 without a word on stderr.",
	Consequence: "The model learns only that it was refused, and tends to try again. Codex does not refuse at all.",
	Fix:         "Print the reason, and what to do instead, to stderr.",
	Bad:         bad(silentExample), Good: good(silentExample),
	Hook: func(h *Hook, report Report) {
		for _, d := range h.Code.refusals {
			if d.exit == nil || d.explained() || len(d.Prints) > 0 || !h.Code.complete() || slices.ContainsFunc(h.Code.Prints, func(p *script.Print) bool {
				return p.Stream == script.Stderr && p.Order < d.Order && len(endingsAfter(p, h.Code.endings)) == 0
			}) || slices.ContainsFunc(d.Tests, func(t script.Test) bool { return t.Operator == script.Succeeds && !t.Holds }) {
				continue
			}
			report(h.in(d.At), "this exit 2 gives no reason")
		}
	},
}

var documentedExample = Example{Script: "guard.sh", Code: `⟦‖# PreToolUse on Bash: refuses commands that lose data. Reads JSON on stdin; exit 2 denies.
⟧` + shellReads + `case $command in
"dropdb "*)
  echo "Blocked: dropping a database needs a person." >&2
  exit 2
  ;;
"terraform destroy"*)
  echo "Blocked: terraform destroy needs a person." >&2
  exit 2
  ;;
esac
`}

var undocumentedHook = Rule{
	ID: "undocumented-hook", Severity: Low, Aspect: Documentation, Deduction: 2,
	Summary:     "A script of more than 10 lines has no comment or docstring at its top, or a callback has no docstring.",
	Consequence: "Whoever is asked to trust the hook must read all of it to learn what it does.",
	Fix:         "Say at the top what it is for, which event it expects and what it answers.",
	Bad:         bad(documentedExample), Good: good(documentedExample),
	Hook: func(h *Hook, report Report) {
		if h.Type == callbackType {
			if c := h.callback(); c.Signature != nil && !c.Signature.Documented {
				report(Place{h.File.Path, int(c.Signature.Line), 1}, "%s has no docstring", c.Name)
			}
		}
		for _, s := range h.Code.programs() {
			if s.CodeLines > shortScript && len(strings.Fields(s.Header)) < 3 {
				report(Place{s.Path, 1, 1}, "the script does not say what it is for")
			}
		}
	},
}

var sparseComments = Rule{
	ID: "sparse-comments", Severity: Low, Aspect: Clarity, Deduction: 1.5,
	Summary:     "A script of more than 100 lines has fewer than one line of comment for every 40 of code.",
	Consequence: "The reasons for its decisions are lost.",
	Fix:         "Say why each check is there.",
	Bad:         Example{Event: "SessionStart", Script: "notes.sh", Code: "# Prints the notes.\n" + strings.Repeat("echo note\n", largeScript+1)},
	Hook: func(h *Hook, report Report) {
		for _, s := range h.Code.programs() {
			if s.CodeLines > largeScript && s.CommentLines*linesPerNote < s.CodeLines {
				report(Place{s.Path, 1, 1}, "%d lines of code have %d of comment", s.CodeLines, s.CommentLines)
			}
		}
	},
}

var oversizedCode = Rule{
	ID: "oversized-code", Severity: Low, Aspect: CodeStructure, Deduction: 2,
	Summary:     "A function is longer than 120 lines, a script that long has no functions, or a command line is longer than 400 characters.",
	Consequence: "It is hard to review and to test in parts.",
	Fix:         "Split it into functions with one job each, and move a long command into a script.",
	Bad:         Example{Event: "SessionStart", Command: "echo '" + strings.Repeat("Keep each change small, and run the tests. ", 10) + "'"},
	Hook: func(h *Hook, report Report) {
		if len(h.Command) > longCommand {
			report(h.Place(), "the command has %d characters", len(h.Command))
		}
		for _, s := range h.Code.programs() {
			if i := slices.IndexFunc(s.Functions, func(f ir.Signature) bool { return f.Lines > longFunction }); i >= 0 {
				report(Place{s.Path, int(s.Functions[i].Line), 1}, "%s is %d lines long", s.Functions[i].Name, s.Functions[i].Lines)
			} else if len(s.Functions) == 0 && s.CodeLines > longFunction {
				report(Place{s.Path, 1, 1}, "the script has %d lines of code and no function", s.CodeLines)
			}
		}
	},
}

type testsKey struct{}

var untestedHook = Rule{
	ID: "untested-hook", Severity: Low, Aspect: Tests, Deduction: 1,
	Summary:     "A script of more than 100 lines has no test file that is named after it or after hooks.",
	Consequence: "A change can turn the hook off, and nothing shows it.",
	Fix:         "Add a test that feeds it payloads and checks its answers.",
	Bad:         sparseComments.Bad,
	Hook: func(h *Hook, report Report) {
		for _, s := range h.Code.programs() {
			if s.CodeLines <= largeScript || !h.Shared() {
				continue
			}
			tests := once(h.Project, testsKey{}, func() string {
				var names strings.Builder
				for _, name := range h.Project.Paths {
					if name = strings.TrimPrefix(name, h.Project.Dir); mentions(name, "test|spec|.bats") && isTest(filepath.ToSlash(name)) {
						names.WriteString(stem(name) + "\n")
					}
				}
				return names.String()
			})
			if !strings.Contains(tests, stem(s.Path)) && !strings.Contains(tests, "hooks\n") {
				report(Place{s.Path, 1, 1}, "no test is named after this script")
			}
		}
	},
}

func stem(file string) string {
	name, _, _ := strings.Cut(filepath.Base(file), ".")
	return fold(strings.ReplaceAll(name, "-", ""))
}
