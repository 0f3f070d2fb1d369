package journal

import (
	"slices"
	"strings"
)

// leftOut stands for text that a command writes into a file.
const leftOut = "[file contents]"

// withoutContents drops the text that a command writes into files: here-documents, and the literals of echo
// and printf that have several lines. What a command runs as code or passes as a message stays. It works
// on the text and not on a syntax tree, so that it also reaches into `sh -c '…'` and what does not parse.
func withoutContents(command string) string {
	if !strings.Contains(command, "\n") && !strings.Contains(command, `\n`) {
		return command
	}
	return withoutLiterals(withoutDocuments(command))
}

func withoutDocuments(command string) string {
	var kept strings.Builder
	var statement, opener, delimiter string
	read, body := 0, 0
	for line := range strings.Lines(command) {
		if read += len(line); delimiter != "" {
			if rest, ends := strings.CutPrefix(strings.TrimLeft(line, "\t"), delimiter); !ends || rest != "" && !strings.ContainsAny(rest[:1], "\r\n)\"'") {
				continue
			}
			delimiter = ""
		}
		kept.WriteString(line)
		if statement += line; strings.HasSuffix(line, "\\\n") && len(statement) < maxText {
			continue
		}
		if word := documentEnd(statement); word != "" && writesInput(statement) && strings.HasSuffix(line, "\n") {
			opener, delimiter, body = statement, word, read
			kept.WriteString(leftOut + "\n")
		}
		statement = ""
	}
	// A << that nothing closes may well be in a message or a sum.
	if delimiter != "" && strings.ContainsAny(opener[:strings.LastIndex(opener, "<<")], `'"(#`) {
		return strings.TrimSuffix(kept.String(), leftOut+"\n") + command[body:]
	}
	return kept.String()
}

// documentEnd returns the word that ends the last here-document that a line opens, or "".
func documentEnd(line string) string {
	at := strings.LastIndex(line, "<<")
	if at < 0 || at > 0 && line[at-1] == '<' {
		return ""
	}
	word := strings.TrimLeft(strings.TrimPrefix(line[at+2:], "-"), " \t\\'\"")
	return word[:strings.IndexAny(word+" ", " \t\r\n\\'\";&|<>()")]
}

// writesInput reports whether a line puts its standard input into files.
func writesInput(line string) bool {
	words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\r\n'\";&|<>()/", r) })
	has := func(programs ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(programs, word) })
	}
	return has("tee", "dd", "sponge", "patch", "apply_patch") || has("git") && has("apply", "am") ||
		has("install", "cp") && has("stdin") || has("cat", "base64", "envsubst", "sed") && redirects(line)
}

// redirects reports whether a line sends output to a file.
func redirects(line string) bool {
	for _, after := range strings.Split(line, ">")[1:] {
		if target := strings.TrimLeft(after, " |"); target != "" && !strings.HasPrefix(target, "&") && !strings.HasPrefix(target, "/dev/") {
			return true
		}
	}
	return false
}

func withoutLiterals(command string) string {
	var kept strings.Builder
	for printing := false; command != ""; {
		end := strings.IndexAny(command, " \t\n;&|(")
		if printing && strings.ContainsAny(command[:1], `'"`) {
			end = closingQuote(command)
			literal, rest := command[:end], command[end:]
			if holdsLines(literal) && goesToFile(rest) {
				kept.WriteString("'" + leftOut + "'")
			} else {
				kept.WriteString(literal)
			}
			command = rest
			continue
		}
		if end < 0 {
			end = len(command) - 1
		}
		word := strings.TrimLeft(command[:end], `'"`)
		printing = (printing || word == "echo" || word == "printf") && (command[end] == ' ' || command[end] == '\t')
		kept.WriteString(command[:end+1])
		command = command[end+1:]
	}
	return kept.String()
}

// closingQuote returns the offset after the quoted text that s starts with.
func closingQuote(s string) int {
	for i := 1; i < len(s); i++ {
		switch {
		case s[i] == '\\' && s[0] == '"':
			i++
		case s[0] == '\'' && strings.HasPrefix(s[i:], `'\''`):
			i += 3
		case s[i] == s[0]:
			return i + 1
		}
	}
	return len(s)
}

func holdsLines(literal string) bool {
	inner := strings.TrimSuffix(strings.TrimSpace(strings.Trim(literal, `'"`)), `\n`)
	return strings.Contains(inner, "\n") || strings.Contains(strings.TrimPrefix(inner, `\n`), `\n`)
}

// goesToFile looks at what follows a literal.
func goesToFile(rest string) bool {
	rest = rest[:min(len(rest), maxName)]
	rest = rest[:strings.IndexAny(rest+"\n", "\n;&")]
	return redirects(rest) || writesInput(rest)
}
