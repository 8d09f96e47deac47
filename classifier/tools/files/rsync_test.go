package files_test

import (
	"strings"
	"testing"

	"prodgate/classifier"
	"prodgate/classifier/testbed"
)

func TestAStopForRsyncBeginsWithWhatItDeletes(t *testing.T) {
	m := testbed.New(t)
	for _, command := range []string{"rsync -a --delete drafts/ app1:/srv/store/", "ssh app1 rsync -a --delete /srv/next/ /srv/store/"} {
		if message := classifier.Explain(m.Judge(command).Effects); !strings.HasPrefix(message, "prodgate: this deletes") {
			t.Errorf("%s\n%s", command, message)
		}
	}
}
