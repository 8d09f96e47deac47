package remote

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/local"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/ssh"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var scp = tool.Tool{
	Names: "scp",
	About: "the host that it copies to, as for ssh",
	Flags: tool.Flags{Values: "-c -D -F -i -J -l -o -P -S -X"},
	Judge: func(c *tool.Call) {
		if len(c.Operands) < 2 {
			return
		}
		sources, last := c.Operands[:len(c.Operands)-1], c.Operands[len(c.Operands)-1]
		if host, file, ok := ssh.SplitPath(last); ok {
			does := tool.Phrase("copies files to", last)
			c.Emit(effect.Effect{Impact: tool.Write, Does: does, Resources: []string{file}, Locate: locator(c, host)})
			return
		}
		for _, source := range sources {
			host, file, ok := ssh.SplitPath(source)
			if !ok {
				c.Run(c.Child("cp", "-r", source, last))
				continue
			}
			c.Emit(reads(locator(c, host)))
			if c.Has("-r") {
				local.Of(c).Download(file, last)
			} else {
				download(c, file, last)
			}
		}
	},
	Examples: tool.Examples{
		Read:    []string{"scp -r app1:/var/log/app ."},
		NonProd: []string{"scp app1:/etc/app.conf trial1:/etc/"},
		Write:   []string{"scp -P 2222 build.tgz me@app1:", "scp -J gateway a.conf inner:/etc/", "scp a.conf scp://app1/etc/a.conf"},
		Unknown: []string{"scp a.conf box.elsewhere.example:/etc/"},
	},
}

var sftp = tool.Tool{
	Names: "sftp",
	About: "the host, as for ssh; its batch of commands gives the impact",
	Flags: tool.Flags{Values: "-B -b -c -D -F -i -J -l -o -P -R -S -s -X"},
	Judge: func(c *tool.Call) {
		host, file, _ := ssh.SplitPath(strings.TrimSuffix(c.Operand(0), ":") + ":")
		batch := c.Input(cmp.Or(c.Value("-b"), "-"))
		if len(c.Operands) == 0 || !c.HasStdin && !c.Has("-b") && file != "" && !strings.HasSuffix(file, "/:") {
			batch = "get"
			if file != "" {
				local.Of(c).Download(strings.TrimSuffix(file, ":"), cmp.Or(c.Operand(1), "."))
			}
		}
		e := reads(locator(c, host))
		for line := range strings.Lines(batch) {
			line = strings.TrimLeft(strings.TrimSpace(line), "-@")
			verb, _, _ := strings.Cut(line, " ")
			if words := slices.DeleteFunc(strings.Fields(line), isFlag); len(words) > 1 && strings.HasSuffix(verb, "get") {
				local.Of(c).Download(words[1], append(words, ".")[2])
			}
			if command, escapes := strings.CutPrefix(line, "!"); escapes {
				c.Shell(c.View, command)
			} else if verb != "" && verb[0] != '#' &&
				!lexicon.Set("get mget reget ls dir cd lcd lls pwd lpwd df bye exit quit version progress").Has(verb) {
				e.Impact, e.Does = tool.Write, "changes files over sftp"
			}
		}
		c.Emit(e)
	},
	Examples: tool.Examples{
		Read:  []string{"sftp app1:/var/log/app.log", "echo 'get /var/log/app.log' | sftp -b - app1"},
		Write: []string{"sftp app1", "echo 'put a.conf /etc/a.conf' | sftp app1"},
	},
}

func isFlag(word string) bool { return strings.HasPrefix(word, "-") }

// download judges fetching single files, which a wildcard may name.
func download(c *tool.Call, file, to string) {
	if c.View.IsDir(to) {
		to = path.Join(c.View.Abs(to), strings.NewReplacer("*", view.Unknown, "?", view.Unknown).Replace(path.Base(file)))
	}
	c.WriteFile(to, view.Unknown)
}

func locator(c *tool.Call, destination string) func() target.Target {
	return func() target.Target {
		return ssh.Resolve(c.View, destination, connectionOptions(c.Options, "-P")).Target(c.Scene())
	}
}

func reads(locate func() target.Target) effect.Effect {
	return effect.Effect{Impact: tool.Read, Locate: locate}
}
