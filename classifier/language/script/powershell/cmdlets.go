package powershell

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/paid"
	"prodgate/classifier/language/script"
	"prodgate/classifier/language/script/syntax"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// A cmdlet is one whose work is followed.
type cmdlet struct {
	signature signature
	run       func(*command) value
	// acts marks one that can itself have an effect.
	acts bool
}

func reads(signature string, run func(*command) value) cmdlet {
	return cmdlet{parseSignature(signature), run, false}
}

func acts(signature string, run func(*command) value) cmdlet {
	return cmdlet{parseSignature(signature), run, true}
}

// cmdlets is assigned in init for the same reason as the libraries' tables.
var cmdlets func() map[string]cmdlet

func init() {
	cmdlets = sync.OnceValue(func() map[string]cmdlet {
		web := acts(`uri | method body headers contenttype infile outfile form timeoutsec useragent credential token
			authentication websession sessionvariable proxy maximumredirection maximumretrycount retryintervalsec
			statuscodevariable responseheadersvariable custommethod
			| usebasicparsing skipcertificatecheck skiphttperrorcheck passthru usedefaultcredentials`, (*command).webRequest)
		remote := acts("scriptblock | computername hostname session argumentlist credential filepath name", (*command).invokeCommand)
		all := itemCmdlets()
		maps.Copy(all, map[string]cmdlet{
			"write-output":   reads("| inputobject | noenumerate", (*command).writeOutput),
			"write-host":     reads("| object foregroundcolor backgroundcolor separator | nonewline", (*command).writeHost),
			"write-warning":  reads("| message", (*command).writeHost),
			"foreach-object": reads("process second last | begin end parallel throttlelimit membername", (*command).forEach),
			"where-object":   reads("filterscript | property value like notlike eq ne match notmatch in notin", (*command).where),
			"select-object":  reads("property | expandproperty first last skip | unique", (*command).selectObject),
			"select-string": reads(`pattern path | context
				| simplematch quiet list casesensitive notmatch allmatches`, (*command).selectString),
			"convertto-json": reads("inputobject | depth | compress", func(c *command) value {
				return script.Derived(script.JSON(c.subject()), c.subject())
			}),
			"convertfrom-json": reads("inputobject | depth | ashashtable", func(c *command) value {
				return script.ParseJSON(linesOf(c.subject()))
			}),
			"set-variable":  reads("name value | scope option | force", (*command).setVariable),
			"set-alias":     reads("name value | scope option | force", (*command).setAlias),
			"import-module": reads("name || force", (*command).importScriptModule),

			"invoke-expression": acts("command", (*command).invokeExpression),
			"invoke-command":    remote,
			"start-job":         remote,
			"start-process": acts(`filepath argumentlist | args workingdirectory verb windowstyle
				redirectstandardoutput redirectstandarderror redirectstandardinput credential
				| wait nonewwindow passthru`, (*command).startProcess),
			"invoke-restmethod": web,
			"invoke-webrequest": web,
			"invoke-sqlcmd": acts(`query | serverinstance database inputfile connectionstring username password credential
				querytimeout variable accesstoken encrypt | trustservercertificate`, (*command).sqlCommand),
			"set-awscredential": reads("profilename | accesskey secretkey sessiontoken storeas scope", (*command).setAWSCredential),
			"set-azcontext":     reads("subscription | subscriptionid subscriptionname tenant", (*command).setAzureContext),
			"connect-azaccount": reads(`| subscription subscriptionid subscriptionname tenant credential
				| identity serviceprincipal`, (*command).setAzureContext),
		})
		return all
	})
}

// passOn returns the output of a passive cmdlet.
func (c *command) passOn(name string) value {
	for _, w := range c.words {
		if block, ok := w.value.(*function); ok {
			c.Perhaps(func() { c.runBlock(block, unknown) })
		}
	}
	switch {
	case name == "out-null" || name == "start-sleep" || strings.HasPrefix(name, "write-"):
		return nil
	case name == "out-string":
		return script.Derived(linesOf(c.input), c.input)
	case name == "sort-object" || strings.HasPrefix(name, "format-") || strings.HasPrefix(name, "out-"):
		return c.input
	}
	return unknown
}

