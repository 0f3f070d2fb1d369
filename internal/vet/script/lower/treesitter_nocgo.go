//go:build !cgo

package lower

import "github.com/hookwright-dev/hookwright/internal/vet/script/ir"

func parseTree(p *ir.Program, _ string) *node {
	p.Refused = "this hookwright was built without a C compiler, and so has no parser for " + string(p.Language)
	return nil
}
