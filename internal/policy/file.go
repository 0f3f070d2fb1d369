// Package policy reads, validates and merges the user's policy and the project's, and knows which parts
// of a project's the person has trusted.
//
// The types' tags drive the decoder and the JSON Schema alike: yaml is the key, doc its description and
// enum its allowed values. A field without a yaml tag is derived during validation.
package policy

import (
	"maps"
	"slices"
)

// Version is the newest policy format that this program reads.
const Version = 1

// File is one policy file.
type File struct {
	Version int             `yaml:"version" doc:"The format's version: 1."`
	Guard   Guard           `yaml:"guard" doc:"Adjusts the built-in guard."`
	Rules   []Rule          `yaml:"rules" doc:"Your own rules."`
	Context []ContextSource `yaml:"context" doc:"What the model is told when a session starts."`
	Checks  []Check         `yaml:"checks" doc:"What must hold before the agent may finish."`
	Notify  []Notifier      `yaml:"notify" doc:"Where notifications go."`
	Secrets Secrets         `yaml:"secrets" doc:"What happens to secrets in prompts, calls and output."`
	Sync    []Sync          `yaml:"sync" doc:"What is saved when a session ends."`
	Export  []Export        `yaml:"export" doc:"Where the journal's records are shipped."`
	Audit   Audit           `yaml:"audit" doc:"What the journal records."`
}

func (f *File) validate(c checker) {
	lines := map[string]int{}
	for i, r := range f.Rules {
		if line, taken := lines[r.Name]; taken {
			c.at("rules").item(i).at("name").fail("the rule on line %d is also named %q", line, r.Name)
		}
		lines[r.Name] = r.Line
	}
}

// gates lists the parts of a project's file that take effect only once trusted. levels are the user's.
func (f *File) gates(levels map[string]string) []*Gate {
	var gates []*Gate
	if f.Guard.loosens(levels) {
		gates = append(gates, &f.Guard.Gate)
	}
	for i := range f.Rules {
		if !f.Rules[i].Tightens() {
			gates = append(gates, &f.Rules[i].Gate)
		}
	}
	gates = slices.Concat(gates, gatesOf(f.Context), gatesOf(f.Checks), gatesOf(f.Notify), gatesOf(f.Sync), gatesOf(f.Export))
	if f.Secrets.Line > 0 {
		gates = append(gates, &f.Secrets.Gate)
	}
	if f.Audit.recordsMore() {
		gates = append(gates, &f.Audit.Gate)
	}
	return gates
}

// addProject adds a project's file to the user's. Its rules all join, and are checked for trust when they match.
func (p *Policy) addProject(f *File) {
	trusted := f.Guard.loosens(p.Guard.Levels) && p.admits(&f.Guard.Gate)
	levels := maps.Clone(f.Guard.Levels)
	maps.DeleteFunc(levels, func(id, level string) bool { return !trusted && lowers(id, level, p.Guard.Levels) })
	if p.Guard.Levels == nil {
		p.Guard.Levels = levels
	} else {
		maps.Copy(p.Guard.Levels, levels)
	}
	if trusted {
		p.Guard.Wrappers = append(p.Guard.Wrappers, f.Guard.Wrappers...)
	}

	if len(p.Rules) == 0 {
		p.Rules = f.Rules
	} else {
		p.Rules = append(p.Rules, f.Rules...)
	}
	p.Context = append(p.Context, admitted(p, f.Context)...)
	p.Checks = append(p.Checks, admitted(p, f.Checks)...)
	p.Notify = append(p.Notify, admitted(p, f.Notify)...)
	p.Sync = append(p.Sync, admitted(p, f.Sync)...)
	p.Export = append(p.Export, admitted(p, f.Export)...)
	if f.Secrets.Line > 0 && p.admits(&f.Secrets.Gate) {
		p.Secrets.add(f.Secrets)
	}
	if f.Audit.recordsMore() && p.admits(&f.Audit.Gate) {
		p.Audit.add(f.Audit)
	}
	if f.Audit.recordsLess() {
		p.Ignored = append(p.Ignored, Problem{File: p.ProjectFile(), Line: f.Audit.Line, Column: 1,
			Message: "only your own policy can set audit's keep or turn the journal off, so that is ignored"})
	}
}

// dropLoosening makes a last good copy safe: the edit that broke the file may have meant to take these back.
func (f *File) dropLoosening(levels map[string]string) {
	maps.DeleteFunc(f.Guard.Levels, func(id, level string) bool { return lowers(id, level, levels) })
	f.Rules = slices.DeleteFunc(f.Rules, func(r Rule) bool { return r.Approve != "" })
	for i := range f.Rules {
		f.Rules[i].MayApprove = false
	}
	f.Audit.Keep = 0
}
