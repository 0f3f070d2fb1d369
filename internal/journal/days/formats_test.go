package days

import (
	"os"
	"strings"
	"testing"
	"time"
)

func TestACompressedDayOfVersion1(t *testing.T) {
	s := newShelf(t)
	sample, err := os.ReadFile("testdata/v1.jsonl.gz")
	s.must(err)
	s.must(os.WriteFile(s.path()+zipped, sample, 0o600))
	s.expect("a b", 0)
}

func TestANewerRecordIsCountedAndOutlastsCompression(t *testing.T) {
	s := newShelf(t)
	s.write(line("a") + `{"v":2,"id":"newer"}` + "\n" + line("b"))
	s.must(Tidy(s.state, time.Now(), 0))
	if _, err := os.Stat(s.path()); err == nil {
		t.Fatal("the day was not compressed")
	}
	s.expect("a b", 1)
}

// FuzzRead checks that nothing in a day's file hides the whole line after it.
func FuzzRead(f *testing.F) {
	sample, err := os.ReadFile("testdata/v1.jsonl")
	if err != nil {
		f.Fatal(err)
	}
	for _, seed := range []string{string(sample), line("torn")[:30], "\x00\x00", `{"v":1,"id":"a","handlers":[7,{}],"paths":{}}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		s, last := newShelf(t), ""
		s.write(strings.TrimSuffix(content, "\n") + "\n" + line("last"))
		s.must(Read(s.state, nil, 2, func(b Batch) error {
			for _, r := range b.Records {
				last = r.ID
			}
			return nil
		}))
		if last != "last" {
			t.Errorf("the last record is %q", last)
		}
	})
}
