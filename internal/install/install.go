// Package install registers the runner with the hosts, and takes it out again.
package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/hookwright-dev/hookwright/internal/dirs"
	"github.com/hookwright-dev/hookwright/internal/files"
	"github.com/hookwright-dev/hookwright/internal/host"
	"github.com/hookwright-dev/hookwright/internal/install/registration"
)

// Target is one host's settings in one scope.
type Target struct {
	Host    *host.Table
	Scope   host.Scope
	Env     dirs.Env
	Project string
}

// Edit is a file's content before and after a change. Nil stands for no file.
type Edit struct {
	Path          string
	Before, After []byte
}

// Changes reports whether the edit does anything.
func (e Edit) Changes() bool {
	return !bytes.Equal(e.Before, e.After) || (e.Before == nil) != (e.After == nil)
}

// Apply writes or removes the file, unless it has been changed by someone else since it was read.
func (e Edit) Apply() error {
	if !e.Changes() {
		return nil
	}
	now, err := os.ReadFile(e.Path)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	case !bytes.Equal(now, e.Before):
		return fmt.Errorf("%s changed in the meantime and was left alone; run the command again", e.Path)
	case e.After != nil:
		return files.Write(e.Path, e.After, 0o644)
	}
	target, err := filepath.EvalSymlinks(e.Path)
	if err != nil {
		return err
	}
	return os.Remove(target)
}

// Plan is a change to one settings file that has not been made yet.
type Plan struct {
	Target
	Edit
	// Events describes each entry, with its matcher.
	Events []string
	// Notes tell the person what is still to do, and what this host cannot do.
	Notes []string

	root    string
	receipt receipt
	removal bool
}

// Install plans the entries that meet the needs, in place of any that are there.
func (t Target) Install(needs []registration.Need) (*Plan, error) {
	f, err := t.load()
	if err != nil {
		return nil, err
	}
	return t.InstallIn(f, f.Data, needs)
}

// InstallIn is [Target.Install] for a caller that has edited the file's content already.
func (t Target) InstallIn(f registration.File, edited []byte, needs []registration.Need) (*Plan, error) {
	program, notes, err := t.program()
	if err != nil {
		return nil, err
	}
	var want []wanted
	var events []string
	for _, need := range needs {
		matcher, ok := need.Matcher(t.Host)
		if !ok {
			continue
		}
		facts := t.Host.Event(need.Event)
		want = append(want, wanted{
			key: facts.Key(), matcher: matcher, command: registration.Command(t.Host, facts, program),
			timeout: float64(t.Host.RunnerTimeout(need.Event)) / float64(t.Host.Config.TimeoutUnit),
		})
		if events = append(events, facts.Key()); matcher != "" {
			events[len(events)-1] += " " + matcher
		}
	}
	p, err := t.plan(f, edited, want)
	if err != nil {
		return nil, err
	}
	p.Events, p.Notes = events, slices.Concat(notes, t.ignoreNote(f.Path))
	return p, nil
}

// Uninstall plans the removal of the runner's entries, and of what was made to hold them.
func (t Target) Uninstall() (*Plan, error) {
	f, err := t.load()
	if err != nil {
		return nil, err
	}
	return t.plan(f, f.Data, nil)
}

func (t Target) load() (registration.File, error) {
	return registration.Load(t.Host, t.Scope, t.Env, t.Project)
}

func (t Target) plan(f registration.File, data []byte, want []wanted) (*Plan, error) {
	p := &Plan{Target: t, Edit: Edit{Path: f.Path, Before: f.Data}, root: f.Root, receipt: receipt{File: f.Path}, removal: len(want) == 0}
	var err error
	if len(f.Entries) > 0 {
		if p.receipt, err = loadReceipt(t.Env, f.Path); err != nil {
			return nil, err
		}
	} else if f.Data == nil {
		p.receipt.Folder = emptyFolderAbove(f.Path, f.Root)
	}
	if p.After, err = rewrite(t.Host, data, want, &p.receipt); err != nil {
		return nil, fmt.Errorf("%s:%w", f.Path, err)
	}
	return p, nil
}

func emptyFolderAbove(path, root string) string {
	for dir := filepath.Dir(path); len(dir) > len(root); dir = filepath.Dir(dir) {
		if entries, err := os.ReadDir(dir); err == nil {
			if len(entries) > 0 {
				break
			}
			return dir
		}
	}
	return ""
}

// Apply makes the change. Interrupted at any point, it leaves the file as it was or as planned.
func (p *Plan) Apply() error {
	if !p.Changes() {
		return nil
	}
	if !p.removal {
		if err := p.receipt.save(p.Env); err != nil {
			return err
		}
		return p.Edit.Apply()
	}
	if err := p.Edit.Apply(); err != nil {
		return err
	}
	for dir := filepath.Dir(p.Path); len(dir) > len(p.root) && dir != p.receipt.Folder; dir = filepath.Dir(dir) {
		// os.Remove leaves a folder that is not empty, but would take a link to one.
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() || os.Remove(dir) != nil {
			break
		}
	}
	return receipt{File: p.Path}.save(p.Env)
}
