package rules

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookwright-dev/hookwright/internal/host"
	"github.com/hookwright-dev/hookwright/internal/settings"
)

var usesCopilot = []ExampleFile{{".github/copilot-instructions.md", "Run the tests before you commit.\n"}}

var otherHostDropsHooks = Rule{
	ID: "other-host-drops-hooks", Severity: Medium, Aspect: Degradation, Deduction: 1, Fixable: true,
	Summary:     "The project also uses a host that reads Claude Code's settings, and one entry makes that host discard them.",
	Consequence: "On that host no hook of this file runs, and only its log says so.",
	Fix:         "Change the entry, or move it to a plugin or the user's settings, which that host does not read.",
	Bad:         Example{Group: `{"matcher": "", "hooks": [` + guardHandler + `]}`, Files: usesCopilot},
	Good:        Example{Group: `{"hooks": [` + guardHandler + `]}`, Files: usesCopilot},
	File: func(f *File, report Report) {
		for _, view := range f.otherViews() {
			for _, p := range view.Problems {
				if p.Loss < settings.LosesHooks {
					continue
				}
				found := report(f.offset(p.At), "%s", p.Message).So("%s also reads this file, and discards every hook in it.", view.Host.Title)
				if found.Hooks = f.Hooks; p.Fault == settings.EmptyMatcher {
					found.Advise("%s", problemFix(p)).Repair = f.repairProblem(p)
				}
				break
			}
		}
	},
}

var otherHostDiffers = Rule{
	ID: "other-host-differs", Severity: Low, Aspect: Degradation,
	Summary:     "The project also uses a host that reads Claude Code's settings, and that host runs this hook differently.",
	Consequence: "That host may ignore if, args or async, name its tools differently, or run the hook a second time from its own file.",
	Fix:         "Make the script independent of the difference, or register it through a hookwright policy, which serves each host in its own form.",
	Bad:         Example{Handler: `{"type": "command", "command": "sh", "args": ["${CLAUDE_PROJECT_DIR}/.claude/hooks/guard.sh"], "timeout": 5}`, Files: usesCopilot},
	Good:        Example{Command: "sh -c 'exit 0'", Files: usesCopilot},
	File: func(f *File, report Report) {
		for _, view := range f.otherViews() {
			own := map[int]*Hook{}
			for _, h := range f.Hooks {
				own[h.Node.Start] = h
			}
			native := f.Project.commandsOf(view.Host, f.Root)
			windows := view.Host.Loading().PowerShellOnWindows
			for _, there := range view.Hooks {
				h := own[there.Node.Start]
				if h == nil || !there.Loads() {
					continue
				}
				found := h.differsOn(there, native, report)
				if found == nil && windows && h.BeforeTool() && strings.Contains(h.Command, h.Host.ProjectVar) {
					found = report(h.Place(), "on Windows, %s runs this command in PowerShell, where $%s is empty", view.Host.Title, h.Host.ProjectVar)
					found.So("The script is not found there, and a host that refuses on any failure then refuses every matching call.")
					windows = false // Once for a file is enough.
				}
				if found != nil {
					found.Hooks = []*Hook{h}
				}
			}
		}
	},
}

func (h *Hook) differsOn(there *settings.Hook, native map[registered]bool, report Report) *Finding {
	title := there.File.Host.Title
	var found *Finding
	switch {
	case len(h.Args) > 0 && len(there.Args) == 0:
		found = report(h.Config.AtKey(h.Node.Get("args")), "%s also reads this file, and drops args", title)
		found.So("There, %s starts with no arguments.", h.Command).Advise("Write the arguments into command, quoted for a shell.")
		found.Severity, found.Deduction = Medium, 1
	case h.If != "" && there.If == "":
		found = report(h.Config.AtKey(h.Node.Get("if")), "%s also reads this file, and ignores if", title)
		found.So("There, the hook runs on every call that the matcher selects.").Advise("Test the condition in the script too.")
	case h.Node.Get("async").True() && !there.Async:
		found = report(h.Config.AtKey(h.Node.Get("async")), "%s also reads this file, and ignores async", title)
		found.So("There, the agent waits for the hook, and the hook can block.")
	case h.Event != nil && h.Event.MatchesTools() && len(h.Match.Tools()) > 0 && len(h.Project.matcher(there).Tools()) == 0:
		found = report(h.Config.At(h.MatcherNode()), "%s also reads this file, and there the matcher %s selects no tool", title, quoted(h.Matcher))
		found.So("There, the hook never runs.")
	case native[registered{there.Event, h.Command}]:
		found = report(h.Place(), "%s runs this command from this file and from its own", title)
		found.So("There, the hook runs twice for each event.").Advise("Keep only this copy, which both hosts read.")
	}
	return found
}

type registered struct {
	event   *host.Event
	command string
}

func (p *Project) commandsOf(t *host.Table, root string) map[registered]bool {
	commands := map[registered]bool{}
	for _, h := range p.Hooks {
		if h.Host == t && h.File.Root == root && h.Loads() && h.Command != "" {
			for i := range t.Events {
				if t.Events[i].Name == h.Event.Name {
					commands[registered{&t.Events[i], h.Command}] = true
				}
			}
		}
	}
	return commands
}

type viewsKey *File

// otherViews returns the file as each other host in use reads it.
func (f *File) otherViews() []*settings.File {
	if len(f.Hooks) == 0 || f.Loss >= settings.LosesHooks || f.Scope == host.Plugin {
		return nil
	}
	return once(f.Project, viewsKey(f), func() []*settings.File {
		var views []*settings.File
		for _, t := range host.All() {
			if t.Loading().Borrows != nil && f.uses(t) {
				if view := f.As(t); view != nil {
					views = append(views, view)
				}
			}
		}
		return views
	})
}

func (f *File) uses(t *host.Table) bool {
	return slices.Contains(f.Project.Hosts, t) || slices.ContainsFunc(t.Loading().Signs, func(name string) bool {
		_, err := os.Lstat(filepath.Join(f.Root, name))
		return err == nil
	})
}
