package tunnel

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"prodgate/envdetect/view"
)

// owners asks each tunnel program for its sockets, as libproc does. Those of another
// user are hidden, so such a program may hold any port that no other process is seen to.
func owners(ctx context.Context, _ view.View, port uint16) ([]Process, error) {
	running, err := unix.SysctlKinfoProcSlice("kern.proc.all")
	var holding, hidden, others []int32
	for i := range running {
		// The kernel keeps only the start of a name.
		pid, name := running[i].Proc.P_pid, strings.ToLower(unix.ByteSliceToString(running[i].Proc.P_comm[:]))
		if !strings.HasPrefix(name, "python") && !slices.ContainsFunc(programs, func(p string) bool { return strings.HasPrefix(p, name) }) {
			others = append(others, pid)
		} else if listens, err := listensOn(pid, port); listens {
			holding = append(holding, pid)
		} else if err != nil && !errors.Is(err, unix.ESRCH) {
			hidden = append(hidden, pid)
		}
	}
	if len(holding) > 0 {
		return describeAll(ctx, holding, Holds), err
	}
	suspects := describeAll(ctx, hidden, MayHold)
	for i := 0; i < len(others) && len(suspects) > 0; i++ {
		if listens, _ := listensOn(others[i], port); listens {
			suspects = nil
		}
	}
	return suspects, err
}

// listensOn reports whether a process has a TCP socket that listens on port. The numbers are those of <sys/proc_info.h>.
func listensOn(pid int32, port uint16) (bool, error) {
	const (
		ofProcess, listFiles = 2, 1
		ofFile, socketInfo   = 3, 3
		// struct proc_fdinfo is a descriptor and its type.
		entrySize, typeSocket = 8, 2
		// In struct socket_fdinfo: soi_kind, insi_lport and tcpsi_state.
		infoSize, kindAt, portAt, stateAt = 792, 256, 268, 344
		kindTCP, stateListen              = 2, 1
	)
	size, err := procInfo(ofProcess, pid, listFiles, 0, nil)
	if err != nil {
		return false, err
	}
	entries, info, word := make([]byte, size), make([]byte, infoSize), binary.NativeEndian.Uint32
	if size, err = procInfo(ofProcess, pid, listFiles, 0, entries); err != nil {
		return false, err
	}
	for entry := range slices.Chunk(entries[:min(size, len(entries))/entrySize*entrySize], entrySize) {
		if word(entry[4:]) != typeSocket {
			continue
		}
		switch size, err := procInfo(ofFile, pid, socketInfo, word(entry), info); {
		case errors.Is(err, unix.EBADF), errors.Is(err, unix.ENOTSOCK): // it has been closed since
		case err != nil || size != infoSize:
			return false, errors.Join(err, errors.ErrUnsupported)
		case word(info[kindAt:]) == kindTCP && word(info[stateAt:]) == stateListen && binary.BigEndian.Uint16(info[portAt:]) == port:
			return true, nil
		}
	}
	return false, nil
}

// procInfo is the system call behind proc_pidinfo and proc_pidfdinfo. With no buffer, it returns the size that is needed.
func procInfo(call uintptr, pid int32, flavor uintptr, argument uint32, buffer []byte) (int, error) {
	size, _, errno := syscall.Syscall6(syscall.SYS_PROC_INFO, call, uintptr(pid), flavor, uintptr(argument),
		uintptr(unsafe.Pointer(unsafe.SliceData(buffer))), uintptr(len(buffer)))
	if errno != 0 {
		return 0, errno
	}
	return int(size), nil
}
