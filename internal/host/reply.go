package host

import (
	"bytes"
	"encoding/json"
)

const (
	notOneObject = "its output is not one whole JSON object, so it is taken as plain text and decides nothing"
	endedByHook  = "A hook ended the turn."
)

// looksLikeReply reports whether plain output holds what its author must have meant as a reply.
func looksLikeReply(stdout []byte) bool {
	return stdout[0] == '{' || bytes.Contains(stdout, []byte(`"hookSpecificOutput"`)) || bytes.Contains(stdout, []byte(`ecision"`))
}

// replyIn returns the one JSON object that a hook printed, or says why there is none though one was meant.
func replyIn(stdout []byte) (reply object, fault string) {
	stdout = bytes.TrimSpace(stdout)
	reply, err := parseObject(stdout)
	if err == nil {
		return reply, ""
	}
	if len(stdout) > 0 && looksLikeReply(stdout) {
		fault = notOneObject
	}
	return nil, fault
}

func firstObject(values ...json.RawMessage) json.RawMessage {
	for _, value := range values {
		if isObject(value) {
			return value
		}
	}
	return nil
}
