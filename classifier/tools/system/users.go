package system

import "prodgate/classifier/tool"

var userdel = &tool.Tool{
	Names: "userdel deluser",
	About: "Removes an account" + where,
	Rules: []tool.Rule{
		{Verbs: anyCall, When: has("-r --remove --remove-home --remove-all-files"), Impact: tool.Destructive,
			Does: "deletes the account and the files of"},
		{Verbs: anyCall, Impact: tool.Write, Does: "removes the account"},
	},
	Examples: tool.Examples{Write: []string{"ssh app1 userdel intern"}, Destructive: []string{"ssh app1 userdel -r store"}},
}