// subject returns what a cmdlet works on: its -InputObject, or else the pipeline.
func (c *command) subject() value { return cmp.Or(c.arg("inputobject"), c.input) }

func (c *command) writeOutput() value {
	items := c.NewList()
	c.Extend(items, script.AsList(c.input))
	for _, w := range c.words {
		c.Extend(items, script.AsList(w.value))
	}
	return unwrap(items)
}

func (c *command) writeHost() value {
	c.Show(c.node, c.writeOutput())
	return nil
}

// runBlock runs a script block in the caller's scope, for one item.
func (c *command) runBlock(block, item value) value {
	f, isBlock := block.(*function)
	if !isBlock {
		return script.OrUnknown(c.Member(item, strings.ToLower(script.Text(block))))
	}
	outer := c.Scope.Get("_")
	c.Set(c.Scope.Own("_"), item)
	fate := c.pipe.fate
	c.pipe.fate = max(fate, effect.Piped) // the cmdlet takes the output
	result := (&command{shell: c.shell}).invoke(f, true)
	c.pipe.fate = fate
	c.Set(c.Scope.Own("_"), outer)
	return result
}

func (c *command) forEach() value {
	results := c.NewList()
	run := func(block, item value) {
		if block != nil {
			c.Extend(results, script.AsList(c.runBlock(block, item)))
		}
	}
	begin, process, end := c.arg("begin"), c.arg("process", "parallel", "membername"), c.arg("end")
	if script.Is[*function](c.arg("second")) { // blocks without names come in the order in which they run
		begin, process, end = process, c.arg("second"), cmp.Or(c.arg("last"), end)
	}
	run(begin, null{})
	c.Each(script.AsList(c.input), c.node, func(item value) { run(process, item) })
	run(end, null{})
	return unwrap(results)
}

// comparisons are the operators that Where-Object's parameters stand for.
var comparisons = map[string]string{"like": "-like", "notlike": "-notlike", "match": "-match", "eq": "==", "ne": "!="}

func (c *command) where() value {
	kept := c.NewList()
	c.Each(script.AsList(c.input), c.node, func(item value) {
		tested := c.runBlock(c.arg("filterscript", "property"), item)
		holds := script.TruthOf(tested)
		if !script.Is[*function](c.arg("filterscript")) && len(c.words) > 1 {
			holds = script.Maybe
			for parameter, operand := range c.bound.Entries {
				if operator := comparisons[parameter]; operator != "" && script.IsGiven(operand) {
					holds = script.TruthOf(c.Operate(operator, tested, operand))
				}
			}
		}
		c.AddIf(holds, kept, item)
	})
	return unwrap(kept)
}

func (c *command) selectObject() value {
	items := &list{Items: slices.Clone(script.AsList(c.input).Possible()), Repeats: script.AsList(c.input).Repeats}
	if property := cmp.Or(c.text("expandproperty"), c.text("property")); property != "" && script.KeyIn(items) != "" ||
		c.text("expandproperty") != "" {
		for i, item := range items.Items {
			items.Items[i] = script.OrUnknown(c.Member(item, strings.ToLower(property)))
		}
	}
	if first, ok := c.arg("first").(int); ok && items.Repeats > first {
		items.Repeats = first
	}
	return unwrap(items)
}

// selectString works out only whether a key is among the lines that it shows.
func (c *command) selectString() value {
	text := linesOf(c.input)
	for _, file := range script.AsList(c.arg("path")).Items {
		text += script.Text(c.ReadFile(c.windowsPath(file)))
	}
	if paid.HoldsKey(text) && !c.isOn("quiet") {
		for line := range strings.Lines(text) {
			if holds, _ := c.Match(line, "(?i)"+c.text("pattern")); holds != script.No && paid.HoldsKey(line) {
				return script.Secret{Text: unknown, Name: "in a file"}
			}
		}
	}
	return unknown
}

