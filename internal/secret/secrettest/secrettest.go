// Package secrettest makes up tokens for tests and benchmarks, so that none has to be committed. They have
// providers' shapes and open nothing.
package secrettest

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"math/rand/v2"
	"regexp/syntax"
	"strings"
)

// GitHub returns a new token with the shape of a GitHub personal access token.
func GitHub() string { return Generate(`ghp_[A-Za-z0-9]{36}`) }

// PrivateKey returns a new private key in PEM form.
func PrivateKey() string {
	_, key, _ := ed25519.GenerateKey(nil) // The system's random source does not fail.
	der, _ := x509.MarshalPKCS8PrivateKey(key)
	return string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}))
}

// Generate returns random text that matches a regular expression of literals, classes, counts and alternatives.
func Generate(pattern string) string {
	re, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		panic(err)
	}
	var b strings.Builder
	generate(&b, re)
	return b.String()
}

func generate(b *strings.Builder, re *syntax.Regexp) {
	switch re.Op {
	case syntax.OpLiteral:
		b.WriteString(string(re.Rune))
	case syntax.OpCharClass:
		var members []rune
		for i := 0; i < len(re.Rune); i += 2 {
			for r := re.Rune[i]; r <= re.Rune[i+1]; r++ {
				members = append(members, r)
			}
		}
		b.WriteRune(members[rand.N(len(members))])
	case syntax.OpRepeat:
		for range re.Min + rand.N(re.Max-re.Min+1) {
			generate(b, re.Sub[0])
		}
	case syntax.OpAlternate:
		generate(b, re.Sub[rand.N(len(re.Sub))])
	default:
		for _, sub := range re.Sub {
			generate(b, sub)
		}
	}
}
