// Package days reads the journal's files, and compresses and expires those of closed days.
package days

import (
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/hookwright-dev/hookwright/internal/journal"
)

const zipped = ".gz"

// day is one day's records: those in the archive, followed by those in the plain file. Either may be
// absent, and then has a size of 0.
type day struct {
	name, path     string
	archive, plain int64
}

// list returns the journal's days from the oldest to the newest.
func list(state string) ([]day, error) {
	entries, err := os.ReadDir(journal.Dir(state))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var days []day
	for _, entry := range entries {
		file, isArchive := strings.CutSuffix(entry.Name(), zipped)
		name, isOurs := strings.CutSuffix(file, journal.Extension)
		if _, err := time.Parse(time.DateOnly, name); err != nil || !isOurs {
			continue
		}
		info, err := os.Stat(filepath.Join(journal.Dir(state), entry.Name()))
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		if len(days) == 0 || days[len(days)-1].name != name {
			days = append(days, day{name: name, path: filepath.Join(journal.Dir(state), file)})
		}
		if d := &days[len(days)-1]; isArchive {
			d.archive = info.Size()
		} else {
			d.plain = info.Size()
		}
	}
	return days, err
}

// lock keeps readers and [Tidy] apart. Writers need none, since they never touch a closed day.
func lock(state string) *flock.Flock { return flock.New(filepath.Join(journal.Dir(state), ".lock")) }

// grace is how long after its end a day stays open, for a writer that was held up at midnight.
const grace = time.Hour

// Tidy compresses the closed days and, if keep is above zero, deletes the days that ended longer ago than
// that. It does nothing while the journal is being read.
func Tidy(state string, now time.Time, keep time.Duration) (deleted int, err error) {
	days, err := list(state)
	if len(days) == 0 {
		return 0, err
	}
	l := lock(state)
	if free, err := l.TryLock(); !free {
		return 0, err
	}
	defer l.Close()
	if days, err = list(state); err != nil {
		return 0, err
	}
	for _, d := range days {
		switch {
		case keep > 0 && d.name < journal.Day(now.Add(-keep)):
			err, deleted = errors.Join(err, remove(d.path), remove(d.path+zipped)), deleted+1
		case d.plain > 0 && d.name < journal.Day(now.Add(-grace)):
			err = errors.Join(err, d.compress())
		}
	}
	return deleted, err
}

func remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// compress adds the plain file to the archive as one more gzip member. A crash can leave records in both
// files, where their ids make them count once.
func (d day) compress() error {
	draft := d.path + ".draft"
	out, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer os.Remove(draft)
	if d.archive > 0 {
		err = copyFile(out, d.path+zipped)
	}
	member := gzip.NewWriter(out)
	if err := errors.Join(err, copyFile(member, d.path), member.Close(), out.Sync(), out.Close()); err != nil {
		return err
	}
	if err := os.Rename(draft, d.path+zipped); err != nil {
		return err
	}
	return os.Remove(d.path)
}

func copyFile(to io.Writer, path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = io.Copy(to, f)
	return err
}
