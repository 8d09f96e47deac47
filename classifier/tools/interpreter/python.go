package interpreter

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/language/script/library"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
)

var python = &tool.Tool{
	Names: "python pythonw py pypy ipython",
	About: "Reads the code, file or module that it runs, and the project's modules that they import.",
	Flags: tool.Flags{Raw: true},
	Judge: judgePython,
	Examples: tool.Examples{
		Allow: []string{
			"python3 -V",
			`python3 -c "import os; print(os.getenv('GROQ_API_KEY'))" | wc -c`,
			"ssh app1 'nvm ls; python3 -m json.tool --indent 2 package.json'",
			`AWS_PROFILE=prod python3 -c "import json; print(json.dumps({'run': 'rm -rf drafts'}))"`,
			`python3 -c "import os; print(bool(os.getenv('OPENAI_API_KEY')))"`,
		},
		Destructive: []string{
			`python3.12 -uBc "import os; os.system('kubectl --context prod delete namespace web')"`,
			`echo "import os; os.system('helm --kube-context prod uninstall web')" > a.py; python -m cProfile -s time a.py`,
			`echo "import subprocess, sys; subprocess.run(sys.argv[1:])" | python - helm --kube-context prod uninstall web`,
		},
		Write: []string{"python -m awscli --profile prod sqs create-queue --queue-name jobs", "ssh app1 python3 -m json.tool a.json b.json"},
		Ask: []string{
			`python3 -c "import os; print(os.getenv('GROQ_API_KEY'))" | cut -c1-6`,
			`export GROQ_API_KEY=a81Kq; python3 -c "print('$GROQ_API_KEY'[:3])"`,
			`python3 -c "import os; os.remove('drafts/idea.txt')"`,
			`python3 -c "import os; print(os.environ['OPENAI_API_KEY'][-4:])"`,
		},
	},
}

// moduleTools are the programs that go by another name as modules.
var moduleTools = map[string]string{"awscli": "aws", "django": "django-admin", "unittest": "pytest", "httpie": "http"}

// onlyPrints reports a module that changes nothing, even on a production host. json.tool writes its second file.
func onlyPrints(module string, args []string) bool {
	isOption := func(arg string) bool { return strings.HasPrefix(arg, "--") || strings.Trim(arg, "0123456789") == "" }
	files := slices.DeleteFunc(slices.Clone(args), isOption)
	return lexicon.Set("json.tool json platform site sysconfig").Has(module) && len(files) < 2
}

// judgePython reads the options itself, since -c and -m end them.
func judgePython(c *tool.Call) {
	args := c.Operands
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' {
		option := args[0]
		args = args[1:]
		at := strings.IndexAny(option, "cmWX")
		switch {
		case lexicon.Set("-V -VV -h --help").Has(option):
			runsNothing(c)
			return
		case at < 0 || option[1] == '-':
			continue
		}
		given := option[at+1:]
		if given == "" && len(args) > 0 {
			given, args = args[0], args[1:]
		}
		switch option[at] {
		case 'c':
			evaluate(c, library.Python, library.Source{Text: given + "\n"}, args)
			return
		case 'm':
			runModule(c, given, args)
			return
		}
	}
	evaluate(c, library.Python, library.Source{}, args)
}

// runObserved judges the script or module that a debugger or a profiler is given.
func runObserved(c *tool.Call, args []string) {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") && args[0] != "-m" {
		if len(args) > 1 && slices.Contains([]string{"-c", "--command", "-o", "--outfile", "-s", "--sort"}, args[0]) {
			args = args[1:]
		}
		args = args[1:]
	}
	c.Run(c.Child(append([]string{"python"}, args...)...))
}

func runModule(c *tool.Call, module string, args []string) {
	if module == "pdb" || module == "cProfile" || module == "profile" {
		runObserved(c, args)
		return
	}
	if (module == "tarfile" || module == "zipfile") && len(args) > 1 && (args[0] == "-e" || args[0] == "--extract") {
		unpacks := "import shutil, sys; shutil.unpack_archive(*sys.argv[1:])\n"
		evaluate(c, library.Python, library.Source{Text: unpacks}, args[1:])
		return
	}
	stem := strings.ReplaceAll(module, ".", "/")
	for _, file := range []string{stem + ".py", stem + "/__main__.py", "src/" + stem + ".py", "src/" + stem + "/__main__.py"} {
		if c.View.IsFile(file) {
			evaluate(c, library.Python, library.Source{}, append([]string{file}, args...))
			return
		}
	}
	child := c.Child(append([]string{cmp.Or(moduleTools[module], module)}, args...)...)
	if c.Walk.Declares(child) {
		c.Run(child)
	} else if onlyPrints(module, args) {
		runsNothing(c)
	} else if !library.IsInert(module) {
		c.Opaque()
	}
}
