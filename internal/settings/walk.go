package settings

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// folder is a folder and the marker names in it.
type folder struct {
	path  string
	names []string
}

func (f folder) has(pattern string) bool { return slices.Contains(f.names, firstName(pattern)) }

// skipped reports whether a folder holds dependencies, build output, test data or copies of the project.
func skipped(parent, name string) bool {
	switch name {
	case ".git", ".hg", ".svn", "node_modules", "bower_components", "vendor", "venv", ".venv", "site-packages", "__pycache__",
		".tox", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".cache", ".next", ".gradle", ".terraform", ".yarn", "Pods",
		"target", "testdata", "fixtures", "__fixtures__", ".worktrees":
		return true
	}
	return name == "worktrees" && strings.HasPrefix(filepath.Base(parent), ".")
}

// walk returns the folders at or below root that hold a marker, sorted. It follows no links. Only root
// itself must be readable.
func walk(root string, markers map[string]bool, search *Search) ([]folder, error) {
	var (
		found   []folder
		mu      sync.Mutex
		pending sync.WaitGroup
		slots   = make(chan struct{}, runtime.GOMAXPROCS(0)-1)
		visit   func(string) error
	)
	visit = func(dir string) error {
		f, err := os.Open(dir)
		if err != nil {
			return err
		}
		entries, err := f.ReadDir(-1)
		f.Close()
		here := folder{path: dir}
		for _, entry := range entries {
			name := entry.Name()
			if markers[name] {
				here.names = append(here.names, name)
			}
			if !entry.IsDir() || skipped(dir, name) {
				continue
			}
			child := filepath.Join(dir, name)
			if search.Skip(child) {
				continue
			}
			select {
			case slots <- struct{}{}:
				pending.Go(func() {
					_ = visit(child)
					<-slots
				})
			default:
				_ = visit(child)
			}
		}
		mu.Lock()
		defer mu.Unlock()
		if here.names != nil {
			found = append(found, here)
		}
		for _, entry := range entries {
			if entry.Type().IsRegular() {
				search.Saw(dir + string(filepath.Separator) + entry.Name())
			}
		}
		return err
	}
	err := visit(root)
	pending.Wait()
	slices.SortFunc(found, func(a, b folder) int { return strings.Compare(a.path, b.path) })
	return found, err
}
