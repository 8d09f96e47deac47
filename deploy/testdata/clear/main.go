// Command clear deletes a namespace of a mock, in the current context or in the one that CHOICE names.
package main

import (
	"fmt"
	"log"
	"net/http"
	"os"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	chosen := &clientcmd.ConfigOverrides{CurrentContext: os.Getenv("CHOICE")}
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	config := must(clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, chosen).ClientConfig())
	request := must(http.NewRequest(http.MethodDelete, config.Host+"/go", nil))
	fmt.Println(must(must(rest.HTTPClientFor(config)).Do(request)).Status)
}
