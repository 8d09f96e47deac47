//go:build linux || windows

package tunnel

import (
	"context"
	"errors"
	"slices"

	"github.com/shirou/gopsutil/v4/net"
)

// ownersInTable reads the system's table of sockets: GetExtendedTcpTable, or /proc/net.
func ownersInTable(ctx context.Context, port uint16) ([]Process, error) {
	sockets, err := net.ConnectionsWithoutUidsWithContext(ctx, "tcp")
	var pids []int32
	for _, socket := range sockets {
		if socket.Status == "LISTEN" && socket.Laddr.Port == uint32(port) {
			pids = append(pids, socket.Pid)
		}
	}
	if slices.Contains(pids, 0) {
		err = errors.New("the socket's owner is hidden")
	}
	return describeAll(ctx, slices.Compact(pids), Holds), err
}
