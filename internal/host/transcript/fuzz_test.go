package transcript

import (
	"os"
	"strings"
	"testing"

	"github.com/hookwright-dev/hookwright/internal/host"
)

// FuzzRead checks that any content can be read to its end, and from there again.
func FuzzRead(f *testing.F) {
	var all []File
	for _, table := range host.All() {
		found, _ := Find(table, inSamples, Query{})
		for _, file := range found[:min(1, len(found))] {
			data, _ := os.ReadFile(file.Path)
			lines := strings.SplitAfter(string(data), "\n")
			for i := 0; i < len(lines); i += 4 {
				f.Add(uint8(len(all)), strings.Join(lines[i:min(i+4, len(lines))], ""))
			}
			all = append(all, file)
		}
	}
	f.Fuzz(func(t *testing.T, choice uint8, content string) {
		file := copyOf(t, all[int(choice)%len(all)], content)
		end, err := file.Read(Position{}, func(*Call) error { return nil })
		if err != nil || end.Offset > int64(len(content)) {
			t.Fatalf("ended at %d: %v", end.Offset, err)
		}
		if _, err := file.Read(end, func(c *Call) error { t.Errorf("%s came twice", describe(c)); return nil }); err != nil {
			t.Error(err)
		}
	})
}
