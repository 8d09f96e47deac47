package wrapper

import (
	"slices"
	"strings"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/runner"
)

var npx = tool.Tool{
	Names: "npx pnpx bunx uvx corepack", About: "runs a package's program",
	Flags: tool.Flags{Values: "-p --package -c --call -w --workspace --prefix --registry --from --with --python", Leading: true},
	Judge: func(c *tool.Call) {
		if c.Has("-c", "--call") {
			c.Shell(c.View, c.Value("-c", "--call"))
		} else if len(c.Operands) > 0 {
			run(c, c.View, slices.Concat([]string{programOf(c.Operands[0])}, c.Operands[1:]))
		}
	},
	Examples: tool.Examples{
		Destructive: []string{
			"npx -y aws-cdk@2 destroy --profile prod", "uvx --from awscli aws --profile prod s3 rb s3://carts",
			"npx -c '" + danger + "'",
		},
		Read: []string{"npx prettier --check ."},
	},
}

// programOf returns the program of a package such as @scope/name@1.2 or name==1.2.
func programOf(spec string) string {
	if end := strings.IndexAny(spec[min(1, len(spec)):], "@=<>["); end >= 0 {
		spec = spec[:end+1]
	}
	if scope, name, ok := strings.Cut(spec, "/"); ok && strings.HasPrefix(scope, "@") {
		spec = name
		if name == "cli" {
			spec = scope[1:]
		}
	}
	if trimmed := strings.TrimSuffix(spec, "-cli"); trimmed != "del" && trimmed != "redis" {
		return trimmed
	}
	return spec
}

var bundle = tool.Tool{
	Names: "bundle bundler", About: "runs a command among a project's gems", Flags: tool.Flags{Leading: true},
	Judge: func(c *tool.Call) {
		if c.Operand(0) != "exec" {
			return
		}
		if c.Descend(); len(c.Operands) == 1 && strings.Contains(c.Operands[0], " ") { // Ruby's exec hands such a line to the shell
			c.Shell(c.View, c.Operands[0])
		} else {
			run(c, c.View, c.Operands)
		}
	},
	Examples: tool.Examples{Destructive: []string{"bundle exec " + danger, "bundle exec '" + danger + "'"}, Read: []string{"bundle install"}},
}

var composer = tool.Tool{
	Names: "composer", About: "runs a script of composer.json, or a command among a project's packages", Flags: tool.Flags{Leading: true},
	Judge: func(c *tool.Call) {
		switch c.Operand(0) {
		case "exec":
			c.Descend()
			run(c, c.View, c.Operands)
		case "install", "update":
			if !slices.Contains(c.Args, "--no-scripts") && !slices.Contains(c.Args, "--dry-run") {
				runner.Script(c, c.View, []string{"pre-" + c.Operand(0) + "-cmd"})
				runner.Script(c, c.View, []string{"post-" + c.Operand(0) + "-cmd"})
			}
		case "run", "run-script":
			c.Descend()
			fallthrough
		default:
			runner.Script(c, c.View, c.Operands)
		}
	},
	CacheQuestions: "config cache-dir, config cache-files-dir",
	Examples: tool.Examples{
		Destructive: []string{`echo '{"scripts": {"wipe": "` + danger + `", "all": ["@php -v", "@wipe"]}}' > composer.json; composer run all`},
		Read:        []string{`echo '{"scripts": {"test": "phpcs"}}' > composer.json; composer test`},
	},
}
