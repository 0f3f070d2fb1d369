package host

import (
	"encoding/json"
	"strings"

	"github.com/hookwright-dev/hookwright/event"
	"github.com/hookwright-dev/hookwright/internal/files"
)

// mcpSplitter is the codec of a host that names MCP tools otherwise than Claude Code does.
type mcpSplitter interface {
	splitMCP(name, cwd string, getenv func(string) string) (server, tool string, ok bool)
}

// mcpCall returns the call of a server's tool.
func (t *Table) mcpCall(native, server, tool string, args json.RawMessage) (event.ToolCall, error) {
	call, err := t.call(claude.Dialect.MCP.Of(server, tool), args, "")
	call.NativeTool, call.MCPServer.Name = native, server
	return call, err
}

// mcpServersIn lists the servers in the settings files that can be read.
func mcpServersIn(paths ...string) (names []string) {
	for _, path := range paths {
		data, _ := files.Read(path, 1<<20)
		settings, _ := parseObject(data)
		for name := range settings.child("mcpServers") {
			names = append(names, name)
		}
	}
	return names
}

func longestServer(known []string, name, joint string) (server string) {
	for _, candidate := range known {
		if len(candidate) > len(server) && strings.HasPrefix(name, candidate+joint) {
			server = candidate
		}
	}
	return server
}
