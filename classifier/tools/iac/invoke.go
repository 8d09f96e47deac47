package iac

import (
	"cmp"
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/general"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/owncode"
	"prodgate/classifier/tool"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/reach"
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

// taskDefinition matches a function with its decorators and its parameters.
var taskDefinition = lazy.Regexp(`(?m)^((?:@.*\n(?:[ \t)].*\n)*)*)def (\w+)\(([^)]*)`)

// otherNames matches what a decorator says that its task is called.
var otherNames = lazy.Regexp(`\b(?:name|alias|aliases)\s*=\s*([(\[][^)\]]*|["'][^"']*)`)

// A task is a function of a collection.
type task struct {
	module, function, decorators string
	// takesValue says of each parameter whether its flag does. The required ones have no default, and take a bare word too.
	takesValue map[string]bool
	required   []string
}

// tasksFormat gives each function by its names, with underscores for dashes.
var tasksFormat = view.Format[map[string]task]{Parse: func(_, text string) (map[string]task, error) {
	tasks := map[string]task{}
	for _, match := range taskDefinition().FindAllStringSubmatch(text, -1) {
		t, names := task{function: match[2], decorators: match[1], takesValue: map[string]bool{}}, match[2]
		for _, parameter := range strings.Split(strings.TrimRight(match[3], ", \n"), ",")[1:] { // the first is the context
			declared, fallback, isOptional := strings.Cut(parameter, "=")
			name, _, _ := strings.Cut(strings.TrimSpace(declared), ":")
			if !isOptional {
				t.required = append(t.required, name)
			}
			t.takesValue[name] = !lexicon.Set("True False").Has(strings.TrimSpace(fallback))
		}
		for _, other := range otherNames().FindAllStringSubmatch(t.decorators, -1) {
			names += " " + other[1]
		}
		for _, name := range decoratorWords(names) {
			tasks[strings.ReplaceAll(strings.Trim(name, `"'`), "-", "_")] = t
		}
	}
	return tasks, nil
}}

func decoratorWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("()[],= \n", r) })
}

// A collection is a module of tasks, or a package of such modules.
type collection struct {
	call       *tool.Call
	dir, name  string
	hosts      []string
	statements []string
	// stage is the last task so far that is named for an environment, and unread are those that were not found.
	stage  string
	unread []string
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
	default:
		for words := c.Operands; len(words) > 0; {
			words = k.addTask(words[0], words[1:])
		}
		if k.statements != nil {
			k.run()
		}
		if k.unread != nil || k.statements == nil {
			k.guess()
		}
	}
}

// guess gives the line the general reading, with a task such as db.reset as the words that a subcommand would have.
func (k *collection) guess() {
	k.onHosts(view.Unknown)
	line := k.call.Child()
	for _, arg := range k.call.Args {
		if slices.Contains(k.unread, arg) {
			line.Args = append(line.Args, strings.Split(arg, ".")...)
		} else {
			line.Args = append(line.Args, arg)
		}
	}
	k.call.Walk.Opaque(line)
	for _, name := range k.unread {
		code := owncode.Program(reach.Python, []string{name[strings.LastIndexByte(name, '.')+1:]})
		code.Entry = ""
		owncode.Judge(k.call.Walk, k.call.Invocation, code)
	}
	k.call.Adopt(effect.Result{View: k.call.View, Stdout: view.Unknown})
}

func (k *collection) onHosts(command ...string) {
	for _, host := range k.hosts {
		k.call.Run(k.call.Child(append([]string{"ssh", host}, command...)...))
	}
}

// find returns a task such as db.reset-all. Its collection is a module, or is put together in the topmost one.
func (k *collection) find(name string) task {
	parts := strings.Split(strings.ReplaceAll(name, "-", "_"), ".")
	top := filepath.Join(k.dir, k.name)
	stem := filepath.Join(top, filepath.Join(parts[:len(parts)-1]...))
	for _, file := range slices.Concat([]string{stem + ".py"}, k.call.View.Glob(filepath.Join(stem, "*.py")), []string{top + ".py"}) {
		tasks, _ := tasksFormat.Load(k.call.View, file)
		t, found := tasks[parts[len(parts)-1]]
		if found && file == top+".py" && len(parts) > 1 {
			found = strings.Contains(strings.ReplaceAll(k.call.View.Text(file), "'", `"`), `Collection("`+parts[len(parts)-2]+`"`)
		}
		if found {
			relative, _ := filepath.Rel(k.dir, strings.TrimSuffix(strings.TrimSuffix(file, ".py"), "__init__"))
			t.module = strings.ReplaceAll(filepath.ToSlash(relative), "/", ".")
			return t
		}
	}
	return task{}
}

func (k *collection) isTask(word string) bool {
	name, _, _ := strings.Cut(word, ":")
	return k.find(name).module != ""
}

