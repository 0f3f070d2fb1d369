package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// LastStop returns the project's latest stopped tool call since a time, or else that of any project, or nil.
func LastStop(state, project string, since time.Time) (*Record, error) {
	var last *Record
	for day := since.UTC().Truncate(24 * time.Hour); day.Before(time.Now()); day = day.Add(24 * time.Hour) {
		data, err := os.ReadFile(filepath.Join(Dir(state), day.Format(time.DateOnly)+".jsonl"))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for line := range bytes.Lines(data) {
			var r Record
			if !bytes.Contains(line, []byte(`"call":`)) || json.Unmarshal(line, &r) != nil || r.Call == "" || r.Source != FromHook || r.Time.Before(since) {
				continue
			}
			if last == nil || r.Project == project || last.Project != project {
				last = &r
			}
		}
	}
	return last, nil
}
