// Package trial runs the examples in a policy's rules through the runner's own code.
package trial

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hookwright-dev/hookwright/event"
	"github.com/hookwright-dev/hookwright/hook"
	"github.com/hookwright-dev/hookwright/internal/dirs"
	"github.com/hookwright-dev/hookwright/internal/host"
	"github.com/hookwright-dev/hookwright/internal/host/sample"
	"github.com/hookwright-dev/hookwright/internal/policy"
	"github.com/hookwright-dev/hookwright/internal/runner"
)

// Case is one example and how it went.
type Case struct {
	File string
	Line int
	Rule string
	// Expect is stop, fire or pass.
	Expect  string
	Subject string
	// Failure says what happened instead. It is empty if the example held.
	Failure string
}

// Options say what to try.
type Options struct {
	Env  dirs.Env
	Root string
	// File is a policy to try in place of the project's.
	File string
	// RunUntrusted starts the project's scripts even if they are not trusted.
	RunUntrusted bool
}

// Report is the result of trying a policy.
type Report struct {
	Files []string
	Cases []Case
	// Untested lists the rules that have no example.
	Untested []string
}

// Run tries every example. The error is about a policy that does not validate.
func Run(ctx context.Context, o Options) (Report, error) {
	load := policy.Options{Env: o.Env, Root: o.Root, Afresh: true, Proposed: o.File}
	actual := policy.Load(load)
	if err := actual.Err(); err != nil {
		return Report{}, err
	}
	load.AssumeTrust = true
	assumed := policy.Load(load)
	barred := func(r policy.Rule) bool {
		return r.Run != "" && !o.RunUntrusted && actual.Standing(&r) != policy.InForce
	}
	assumed.Rules = slices.DeleteFunc(assumed.Rules, barred)
	rehearsal := runner.Rehearsal{Policy: assumed, Env: o.Env, RunScripts: true}

	report := Report{Files: actual.Files}
	for _, r := range actual.Rules {
		file := actual.Files[0]
		if r.Project {
			file = actual.Files[len(actual.Files)-1]
		}
		before := len(report.Cases)
		for _, list := range []struct {
			expect   string
			examples []policy.Example
		}{{"stop", r.Examples.Stop}, {"fire", r.Examples.Fire}, {"pass", r.Examples.Pass}} {
			for _, example := range list.examples {
				c := Case{File: file, Line: example.Line, Rule: r.Name, Expect: list.expect, Subject: subjectOf(example)}
				if e, err := eventOf(&r, example, o.Root); err != nil {
					c.Failure = err.Error()
				} else if barred(r) {
					c.Failure = "its script is not trusted, so it was not started; run `hookwright trust`, or pass --run-untrusted"
				} else {
					c.Failure = judge(&r, list.expect, rehearsal.Decide(ctx, e))
				}
				report.Cases = append(report.Cases, c)
			}
		}
		if len(report.Cases) == before {
			report.Untested = append(report.Untested, r.Name)
		}
	}
	return report, ctx.Err()
}

func judge(r *policy.Rule, expect string, result hook.Result) (failure string) {
	var own event.Outcome
	matched := false
	for _, run := range result.Runs {
		if run.Handler.Name != r.Name {
			continue
		}
		if run.Err != nil {
			return "the rule failed: " + run.Err.Error()
		}
		own, matched = own.Merge(run.Outcome), true
	}
	acted := own.Decision != event.Pass || own.Input != nil || own.Output != nil || own.Context != "" || own.Notice != "" && r.Run == ""
	switch {
	case expect != "pass" && !matched:
		return "the rule does not match it"
	case expect == "stop" && !own.Decision.Stops() && own.EndTurn == "":
		return "the rule matches, but does not stop it"
	case expect == "fire" && !acted && own.Notice == "":
		return "the rule matches, but does nothing"
	case expect == "pass" && result.Outcome.Decision.Stops():
		return fmt.Sprintf("%s (%s): %s", result.Outcome.Decision, result.Outcome.Rule, result.Outcome.Reason)
	case expect == "pass" && acted && r.Run == "":
		return "the rule acts on it: " + string(r.Action())
	}
	return ""
}

func subjectOf(x policy.Example) string {
	return cmp.Or(x.Text, x.Command, x.Read, x.Write, x.Edit, x.Prompt, string(x.Payload))
}

// spelledOut decides what an example of plain text is, from what its rule looks at.
func spelledOut(r *policy.Rule, x policy.Example) policy.Example {
	reads, changes := r.PathAccess()
	onlyFiles := len(r.Tools) > 0 && !slices.ContainsFunc(r.Tools, func(tool string) bool { return tool == "*" || policy.KindOf(tool) == event.ShellTool })
	isPath := len(r.Command) == 0 && (len(r.Paths) > 0 || onlyFiles) && !strings.ContainsAny(x.Text, " \t\n")
	switch {
	case x.Text == "":
	case event.CallOf(event.New(r.Event)) == nil:
		x.Prompt = x.Text
	case isPath && reads && !changes:
		x.Read = x.Text
	case isPath && (slices.Contains(r.Tools, "edit") || slices.Contains(r.Tools, "Edit")):
		x.Edit = x.Text
	case isPath && (onlyFiles || len(r.Tools) == 0 || slices.Contains(r.Tools, "write")):
		x.Write = x.Text
	default:
		x.Command = x.Text
	}
	return x
}

func eventOf(r *policy.Rule, x policy.Example, root string) (event.Event, error) {
	x = spelledOut(r, x)
	scene := sample.Scene{Project: root, Cwd: root, Prompt: x.Prompt, Answer: x.Prompt}
	path := func(name string) string {
		if filepath.IsAbs(name) || strings.HasPrefix(name, "~/") {
			return name
		}
		return filepath.Join(root, name)
	}
	var input event.ToolInput
	switch {
	case x.Command != "":
		scene.Tool, input = "Bash", &event.BashInput{Command: x.Command}
	case x.Read != "":
		scene.Tool, input = "Read", &event.ReadInput{FilePath: path(x.Read)}
	case x.Write != "":
		scene.Tool, input = "Write", &event.WriteInput{FilePath: path(x.Write), Content: x.Content}
	case x.Edit != "":
		scene.Tool, input = "Edit", &event.EditInput{FilePath: path(x.Edit), NewString: x.Content}
	}
	if input != nil {
		scene.Input, _ = json.Marshal(input) // These types hold only strings.
	}
	claude := host.Claude()
	payload, err := overlay(sample.Payload(claude, claude.Event(r.Event), scene), x.Payload)
	if err != nil {
		return nil, err
	}
	e, err := claude.Decode(payload, string(r.Event), func(string) string { return "" })
	if err == nil && !r.AppliesOn(event.Claude) {
		e.Base().Host = r.Hosts[0]
	}
	return e, err
}

func overlay(payload []byte, fields policy.JSON) ([]byte, error) {
	var base, extra map[string]json.RawMessage
	if err := json.Unmarshal(payload, &base); err != nil {
		return nil, err
	}
	if err := json.Unmarshal([]byte(cmp.Or(fields, "{}")), &extra); err != nil {
		return nil, err
	}
	maps.Copy(base, extra)
	return json.Marshal(base)
}
