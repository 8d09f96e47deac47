package web

import (
	"prodgate/classifier/language/request"
	"prodgate/classifier/tool"
)

var grpcurl = &tool.Tool{
	Names: "grpcurl",
	About: "The address's host. A method whose name begins with Get, List or the like reads.",
	Flags: tool.Flags{SingleDash: true, Values: `-H -rpc-header -reflect-header -authority -cacert -cert -key -connect-timeout -d -format
		-import-path -keepalive-time -max-msg-sz -max-time -proto -protoset -protoset-out -proto-out-dir -servername -user-agent
		-alts-handshaker-service -alts-target-service-account`},
	Judge:    judgeGRPC,
	Harmless: true,
	Examples: tool.Examples{
		Read:    []string{"grpcurl api.main.corp.example:443 list", "grpcurl -d '{}' api.main.corp.example:443 store.Orders/GetOrder"},
		NonProd: []string{"grpcurl -plaintext localhost:50051 store.Orders.CancelOrder"},
		Write: []string{
			"grpcurl -d '{}' api.main.corp.example:443 store.Lists/CancelOrder",
			"grpcurl api.main.corp.example:443 store.Carts/GetOrCreateCart",
		},
	},
}

func judgeGRPC(c *tool.Call) {
	if len(c.Operands) < 2 {
		return
	}
	method := c.Operands[1]
	r := request.Request{Method: "POST", URL: c.Operands[0] + "/" + method}
	if request.ProcedureReads(method) {
		r.Method = "GET"
	}
	request.Judge(c.Walk, c.Invocation, r)
}
