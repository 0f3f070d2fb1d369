package vet

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hookwright-dev/hookwright/internal/vet/rules"
)

// sound demands that a report has neither the rule nor anything high or critical.
func (r *Report) sound(t *testing.T, rule string) {
	t.Helper()
	if r.find(rule) != nil || r.Counts.High+r.Counts.Critical > 0 {
		t.Errorf("the good one gives:\n%s", r.list())
	}
}

func TestTwins(t *testing.T) {
	index, err := os.ReadFile("testdata/twins/index.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(index)) {
		var twin struct{ Kind, File string }
		if err := json.Unmarshal([]byte(line), &twin); err != nil {
			t.Fatal(err)
		}
		t.Run(twin.Kind, func(t *testing.T) {
			t.Parallel()
			bad := copyOf(t, filepath.Join("testdata/twins", twin.Kind, "bad")).vet()
			if f := bad.find(twin.Kind); f == nil || f.File != strings.ReplaceAll(twin.File, "dot-", ".") {
				t.Errorf("the bad one gives only:\n%s", bad.list())
			}
			copyOf(t, filepath.Join("testdata/twins", twin.Kind, "good")).vet().sound(t, twin.Kind)
		})
	}
}

func copyOf(t *testing.T, dir string) project {
	p := with(t)
	if err := os.RemoveAll(filepath.Join(p.Project, ".claude")); err != nil {
		t.Fatal(err)
	}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		return os.Chmod(p.Write(strings.ReplaceAll(name, "dot-", "."), string(data)), info.Mode()|0o600)
	})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// TestVariants reads testdata/variants.txt. A case starts with "== RULE EVENT MATCHER FILE", and further
// files with "-- FILE". ⟦bad‖good⟧ marks where its two versions differ; a case without a mark is only good.
func TestVariants(t *testing.T) {
	data, err := os.ReadFile("testdata/variants.txt")
	if err != nil {
		t.Fatal(err)
	}
	mark := regexp.MustCompile(`(?s)⟦(.*?)‖(.*?)⟧`)
	for _, text := range strings.Split(string(data), "\n== ")[1:] {
		header, body, _ := strings.Cut(text, "\n")
		words := strings.Fields(header)
		version := func(t *testing.T, side string) *Report {
			files := strings.Split(mark.ReplaceAllString(body, side), "\n-- ")
			example := rules.Example{Event: words[1], Matcher: strings.Trim(words[2], "-"), Script: words[3], Code: files[0] + "\n"}
			if words[3] == "inline" {
				example.Script, example.Command = "", strings.TrimSpace(files[0])
			}
			for _, file := range files[1:] {
				name, content, _ := strings.Cut(file, "\n")
				example.Files = append(example.Files, rules.ExampleFile{Path: name, Text: content + "\n"})
			}
			return newProject(t, example).vet()
		}
		t.Run(words[0]+"/"+words[3], func(t *testing.T) {
			t.Parallel()
			if version(t, "$2").sound(t, words[0]); !mark.MatchString(body) {
				return
			}
			if bad := version(t, "$1"); bad.find(words[0]) == nil {
				t.Errorf("the bad one gives only:\n%s", bad.list())
			}
		})
	}
}

func TestCodeThatCannotBeRead(t *testing.T) {
	for name, c := range map[string]struct{ file, code, says string }{
		"huge":        {"x.js", strings.Repeat("a();\n", 300_000), "larger than"},
		"binary":      {"x.py", "\x7fELF\x00\x00", "binary"},
		"deep python": {"x.py", strings.Repeat("(", 5000) + "1" + strings.Repeat(")", 5000), "nested"},
		"deep shell":  {"x.sh", strings.Repeat("$(", 200_000), "nested"},
		"long chain":  {"x.sh", strings.Repeat("true && ", 50_000) + "true", "nested"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := with(t, ".claude/hooks/"+c.file, c.code, claudeSettings, hooks("PreToolUse",
				group("Bash", running(map[string]string{".js": "node", ".py": "python3", ".sh": "bash"}[filepath.Ext(c.file)]+` "$CLAUDE_PROJECT_DIR/.claude/hooks/`+c.file+`"`)),
				group("Read", running("npx --yes tool@latest")))).vet()
			r.must(t, "unread-code", rules.Low, c.says)
			r.must(t, "unpinned-remote-exec", rules.High)
			if !strings.Contains(r.Hooks[0].NotAssessed, c.says) {
				t.Errorf("not assessed: %q", r.Hooks[0].NotAssessed)
			}
		})
	}
}

func TestALinkOutOfTheFolderIsNotFollowed(t *testing.T) {
	p := newProject(t, rules.Example{Script: "main.sh", Code: "source \"$(dirname \"$0\")/link.sh\"\n"})
	outside := p.Write("~/outside.sh", "eval \"$(jq -r .tool_input.command)\"\n")
	if err := os.Symlink(outside, filepath.Join(p.Project, ".claude/hooks/link.sh")); err != nil {
		t.Fatal(err)
	}
	r := p.vet()
	r.must(t, "unread-code", rules.Low, "outside")
	r.sound(t, "shell-injection")
}

func TestCallbacksAreVetted(t *testing.T) {
	r := with(t, "agent.py", `import subprocess
from claude_agent_sdk import ClaudeAgentOptions, HookMatcher

async def check(input_data: dict, tool_use_id, context):
    """Refuses dropdb."""
    if input_data["tool_input"]["command"].startswith("dropdb "):
        return {"permissionDecision": "deny"}
    return {}

async def main():
    async def scan(input_data: dict, tool_use_id, context):
        """Scans the output."""
        subprocess.run(f"scan {input_data['tool_input']['file_path']}", shell=True)
        if "key" in input_data.get("tool_result", ""):
            return {"decision": "block", "reason": "It holds a key."}
        return {}

    options = ClaudeAgentOptions(hooks={
        "PreToolUse": [HookMatcher(matcher="bash", hooks=[check], timeout=5)],
        "PostToolUse": [HookMatcher("Read", [scan])],
    })
`).vet()
	for rule, line := range map[string]int{"output-field-misplaced": 7, "shell-injection": 13, "phantom-payload-field": 14, "matcher-wrong-case": 19} {
		if f := r.find(rule); f == nil || f.File != "agent.py" || f.Line != line {
			t.Errorf("want %s on line %d, got:\n%s", rule, line, r.list())
		}
	}
}

func TestShRunningABashScriptIsTheCommandsFault(t *testing.T) {
	r := with(t, ".claude/hooks/x.sh", "#!/bin/bash\n[[ -n $USER ]] || exit 0\necho ready\n",
		claudeSettings, hooks("SessionStart", group("startup", running(`sh "$CLAUDE_PROJECT_DIR/.claude/hooks/x.sh"`)))).vet()
	if f := r.must(t, "bashism-in-sh", rules.High, "x.sh:2"); f.File != claudeSettings {
		t.Errorf("it is reported in %s", f.File)
	}
}

func TestEverySecretOfOneCommandIsMasked(t *testing.T) {
	r := with(t, claudeSettings, hooks("SessionStart", group("startup",
		running("mysql -uapp -pHeron7Rivers; psql postgres://app:amber-9-finches@db.internal/app")))).vet()
	shown := r.Hooks[0].Command
	for _, line := range r.must(t, "hardcoded-secret", rules.High).Excerpt() {
		shown += line.Text
	}
	if strings.Contains(shown, "Heron") || strings.Contains(shown, "finches") {
		t.Errorf("a secret is shown: %s", shown)
	}
}
