package powershell

import (
	"cmp"
	"strings"
	"sync"

	"prodgate/classifier/language/script/library"
	"prodgate/classifier/lexicon"
)

var aliases = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for line := range strings.Lines(`remove-item ri rm del erase rd rmdir
		move-item mi mv move
		copy-item cpi cp copy
		rename-item rni ren
		new-item ni
		new-folder mkdir md
		get-item gi resolve-path rvpa convert-path
		set-item si
		get-childitem gci ls dir
		get-content gc cat type
		add-content ac
		clear-content clc
		set-location sl cd chdir
		push-location pushd
		pop-location popd
		get-location gl pwd
		tee-object tee
		write-output echo write
		foreach-object % foreach
		where-object ? where
		select-object select
		select-string sls
		sort-object sort
		measure-object measure
		group-object group
		format-table ft
		format-list fl
		set-variable sv set new-variable
		set-alias sal new-alias
		invoke-expression iex
		invoke-command icm
		start-job start-threadjob sajb
		start-process start saps
		start-sleep sleep
		set-awscredential set-awscredentials
		set-azcontext select-azsubscription
		connect-azaccount login-azaccount add-azaccount
		invoke-restmethod irm
		invoke-webrequest iwr curl wget`) {
		fields := strings.Fields(line)
		for _, alias := range fields[1:] {
			names[alias] = fields[0]
		}
	}
	return names
})

// cmdletName returns the full name, in lower case, of what a command's name stands for.
func cmdletName(name string) string {
	name = strings.ToLower(name)
	if module, plain, ok := strings.Cut(name, `\`); ok && strings.HasPrefix(module, "microsoft.powershell.") {
		name = plain
	}
	return cmp.Or(aliases()[name], name)
}

// isProgramToo reports an alias that outside Windows is a program.
func isProgramToo(name string) bool {
	return lexicon.Set("rm rmdir mv cp ls cat mkdir tee curl wget").Has(name)
}

func isVerbNoun(name string) bool {
	verb, noun, _ := strings.Cut(name, "-")
	return library.IsCapitalised(verb) && library.IsCapitalised(noun)
}

// isPassive reports a cmdlet that changes nothing, going by its verb.
func isPassive(name string) bool {
	verb, noun, _ := strings.Cut(name, "-")
	switch verb {
	case "get", "test", "find", "search", "read", "select", "sort", "group", "measure", "compare", "format", "convertto", "convertfrom",
		"split", "join", "resolve", "wait", "show":
		return noun != ""
	case "write":
		return lexicon.Set("output host warning error verbose debug information progress").Has(noun)
	}
	return lexicon.Set(`out-null out-string out-host out-default start-sleep set-strictmode new-object new-timespan new-guid
		import-csv clear-host`).Has(name)
}
