package rule

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/hookwright-dev/hookwright/event"
	"github.com/hookwright-dev/hookwright/internal/files"
	"github.com/hookwright-dev/hookwright/internal/policy"
	"github.com/hookwright-dev/hookwright/internal/shell"
)

// maxExpanded bounds the files that one wildcard in a command stands for.
const maxExpanded = 1000

// touched is a file that an event is about.
type touched struct {
	// paths are absolute, with slashes: as named, and again with links resolved if that differs.
	paths         []string
	read, changed bool
	// tree is set if everything beneath the path is deleted or moved too.
	tree bool
}

func (s *set) touchedBy(e event.Event) []touched {
	about := s.about(e)
	if !about.listed {
		about.files, about.listed = s.listTouched(e), true
	}
	return about.files
}

func (s *set) listTouched(e event.Event) (list []touched) {
	call := event.CallOf(e)
	if call == nil {
		if file := s.about(e).field("file_path").String(); file != "" {
			return []touched{{paths: s.spellings(file), read: true, changed: true}}
		}
		return nil
	}
	if analysis := s.Shell(call); analysis != nil {
		return s.touchedByShell(analysis)
	}
	changes := call.Kind == event.WriteTool || call.Kind == event.EditTool
	for _, file := range call.Paths {
		list = append(list, touched{paths: s.spellings(file), read: !changes, changed: changes})
	}
	return list
}

func (s *set) touchedByShell(analysis *shell.Analysis) (list []touched) {
	for _, inv := range analysis.Invocations {
		if inv.Place != shell.Local {
			continue
		}
		for _, effect := range inv.Effects() {
			if effect.Remote {
				continue
			}
			for _, file := range namedBy(effect.Path()) {
				list = append(list, touched{
					paths: s.spellings(file), read: effect.Op == shell.Print || effect.Op == shell.Copy, changed: !effect.Op.Reads(),
					tree: effect.Op == shell.Move || effect.Op == shell.Delete && effect.Recursive,
				})
			}
		}
	}
	return list
}

// namedBy returns the paths that a word stands for: itself, with a stand-in for what is unknown, and the
// files that its wildcards match.
func namedBy(word shell.Word) []string {
	if !word.IsAbs() {
		return nil
	}
	names := []string{path.Clean(word.String())}
	if word.Wild() && word.Known() {
		found, _ := filepath.Glob(word.Pattern())
		names = append(names, found[:min(len(found), maxExpanded)]...)
	}
	return names
}

func (s *set) spellings(file string) []string {
	if rest, ok := strings.CutPrefix(file, "~/"); ok {
		file = filepath.Join(s.Env.Home(), rest)
	}
	resolved := files.Resolve(file)
	// Globs start from the root as it is spelled, which may itself be behind a link.
	if inside, err := filepath.Rel(files.Resolve(s.Policy.Root), resolved); err == nil && filepath.IsLocal(inside) {
		resolved = filepath.Join(s.Policy.Root, inside)
	}
	return slices.Compact([]string{filepath.ToSlash(file), filepath.ToSlash(resolved)})
}

func (s *set) covers(r *policy.Rule, file touched) bool {
	reads, changes := r.PathAccess()
	return (reads && file.read || changes && file.changed) &&
		slices.ContainsFunc(file.paths, func(name string) bool { return s.listed(r.Paths, name, file.tree) })
}

// listed applies globs in order; the last that matches decides.
func (s *set) listed(globs []string, name string, tree bool) (listed bool) {
	for _, glob := range globs {
		glob, exception := strings.CutPrefix(glob, "!")
		if exception == listed && s.globMatches(glob, name, tree && !exception) {
			listed = !exception
		}
	}
	return listed
}

// globMatches follows .gitignore: a glob without a slash matches at any depth, and a folder takes in what it holds.
func (s *set) globMatches(glob, name string, tree bool) bool {
	base := s.Policy.Root
	glob = strings.TrimSuffix(glob, "/")
	switch {
	case strings.HasPrefix(glob, "~/"):
		base, glob = s.Env.Home(), glob[2:]
	case path.IsAbs(glob) || filepath.IsAbs(glob):
		base, glob = "", strings.TrimPrefix(glob, "/")
	case !strings.Contains(glob, "/"):
		glob = "**/" + glob
	}
	glob, base = strings.TrimPrefix(glob, "./"), strings.TrimSuffix(filepath.ToSlash(base), "/")
	if fixed, _ := doublestar.SplitPattern(glob + "/"); tree && fixed != "." && strings.HasPrefix(base+"/"+fixed+"/", strings.TrimSuffix(name, "/")+"/") {
		return true
	}
	relative, inside := strings.CutPrefix(name, base+"/")
	if base == "" {
		relative, inside = strings.TrimPrefix(name, "/"), true
	}
	return inside && (doublestar.MatchUnvalidated(glob, relative) || doublestar.MatchUnvalidated(glob+"/**", relative))
}
