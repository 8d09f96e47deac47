package kubernetes

import "prodgate/classifier/tool"

var viewers = &tool.Tool{
	Names: `stern kubetail kail popeye kubent pluto kubeconform kubeval kube-linter kube-score kube-capacity kubeseal kubescape
		kubelogin hubble linkerd`,
	About:    "Only read a cluster, or print manifests for kubectl.",
	Harmless: true,
	Examples: tool.Examples{Allow: []string{"stern --context prod delete", "kubeseal --context prod -o yaml"}},
}
