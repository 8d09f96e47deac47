package iac

import (
	"cmp"
	_ "embed"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/ssh"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var invoke = &tool.Tool{
	Names: "invoke inv fab",
	About: "Reads each task of tasks.py or the fabfile as Python, on the hosts of -H or those that it sets.",
	Flags: tool.Flags{Leading: true, Help: "-h", Values: `-c --collection -r --search-root -f --config --fabfile -H --hosts -R --roles
		-i -u -S -T`},
	Judge: judgeTasks,
	Examples: tool.Examples{
		Allow:       []string{"fab -H app1 --list", "invoke lint", "fab -H app1 -- uptime"},
		Ask:         []string{"fab -H app1 mend"},
		Destructive: []string{"fab -H trial1,app1 -- dropdb store"},
	},
}

//go:embed invoke.py
var standIn string

// taskDefinition matches a function with its decorators.
var taskDefinition = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^((?:@.*\n(?:[ \t)].*\n)*)*)def (\w+)\(`)
})

// tasksFormat gives each function's decorators by its name.
var tasksFormat = view.Format[map[string]string]{Parse: func(_, text string) (map[string]string, error) {
	tasks := map[string]string{}
	for _, match := range taskDefinition().FindAllStringSubmatch(text, -1) {
		tasks[match[2]] = match[1]
	}
	return tasks, nil
}}

// A collection is a module of tasks, or a package of such modules.
type collection struct {
	call       *tool.Call
	dir, name  string
	hosts      []string
	statements []string
}

func judgeTasks(c *tool.Call) {
	k := &collection{call: c, name: "tasks", hosts: strings.FieldsFunc(c.Value("-H", "--hosts"), func(r rune) bool { return r == ',' })}
	if c.Name == "fab" {
		k.name = "fabfile"
	}
	k.name = cmp.Or(c.Value("-c", "--collection"), k.name)
	k.dir = filepath.Dir(c.View.Chdir(cmp.Or(c.Value("-r", "--search-root"), ".")).FindUp(k.name+".py", k.name+"/__init__.py"))
	if c.View.IsFile(filepath.Join(k.dir, "__init__.py")) && filepath.Base(k.dir) == k.name {
		k.dir = filepath.Dir(k.dir)
	}
	switch {
	case c.Has("-l", "--list", "--shortlist", "-V", "--complete"):
		c.Adopt(effect.Result{View: c.View, Stdout: view.Unknown})
	case c.Rest != nil && len(c.Operands) == len(c.Rest):
		k.onHosts(c.Rest...)
	case k.addCalls(c.Operands):
		k.run()
	default:
		k.onHosts(view.Unknown)
		c.Opaque()
	}
}

func (k *collection) onHosts(command ...string) {
	for _, host := range k.hosts {
		k.call.Run(k.call.Child(append([]string{"ssh", host}, command...)...))
	}
}

// find returns the module and the function of a task such as db.reset-all, with its decorators.
func (k *collection) find(task string) (module, function, decorators string) {
	parts := strings.Split(strings.ReplaceAll(task, "-", "_"), ".")
	stem := filepath.Join(k.dir, k.name, filepath.Join(parts[:len(parts)-1]...))
	for _, file := range append([]string{stem + ".py"}, k.call.View.Glob(filepath.Join(stem, "*.py"))...) {
		tasks, _ := tasksFormat.Load(k.call.View, file)
		if decorators, ok := tasks[parts[len(parts)-1]]; ok {
			relative, _ := filepath.Rel(k.dir, strings.TrimSuffix(strings.TrimSuffix(file, ".py"), "__init__"))
			return strings.ReplaceAll(filepath.ToSlash(relative), "/", "."), parts[len(parts)-1], decorators
		}
	}
	return "", "", ""
}

func (k *collection) isTask(word string) bool {
	name, _, _ := strings.Cut(word, ":")
	module, _, _ := k.find(name)
	return module != ""
}

// addCalls turns the words of a line into calls, and reports whether it found every task.
func (k *collection) addCalls(words []string) bool {
	if len(words) == 0 || !k.isTask(words[0]) {
		return false
	}
	// Fabric 1 takes task:a,b=c, and later versions task a --b c.
	name, attached, _ := strings.Cut(words[0], ":")
	given := strings.FieldsFunc(attached, func(r rune) bool { return r == ',' })
	for words = words[1:]; len(words) > 0 && !k.isTask(words[0]); words = words[1:] {
		word := words[0]
		if flag, isFlag := strings.CutPrefix(word, "--"); isFlag && strings.Contains(flag, "=") {
			word = flag
		} else if isFlag && len(words) > 1 && !strings.HasPrefix(words[1], "-") && !k.isTask(words[1]) {
			word, words = flag+"="+words[1], words[1:]
		} else if isFlag {
			word = flag + "=True"
		}
		given = append(given, word)
	}
	k.reportHosts(name, given)
	if slices.ContainsFunc(given, func(word string) bool { return strings.HasPrefix(word, "-") }) {
		given = []string{"*" + view.Unknown} // a short flag may stand for any parameter
	}
	k.addCall(name, pythonArguments(given), nil)
	return len(words) == 0 || k.addCalls(words)
}

// reportHosts takes a task that is named like a change to act on the hosts that it is given.
// It may reach them through a library that is not read.
func (k *collection) reportHosts(task string, given []string) {
	words := target.Words(task)
	if !lexicon.SenseOfName(words).Alters() {
		return
	}
	for _, argument := range given {
		name, hosts, _ := strings.Cut(argument, "=")
		if !lexicon.Set("host hostname server").Has(lexicon.Singular(name)) {
			continue
		}
		mayBeASetting := lexicon.Singular(name) == name && !lexicon.Shipping.HasAny(words...) // as the address to listen on
		for host := range strings.SplitSeq(hosts, ",") {
			k.call.Emit(effect.Effect{
				Impact: tool.CannotTell, Does: tool.Phrase("runs the task", task) + ", which looks like a change,",
				Locate: func() target.Target { return ssh.Target(k.call.Scene(), host) }, OnlyProduction: mayBeASetting,
			})
		}
	}
}

func pythonArguments(given []string) string {
	var positional, named []string
	for _, word := range given {
		switch name, value, isNamed := strings.Cut(word, "="); {
		case word == "*"+view.Unknown:
			return "*UNKNOWN, **UNKNOWN"
		case isNamed:
			named = append(named, "**{"+pythonText(strings.ReplaceAll(name, "-", "_"))+": "+pythonText(value)+"}")
		default:
			positional = append(positional, pythonText(word))
		}
	}
	return strings.Join(append(positional, named...), ", ")
}

func pythonText(text string) string { return strconv.QuoteToGraphic(text) }

// addCall adds a task, after those that its decorator names to run before or after it.
func (k *collection) addCall(task, arguments string, callers []string) {
	module, function, decorators := k.find(task)
	if slices.Contains(callers, task) || !k.call.Walk.Spend(1) {
		return
	}
	for _, word := range strings.FieldsFunc(decorators, func(r rune) bool { return strings.ContainsRune("()[],= \n", r) }) {
		if other := task[:strings.LastIndexByte(task, '.')+1] + word; k.isTask(other) {
			k.addCall(other, "", append(callers, task))
		}
	}
	if target.TierOfName(task) != target.Unknown { // as in fab staging deploy, should its hosts not be found
		k.statements = append(k.statements, "stand_in.env.stage = "+pythonText(task))
	}
	contexts := []string{"stand_in.Context(), "}
	if k.isFabric1(module) {
		contexts = []string{""}
	} else if len(k.hosts) > 0 {
		contexts = nil
		for _, host := range k.hosts {
			contexts = append(contexts, "stand_in.Context("+pythonText(host)+"), ")
		}
	} else if strings.Contains(decorators, "hosts=") {
		contexts = []string{"stand_in.Context(UNKNOWN), "}
	}
	for _, context := range contexts {
		k.statements = append(k.statements, fmt.Sprintf("from %s import %s as task\ntask(%s%s)", module, function, context, arguments))
	}
}

// isFabric1 holds where tasks take no context.
func (k *collection) isFabric1(module string) bool {
	stem := filepath.Join(k.dir, strings.ReplaceAll(module, ".", "/"))
	return k.call.Name == "fab" && strings.Contains(k.call.View.Text(stem+".py")+k.call.View.Text(stem+"/__init__.py"), "fabric.api")
}

// run judges the calls as a program, with the stand-in where Python would look for Fabric 1.
func (k *collection) run() {
	const folder = "/tmp/tasks"
	unknown := "UNKNOWN = " + pythonText(view.Unknown) + "\n"
	program := unknown + "import fabric.api as stand_in\n"
	for _, host := range k.hosts {
		program += "stand_in.env.hosts.append(" + pythonText(host) + ")\n"
	}
	child := k.call.Child("python", "-c", program+strings.Join(k.statements, "\n"))
	child.View = child.View.WithFile(folder+"/fabric/api.py", unknown+standIn).Setenv("PYTHONPATH", folder+string(filepath.ListSeparator)+k.dir)
	k.call.Run(child)
}
