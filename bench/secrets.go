package main

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hookwright-dev/hookwright/event"
	"github.com/hookwright-dev/hookwright/internal/host"
	"github.com/hookwright-dev/hookwright/internal/policy"
	"github.com/hookwright-dev/hookwright/internal/runner"
	"github.com/hookwright-dev/hookwright/internal/secret"
	"github.com/hookwright-dev/hookwright/internal/secret/secrettest"
)

func benchSecrets(b *bench) error {
	s, err := b.newSite()
	for _, part := range []func(*bench, *site) error{secretRecall, secretSpeed, secretOptions} {
		if err == nil {
			err = part(b, s)
		}
	}
	return err
}

const allSecretOptions = "secrets: {prompts: block, output: redact, writes: block, sends: block}\n"

// secretRecall puts one token on each line. A shape counts as known to gitleaks if a rule other than its generic one finds a token of it.
func secretRecall(b *bench, s *site) error {
	places := []string{"the value is %s here", `SERVICE_API_KEY="%s"`, `{"value": "%s"}`, "run --with %s"}
	providers, each := secrettest.Providers(), b.scale(200)
	var lines []string
	for _, p := range providers {
		for i := range each {
			lines = append(lines, fmt.Sprintf(places[i%len(places)], secrettest.Generate(p.Pattern)))
		}
	}
	theirs, err := gitleaksLines(b, s, lines)
	if err != nil {
		return err
	}
	var all, shared recall
	for k, p := range providers {
		one, known := recall{kinds: 1, tokens: each}, false
		for i := k * each; i < (k+1)*each; i++ {
			byShape, found := theirs[i]
			known = known || byShape
			if found {
				one.theirs++
			}
			if slices.Contains(secret.Kinds(lines[i]), p.Kind) {
				one.ours++
			} else if found {
				one.onlyTheirs++
			}
		}
		if all.add(one); known {
			shared.add(one)
		}
	}
	header := []string{"Tokens", "Kinds", "Generated", "hookwright finds", "gitleaks finds", "Only gitleaks finds"}
	if theirs == nil {
		table(header[:4], all.row("All")[:4])
		return nil
	}
	table(header, all.row("All"), shared.row("Of shapes that both know"))
	return nil
}

type recall struct{ kinds, tokens, ours, theirs, onlyTheirs int }

func (r *recall) add(more recall) {
	*r = recall{r.kinds + more.kinds, r.tokens + more.tokens, r.ours + more.ours, r.theirs + more.theirs, r.onlyTheirs + more.onlyTheirs}
}

func (r *recall) row(name string) []string {
	return append([]string{name}, strings.Fields(fmt.Sprint(r.kinds, r.tokens, r.ours, r.theirs, r.onlyTheirs))...)
}

// gitleaksLines returns the indexes of the lines in which gitleaks finds something, and whether by its shape. It is nil without gitleaks.
func gitleaksLines(b *bench, s *site, lines []string) (map[int]bool, error) {
	peer := b.peer("gitleaks")
	if peer == "" {
		return nil, nil
	}
	if err := s.write("tokens/tokens.txt", strings.Join(lines, "\n\n")+"\n"); err != nil {
		return nil, err
	}
	out, err := s.job(peer, "dir", "--no-banner", "--exit-code", "0", "--report-format", "json", "--report-path", "-", "tokens").run(0)
	if err != nil {
		return nil, err
	}
	var findings []struct {
		StartLine int
		RuleID    string
	}
	found := map[int]bool{}
	err = json.Unmarshal(out.stdout, &findings)
	for _, f := range findings {
		found[f.StartLine/2] = found[f.StartLine/2] || f.RuleID != "generic-api-key"
	}
	return found, err
}

func secretSpeed(b *bench, _ *site) error {
	size := b.scale(50 << 20)
	source, err := goSource(size)
	if err != nil {
		return err
	}
	random := make([]byte, size/4*3)
	_, _ = rand.NewChaCha8([32]byte{}).Read(random) // It never fails.
	var lockfile strings.Builder
	for chunk := range slices.Chunk(random[:size/3], 64) {
		fmt.Fprintf(&lockfile, "    \"node_modules/js-tokens\": {\n      \"resolved\": \"https://registry.example.com/js-tokens/-/js-tokens-4.0.0.tgz\",\n      \"integrity\": \"sha512-%s\"\n    },\n", base64.StdEncoding.EncodeToString(chunk))
	}
	rows := [][]string{{"Text", "Size", "Speed", "Certain", "Redacted only"}}
	for _, corpus := range [][2]string{{"Go's source, with its test keys", source}, {"A lockfile", lockfile.String()}, {"Base64", base64.StdEncoding.EncodeToString(random)}} {
		var took times
		var found []secret.Match
		for range 5 {
			start := time.Now()
			found = secret.Find(corpus[1])
			took = append(took, time.Since(start))
		}
		all, megabytes := len(found), float64(len(corpus[1]))/1e6
		certain := len(slices.DeleteFunc(found, func(m secret.Match) bool { return !m.Certain }))
		rows = append(rows, []string{corpus[0], fmt.Sprintf("%.0f MB", megabytes), fmt.Sprintf("%.0f MB/s", megabytes/took.p50().Seconds()), strconv.Itoa(certain), strconv.Itoa(all - certain)})
	}
	table(rows...)
	return nil
}

func goSource(size int) (string, error) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return "", err
	}
	var all strings.Builder
	err = filepath.WalkDir(filepath.Join(strings.TrimSpace(string(root)), "src")+"/", func(path string, _ fs.DirEntry, err error) error {
		if err == nil && filepath.Ext(path) == ".go" && all.Len() < size {
			var data []byte
			data, err = os.ReadFile(path)
			all.Write(data)
		}
		return err
	})
	return all.String(), err
}

// secretOptions compares the defaults with every option on, over the -commands.
func secretOptions(b *bench, plain *site) error {
	commands, err := b.shellCommands()
	if err != nil {
		return err
	}
	strict, err := b.newSite()
	if err != nil {
		return err
	}
	if err := strict.write("../.config/hookwright/policy.yaml", allSecretOptions); err != nil {
		return err
	}
	program, err := b.program("cmd/hookwright-hook")
	if err != nil {
		return err
	}
	yardstick, err := b.program("bench/decodeonly")
	if err != nil {
		return err
	}
	samples, err := interleave(b.scale(2000), plain.hookJob(commands, yardstick), plain.hookJob(commands, program), strict.hookJob(commands, program))
	if err != nil {
		return err
	}
	rows := [][]string{{"Policy", "Commands", "Stopped", "p50", "Ratio to decoding only"}}
	for i, s := range []*site{plain, strict} {
		stopped, err := countStops(s, commands)
		if err != nil {
			return err
		}
		rows = append(rows, []string{[]string{"Defaults", "Every secrets option"}[i], strconv.Itoa(len(commands)), strconv.Itoa(stopped), ms(samples[i+1].p50()), ratio(samples[i+1].p50(), samples[0].p50())})
	}
	table(rows...)
	return nil
}

func countStops(s *site, commands []string) (stopped int, err error) {
	env := func(name string) string { return map[string]string{"HOME": s.home}[name] }
	r := runner.Rehearsal{Policy: policy.Load(policy.Options{Env: env, Root: s.project, Afresh: true}), Env: env}
	for i, command := range commands {
		e, err := host.Claude().Decode(s.shellPayload(command, i), string(event.OnPreToolUse), env)
		if err != nil {
			return 0, err
		}
		if r.Decide(context.Background(), e).Outcome.Decision.Stops() {
			stopped++
		}
	}
	return stopped, r.Policy.Err()
}
