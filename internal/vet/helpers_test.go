package vet

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hookwright-dev/hookwright/internal/testenv"
	"github.com/hookwright-dev/hookwright/internal/vet/rules"
)

const (
	claudeSettings = ".claude/settings.json"
	guard          = `"\"$CLAUDE_PROJECT_DIR/.claude/hooks/guard.sh\""`
	soundHandler   = `{"type": "command", "command": ` + guard + `, "timeout": 5}`
)

// project is a scratch project, on a computer that has the usual interpreters.
type project struct {
	*testenv.Env
	t *testing.T
}

func newProject(t *testing.T, example rules.Example) project {
	p := project{testenv.New(t), t}
	for _, name := range strings.Fields("python3 node bun uv npx tsx ts-node") {
		p.Vars["PATH"] = filepath.Dir(p.Write("~/bin/"+name, "#!/bin/sh\n"))
	}
	files := map[string]string{}
	for _, file := range example.Tree() {
		files[file.Path] = file.Text
	}
	for name, content := range files {
		p.Write(name, content)
	}
	return p
}

// with returns a sound project with some files added or replaced, given as pairs of name and content.
func with(t *testing.T, pairs ...string) project {
	var example rules.Example
	for pair := range slices.Chunk(pairs, 2) {
		example.Files = append(example.Files, rules.ExampleFile{Path: pair[0], Text: pair[1]})
	}
	return newProject(t, example)
}

func (p project) options() Options { return Options{Paths: []string{p.Project}, Env: p.Getenv} }

func (p project) vet(change ...func(*Options)) *Report {
	p.t.Helper()
	options := p.options()
	for _, c := range change {
		c(&options)
	}
	r, err := Run(options)
	if err != nil {
		p.t.Fatal(err)
	}
	return r
}

func (r *Report) find(rule string) *Finding {
	if i := slices.IndexFunc(r.Findings, func(f Finding) bool { return f.Rule == rule }); i >= 0 {
		return &r.Findings[i]
	}
	return nil
}

// must returns the rule's first finding, whose sentences must contain each of the phrases.
func (r *Report) must(t *testing.T, rule string, severity rules.Severity, phrases ...string) *Finding {
	t.Helper()
	f := r.find(rule)
	if f == nil || f.Severity != severity {
		t.Fatalf("want a %s %s, got:\n%s", severity, rule, r.list())
	}
	for _, phrase := range phrases {
		if all := f.Message + " " + f.Consequence + " " + f.Fix; !strings.Contains(all, phrase) {
			t.Errorf("%s does not say %q: %s", rule, phrase, all)
		}
	}
	return f
}

// quiet demands that nothing is above low.
func (r *Report) quiet(t *testing.T) {
	t.Helper()
	if r.Counts != (Counts{Low: r.Counts.Low}) || !r.Passed {
		t.Errorf("passed is %v, with:\n%s", r.Passed, r.list())
	}
}

func (r *Report) list() string {
	var b strings.Builder
	for _, f := range r.Findings {
		fmt.Fprintf(&b, "  %s:%d %s %s: %s\n", f.File, f.Line, f.Severity, f.Rule, f.Message)
	}
	return b.String()
}

func hooks(event string, entries ...string) string {
	return `{"hooks": {"` + event + "\": [\n" + strings.Join(entries, ",\n") + "\n]}}\n"
}

func group(matcher, handler string) string {
	return fmt.Sprintf(`{"matcher": %q, "hooks": [%s]}`, matcher, handler)
}

func running(command string) string {
	return fmt.Sprintf(`{"type": "command", "command": %q, "timeout": 5}`, command)
}
