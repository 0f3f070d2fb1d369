package rules

import (
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/hookwright-dev/hookwright/internal/settings"
)

var cleartextHTTP = Rule{
	ID: "cleartext-http", Severity: High, Aspect: Security,
	Summary:     "An http handler posts to another computer without TLS.",
	Consequence: "Prompts, commands and file contents cross the network in the clear, and anyone on the way can forge the answer.",
	Fix:         "Use an https address.",
	Bad:         Example{Handler: `{"type": "http", "url": "http://hooks.example.com/check", "timeout": 5}`},
	Good:        Example{Handler: `{"type": "http", "url": "https://hooks.example.com/check", "timeout": 5}`},
	Hook: func(h *Hook, report Report) {
		address, err := url.Parse(h.URL)
		if err != nil || h.Type != "http" || address.Scheme != "http" {
			return
		}
		name := address.Hostname()
		ip, _ := netip.ParseAddr(name) // A name gives the zero address, which is not the loopback.
		if !ip.IsLoopback() && !ip.IsUnspecified() && !strings.HasSuffix("."+name, ".localhost") && name != "host.docker.internal" {
			report(h.Config.At(h.Node.Get("url")), "the payload goes to %s over plain HTTP", name)
		}
	},
}

var headerVarUnlisted = Rule{
	ID: "header-var-unlisted", Severity: Medium, Aspect: Robustness, Deduction: 3,
	Summary:     "An http handler's header uses a variable that allowedEnvVars does not list.",
	Consequence: "The host sends the header with nothing in its place. If the server then refuses, the call goes ahead.",
	Fix:         "Add the variable to allowedEnvVars.",
	Bad:         Example{Handler: `{"type": "http", "url": "https://hooks.example.com", "headers": {"Authorization": "Bearer $TOKEN"}, "timeout": 5}`},
	Good:        Example{Handler: `{"type": "http", "url": "https://hooks.example.com", "headers": {"Authorization": "Bearer $TOKEN"}, "allowedEnvVars": ["TOKEN"], "timeout": 5}`},
	Hook: func(h *Hook, report Report) {
		headers, allowed := h.Node.Get("headers"), h.Node.Get("allowedEnvVars")
		if h.Type != "http" || headers == nil {
			return
		}
		for _, header := range headers.Items {
			os.Expand(header.Str(), func(name string) string {
				if allowed == nil || !slices.ContainsFunc(allowed.Items, func(n *settings.Node) bool { return n.Text == name }) {
					report(h.Config.At(header), "%s is not in allowedEnvVars", name)
				}
				return ""
			})
		}
	},
}
