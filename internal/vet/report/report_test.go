package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/xeipuuv/gojsonschema"

	"github.com/hookwright-dev/hookwright/internal/secret/secrettest"
	"github.com/hookwright-dev/hookwright/internal/testenv"
	"github.com/hookwright-dev/hookwright/internal/vet"
	"github.com/hookwright-dev/hookwright/internal/vet/rules"
)

// markup means something to a browser, a terminal or a CI runner.
const markup = "<script>x</script>\x1b[2J\n::notice::forged ##[error]100%"

func render(t *testing.T, format string, r *vet.Report) string {
	t.Helper()
	write, err := Lookup(format)
	if err != nil {
		t.Fatal(err)
	}
	var b bytes.Buffer
	if err := write(&b, r); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

// awkward vets a plugin with markup and a token wherever a report might repeat them.
func awkward(t *testing.T, token string) *vet.Report {
	e := testenv.New(t)
	text, _ := json.Marshal(markup + " " + token)
	command, _ := json.Marshal("${CLAUDE_PLUGIN_ROOT}/run.sh " + strings.Repeat("x", 80) + " " + token + " '" + markup + "'")
	const dir = "a b,c:d<i>/"
	e.Write(dir+".claude-plugin/plugin.json", fmt.Sprintf(`{"name": %s, "version": %[1]s}`, text))
	e.Write(dir+"run.sh", "#!/bin/sh\n# "+token+"\necho '"+markup+"' # hookwright-ignore custom: <b>"+token+"\necho again\n")
	e.Write(dir+".hooks-eval.yaml", "custom_rules: [{name: custom, pattern: 'echo|100%'}]")
	e.Write(dir+"hooks/hooks.json", fmt.Sprintf(`{"hooks": {%s: [{"hooks": [{"type": "command", "command": %s}]}],
"PreToolUse": [{"matcher": %[1]s, "hooks": [{"type": "command", "command": %[2]s}]}]}}`, text, command))
	r, err := vet.Run(vet.Options{Paths: []string{e.Project}, Env: e.Getenv, Sensitivity: true})
	if err != nil || len(r.Findings) < 4 || len(r.Suppressed) == 0 {
		t.Fatal(r, err)
	}
	return r
}

func TestEveryFormatMasksSecretsAndKeepsTextAsText(t *testing.T) {
	token := secrettest.GitHub()
	r := awkward(t, token)
	for _, format := range Formats() {
		out := render(t, format, r)
		forbidden := []string{token[4:12], "\x1b", "\n::notice::forged"}
		switch format {
		case "html":
			forbidden = append(forbidden, "<script>", "d<i>", "<b>[", "http://", "https://")
		case "text", "summary", "detailed", "github":
			forbidden = append(forbidden, "##[")
		}
		for _, text := range forbidden {
			if i := strings.Index(out, text); i >= 0 {
				t.Errorf("%s shows %q in %q", format, text, out[max(0, i-80):i+len(text)])
			}
		}
	}
	if out := render(t, "github", r); !strings.Contains(out, "::error file=a b%2Cc%3Ad<i>/hooks/hooks.json,line=1,") || !strings.Contains(out, "100%25") {
		t.Error(out)
	}
}

// sarifSchema returns the standard's own schema. The sarif package holds it, but validates only its own types.
func sarifSchema(t *testing.T) gojsonschema.JSONLoader {
	dir, err := exec.Command("go", "list", "-f", "{{.Dir}}", reflect.TypeFor[sarif.Report]().PkgPath()).Output()
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema.go"))
	if err != nil {
		t.Fatal(err)
	}
	return gojsonschema.NewBytesLoader(source[bytes.IndexByte(source, '`')+1 : bytes.LastIndexByte(source, '`')])
}

func TestSARIFFitsItsSchema(t *testing.T) {
	schema := sarifSchema(t)
	valid := func(log string) bool {
		result, err := gojsonschema.Validate(schema, gojsonschema.NewStringLoader(log))
		if err != nil {
			t.Fatal(err)
		}
		t.Log(result.Errors())
		return result.Valid()
	}
	r := awkward(t, "word")
	log := render(t, "sarif", r)
	if !valid(log) || !valid(render(t, "sarif", &vet.Report{})) || valid(strings.Replace(log, `"startLine"`, `"line"`, 1)) {
		t.Error("want the full and the empty log to be valid, and the altered one not")
	}
	if got, want := strings.Count(log, `"ruleId"`), len(r.Findings)+len(r.Suppressed); got != want {
		t.Errorf("%d results, want %d", got, want)
	}
}

func TestTheRulesPageIsCurrent(t *testing.T) {
	var want bytes.Buffer
	if err := RulesMarkdown(&want, rules.All()); err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile("../../../docs/rules.md"); err != nil || !bytes.Equal(got, want.Bytes()) {
		t.Errorf("run `go run ./cmd/hookwright rules --format markdown > docs/rules.md` (%v)", err)
	}
}
