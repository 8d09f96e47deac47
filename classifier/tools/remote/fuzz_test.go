package remote_test

import (
	"strings"
	"testing"

	"prodgate/classifier/testbed"
	"prodgate/envdetect/shellword"
)

func FuzzArguments(f *testing.F) {
	programs := []string{"ssh", "autossh", "scp", "sftp", "socat", "nc", "pssh"}
	for i, arguments := range []string{
		"-L 1:[::1]:2 -oProxyJump=a b -p 3 ls", "-M 0 -N a", "scp://a:1/b [::1]:c d", "-b - a:b/", "TCP-L:1,fork TCP:a:2", "a 6379", "-H a,b -h - ls",
	} {
		f.Add(uint8(i), arguments, "get a\n-put b")
	}
	machine := testbed.New(f)
	f.Fuzz(func(t *testing.T, choice uint8, arguments, input string) {
		testbed.NoFault(t, machine, programs[int(choice)%len(programs)]+" "+shellword.Quote(strings.Fields(arguments)...)+" <<< "+shellword.Quote(input))
	})
}
