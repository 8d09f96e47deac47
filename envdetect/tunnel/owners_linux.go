package tunnel

import (
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"strconv"
	"sync"
	"syscall"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/unix"

	"prodgate/envdetect/view"
)

// lastOwners remembers the last sockets on each port and who held them, since finding that out reads all of /proc.
var lastOwners = view.Shared[sync.Map]{New: func() *sync.Map { return new(sync.Map) }}

type owner struct {
	sockets   []socket
	processes []Process
}

type socket struct{ inode, uid uint32 }

func owners(ctx context.Context, v view.View, port uint16) ([]Process, error) {
	sockets, err := listeningSockets(port)
	if err != nil { // some sandboxes have no sock_diag
		return ownersInTable(ctx, port)
	}
	if len(sockets) == 0 {
		return nil, nil
	}
	if last, ok := lastOwners.Get(v).Load(port); ok && slices.Equal(last.(owner).sockets, sockets) {
		return last.(owner).processes, nil
	}
	pids, err := process.PidsWithContext(ctx)
	processes := holders(ctx, pids, sockets)
	if err == nil && !slices.ContainsFunc(processes, func(p Process) bool { return p.Hold == MayHold }) {
		lastOwners.Get(v).Store(port, owner{sockets, processes})
	}
	return processes, err
}

// holders returns the tunnel programs that have one of the sockets open, and
// those of other users, whose open files are hidden.
func holders(ctx context.Context, pids []int32, sockets []socket) (all []Process) {
	for _, pid := range pids {
		found, ok := describe(ctx, pid)
		if !ok {
			continue
		}
		dir := "/proc/" + strconv.Itoa(int(pid)) + "/fd/"
		files, err := os.ReadDir(dir)
		isOpen := func(file os.DirEntry) bool {
			link, _ := os.Readlink(dir + file.Name())
			return slices.ContainsFunc(sockets, func(s socket) bool { return link == fmt.Sprintf("socket:[%d]", s.inode) })
		}
		uids, _ := (&process.Process{Pid: pid}).UidsWithContext(ctx)
		switch {
		case slices.ContainsFunc(files, isOpen):
			found.Hold = Holds
		case !os.IsPermission(err):
			continue
		case !slices.ContainsFunc(sockets, func(s socket) bool { return slices.Contains(uids, s.uid) }):
			found.Hold = HoldsIfNamed
		}
		all = append(all, found)
	}
	return all
}

// listeningSockets asks the kernel, as in sock_diag(7), for the
// TCP sockets that listen on port. /proc/net/tcp takes milliseconds to say the same.
func listeningSockets(port uint16) ([]socket, error) {
	const (
		requestSize = unix.NLMSG_HDRLEN + 56 // struct inet_diag_req_v2
		stateListen = 10
		// Offsets in struct inet_diag_msg.
		portAt, uidAt, inodeAt = 4, 64, 68
	)
	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_RAW|unix.SOCK_CLOEXEC, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return nil, err
	}
	defer unix.Close(fd)
	var sockets []socket
	reply := make([]byte, 8<<10)
	for _, family := range []byte{unix.AF_INET, unix.AF_INET6} {
		request := make([]byte, requestSize)
		binary.NativeEndian.PutUint32(request, requestSize)
		binary.NativeEndian.PutUint16(request[4:], unix.SOCK_DIAG_BY_FAMILY)
		binary.NativeEndian.PutUint16(request[6:], unix.NLM_F_REQUEST|unix.NLM_F_DUMP)
		body := request[unix.NLMSG_HDRLEN:]
		body[0], body[1] = family, unix.IPPROTO_TCP
		binary.NativeEndian.PutUint32(body[4:], 1<<stateListen)
		binary.BigEndian.PutUint16(body[8:], port)
		if _, err := unix.Write(fd, request); err != nil {
			return nil, err
		}
		for done := false; !done; {
			n, err := unix.Read(fd, reply)
			if err != nil {
				return nil, err
			}
			messages, err := syscall.ParseNetlinkMessage(reply[:n])
			if err != nil {
				return nil, err
			}
			for _, message := range messages {
				switch {
				case message.Header.Type == unix.NLMSG_ERROR, message.Header.Type == unix.NLMSG_DONE && binary.NativeEndian.Uint32(message.Data) != 0:
					return nil, unix.EPROTONOSUPPORT
				case message.Header.Type == unix.NLMSG_DONE:
					done = true
				case binary.BigEndian.Uint16(message.Data[portAt:]) == port:
					word := binary.NativeEndian.Uint32
					sockets = append(sockets, socket{word(message.Data[inodeAt:]), word(message.Data[uidAt:])})
				}
			}
		}
	}
	return sockets, nil
}
