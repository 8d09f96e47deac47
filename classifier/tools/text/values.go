package text

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

var paths = tool.Tool{
	Names: "pwd dirname basename realpath readlink whoami which", About: "prints a path or a name", Harmless: true,
	Judge: func(c *tool.Call) {
		operand, printed := c.Operand(0), ""
		switch {
		case c.Name == "pwd":
			printed = c.View.Dir()
		case c.Name == "whoami":
			printed = c.View.Getenv("USER")
		case len(c.Operands) == 0 || len(c.Operands) > 1 && c.Name != "basename":
		case c.Name == "which":
			// Only its name decides how a program is judged.
			c.Stdout = "/" + view.Unknown + "/" + operand + "\n"
			// A fallback, as in $(which kubectl || echo kubectl), would make the name unknown.
			if c.NeedsStdout() && c.Walk.Declares(c.Child(operand)) {
				c.Status = effect.Succeeds
			}
		case c.Name == "dirname" && !strings.HasSuffix(operand, view.Unknown):
			printed = filepath.Dir(filepath.Clean(operand))
		case c.Name == "basename" && len(c.Options) == 0:
			printed = strings.TrimSuffix(filepath.Base(operand), c.Operand(1))
		case c.Name == "realpath" && onlyHas(c, "-e -m -s -P") || c.Name == "readlink" && c.Has("-f", "-e", "-m"):
			printed = c.View.Abs(operand)
			if c.View.Remote() == nil {
				printed = c.View.Disk().Resolve(printed)
			}
		}
		if printed != "" {
			c.Stdout, c.Status = printed+"\n", effect.Succeeds
		}
	},
	Examples: tool.Examples{
		Destructive: []string{
			`$(which kubectl) --context "$(basename /contexts/prod.txt .txt)" delete ns store`,
			`$(sh -c 'command -v kubectl_1.31 2>/dev/null || echo kubectl') --context prod delete ns store`,
		},
		Ask: []string{`rm -r "$(dirname "$(pwd)/drafts/idea.txt")"`},
	},
}

var ls = tool.Tool{
	Names: "ls", About: "lists files", Harmless: true,
	Judge: func(c *tool.Call) {
		if !c.NeedsStdout() || !onlyHas(c, "-1 -d -A") || len(c.Operands) > 1 && !c.Has("-d") && slices.ContainsFunc(c.Operands, c.View.IsDir) {
			return
		}
		names := c.Operands
		if dir := cmp.Or(c.Operand(0), "."); !c.Has("-d") && !c.View.IsFile(dir) && !strings.Contains(dir, "*") {
			entries, err := c.View.ReadDir(dir)
			if names = nil; err != nil || !c.Walk.Spend(len(entries)/4) {
				return
			}
			for _, entry := range entries {
				if c.Has("-A") || !strings.HasPrefix(entry.Name(), ".") {
					names = append(names, entry.Name())
				}
			}
		}
		// An earlier program may have made files, so finding none proves nothing.
		if len(names) > 0 {
			c.Stdout = strings.Join(names, "\n") + "\n"
		}
	},
	Traits: effect.OnlyPrints,
	Examples: tool.Examples{
		Allow: []string{"rm -f $(ls /tmp/*.log)", "AWS_PROFILE=prod ls -la"},
		Ask:   []string{"cd drafts && ls | xargs rm", "rm $(ls -t /tmp/*.log | tail -n +4)"},
	},
}

var mktemp = tool.Tool{
	Names: "mktemp", About: "makes a temporary file or folder", Harmless: true, Flags: tool.Flags{Values: "-p --suffix"},
	Judge: func(c *tool.Call) {
		template := cmp.Or(c.Operand(0), "tmp.XXXXXXXXXX")
		if len(c.Operands) == 0 || c.Has("-t", "-p", "--tmpdir") {
			template = filepath.Join(cmp.Or(c.Value("-p", "--tmpdir"), c.View.Getenv("TMPDIR"), "/tmp"), template)
		}
		// The real name is random. Any that is not taken does as well.
		path := template + strconv.Itoa(len(c.View.ChangedBelow(filepath.Dir(template)))) + c.Value("--suffix")
		switch {
		case c.Has("-u", "--dry-run"):
			c.View = c.View.Without(path)
		case c.Has("-d", "--directory"):
			c.View = c.View.WithDir(path)
		default:
			c.View = c.View.WithFile(path, "")
		}
		c.Stdout, c.Status = path+"\n", effect.Succeeds
	},
	Examples: tool.Examples{
		Allow:       []string{`d=$(mktemp -d); cp -r drafts "$d"; rm -rf "$d"`},
		Destructive: []string{`f=$(mktemp); g=$(mktemp); echo 'kubectl --context prod delete ns store' > $f; echo : > $g; sh $f`},
	},
}

var seq = tool.Tool{
	Names: "seq", About: "prints numbers", Flags: tool.Flags{Raw: true}, Harmless: true,
	Judge: func(c *tool.Call) {
		const most = 100_000
		numbers := make([]int, len(c.Operands))
		for i, operand := range c.Operands {
			n, err := strconv.ParseInt(operand, 10, 32)
			if numbers[i] = int(n); err != nil {
				return
			}
		}
		if len(numbers) == 0 || len(numbers) > 3 || !c.NeedsStdout() {
			return
		}
		first, step, last := 1, 1, numbers[len(numbers)-1]
		if len(numbers) > 1 {
			first = numbers[0]
		}
		if len(numbers) > 2 {
			step = numbers[1]
		}
		if step == 0 || (last-first)/step > most {
			return
		}
		var output []byte
		for n := first; step > 0 && n <= last || step < 0 && n >= last; n += step {
			output = append(strconv.AppendInt(output, int64(n), 10), '\n')
		}
		c.Stdout, c.Status = string(output), effect.Succeeds
	},
	Examples: tool.Examples{Write: []string{"for n in $(seq 2 4); do kubectl --context prod delete pod api-$n; done"}},
}

var date = tool.Tool{
	Names: "date hostname", About: "prints the time or the host's name, or sets it", Harmless: true,
	Flags: tool.Flags{Values: "-d --date -s --set -r -v -f", Attached: "-I"},
	Judge: func(c *tool.Call) {
		if c.Name == "date" && c.Has("-s", "--set") || c.Name == "hostname" && len(c.Operands) > 0 {
			c.Report(tool.Write, "sets the "+c.Name)
		}
	},
	Examples: tool.Examples{Read: []string{"ssh app1 date -u"}, Write: []string{"ssh app1 date -s 12:00", "ssh app1 hostname other"}},
}

var setups = tool.Tool{
	Names: "dircolors lesspipe lesspipe.sh", About: "prints settings for the terminal", Harmless: true,
	Judge:    func(c *tool.Call) { c.Stdout = Settings("LS_COLORS", "LESSOPEN") },
	Examples: tool.Examples{NonProd: []string{`eval "$(dircolors -b)"; kubectl delete ns store`}},
}

// Settings returns the output of a program that prints code to set some variables, and no others.
func Settings(names ...string) string {
	return "export " + strings.Join(names, "="+view.Unknown+" ") + "=" + view.Unknown + "\n"
}
