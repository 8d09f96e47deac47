package tunnel_test

import (
	"strconv"
	"testing"

	"prodgate/classifier/testbed"
	"prodgate/envdetect/tunnel"
)

func TestTheTableOfSocketsNamesTheOwner(t *testing.T) {
	held, stop := testbed.New(t).HoldPort("0", "k9s --readonly")
	defer stop()
	port, _ := strconv.ParseUint(held, 10, 16)
	found, err := tunnel.OwnersInTable(t.Context(), uint16(port))
	if err != nil || len(found) != 1 || found[0].Args[0] != "k9s" || found[0].Hold != tunnel.Holds {
		t.Errorf("got %v (%v), want k9s as the owner", found, err)
	}
}
