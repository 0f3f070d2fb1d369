package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/hookwright-dev/hookwright/internal/testenv"
)

func TestImportsFollowTheArchitecturesLayers(t *testing.T) {
	page, err := os.ReadFile("../../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(page), "| Layer | Packages |")
	table, _, _ = strings.Cut(table, "\n\n")
	layers := map[string]int{}
	for i, row := range strings.Split(table, "\n") {
		for _, name := range regexp.MustCompile("`(.*?)`").FindAllStringSubmatch(row, -1) {
			layers[testenv.Module+"/"+name[1]] = i
		}
	}
	layerOf := func(pkg string) int {
		for path := pkg; strings.Contains(path, "/"); path = path[:strings.LastIndex(path, "/")] {
			if layer, listed := layers[path]; listed {
				return layer
			}
		}
		t.Errorf("%s is in no layer", pkg)
		return 0
	}

	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, testenv.Module+"/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		packages := strings.Fields(line)
		own := layerOf(packages[0])
		for _, imported := range packages[1:] {
			if strings.HasPrefix(imported, testenv.Module) && layerOf(imported) > own {
				t.Errorf("%s imports %s, of a later layer", packages[0], imported)
			}
		}
	}
}
