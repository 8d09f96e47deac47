// Package remote declares ssh and other routes to a host.
package remote

import "prodgate/classifier/tool"

// Tools lists the family's declarations.
var Tools = []*tool.Tool{
	&sshTool, &scp, &sftp, &sshCopyID, &sshKeys, &socat, &netcat, &probes, &nmap, &tailscale, &fleetShells,
	&teleport, &boundary, &strongDM,
}
