package main

import (
	"bytes"
	"fmt"
	"strings"
)

func benchGuard(b *bench) error {
	s, err := b.newSite()
	if err != nil {
		return err
	}
	runner, err := b.program("cmd/hookwright-hook")
	if err != nil {
		return err
	}
	heredoc := func(opening, line string) string {
		return opening + "\n" + strings.Repeat(line, 20_000_000/len(line)) + "EOF\n"
	}
	prose := heredoc("cat > notes.txt <<'EOF'", "A line of prose, with \"quotes\" and rm -rf / in it.\n")
	chain := func(link string) string {
		var commands []string
		for i := range 2000 {
			commands = append(commands, fmt.Sprintf(link, i))
		}
		return strings.Join(commands, " && ")
	}
	rows := [][]string{{"Command", "Verdict", "p50", "Peak memory"}}
	for _, c := range []struct {
		name, command string
		stops         bool
		rounds        int
	}{
		{"20 MB here-document, then `rm -rf ~`", prose + "rm -rf ~", true, 5},
		{"20 MB here-document, then `ls`", prose + "ls", false, 5},
		{"20 MB here-document with variables, then `ls`", heredoc("cat > run.sh <<EOF", "echo \"step $N of the build in $HOME\" >> build.log\n") + "ls", false, 5},
		{"20 MB of SQL fed to `psql`", heredoc("psql app <<'EOF'", "INSERT INTO notes (id, body) VALUES (1, 'DROP TABLE notes');\n"), false, 5},
		{"20 MB of Python fed to `python3`", heredoc("python3 - <<'EOF'", "total = total + compute(rows, 'name')\n"), false, 5},
		{"2,000 chained `echo`", chain("echo step %d"), false, 30},
		{"2,000 chained `git add`", chain("git add src/file%d.go"), false, 30},
		{"2,000 chained `rm -rf`", chain("rm -rf build/part%d"), false, 30},
		{"Two million nested `$(`", strings.Repeat("$(", 2_000_000) + "ls" + strings.Repeat(")", 2_000_000), true, 10},
		{"`git reset --hard` on a clean tree", "git reset --hard", false, 100},
	} {
		j := s.job(runner, "--host", "claude", "--event", "PreToolUse").with(s.shellPayload(c.command, 0))
		out, err := j.run(0)
		if err != nil {
			return err
		}
		verdict := "passes"
		if stopped := bytes.Contains(out.stdout, []byte("hookwright rule")); stopped != c.stops || !stopped && len(out.stdout) > 0 {
			return fmt.Errorf("%s: wrong answer %q", c.name, out.stdout)
		} else if stopped {
			verdict = "stopped"
		}
		samples, err := interleave(b.scale(c.rounds), j)
		if err != nil {
			return err
		}
		peak, err := b.peakMB(j, 1)
		if err != nil {
			return err
		}
		rows = append(rows, []string{c.name, verdict, ms(samples[0].p50()), fmt.Sprintf("%.0f MB", peak)})
	}
	table(rows...)
	return nil
}
