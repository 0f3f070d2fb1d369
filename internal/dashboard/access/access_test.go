package access

import (
	"crypto/x509"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hookwright-dev/hookwright/internal/testenv"
)

const (
	readToken = "read-0123456789abcdef"
	postToken = "post-0123456789abcdef"
)

func request(method, url string, headers ...string) *http.Request {
	r := httptest.NewRequest(method, url, nil)
	r.RemoteAddr = "127.0.0.1:50000"
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		r.Header.Set(name, value)
	}
	return r
}

func status(refusal *Refusal) int {
	if refusal == nil {
		return http.StatusOK
	}
	return refusal.Status
}

func TestSite(t *testing.T) {
	rules := Rules{Names: []string{"hooks.example.com"}, Certificate: &x509.Certificate{DNSNames: []string{"*.example.org"}}}
	const own = "http://127.0.0.1:8080/"
	for name, c := range map[string]struct {
		r    *http.Request
		want int
	}{
		"an address":             {request("GET", own), 200},
		"IPv6":                   {request("GET", "http://[::1]:8080/"), 200},
		"localhost":              {request("POST", "http://LocalHost:8080/events"), 200},
		"a given name":           {request("GET", "http://Hooks.example.com./"), 200},
		"the certificate's name": {request("GET", "https://hooks.example.org/"), 200},
		"a rebound name":         {request("GET", "http://other.example:8080/"), 403},
		"a look-alike name":      {request("GET", "http://localhost.other.example/"), 403},
		"our own page":           {request("POST", own, "Origin: http://127.0.0.1:8080"), 200},
		"another site":           {request("POST", own, "Origin: https://other.example"), 403},
		"another port":           {request("POST", own, "Origin: http://127.0.0.1:3000"), 403},
		"a sandboxed page":       {request("POST", own, "Origin: null"), 403},
		"embedded elsewhere":     {request("GET", own, "Sec-Fetch-Site: same-site", "Sec-Fetch-Dest: script"), 403},
		"framed elsewhere":       {request("GET", own, "Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: iframe"), 403},
		"a link from elsewhere":  {request("GET", own, "Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: document"), 200},
		"a form from elsewhere":  {request("POST", own, "Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: document"), 403},
	} {
		if got := status(rules.Site(c.r)); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestReading(t *testing.T) {
	rules := Rules{Tokens: Tokens{readToken, postToken}}
	first := httptest.NewRecorder()
	if refusal := rules.Reading(first, request("GET", "/?token="+readToken)); refusal != nil {
		t.Fatal(refusal)
	}
	cookie, err := http.ParseSetCookie(first.Header().Get("Set-Cookie"))
	if err != nil || !cookie.HttpOnly || strings.Contains(cookie.Value, readToken) {
		t.Fatalf("the cookie is %v, %v", cookie, err)
	}
	for name, c := range map[string]struct {
		r    *http.Request
		want int
	}{
		"nothing":                   {request("GET", "/"), 401},
		"an empty token":            {request("GET", "/?token="), 401},
		"part of the token":         {request("GET", "/?token="+readToken[:10]), 401},
		"the cookie":                {request("GET", "/", "Cookie: "+cookie.Name+"="+cookie.Value), 200},
		"a wrong cookie":            {request("GET", "/", "Cookie: "+cookie.Name+"=x"), 401},
		"a bearer":                  {request("GET", "/", "Authorization: bearer "+readToken), 200},
		"the post token":            {request("GET", "/", "Authorization: Bearer "+postToken), 403},
		"the post token in the URL": {request("GET", "/?token="+postToken), 403},
	} {
		if got := status(rules.Reading(httptest.NewRecorder(), c.r)); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestPosting(t *testing.T) {
	personal, team := Rules{Tokens: Tokens{Read: readToken}}, Rules{Tokens: Tokens{readToken, postToken}}
	remote := request("POST", "/events")
	remote.RemoteAddr = "192.0.2.1:50000"
	for name, c := range map[string]struct {
		rules Rules
		r     *http.Request
		want  int
	}{
		"from this computer":    {personal, request("POST", "/events"), 200},
		"from another":          {personal, remote, 403},
		"through a local proxy": {personal, request("POST", "/events", "X-Forwarded-For: 192.0.2.1"), 403},
		"without the token":     {team, request("POST", "/events"), 401},
		"with the read token":   {team, request("POST", "/events", "Authorization: Bearer "+readToken), 401},
		"with the token":        {team, request("POST", "/events", "Authorization: Bearer "+postToken), 200},
	} {
		if got := status(c.rules.Posting(c.r)); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestTokensOutliveARestart(t *testing.T) {
	env := testenv.New(t)
	personal, err := LoadTokens(env.Getenv, false)
	if err != nil || personal.Post != "" {
		t.Fatalf("got %+v, %v", personal, err)
	}
	exposed, err := LoadTokens(env.Getenv, true)
	if err != nil || exposed.Read != personal.Read || len(exposed.Post) < minTokenLength {
		t.Fatalf("got %+v, %v after %+v", exposed, err, personal)
	}
	if info, err := os.Stat(filepath.Join(env.State(), "serve", "read-token")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the token's file is %v, %v", info, err)
	}
}

func TestWeakTokensAreRefused(t *testing.T) {
	for want, vars := range map[string]map[string]string{
		"at least 16": {ReadVar: "secret"},
		"must differ": {ReadVar: readToken, PostVar: readToken + "\n"},
	} {
		if _, err := LoadTokens(func(name string) string { return vars[name] }, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", vars, err, want)
		}
	}
}
