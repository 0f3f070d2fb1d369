package rules

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/hookwright-dev/hookwright/internal/host"
	"github.com/hookwright-dev/hookwright/internal/shell"
)

const gitRoot = "git rev-parse --show-toplevel"

var unquotedPathVar = Rule{
	ID: "unquoted-path-var", Severity: Medium, Aspect: Robustness, Deduction: 2, Fixable: true,
	Summary:     "A variable that holds the project's or the plugin's folder is used without quotes, or in quotes where the host adds its own.",
	Consequence: "If that path has a space, it splits and the script is not found.",
	Fix:         `Put the path in double quotes. The form "${NAME}/…" works on every host.`,
	Bad:         Example{Command: "$CLAUDE_PROJECT_DIR/.claude/hooks/guard.sh"},
	Hook: func(h *Hook, report Report) {
		if unquotedInScripts(h, report); !strings.Contains(h.Command, "$") {
			return
		}
		var edits []splice
		var fault string
		for _, word := range h.words() {
			if more, why := h.quoteRoots(word); more != nil {
				edits, fault = append(edits, more...), cmp.Or(fault, why)
			}
		}
		if edits == nil {
			return
		}
		found := report(h.Place(), "%s", fault)
		found.Advise("Write %s.", edits[0].text).Repair = h.spliceCommand(edits)
		if len(h.Targets) > 0 {
			found.So("If that path has a space, the file is not found: %s.", lowerFirst(h.whenNotFound(h.Targets[0])))
		}
	},
}

// quoteRoots returns the edits that let a word's root variables hold a space, and what is wrong without them.
func (h *Hook) quoteRoots(word *syntax.Word) (edits []splice, fault string) {
	for _, part := range word.Parts {
		if quotes, ok := part.(*syntax.DblQuoted); ok {
			for _, inner := range quotes.Parts {
				if h.hostQuotes(inner) {
					name := h.spelling(inner)
					edits, fault = append(edits, h.replace(inner, "${"+name[1:]+"}")), h.Host.Title+" quotes "+name+" itself, so here it is quoted twice"
				}
			}
		}
		if !h.isRootExpansion(part) || h.hostQuotes(part) {
			continue
		}
		if fault = h.spelling(part) + " is not quoted"; !slices.ContainsFunc(word.Parts, needsNoQuotes) {
			return []splice{h.replace(word, `"`+h.spelling(word)+`"`)}, fault
		}
		edits = append(edits, h.replace(part, `"`+h.spelling(part)+`"`))
	}
	return edits, fault
}

func (h *Hook) hostQuotes(part syntax.WordPart) bool {
	variable, ok := part.(*syntax.ParamExp)
	return ok && variable.Short && h.Host.Loading().QuotesRoot && h.anchorOf(variable.Param.Value) == ProjectRoot
}

// needsNoQuotes reports whether quotes around the whole word would change this part's meaning.
func needsNoQuotes(part syntax.WordPart) bool {
	switch part := part.(type) {
	case *syntax.Lit:
		return strings.ContainsAny(part.Value, `*?[{\~`)
	case *syntax.ParamExp, *syntax.CmdSubst:
		return false
	}
	return true
}

func (h *Hook) isRootExpansion(part syntax.WordPart) bool {
	switch part := part.(type) {
	case *syntax.ParamExp:
		return part.Param != nil && slices.Contains([]Anchor{ProjectRoot, PluginRoot}, h.anchorOf(part.Param.Value))
	case *syntax.CmdSubst:
		return strings.HasPrefix(h.spelling(part), "$("+gitRoot)
	}
	return false
}

// words returns the words of the command that the shell splits: programs and arguments, but not text to print.
func (h *Hook) words() []*syntax.Word {
	// Only a line that the bounded analysis got through is safe to parse again.
	if h.Exec || h.PowerShell || len(h.Invocations) == 0 || strings.Count(h.Command, "(")+strings.Count(h.Command, "{") > 10_000 {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(h.Command), "")
	if err != nil {
		return nil
	}
	var words []*syntax.Word
	for node := range syntax.Preorder(file) {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 && call.Args[0].Lit() != "echo" {
			words = append(words, call.Args...)
		}
	}
	return words
}

func (h *Hook) spelling(n syntax.Node) string { return h.Command[n.Pos().Offset():n.End().Offset()] }

// splice replaces a span of a command.
type splice struct {
	start, end uint
	text       string
}

func (h *Hook) replace(n syntax.Node, text string) splice {
	return splice{n.Pos().Offset(), n.End().Offset(), text}
}

