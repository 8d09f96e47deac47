// Package files declares the programs that delete, move and overwrite files,
// and prodgate itself. Package local judges what they would lose.
package files

import "prodgate/classifier/tool"

// Tools lists the family's declarations.
var Tools = []*tool.Tool{
	rm, rmdir, rimraf, shred, truncate, trash, trashEmpty, gio, mv, cp, install, ln, mkdir, touch, tee, split, dd, chmod, mkfs,
	ditto, tar, zip, unzip, sevenZip, cpio, gzip, patch, find, fd, rsync, prodgate,
}
