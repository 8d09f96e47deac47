package local

import (
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/envdetect/view"
)

// Wipe judges formatting or overwriting a drive, or a file that stands for one.
func (d *Disk) Wipe(name string) {
	switch path := d.inv.View.Abs(name); {
	case d.inv.View.Remote() != nil:
		d.changeRemote(effect.Destructive, "wipes", path)
		d.mounted(path, d.Wipe)
	case isDrive(path), isLogicalVolume(path), strings.HasPrefix(path, "/Volumes/") && strings.Count(path, "/") == 2:
		d.ruin("wipes", "the drive "+path)
	case !view.Known(path):
		d.deleteUnknown("wipes", path)
	case !isDevice(path):
		d.lose("wipes", []string{d.followed(path)})
	}
}

func isDevice(path string) bool { return Within(path, "/dev") && !Within(path, "/dev/shm") }

func isDrive(path string) bool {
	return slices.ContainsFunc([]string{"sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk", "md", "dm-", "mapper/"},
		func(kind string) bool { return strings.HasPrefix(path, "/dev/"+kind) })
}

// isLogicalVolume reports whether a device is named as LVM names them: /dev/GROUP/VOLUME.
func isLogicalVolume(path string) bool {
	return isDevice(path) && strings.Count(path, "/") > 2 && !Within(path, "/dev/fd")
}
