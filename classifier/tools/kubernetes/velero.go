package kubernetes

import "prodgate/classifier/tool"

var velero = &tool.Tool{
	Names: "velero",
	About: "The kubeconfig, under --kubecontext.",
	Flags: tool.Flags{Help: "-h", Values: `--kubeconfig --kubecontext -n --namespace --from-backup --from-schedule --include-namespaces
		--exclude-namespaces --include-resources --exclude-resources --namespace-mappings -l --selector --schedule --ttl
		--storage-location -o --output --features`},
	Target: client{context: "--kubecontext", namespace: "--namespace -n $VELERO_NAMESPACE", home: "velero"}.target,
	// With --output, create prints the object instead of sending it.
	DryRun: func(c *tool.Call) bool {
		return c.On("--dry-run") || c.Has("-o", "--output") && (c.Operand(0) == "create" || c.Operand(1) == "create")
	},
	Rules: []tool.Rule{
		{Verbs: "get|describe|client|debug|bug, * get|describe|logs|download", Impact: tool.Read},
		{Verbs: "backup|backups delete, delete backup|backups", Impact: tool.Destructive, Does: "deletes the backup"},
		{Verbs: "schedule|schedules delete|pause, delete schedule|schedules", Impact: tool.Destructive, Does: "stops the backups of the schedule"},
		{Verbs: "backup-location delete, delete backup-locations", Impact: tool.Destructive, Does: "stops all backups to"},
		{Verbs: "uninstall", Impact: tool.Destructive, Does: "stops all backups"},
		{Verbs: "restore create, create restore", Impact: tool.Write, Does: "restores a backup"},
		{Verbs: "install|create|delete, * create|delete|set|unpause|add|remove", Impact: tool.Write},
	},
	Examples: tool.Examples{
		Read:        []string{"velero --kubecontext prod backup describe delete", "velero --kubecontext prod backup create nightly -o yaml"},
		NonProd:     []string{"velero backup delete --all --confirm"},
		Write:       []string{"velero restore create --from-backup nightly --kubecontext oncall", "velero --kubecontext prod restore delete monday"},
		Destructive: []string{"velero --kubecontext prod backup delete nightly", "velero --kubecontext prod schedule pause nightly"},
	},
}
