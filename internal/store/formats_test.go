package store

import (
	"os"
	"strings"
	"testing"
	"time"
)

// Databases have run the first migration, so a change to the schema needs a new one.
func TestTheFirstMigrationIsFrozen(t *testing.T) {
	if frozen, err := os.ReadFile("testdata/postgres-1.sql"); err != nil || string(frozen) != postgresMigrations[0] {
		t.Errorf("it differs from testdata/postgres-1.sql (%v)", err)
	}
}

func TestAnIndexOfAnotherVersionIsRebuilt(t *testing.T) {
	state := t.TempDir()
	other := indexOf(t, state)
	add(t, other, call(0, "kept"))
	if _, err := other.db.Exec("DROP TABLE entries; PRAGMA user_version = 2"); err != nil {
		t.Fatal(err)
	}
	other.Close()
	s := indexOf(t, state)
	if err := s.Sync(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	if got := list(t, s, Filter{}, brief); len(got) != 1 || !strings.Contains(got[0], "kept") {
		t.Errorf("got %q", got)
	}
}

func FuzzParseTime(f *testing.F) {
	for _, seed := range []string{"last thursday", "2 days ago", "1h30m", "2026-03", "monday at 3pm", "2026-04-01T14:00:00Z", "99999999999 weeks ago", "1e9d"} {
		f.Add(seed)
	}
	now := time.Date(2026, 4, 2, 0, 30, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, given string) {
		start, end, ok := ParseTime(given, now)
		if ok && (end.Before(start) || strings.HasSuffix(given, " ago") && start.After(now)) {
			t.Errorf("%q is from %v to %v", given, start, end)
		}
	})
}
