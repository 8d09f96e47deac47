// Package web declares HTTP clients.
package web

import "prodgate/classifier/tool"

// Tools lists the family's declarations.
var Tools = []*tool.Tool{curl, awscurl, wget, httpie, grpcurl, modelClients}
