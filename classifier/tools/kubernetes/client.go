package kubernetes

import (
	"strings"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect"
	"prodgate/envdetect/kube"
	"prodgate/envdetect/target"
)

// A client lists the flags and variables, separated by spaces, by which a
// program that reads the kubeconfig overrides each part of it.
type client struct {
	context, cluster, server, namespace string
	// home is the namespace that the program uses in place of the context's.
	home string
}

// standard is the flags of programs that are built on kubectl's library.
var standard = client{context: "--context", cluster: "--cluster", server: "--server -s", namespace: "--namespace -n"}

const standardValues = "--kubeconfig --context --cluster --server -s --namespace -n --user --token --as --as-group --as-uid --as-user-extra " +
	"--cache-dir --certificate-authority --client-certificate --client-key --request-timeout --tls-server-name "

func (k client) settings(c *tool.Call) kube.Settings {
	from := func(sources string) envdetect.Setting { return c.Setting(strings.Fields(sources)...) }
	return kube.Settings{
		Kubeconfig: c.Setting("--kubeconfig"), Context: from(k.context), Cluster: from(k.cluster), Server: from(k.server),
		Namespace: from(k.namespace).Or(envdetect.Setting{Value: k.home}),
	}
}

func (k client) target(c *tool.Call) target.Target { return kube.Target(c.Scene(), k.settings(c)) }

func kubeconfigOf(c *tool.Call) string { return c.Value("--kubeconfig") }

// valuesFiles returns the files that flags name, each of which may be a list.
func valuesFiles(c *tool.Call, flags ...string) (paths []string) {
	for _, path := range provider.Items(c, flags...) {
		paths = append(paths, c.View.Short(path))
	}
	return paths
}

func withValuesFiles(c *tool.Call, t target.Target, flags ...string) target.Target {
	return t.WithEach(target.ValuesFile, valuesFiles(c, flags...), flags[0])
}

// registryOf returns the host of the oci:// address that follows the first object.
func registryOf(c *tool.Call) target.Target {
	return c.Scene().URL(envdetect.Setting{Value: c.Object(1), Source: "the registry"})
}
