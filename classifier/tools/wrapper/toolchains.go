package wrapper

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/classifier/tools/runner"
	"prodgate/classifier/tools/text"
	"prodgate/envdetect/shellword"
	"prodgate/envdetect/view"
)

var versionManagers = tool.Tool{
	Names:    "mise asdf pyenv rbenv nodenv nvm fnm volta rvm sdk tfenv tenv rustup nix-shell devbox",
	About:    "runs a command with a chosen toolchain",
	Harmless: true, Flags: tool.Flags{Values: "--run --using -E --env -C --cd", Leading: true},
	Judge: judgeVersionManager,
	Examples: tool.Examples{
		Destructive: []string{"mise exec kubectl@1 -- " + danger, "asdf exec " + danger, "nix-shell -p kubectl --run '" + danger + "'",
			`printf '[env]\nAWS_PROFILE = "prod"\n[tasks]\nwipe.run = ["aws s3 rb s3://carts"]\nall.depends = ["wipe"]' > mise.toml; mise run all`,
			`echo 'env.AWS_PROFILE = "prod"' > .mise.local.toml; cd drafts; mise x node@22 -c 'aws s3 rb s3://carts'`,
			`echo 'env._.file = ".env.main"' > mise.live.toml; eval "$(mise env -E live)"; psql $DATABASE_URL -c 'TRUNCATE carts'`},
		Unknown: []string{`echo 'env._.source = "secrets.sh"' > mise.toml; mise exec -- aws s3 rb s3://carts`},
		NonProd: []string{`eval "$(pyenv init -)"; nvm use 22; kubectl delete ns store`,
			`echo 'env.AWS_PROFILE = false' > mise.toml; AWS_PROFILE=prod mise exec -- aws s3 rb s3://carts`},
	},
}

var packageEnvironments = tool.Tool{
	Names: "opam luarocks", About: "manages a language's packages, and runs a command among them", Flags: tool.Flags{Values: "--switch"},
	Judge: func(c *tool.Call) {
		switch c.Operand(0) {
		case "env", "path":
			c.Stdout = text.Settings("OPAM_SWITCH_PREFIX", "LUA_PATH")
		case "exec":
			run(c, c.View, c.Args[slices.Index(c.Args, "exec")+1:])
		case "publish", "upload", "test":
			c.Opaque()
		}
	},
	Examples: tool.Examples{NonProd: []string{"eval $(opam env); kubectl delete ns store"}, Destructive: []string{"opam exec -- " + danger}},
}

// lookingVerbs only print.
var lookingVerbs = []string{"", "ls", "list", "ls-remote", "list-remote", "current", "version", "versions", "which", "where", "show"}

func judgeVersionManager(c *tool.Call) {
	verb := c.Operand(0)
	if c.Name == "mise" && judgeMise(c) {
		return
	}
	if c.Name == "fnm" && verb == "env" {
		c.Stdout = text.Settings("FNM_DIR")
	}
	// These words end the manager's own arguments, wherever they stand.
	end := slices.IndexFunc(c.Args, lexicon.Set("--run -- --command do").Has)
	switch {
	case end >= 0 && end+1 < len(c.Args) && (c.Args[end] == "--run" || c.Args[end] == "--command"):
		c.Shell(c.View, c.Args[end+1])
	case end >= 0:
		run(c, c.View, c.Args[end+1:])
	case verb == "exec" || verb == "run" && c.Name != "mise":
		c.Descend()
		command := c.Operands
		if len(command) > 0 && (c.Name == "rustup" || c.Name == "nvm" && strings.ContainsAny(command[0], "0123456789")) {
			command = command[1:] // the version
		}
		run(c, c.View, command)
	case verb == "run" || c.View.Remote() != nil && !slices.Contains(lookingVerbs, verb) && (c.Name != "nvm" || verb != "use"):
		c.Opaque()
	}
}

// judgeMise judges what mise runs or prints with the project's variables, and reports whether the call is such.
func judgeMise(c *tool.Call) bool {
	verb, words := c.Operand(0), c.Operands
	if lexicon.Set("exec x env e run r").Has(verb) {
		c.Descend()
		words = c.Operands
	} else if slices.Contains(lookingVerbs, verb) {
		return false
	}
	v := runner.WithMise(c.View.Chdir(cmp.Or(c.Value("-C", "--cd"), ".")), c.Value("-E", "--env"))
	end := slices.IndexFunc(c.Args, lexicon.Set("-- -c --command").Has)
	switch {
	case verb == "env" || verb == "e":
		c.Stdout = exports(v, c.View)
	case verb != "exec" && verb != "x":
		return runner.Script(c, v, words)
	case end < 0 || end == len(c.Args)-1:
	case c.Args[end] == "--":
		run(c, v, c.Args[end+1:])
	default:
		c.Shell(v, c.Args[end+1])
	}
	return true
}

// exports returns the code that gives a shell in the view before the variables of v.
func exports(v, before view.View) (code string) {
	if v.UnreadVariables() != before.UnreadVariables() {
		return view.Unknown
	}
	for name := range v.HandedSince(before) {
		code += "export " + shellword.Quote(name+"="+v.Getenv(name)) + "\n"
	}
	return code
}
