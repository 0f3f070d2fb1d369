package secret

import "strings"

// standIns are words that people put where a token would be. The last opens the signature of jwt.io's sample.
var standIns = [...]string{
	"example", "placeholder", "redacted", "changeme", "notareal", "xxxxxxxx", "1234567890", "0123456789", "abcdefghij",
	"your", "fake", "dummy", "sample", "insert", "replace", "sflkxwrjsmekkf2qt4",
}

// isPlaceholder reports whether value was typed by a person to stand for a secret.
func isPlaceholder(value string) bool {
	return isPatterned(value) || isWords(value) || hasStandIn(value[:min(len(value), 256)])
}

// isPatterned recognises values such as xxxx, 0000, abcd1234 and deadbeefdeadbeef.
func isPatterned(value string) bool {
	steps := 0
	for i := 1; i < len(value); i++ {
		if value[i]-value[i-1] <= 1 {
			steps++
		}
	}
	if steps*5 > len(value)*3 {
		return true
	}
	for period := 2; period <= 10 && 2*period <= len(value); period++ {
		if value[period:] == value[:len(value)-period] {
			return true
		}
	}
	return false
}

// isWords recognises values such as my-api-key-goes-here and Release_Notes_2024.
func isWords(value string) bool {
	words := 0
	for at := 0; at < len(value); at++ {
		end := alnum.end(value, at)
		switch piece := value[at:end]; {
		case digit.all(piece):
		case len(piece) > 14:
			return false
		case upper.all(piece), letter.has(piece[0]) && digit.all(piece[lower.end(piece, 1):]):
			words++
		default:
			return false
		}
		at = end
	}
	return words > 1
}

func hasStandIn(value string) bool {
	for at := range len(value) {
		first := value[at] | 0x20
		for _, standIn := range standIns {
			// A short word turns up in random text now and then, so it counts only at the start of a word.
			if standIn[0] == first && hasPrefixFold(value[at:], standIn) && (len(standIn) > 6 || !alnum.at(value, at-1)) {
				return true
			}
		}
	}
	return false
}

// isRandom reports whether value changes between digits, small letters and capitals more often than names do.
func isRandom(value string) bool { return classChanges(value)*5 >= len(value) }

// isMixedCase reports whether capitals and small letters each make up a quarter of value, as they do in no name.
func isMixedCase(value string) bool {
	capitals, small := 0, 0
	for i := range len(value) {
		if upper.has(value[i]) {
			capitals++
		} else if lower.has(value[i]) {
			small++
		}
	}
	return min(capitals, small)*4 >= len(value) && classChanges(value) >= 3
}

// classChanges leaves out the change from a capital to a small letter, which every capitalised word has.
func classChanges(value string) (n int) {
	for i := 1; i < len(value); i++ {
		a, b := classes[value[i-1]], classes[value[i]]
		if a&digit != 0 && b&letter != 0 || a&letter != 0 && b&digit != 0 || a&lower != 0 && b&upper != 0 {
			n++
		}
	}
	return n
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

func hasSuffixFold(s, suffix string) bool {
	return len(s) >= len(suffix) && s[len(s)-1]|0x20 == suffix[len(suffix)-1]|0x20 && strings.EqualFold(s[len(s)-len(suffix):], suffix)
}
