// Package event is the vocabulary of hooks: what a coding agent (the host) tells a hook, and what the
// hook may answer.
//
// Events have Claude Code's names and fields on every host; other hosts' payloads are translated, and
// [Common.Raw] keeps the original, unknown fields included. An event that this package has no type for
// arrives as [Unknown].
//
// A [Reply] is made by the event's own methods, so only what the event allows compiles: [PreToolUse.Deny]
// exists, and SessionStart has no Deny. The zero Reply means no objection.
package event