func (c *command) setVariable() value {
	c.Set(c.Scope.Own(strings.ToLower(c.text("name"))), c.arg("value"))
	return nil
}

func (c *command) setAlias() value {
	c.Configure("alias", strings.ToLower(c.text("name")), c.text("value"))
	return nil
}

func (c *command) importScriptModule() value {
	if file := c.path("name"); strings.HasSuffix(file, ".psm1") || strings.HasSuffix(file, ".ps1") {
		if u := c.loadScript(file); u != nil {
			c.words, u.IsMain = nil, false
			c.runProgram(u, true)
		}
	}
	return nil
}

func (c *command) invokeExpression() value {
	text := strings.TrimSpace(linesOf(cmp.Or(c.arg("command"), c.input)))
	c.words, c.input = nil, nil
	if !c.Walk.Spend(len(text) / 100) {
		return unknown
	}
	return c.runProgram(&script.Unit{Program: syntax.ParsePowerShell(text), File: c.Unit.File, IsMain: true}, true)
}

func (c *command) invokeCommand() value {
	run := func() value {
		inner := c.calling(c.node, c.arg("argumentlist"))
		inner.input = c.input
		return inner.dispatch(c.arg("scriptblock", "filepath"))
	}
	hosts := c.arg("computername", "hostname")
	if c.arg("session") != nil {
		hosts = unknown
	}
	if hosts == nil {
		return run()
	}
	here, scene := c.View, c.Walk.Scene(c.View)
	for _, host := range script.Texts(hosts) {
		host = host[strings.LastIndexByte(host, '@')+1:]
		c.View = here.On(&view.Remote{Locate: func() target.Target { return scene.Host(host, "", "Invoke-Command") }})
		run()
	}
	c.View = here
	return unknown
}

// startProcess joins the arguments with spaces and nothing else, as Start-Process does.
func (c *command) startProcess() value {
	line := strings.Join(script.Texts(c.arg("argumentlist", "args")), " ")
	started, dir := c.calling(c.node, script.ListOf(WindowsFields(line))), c.View.Dir()
	started.name = c.text("filepath")
	if there := c.text("workingdirectory"); there != "" {
		c.View = c.View.Chdir(c.windowsPath(there))
	}
	if !strings.Contains(started.name, "://") && started.name != "" {
		started.native()
	}
	c.View = c.View.Chdir(dir)
	c.writeTo(c.arg("redirectstandardoutput"), unknown, false)
	return unknown
}

// WindowsFields splits a command line as a Windows program does, at spaces outside double quotes.
func WindowsFields(line string) []string {
	quoted := false
	fields := strings.FieldsFunc(line, func(r rune) bool {
		quoted = quoted != (r == '"')
		return !quoted && (r == ' ' || r == '\t')
	})
	for i, field := range fields {
		fields[i] = strings.NewReplacer(`\"`, `"`, `"`, "").Replace(field)
	}
	return fields
}

func (c *command) webRequest() value {
	body := cmp.Or(c.arg("body"), c.input)
	if file := c.text("infile"); file != "" {
		body = c.ReadFile(c.windowsPath(file))
	}
	c.asCall().Send(&arguments{Named: c.bound}, cmp.Or(c.text("custommethod"), c.text("method"), "GET"), c.arg("uri"), body)
	c.writeTo(c.arg("outfile"), unknown, false)
	return unknown
}

func (c *command) sqlCommand() value {
	server, name := c.text("serverinstance"), c.text("database")
	for setting := range strings.SplitSeq(c.text("connectionstring"), ";") {
		switch key, given, _ := strings.Cut(setting, "="); strings.ToLower(strings.TrimSpace(key)) {
		case "server", "data source", "address":
			server = given
		case "database", "initial catalog":
			name = given
		case unknown:
			server = cmp.Or(server, unknown)
		}
	}
	words := []string{"sqlcmd", "-S", cmp.Or(server, "localhost"), "-d", name, "-Q", c.text("query")}
	if file := c.text("inputfile"); file != "" {
		words = append(words[:len(words)-2], "-i", c.windowsPath(file))
	}
	c.Run(c.node, words...)
	return unknown
}
