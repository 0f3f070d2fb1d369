// Decodeonly is the runner's yardstick: the least that a Go hook can do. It decodes the payload and exits.
package main

import (
	"encoding/json"
	"os"
)

func main() {
	var payload struct {
		Event     string `json:"hook_event_name"`
		Cwd       string `json:"cwd"`
		ToolName  string `json:"tool_name"`
		ToolInput struct {
			Command string `json:"command"`
		} `json:"tool_input"`
	}
	if json.NewDecoder(os.Stdin).Decode(&payload) != nil {
		os.Exit(1)
	}
}
