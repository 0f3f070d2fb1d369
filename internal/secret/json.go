package secret

import (
	"bytes"
	"encoding/json"
)

// RedactJSON redacts the strings of a JSON document and leaves every other byte alone, so that its shape stays.
func RedactJSON(document []byte) (redacted []byte, changed bool) {
	copied := 0
	eachString(document, func(start, end int, name, value string) {
		clean := Redact(value)
		if clean == value && name != "" && isAssigned(name, value) {
			clean = mark(kindAssigned)
		}
		if clean != value {
			literal, _ := json.Marshal(clean) // A string always encodes.
			redacted = append(append(redacted, document[copied:start]...), literal...)
			copied = end
		}
	})
	if redacted == nil {
		return document, false
	}
	return append(redacted, document[copied:]...), true
}

// KindsInJSON is [Kinds] for the strings of a JSON document.
func KindsInJSON(document []byte) []string {
	var all []byte
	eachString(document, func(_, _ int, _, value string) { all = append(append(all, value...), '\n') })
	return Kinds(string(all))
}

// eachString visits each string literal with its decoded value, and its name if it is a member's value.
func eachString(document []byte, visit func(start, end int, name, value string)) {
	previous := ""
	for at := 0; ; {
		gap := bytes.IndexByte(document[at:], '"')
		if gap < 0 {
			return
		}
		start, end, escaped := at+gap, at+gap+1, false
		for ; end < len(document) && document[end] != '"'; end++ {
			if document[end] == '\\' {
				end, escaped = end+1, true
			}
		}
		if end++; end > len(document) {
			return
		}
		var name, value string
		if !escaped || json.Unmarshal(document[start:end], &value) != nil {
			value = string(document[start+1 : end-1])
		}
		if string(bytes.TrimSpace(document[at:start])) == ":" {
			name = previous
		}
		visit(start, end, name, value)
		previous, at = value, end
	}
}
