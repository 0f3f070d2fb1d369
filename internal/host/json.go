package host

import (
	"bytes"
	"encoding/json"
	"errors"
)

func isObject(data []byte) bool {
	data = bytes.TrimSpace(data)
	return len(data) > 0 && data[0] == '{' && json.Valid(data)
}

func isNull(data []byte) bool { return string(bytes.TrimSpace(data)) == "null" }

// unmarshalLoosely skips a field whose type a newer client has changed, and decodes the rest.
func unmarshalLoosely[T any](data []byte, into T) error {
	err := json.Unmarshal(data, into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return nil
	}
	return err
}

// line returns a reply as one line of JSON, or nothing if it has no fields.
func line[T any](reply T) []byte {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	// Replies hold only strings and JSON that has been checked, so encoding cannot fail.
	if enc.Encode(reply) != nil || buf.String() == "{}\n" {
		return nil
	}
	return buf.Bytes()
}
