package rules

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/hookwright-dev/hookwright/internal/vet/script"
)

// The checks of this file find in a script what the rules about paths find in a command line.

func missingInScripts(h *Hook, report Report) {
	for _, a := range h.Code.Accesses {
		name, known := a.Path.Known()
		if !known || a.Operation != script.Execute || a.At.Path == "" || isGenerated(name) || strings.HasPrefix(name, standIns[WorkingDir]) || looksFirst(a.Site) {
			continue
		}
		if source := h.sourceAt(name); source != nil && errors.Is(source.Err, fs.ErrNotExist) {
			report(h.in(a.At), "%s does not exist", h.Project.Rel(source.Path)).Soften(Medium).So("What that file should do is left undone.").Deduction = 3
			return
		}
	}
}

func notExecutableInScripts(h *Hook, report Report) {
	if slices.ContainsFunc(h.Code.Runs, func(r *script.Run) bool { return r.Words[0] == "chmod" }) {
		return
	}
	for _, slip := range h.Code.slips(script.StartedDirectly) {
		if source := h.sourceAt(slip.Text); source.lacksExecuteBit() && !looksFirst(slip.Site) {
			found := report(h.in(slip.At), "%s is run directly, and its mode is %o", h.Project.Rel(source.Path), source.Mode.Perm())
			found.Soften(Medium).So("It does not start, and what it should do is left undone.").Deduction = 3
			found.Repair = &Repair{Executable: source.Path}
			return
		}
	}
}

func (s *Source) lacksExecuteBit() bool {
	return s != nil && s.Mode != 0 && s.Mode.IsRegular() && s.Mode&0o111 == 0
}

// looksFirst reports whether the code has found some file to be there on its way to the site.
func looksFirst(site script.Site) bool {
	return slices.ContainsFunc(site.Trail.History().Tests, func(t script.Test) bool { return t.Operator == script.Exists && t.Holds })
}

func unquotedInScripts(h *Hook, report Report) {
	for _, s := range h.Code.Scripts {
		if r := s.UnquotedRoot; r != nil {
			report(Place{s.Path, int(r.Line), int(r.Column)}, "$%s is not quoted", r.Text).So("If that path has a space, it splits in two.")
		}
	}
}

// personalInScripts passes over a path that the code first looks for, as one of several places.
func personalInScripts(h *Hook, report Report) {
	var probed []string
	for _, a := range h.Code.Accesses {
		name, known := a.Path.Known()
		if !known || a.At.Path == "" || !isPersonal(name) || strings.HasPrefix(name, "/mnt/") {
			continue
		}
		if a.Operation == script.Probe {
			probed = append(probed, name)
		} else if !slices.ContainsFunc(probed, func(dir string) bool { return strings.HasPrefix(name, dir) }) {
			if found := report(h.in(a.At), "%s is a path of one computer", name); a.Operation != script.Execute {
				found.Soften(Medium).So("On any other computer the file is not there.").Deduction = 3
			}
			return
		}
	}
}
