package target

import (
	"cmp"
	"net"
	"strings"
)

// SplitAddress takes [user@]host[:port] apart, and gives defaultPort where it names none.
// The host loses the brackets of an IPv6 address.
func SplitAddress(address, defaultPort string) (host, port string) {
	address = address[strings.LastIndexByte(address, '@')+1:]
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host = strings.Trim(address, "[]")
	}
	return host, cmp.Or(port, defaultPort)
}
