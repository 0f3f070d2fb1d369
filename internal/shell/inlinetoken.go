package shell

import "strings"

// token is a piece of inline Python, JavaScript, Ruby or Perl: a dotted name, a string or one other character.
type token struct {
	text     Word
	isString bool
	// placeholder is what opens one in a template string.
	placeholder string
}

func isNameByte(c byte) bool {
	return c == '_' || c == '.' || c == '$' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= 0x80
}

func tokenize(tokens []token, text string) ([]token, string) {
	const stretch = 4096
	for text != "" && len(tokens) < 4*stretch {
		c, length := text[0], 1
		switch {
		case c == '\n' && len(tokens) > stretch:
			return tokens, text
		case c == ' ' || c == '\t' || c == '\r' || c == '\n':
		case c == '#' || strings.HasPrefix(text, "//"):
			comment, _, _ := strings.Cut(text, "\n")
			length = len(comment)
		case strings.HasPrefix(text, "/*"):
			comment, _, _ := strings.Cut(text, "*/")
			length = len(comment)
		case c == '\'' || c == '"' || c == '`':
			literal := token{isString: true}
			if literal.text, length = stringLiteral(text); c == '`' {
				literal.placeholder = "${"
			}
			if last := len(tokens) - 1; last >= 0 && !tokens[last].isString && tokens[last].text.In("f r b rb fr") {
				if tokens[last].text.Contains("f") {
					literal.placeholder = "{"
				}
				tokens = tokens[:last]
			}
			tokens = append(tokens, literal)
		default:
			for isNameByte(c) && length < len(text) && isNameByte(text[length]) {
				length++
			}
			tokens = append(tokens, token{text: Word(text[:length])})
		}
		text = text[length:]
	}
	return tokens, text
}

func stringLiteral(text string) (value Word, length int) {
	quote := text[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(text, triple) {
		quote = triple
	}
	end := len(quote)
	for end < len(text) && !strings.HasPrefix(text[end:], quote) {
		if text[end] == '\\' {
			end++
		}
		end++
	}
	end = min(end, len(text))
	return decodeEscapes(Word(text[len(quote):end])), min(end+len(quote), len(text))
}
