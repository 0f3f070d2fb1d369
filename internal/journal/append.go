package journal

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/hookwright-dev/hookwright/internal/files"
	"github.com/hookwright-dev/hookwright/internal/text"
)

// maxField bounds each text of a record, in bytes.
const maxField = 4096

// Dir returns the journal's folder within the state folder.
func Dir(state string) string { return filepath.Join(state, "journal") }

// Append adds a record to its day's file. One write to a file opened for appending keeps concurrent
// writers apart; there is no fsync, which would cost more than the whole decision.
func Append(state string, r Record) error {
	r.Command, r.Reason, r.Error = text.Cut(r.Command, maxField), text.Cut(r.Reason, maxField), text.Cut(r.Error, maxField)
	line, err := json.Marshal(r)
	if err != nil {
		return err
	}
	f, err := files.Create(filepath.Join(Dir(state), r.Time.UTC().Format(time.DateOnly)+".jsonl"), os.O_WRONLY|os.O_APPEND)
	if err != nil {
		return err
	}
	_, err = f.Write(append(line, '\n'))
	return errors.Join(err, f.Close())
}
