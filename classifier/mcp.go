package classifier

import (
	"prodgate/classifier/effect"
	"prodgate/classifier/tools/mcp"
)

func (m MCPCall) walk(w *walk, inv effect.Invocation) {
	mcp.Judge(w, inv, m.Server, m.Tool, m.Arguments)
}
