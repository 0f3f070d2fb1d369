package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFileOfVersion1(t *testing.T) {
	c, err := Read("testdata/v1.yaml", "/src")
	if err != nil {
		t.Fatal(err)
	}
	if !*c.Documentation || !*c.ErrorHandling || len(c.Exclude) != 1 || len(c.Overrides) != 1 || !c.Sensitivity || len(c.Weights) != 2 {
		t.Errorf("got %+v", c)
	}
}

func FuzzRead(f *testing.F) {
	sample, err := os.ReadFile("testdata/v1.yaml")
	if err != nil {
		f.Fatal(err)
	}
	for _, seed := range []string{string(sample), "hooks_eval: &a {hooks_eval: *a}", "quality_gates: {security_score: '>= '}", "# nothing"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		path := filepath.Join(t.TempDir(), Name)
		if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
		if c, err := Read(path, "/src"); err == nil {
			c.Excludes("/src/hooks/a.sh")
		} else if !strings.HasPrefix(err.Error(), path) {
			t.Errorf("the error names no file: %v", err)
		}
	})
}
