package interpreter

import "prodgate/classifier/tool"

var perl = &tool.Tool{
	Names: "perl",
	About: "Finds the commands and deletions that its code spells out, and the files that -i rewrites.",
	Flags: tool.Flags{Leading: true, Values: "-e -E -I", Attached: "-i -M -m -F -C -x"},
	Judge: func(c *tool.Call) { skim(c, "-e", "-E") },
	Examples: tool.Examples{
		Allow: []string{
			"perl -pi -e 's/`rm -rf drafts`/system \"rm -rf drafts\"/g' drafts/idea.txt",
			`perl -ne 'print if /unlink "x"/ # unlink' drafts/idea.txt`,
			`perl -e 'print "unlink drafts/idea.txt"'`,
			`ssh app1 "perl -v; perl -lane 'print if /error/' app.log"`,
		},
		Destructive: []string{
			`perl -e 'system("kubectl", "--context", "prod", "delete", "ns", "web")'`, `perl -e 'system qw(helm --kube-context prod uninstall web)'`,
		},
		Ask: []string{`perl -e 'unlink "drafts/idea.txt"'`, `perl -MFile::Path -e 'rmtree($dir)'`, `perl -e 'print $ENV{OPENAI_API_KEY}'`},
	},
}

var ruby = &tool.Tool{
	Names: "ruby",
	About: "Finds the commands and deletions that its code spells out.",
	Flags: tool.Flags{Leading: true, Values: "-e -r -I -C -E", Attached: "-i -F -W -x"},
	Judge: func(c *tool.Call) { skim(c, "-e") },
	Examples: tool.Examples{
		Allow: []string{`ruby -e 'h = {"drafts" => 1}; h.delete("drafts")'`, `ruby -e 'FileUtils.rm_rf "/tmp/build"'`},
		Destructive: []string{
			"ruby -e 'puts `helm --kube-context prod uninstall #{name}`'", `ruby -e 'system(*%w[helm --kube-context prod uninstall web])'`,
		},
		Ask: []string{`ruby -rfileutils -e 'FileUtils.rm_rf("drafts")'`, `ruby -e 'File.delete "drafts/idea.txt"'`},
	},
}

var php = &tool.Tool{
	Names: "php",
	About: "Hands artisan and its kin to their tools, and finds the commands and deletions that other code spells out.",
	Flags: tool.Flags{Leading: true, Values: "-r -d -c -S -t"},
	Judge: func(c *tool.Call) { skim(c, "-r") },
	Examples: tool.Examples{
		Allow: []string{`php -r 'echo "unlink";'`, "php -l index.php", `php -r '(new PDO("pgsql:host=db.main.corp.example"))->query("SELECT 1");'`},
		Write: []string{`php -r '(new PDO("pgsql:host=db.main.corp.example"))->exec("DROP TABLE carts");'`},
		Ask:   []string{`php -r 'unlink("drafts/idea.txt");'`, `php -r 'shell_exec("rm -r drafts");'`},
	},
}
