package secret

import (
	"slices"
	"strings"
)

const (
	kindAssigned    = "secret"
	kindURLPassword = "url-password"
	kindAWSSecret   = "aws-secret-key"

	longestName, longestValue = 64, 4096
)

// A role is what a name says about its value.
type role int

const (
	ordinary role = iota
	key           // A secret if it is long and random.
	password      // People choose these, so less randomness will do.
)

var (
	passwordNames = [...]string{"password", "passwd", "passphrase", "pass", "pwd", "secret"}
	keyNames      = [...]string{"key", "token", "auth", "authorization", "credential", "credentials", "_pat", "key_base", "signature", "sig", "cookie"}
	// openNames end in one of the above, and name something that anyone may know.
	openNames = [...]string{
		"public", "pub", "publishable", "site", "cache", "idempotency", "primary", "foreign", "partition", "sort", "row", "object",
		"page", "next", "continuation", "csrf", "gpg", "host", "by",
	}
	// qualifiers may follow a secret's name, as in API_KEY_PROD. So may a number.
	qualifiers = [...]string{"prod", "production", "staging", "dev", "test", "live", "old", "new", "value", "b64", "base64"}
	schemes    = [...]string{"bearer ", "basic ", "token ", "bot ", "apikey "}
	digests    = [...]string{"sha1-", "sha256", "sha384", "sha512", "h1:", "md5"}
)

// findAssigned finds what only its place gives away: NAME=value, "name": "value", --name value, and user:password.
func findAssigned(text string, found []Match) []Match {
	for at := 1; at < len(text)-1; at++ {
		if !(equals | colon | dash).has(text[at]) {
			continue
		}
		var m Match
		switch {
		case text[at] == '-':
			if text[at-1] == ' ' {
				m = afterFlag(text, at)
			}
		case strings.HasPrefix(text[at:], "://"):
			m = inURL(text, at+len("://"))
		default:
			m = afterName(text, at)
		}
		if m.Kind != "" {
			found = append(found, m)
		}
		if m.Kind != "" || m.End > at+longestRetry {
			at = m.End - 1
		}
	}
	return found
}

// afterName judges the value after the = or : at i.
func afterName(text string, i int) Match {
	name, start := wordBefore(text, i, "?")
	if name == "value" { // As in {"name": "DB_PASSWORD", "value": "…"}.
		name, _ = wordBefore(text, start, ",\r\n")
	}
	r := roleOf(name)
	if r == ordinary {
		return Match{}
	}
	if i++; text[i] == '=' && text[i-1] == ':' || text[i] == '>' {
		i++
	}
	return valueAt(text, i, name, r)
}

// wordBefore returns the word that only padding and the bytes in gap part from i, and where it starts.
func wordBefore(text string, i int, gap string) (name string, start int) {
	end := i
	for end > 0 && i-end < 32 && (isPadding(text[end-1]) || !alnum.has(text[end-1]) && strings.IndexByte(gap, text[end-1]) >= 0) {
		end--
	}
	start = urlSafe.start(text, end, longestName)
	return text[start:end], start
}

func isPadding(c byte) bool {
	return c == ' ' || c == '\t' || c == '"' || c == '\'' || c == '\\' || c == ']'
}

// isAnnounced reports whether a long word is random and follows a secret's name with no = or : between, as in
// `password X`, `Bearer X` and <token>X</token>.
func isAnnounced(text string, start, end int) bool {
	name, _ := wordBefore(text, start, ">")
	bearer := strings.EqualFold(name, "bearer")
	if !bearer && roleOf(name) == ordinary {
		return false
	}
	// After a plain "key" or "signature" in a sentence, hexadecimal digits are a hash or an id.
	value := text[start:end]
	return key.fits(value) && anyBase64.all(value) && (bearer || strings.Contains(name, "_") || !uuid.all(value))
}

// afterFlag judges the argument of the flag at i.
func afterFlag(text string, i int) Match {
	end := urlSafe.end(text[:min(len(text), i+longestName)], i)
	flag := text[i:end]
	if flag == "-u" || flag == "--user" || strings.HasPrefix(flag, "-u") && colon.at(text, end) {
		user := end
		for user < min(len(text), end+2) && (isPadding(text[user]) || text[user] == '=') {
			user++
		}
		if n := strings.IndexAny(text[user:min(len(text), user+longestName)], ": "); n >= 0 && text[user+n] == ':' {
			return valueAt(text, user+n+1, flag, password)
		}
	}
	if strings.HasPrefix(flag, "-p") || flag == "-a" || flag == "-b" || flag == "--body" {
		if m := afterShortFlag(text, i, flag); m.Kind != "" {
			return m
		}
	}
	if r := roleOf(flag); r != ordinary && end < len(text) && text[end] == ' ' {
		return valueAt(text, end, flag, r)
	}
	return Match{}
}

