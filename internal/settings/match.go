package settings

import "github.com/hookwright-dev/hookwright/internal/host/matcher"

// CompileMatcher returns the hook's matcher as its host reads it.
func (h *Hook) CompileMatcher() *matcher.Matcher {
	switch {
	case !h.HasMatcher:
		return matcher.Absent(h.File.Host)
	case h.File.Borrowed:
		return matcher.Borrowed(h.File.Host, h.Event, h.Matcher)
	}
	return matcher.Compile(h.File.Host, h.Event, h.Matcher)
}