// addTask turns a task and its arguments into a call, and returns the words that are left.
func (k *collection) addTask(first string, words []string) []string {
	// Fabric 1 takes task:a,b=c, and later versions task a --b c.
	name, attached, _ := strings.Cut(first, ":")
	given := strings.FieldsFunc(attached, func(r rune) bool { return r == ',' })
	t := k.find(name)
	waiting := slices.Clone(t.required)
	if k.isFabric1(t.module) {
		waiting = nil
	}
	for ; len(words) > 0; words = words[1:] {
		word := words[0]
		flag, isLong := strings.CutPrefix(word, "--")
		parameter, _, hasValue := strings.Cut(strings.ReplaceAll(flag, "-", "_"), "=")
		takesValue, isDeclared := t.takesValue[parameter]
		if !strings.HasPrefix(word, "-") {
			if len(waiting) > 0 {
				parameter = waiting[0]
			} else if !strings.Contains(t.decorators, "positional") || k.isTask(word) {
				break
			}
		} else if isLong && hasValue {
			word = flag
		} else if len(words) > 1 && (takesValue || !isDeclared && !strings.HasPrefix(words[1], "-") && !k.isTask(words[1])) {
			word, words = flag+"="+words[1], words[1:]
		} else if isLong {
			word = flag + "=True"
		}
		// A short flag is a parameter's first letter.
		waiting = slices.DeleteFunc(waiting, func(name string) bool { return name == parameter || strings.HasPrefix("_"+name, parameter) })
		given = append(given, word)
	}
	k.reportHosts(name, given)
	k.reportStage(name, given, t.module != "")
	if t.module == "" {
		k.unread = append(k.unread, name)
	} else if slices.ContainsFunc(given, func(word string) bool { return strings.HasPrefix(word, "-") }) {
		k.addCall(name, "*UNKNOWN, **UNKNOWN", nil) // a short flag may stand for any parameter
	} else {
		k.addCall(name, pythonArguments(given), nil)
	}
	return words
}

// reportStage takes a task to act on the environment that its arguments or an earlier task choose, as in inv production deploy.
// One that is read must be named for shipping, which it may do through a library that is not.
func (k *collection) reportStage(name string, given []string, isRead bool) {
	if len(target.Words(name)) == 1 && target.TierOfName(name) != target.Unknown && name != "test" {
		k.stage = name
		return
	}
	args := strings.Split(name, ".")
	for _, argument := range given {
		if strings.Contains(argument, "=") {
			argument = "--" + strings.TrimLeft(argument, "-")
		}
		args = append(args, argument)
	}
	intent := lexicon.IntentOf(lexicon.Words(args))
	if intent.OnlyLooks() || intent.Sense == lexicon.Builds || isRead && !intent.Ships {
		return
	}
	chosen := target.Clue{Kind: target.Stage, Value: k.stage, Source: "the task before it"}
	if k.stage == "" && isRead {
		chosen = general.Environment(k.call.Scene(), args)
	}
	if chosen.Value != "" {
		k.call.Emit(effect.Effect{
			Impact: tool.CannotTell, Does: tool.Phrase("runs the task", name), OnlyProduction: true,
			Locate: func() target.Target { return target.Of(chosen.Kind, chosen.Value, chosen.Source) },
		})
	}
}

// reportHosts takes a task that is named like a change to act on the hosts that it is given.
// It may reach them through a library that is not read.
func (k *collection) reportHosts(taskName string, given []string) {
	words := target.Words(taskName)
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
				Impact: tool.CannotTell, Does: tool.Phrase("runs the task", taskName) + ", which looks like a change,",
				Locate: func() target.Target { return ssh.Target(k.call.Scene(), host) }, OnlyProduction: mayBeASetting,
			})
		}
	}
}

func pythonArguments(given []string) string {
	var positional, named []string
	for _, word := range given {
		if name, value, isNamed := strings.Cut(word, "="); isNamed {
			named = append(named, "**{"+pythonText(strings.ReplaceAll(name, "-", "_"))+": "+pythonText(value)+"}")
		} else {
			positional = append(positional, pythonText(word))
		}
	}
	return strings.Join(append(positional, named...), ", ")
}

func pythonText(text string) string { return strconv.QuoteToGraphic(text) }

// addCall adds a task, after those that its decorator names to run before or after it.
func (k *collection) addCall(name, arguments string, callers []string) {
	t := k.find(name)
	if slices.Contains(callers, name) || !k.call.Walk.Spend(1) {
		return
	}
	for _, word := range decoratorWords(t.decorators) {
		if other := name[:strings.LastIndexByte(name, '.')+1] + word; k.isTask(other) {
			k.addCall(other, "", append(callers, name))
		}
	}
	if target.TierOfName(name) != target.Unknown { // as in fab staging deploy, should its hosts not be found
		k.statements = append(k.statements, "stand_in.env.stage = "+pythonText(name))
	}
	contexts := []string{"stand_in.Context(), "}
	if k.isFabric1(t.module) {
		contexts = []string{""}
	} else if len(k.hosts) > 0 {
		contexts = nil
		for _, host := range k.hosts {
			contexts = append(contexts, "stand_in.Context("+pythonText(host)+"), ")
		}
	} else if strings.Contains(t.decorators, "hosts=") {
		contexts = []string{"stand_in.Context(UNKNOWN), "}
	}
	for _, context := range contexts {
		k.statements = append(k.statements, fmt.Sprintf("from %s import %s as task\ntask(%s%s)", t.module, t.function, context, arguments))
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
