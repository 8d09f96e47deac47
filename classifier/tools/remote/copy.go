package remote

import (
	"cmp"
	"path"
	"strings"

	"prodgate/classifier/effect"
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
			c.Emit(effect.Effect{Impact: tool.Write, Does: tool.Phrase("copies files to", last), Resources: []string{file}, Locate: locator(c, host)})
			return
		}
		for _, source := range sources {
			host, file, ok := ssh.SplitPath(source)
			if !ok {
				c.Run(c.Child("cp", "-r", source, last))
				continue
			}
			c.Emit(reads(locator(c, host)))
			if to := last; !c.Has("-r") && view.Known(file) && !strings.ContainsAny(file, "*?") {
				if c.View.IsDir(to) {
					to = path.Join(to, path.Base(file))
				}
				c.WriteFile(to, view.Unknown)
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
		}
		e := reads(locator(c, host))
		for line := range strings.Lines(batch) {
			line = strings.TrimLeft(strings.TrimSpace(line), "-@")
			verb, _, _ := strings.Cut(line, " ")
			if command, escapes := strings.CutPrefix(line, "!"); escapes {
				c.Shell(c.View, command)
			} else if verb != "" && verb[0] != '#' && !lexicon.Set("get mget reget ls dir cd lcd lls pwd lpwd df bye exit quit version progress").Has(verb) {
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

func locator(c *tool.Call, destination string) func() target.Target {
	return func() target.Target {
		return ssh.Resolve(c.View, destination, connectionOptions(c.Options, "-P")).Target(c.Scene())
	}
}

func reads(locate func() target.Target) effect.Effect {
	return effect.Effect{Impact: tool.Read, Locate: locate}
}
