//go:build unix

package local_test

import (
	"os"
	"syscall"
	"testing"

	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

// withoutPrivilege has permissions hold for the rest of a test, even if root runs it.
func withoutPrivilege(t *testing.T) {
	const nobody = 65534
	if os.Geteuid() != 0 {
		return
	}
	if err := syscall.Seteuid(nobody); err != nil {
		t.Skip("root cannot step down here:", err)
	}
	t.Cleanup(func() { _ = syscall.Seteuid(0) })
}

func TestWhatCannotBeListedIsADoubt(t *testing.T) {
	m := testbed.New(t)
	m.Write("~/engine/volumes/shop/rows", "x")
	m.Shell("chmod -R a+rX ~/.. && chmod 311 ~/engine && chmod 0 ~/engine/volumes")
	t.Cleanup(func() { _ = os.Chmod(m.Path("~/engine"), 0o700); _ = os.Chmod(m.Path("~/engine/volumes"), 0o700) })
	withoutPrivilege(t)
	m.Expect(effect.Ask,
		"sudo rm -rf ~/engine/volumes/shop", "sudo rm -rf ~/engine/volumes", "sudo sh -c 'rm -rf ~/engine/*'",
		"sudo rm ~/engine/volumes/*/rows", "sudo find ~/engine -name rows -delete",
		"echo x | sudo tee ~/engine/volumes/shop/rows", `sudo rm -r ~/engine/"$(pick)"`,
		"sudo git -C ~/engine/volumes/shop reset --hard", "mkdir new && sudo rsync -a --delete new/ ~/engine/volumes/",
	)
	m.Expect(effect.Allow, "sudo rm -rf ~/engine/absent", "sudo ls ~/engine/volumes/*")
}