// passwordFlags holds the flags that take a password only in certain commands. A flag that ends in * has it attached.
var passwordFlags = [...]struct{ command, flag string }{
	{"mysql", "-p*"}, {"mariadb", "-p*"}, {"sshpass", "-p*"}, {"sshpass", "-p"}, {" login", "-p"}, {"mongo", "-p"},
	{"redis-cli", "-a"}, {"secret set", "-b"}, {"secret set", "--body"},
}

func afterShortFlag(text string, i int, flag string) Match {
	value := i + len(flag)
	if flag[1] == 'p' && !strings.HasPrefix(text[i:], "-p ") {
		flag, value = "-p*", i+len("-p")
	}
	m := valueAt(text, value, flag, password)
	if m.Kind == "" {
		return Match{}
	}
	command := text[max(0, i-longestRetry):i]
	command = command[strings.LastIndexAny(command, "\n;|&")+1:]
	for _, known := range passwordFlags {
		if known.flag == flag && strings.Contains(command, known.command) {
			return m
		}
	}
	return Match{}
}

func roleOf(name string) role {
	// The shell and test runners use these three for other things.
	if len(name) < 3 || name == "PWD" || name == "OLDPWD" || name == "PASS" {
		return ordinary
	}
	name = unqualified(name)
	for _, ending := range passwordNames {
		if hasSuffixFold(name, ending) && !isOpen(name, ending) {
			return password
		}
	}
	for _, ending := range keyNames {
		if hasSuffixFold(name, ending) && !isOpen(name, ending) {
			return key
		}
	}
	return ordinary
}

func unqualified(name string) string {
	last := alnum.start(name, len(name), len("production"))
	if last < 2 || name[last-1] != '_' {
		return name
	}
	for _, qualifier := range qualifiers {
		if len(name)-last == len(qualifier) && hasSuffixFold(name, qualifier) {
			return name[:last-1]
		}
	}
	if digit.all(name[last:]) {
		return name[:last-1]
	}
	return name
}

func isOpen(name, ending string) bool {
	rest := strings.TrimRight(name[:len(name)-len(ending)], "_-")
	for _, open := range openNames {
		if hasSuffixFold(rest, open) {
			return true
		}
	}
	return false
}

// valueAt judges the value that starts at i, after any spaces and quotes.
func valueAt(text string, i int, name string, r role) Match {
	for from := i; i < len(text) && i-from < 32 && (isPadding(text[i]) && (text[i] != '\\' || !alnum.at(text, i+1)) || text[i] == '`'); {
		i++
	}
	quote := text[i-1]
	for _, scheme := range schemes {
		if hasPrefixFold(text[i:], scheme) {
			i, quote = i+len(scheme), 0
		}
	}
	end, limit := i, min(len(text), i+longestValue)
	for end < limit && !boundary.has(text[end]) {
		end++
	}
	if r == password && (quote == '"' || quote == '\'') {
		if n := strings.IndexAny(text[i:min(len(text), i+128)], "\"' \\\n"); n >= 0 && text[i+n] == quote {
			end = i + n
		}
	}
	value := text[i:end]
	switch {
	case len(value) == 40 && base64.all(value) && (hasSuffixFold(name, "secret_access_key") || hasSuffixFold(name, "SecretAccessKey")) && !isPlaceholder(value):
		return Match{Start: i, End: end, Kind: kindAWSSecret, Certain: true}
	case r.fits(value):
		return Match{Start: i, End: end, Kind: kindAssigned}
	}
	return Match{End: end}
}

func isAssigned(name, value string) bool { return roleOf(name).fits(value) }

func (r role) fits(value string) bool {
	switch {
	case r == ordinary, len(value) < 8, len(value) > longestValue, isReference(value), isDigest(value):
		return false
	case r == key:
		return len(value) >= 16 && tokenByte.all(value) && isKeyLike(value) && !isPlaceholder(value)
	}
	return !strings.ContainsAny(value, " \n") && (isPasswordLike(value) || len(value) >= 16 && isKeyLike(value)) && !isPlaceholder(value)
}

