package interpreter

import (
	"slices"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
)

var cmd = &tool.Tool{
	Names: "cmd",
	About: "Reads the line after /c, and batch files, taking every branch to run.",
	Flags: tool.Flags{Raw: true},
	Judge: judgeCmd,
	Examples: tool.Examples{
		Allow: []string{`cmd /c 'echo rd /s /q drafts'`, `cmd /c rd drafts`, `cmd /c 'echo a ^& del drafts\idea.txt'`, `cmd /c 'del /s /q *.pyc'`},
		Destructive: []string{
			`cmd.exe /d /c 'set "HELM_KUBECONTEXT=prod" && helm uninstall web'`,
			"cmd /c 'HELM --kube-context prod ^\n uninstall web'",
			`echo '@kubectl --context %1 delete namespace web' > down.bat; cmd //c down.bat prod`,
		},
		Ask: []string{
			`cmd /C 'if exist drafts (rmdir /S/Q "drafts")'`,
			`cmd /c 'cd /d drafts & del *.txt 2>nul'`,
			`cmd /c 'for %f in (drafts\*.txt) do del %f'`,
			`cmd /c 'del /s idea.txt'`,
			`cmd /c 'echo %OPENAI_API_KEY%'`,
		},
	},
}

func judgeCmd(c *tool.Call) {
	at := slices.IndexFunc(c.Operands, func(arg string) bool { return lexicon.Set("/c /k //c").Has(strings.ToLower(arg)) })
	words := slices.Clone(c.Operands[at+1:])
	for i, word := range words {
		if len(words) > 1 && strings.Contains(word, " ") {
			words[i] = `"` + word + `"`
		}
	}
	text := strings.Join(words, " ")
	if at < 0 {
		text = c.Input("-")
	}
	runsNothing(c) // beyond what the line itself runs
	(&batch{Call: c, parameters: map[byte]string{}}).run(text)
}
