package files_test

import (
	"os"
	"testing"

	"prodgate/classifier/testbed"
)

func FuzzArchive(f *testing.F) {
	m := testbed.New(f)
	m.Shell("tar cf plain drafts && tar czf packed drafts")
	for _, name := range []string{"plain", "packed"} {
		content, _ := os.ReadFile(m.Path(name))
		f.Add(content)
	}
	f.Add([]byte("PK\x05\x06" + string(make([]byte, 18))))
	f.Fuzz(func(t *testing.T, content []byte) {
		if err := os.WriteFile(m.Path("kit"), content, 0o600); err != nil {
			t.Fatal(err)
		}
		testbed.NoFault(t, m, "tar xf kit --strip-components 1; unzip -oj kit")
	})
}