// spliceCommand leaves out an edit that lies inside an earlier one.
func (h *Hook) spliceCommand(edits []splice) *Repair {
	if edits == nil {
		return nil
	}
	slices.SortFunc(edits, func(a, b splice) int { return int(a.start) - int(b.start) })
	var b strings.Builder
	var done uint
	for _, e := range edits {
		if e.start >= done {
			b.WriteString(h.Command[done:e.start] + e.text)
			done = e.end
		}
	}
	return h.Config.setString(h.CommandNode(), b.String()+h.Command[done:])
}

// anchored returns a path from the hook's root as its command should spell it.
func (h *Hook) anchored(rest string) string {
	root := "$(" + gitRoot + ")"
	switch name := h.rootVar(); {
	case name != "" && h.Exec:
		return "${" + name + "}/" + rest
	case name != "" && (h.File.Scope == host.Plugin || h.Host.Loading().QuotesRoot):
		root = "${" + name + "}"
	case name != "":
		root = "$" + name
	case h.repository() != "":
		rest = path.Join(filepath.ToSlash(h.File.Root[len(h.repository()):]), rest)
		rest = strings.TrimPrefix(rest, "/")
	}
	return `"` + root + "/" + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`").Replace(rest) + `"`
}

// anchorWord replaces each mention of the target by its path from the root.
func (h *Hook) anchorWord(t Target, rest string) *Repair {
	written := t.Word.Text()
	if !t.Word.IsAbs() && path.Clean(written) != t.Rest {
		return nil // It follows a cd, which would stay relative.
	}
	if h.rootVar() == "" && h.repository() == "" {
		return nil // There is no root to start from.
	}
	if h.Exec {
		if i := slices.Index(h.Args, written); i >= 0 && h.rootVar() != "" {
			return h.Config.setString(h.Node.Get("args").Items[i], h.anchored(rest))
		} else if h.Command == written && h.rootVar() != "" {
			return h.Config.setString(h.CommandNode(), h.anchored(rest))
		}
	}
	var edits []splice
	for _, word := range h.words() {
		if strings.Trim(h.spelling(word), `"'`) == written {
			edits = append(edits, h.replace(word, h.anchored(rest)))
		}
	}
	return h.spliceCommand(edits)
}

var placeholderPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$?\{\{\s*[\w.]+\s*\}\}|\$\{workspace(?:Folder|Root)\}|%[A-Z_]{4,}%|<[A-Za-z_-]{4,}>/|__[A-Z]+(?:_[A-Z]+)*__|/(?:absolute/)?path/to/`)
})

// placeholder returns the first template marker in a path that the command runs.
func (h *Hook) placeholder() string {
	if !strings.ContainsAny(h.Command, "{%<") && !strings.Contains(h.Command, "__") && !strings.Contains(h.Command, "path/to/") && !h.Exec {
		return ""
	}
	line := strings.Join(append([]string{h.Command}, h.Args...), " ")
	for _, at := range placeholderPattern().FindAllStringIndex(line, 20) {
		marker := line[at[0]:at[1]]
		inPath := strings.HasSuffix(marker, "/") || strings.HasPrefix(line[at[1]:], "/") || strings.HasPrefix(line[at[1]:], `"/`)
		inCode := slices.ContainsFunc(h.Invocations, func(inv *shell.Invocation) bool { return strings.Contains(string(inv.Code), marker) })
		if inPath && !inCode && !strings.Contains(line[:at[0]], "echo ") {
			return strings.TrimSuffix(marker, "/")
		}
	}
	return ""
}

var unexpandedPlaceholder = Rule{
	ID: "unexpanded-placeholder", Severity: High, Aspect: Robustness, Deduction: 6, Breaks: true,
	Summary:     "A path holds a template marker, or a variable or ~ in a place where nothing expands it.",
	Consequence: "The program gets the literal text and finds no such file, so the hook does nothing.",
	Fix:         `Use the host's own variable in double quotes: "$CLAUDE_PROJECT_DIR/…". With args, only the ${NAME} form is replaced.`,
	Bad:         Example{Command: "{{PROJECT_ROOT}}/.claude/hooks/guard.sh"},
	Hook: func(h *Hook, report Report) {
		if marker := h.placeholder(); marker != "" {
			report(h.Place(), "%s does not replace %s", h.Host.Title, marker)
			return
		}
		for _, t := range h.Targets {
			if t.literalVariable() {
				first, _, _ := strings.Cut(t.Word.Text(), "/")
				report(h.Place(), "nothing expands %s here, because it is quoted or there is no shell", first).So("%s.", h.whenNotFound(t))
			}
		}
	},
}

func (t Target) literalVariable() bool { return t.Word.HasPrefix("$") || t.Word.HasPrefix("~/") }
