package policy

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// The limits on a glob, which bound the cost of a match.
const (
	maxGlobLength  = 1024
	maxGlobForks   = 6
	maxGlobChoices = 1000
)

func (r *Rule) checkPaths(c checker) {
	for i, entry := range r.Paths {
		glob, exception := strings.CutPrefix(entry, "!")
		if r.Paths[i] = checkGlob(c.item(i), glob); exception {
			r.Paths[i] = "!" + r.Paths[i]
		}
	}
	if len(r.Paths) > 0 && !slices.ContainsFunc(r.Paths, func(glob string) bool { return !strings.HasPrefix(glob, "!") }) {
		c.fail(`paths has only exceptions, so the rule would never match; put "**" first`)
	}
}

// checkGlob returns the glob, cleaned. It starts with /, ~/, ./, ../ or, to match at any depth, **/.
func checkGlob(c checker, glob string) string {
	switch {
	case glob == "" || !doublestar.ValidatePattern(glob):
		c.fail("%q is not a valid glob", glob)
	case len(glob) > maxGlobLength || strings.Count(glob, "{")+strings.Count(glob, "**") > maxGlobForks || choices(glob) > maxGlobChoices:
		c.fail("a glob may have %d bytes, %d of ** and {} in all, and %d alternatives; split it into several", maxGlobLength, maxGlobForks, maxGlobChoices)
	case strings.HasPrefix(glob, "^") || strings.HasSuffix(glob, "$"):
		c.fail("%q looks like a regular expression; write a glob, such as vendor/** or *.lock", glob)
	case strings.HasPrefix(glob, "$") && strings.Contains(glob, "/"):
		c.fail("%q starts with a variable, and none is expanded; a path is from the project's root, or starts with / or ~/", glob)
	case strings.Contains(glob, ", ") || strings.Contains(glob, " *."):
		c.fail("%q looks like several globs; give them as a list, and write ? for a blank in a name", glob)
	case strings.HasSuffix(glob, `\**`):
		c.fail("%q has backslashes; write / between folders on every system", glob)
	}
	clean := path.Clean(glob)
	switch first, _, _ := strings.Cut(clean, "/"); {
	case clean == "." || clean == ".." || clean == "~" || clean == "/":
		return strings.TrimSuffix(clean, "/") + "/**"
	case first == "" || first == "~" || first == ".." || first == "**" && clean != first || strings.HasSuffix(first, ":"):
		return clean
	case clean == "**" || clean == "*" || strings.Contains(strings.TrimSuffix(glob, "/"), "/"):
		return "./" + clean
	}
	return "**/" + clean
}

// choices is at least the number of globs that the braces stand for, up to a little over the limit.
func choices(glob string) int {
	product := 1
	for group := range strings.SplitSeq(glob, "{") {
		product = min(product*(1+strings.Count(group, ",")), maxGlobChoices+1)
	}
	return product
}