func isKeyLike(value string) bool {
	if len(value) >= 24 && alnum.all(value) && isMixedCase(value) {
		return true
	}
	if classesOf(value)&digit == 0 {
		return classChanges(value)*4 >= len(value) && len(value) >= 24
	}
	return isRandom(value) || len(value) >= 32 && anyHex.all(value) && !digit.all(value)
}

func isPasswordLike(value string) bool {
	has := classesOf(value)
	return has&digit != 0 && has&letter != 0 && (classChanges(value) >= 3 || !tokenByte.all(value))
}

// isReference recognises a variable, a template, a path, a URL or a piece of code in a value's place.
func isReference(value string) bool {
	if strings.IndexByte("$%{[(<*@", value[0]) >= 0 || isVersion(value) || strings.Contains(value, "${") || strings.Contains(value, "://") {
		return true
	}
	if name := (word | dot).end(value, 0); name > 0 && name < len(value) && (value[name] == '(' || value[name] == '[') {
		return classChanges(value[:name])*3 < name
	}
	return strings.ContainsAny(value, "./") && classChanges(value)*4 < len(value) && tokenByte.all(value)
}

// isVersion recognises what a manifest has beside a package whose name ends like a secret's.
func isVersion(value string) bool {
	value = strings.TrimLeft(value, "^~=v")
	major := digit.end(value, 0)
	return major > 0 && major < 5 && dot.at(value, major) && digit.at(value, major+1)
}

func isDigest(value string) bool {
	for _, digest := range digests {
		if hasPrefixFold(value, digest) {
			return true
		}
	}
	return false
}

// inURL judges the user and password of the URL whose authority starts at i.
func inURL(text string, i int) Match {
	authority := text[i:min(len(text), i+512)]
	at := strings.IndexByte(authority, '@')
	if at < 0 {
		return Match{}
	}
	// A generated password may hold a slash that nobody escaped. It cannot be taken for a port and a path.
	if before, _, slashed := strings.Cut(authority[:at], "/"); slashed {
		_, port, _ := strings.Cut(before, ":")
		if value := authority[len(before)-len(port) : at]; digit.all(port) || len(value) < 16 || !base64.all(value) || !isKeyLike(value) {
			return Match{}
		}
	}
	if n := strings.IndexByte(authority[at:], '/'); n >= 0 {
		authority = authority[:at+n]
	}
	if n := strings.IndexAny(authority, " \t\r\n\"'`<>\\"); n >= 0 {
		authority = authority[:n]
	}
	if at = strings.LastIndexByte(authority, '@'); at < 0 {
		return Match{}
	}
	user, value, hasPassword := strings.Cut(authority[:at], ":")
	if !hasPassword || value == "" {
		if key.fits(user) {
			return Match{Start: i, End: i + len(user), Kind: kindURLPassword}
		}
		return Match{}
	}
	if value == user || strings.IndexByte("${[<*", value[0]) >= 0 || value[0] == '%' && len(value) < 3 || strings.Contains(value, "${") ||
		isPatterned(value) || hasStandIn(value) || namesPassword(value) {
		return Match{}
	}
	host := authority[at+1:]
	chosen := isWords(value) || roleOf(value) != ordinary && classChanges(value) < 3
	certain := len(value) >= 8 && !chosen && (isPasswordLike(value) || isRandom(value)) && isPublic(host[:dotted.end(host, 0)])
	return Match{Start: i + len(user) + 1, End: i + at, Kind: kindURLPassword, Certain: certain}
}

// namesPassword recognises the word that a sample has in a password's place: password, my_secret or DB_PASS.
func namesPassword(value string) bool {
	if (upper | underscore).all(value) {
		return roleOf(strings.ToLower(value)) != ordinary
	}
	for _, owner := range [...]string{"my", "db", "the", "user", "access", "api"} {
		if hasPrefixFold(value, owner) {
			value = strings.TrimLeft(strings.TrimPrefix(value[len(owner):], "%20"), "_-")
		}
	}
	is := func(name string) bool { return strings.EqualFold(name, value) }
	return slices.ContainsFunc(passwordNames[:], is) || slices.ContainsFunc(keyNames[:], is)
}

// isPublic reports whether a host is neither this machine, a container's short name, nor reserved for examples.
func isPublic(host string) bool {
	for _, ending := range [...]string{".localhost", ".test", ".invalid", ".example", "host.docker.internal"} {
		if hasSuffixFold(host, ending) {
			return false
		}
	}
	return strings.Contains(host, ".") && !strings.HasPrefix(host, "127.") && host != "0.0.0.0"
}
