package local

import (
	"time"

	"golang.org/x/sys/unix"
)

func times(path string) (born, changed time.Time) {
	var st unix.Stat_t
	if unix.Lstat(path, &st) != nil {
		return born, changed
	}
	return time.Unix(st.Btim.Unix()), time.Unix(st.Ctim.Unix())
}
