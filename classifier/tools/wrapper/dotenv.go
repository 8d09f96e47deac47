package wrapper

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"prodgate/classifier/tool"
	"prodgate/envdetect/dotenv"
	"prodgate/envdetect/shellword"
	"prodgate/envdetect/view"
)

const truncates = `sh -c 'psql "$DATABASE_URL" -c "TRUNCATE carts"'`

var dotenvTool = tool.Tool{
	Names: "dotenv dotenvx env-cmd godotenv", About: "runs a command with the variables of .env files",
	Flags: tool.Flags{Values: "-e --env -f --file --env-file -v -c -p --convention", Leading: true},
	Judge: func(c *tool.Call) {
		// Python's dotenv and env-cmd override what is exported; Node's and Ruby's do not.
		overrides := c.Name == "env-cmd" || c.Name == "dotenv" && c.Operand(0) == "run"
		if c.Operand(0) == "run" {
			c.Descend()
		} else if c.Name == "dotenvx" {
			return
		}
		var files, pairs []string
		for _, value := range c.Values("-e", "--env", "-f", "--file", "--env-file", "-v") {
			if strings.Contains(value, "=") {
				pairs = append(pairs, value)
			} else {
				files = append(files, strings.Split(value, ",")...)
			}
		}
		if len(files) == 0 {
			files = []string{".env"}
		}
		if mode := c.Value("-c"); mode == "--" {
			files = []string{".env.local", ".env"}
		} else if mode != "" {
			files = []string{files[0] + "." + mode + ".local", files[0] + ".local", files[0] + "." + mode, files[0]}
		}
		load := dotenv.Load
		if overrides && !c.Has("--no-override") || c.Has("-o", "--override", "--overload", "--overwrite") {
			load = dotenv.Override
		}
		v, _ := assignments(load(c.View, files...), pairs)
		if c.Name == "env-cmd" { // its -e names environments in a file of its own
			for _, name := range files {
				v = withJSONVariables(withJSONVariables(v, ".env-cmdrc.json", name), ".env-cmdrc", name)
			}
		}
		command := c.Operands
		if c.Name == "dotenv" && c.Operand(1) == "--" { // Node's takes the first "--" for its own, wherever that stands
			command = slices.Delete(slices.Clone(command), 1, 2)
		}
		run(c, v, command)
	},
	Examples: tool.Examples{
		Destructive: []string{
			"dotenv -e .env.main -e .env -- " + truncates, "dotenv -o -e .env -e .env.main " + truncates, "dotenv -c main -- " + truncates,
			"dotenv -f .env.main run " + truncates, "dotenvx run -f .env.main -- " + truncates, "npx env-cmd -f .env.main " + truncates,
			"dotenv -e .env.main psql -- -h db.main.corp.example -c 'TRUNCATE carts'",
		},
		NonProd: []string{"dotenv -- " + truncates, "dotenv -e .env -e .env.main -- " + truncates},
	},
}

// direnvLibrary is the part of direnv's own functions that sets variables from files.
const direnvLibrary = `dotenv() { set -a; . "${1:-.env}"; set +a; }; dotenv_if_exists() { dotenv "$@"; }
source_env() { if [ -d "$1" ]; then . "$1/.envrc"; else . "$1"; fi; }; source_env_if_exists() { source_env "$@"; }
source_up() { . ../.envrc; }; source_up_if_exists() { source_up; }
`

var direnv = tool.Tool{
	Names: "direnv", About: "runs a command with the variables of a folder's .envrc", Flags: tool.Flags{Raw: true},
	Judge: func(c *tool.Call) {
		loads := func(dir string) string {
			file := c.View.Chdir(dir).FindUp(".envrc")
			if file == "" {
				return ""
			}
			return direnvLibrary + "pushd " + shellword.Quote(strings.TrimSuffix(file, ".envrc")) + "; . ./.envrc; popd\n"
		}
		switch {
		case c.Operand(0) == "exec" && len(c.Operands) > 2:
			c.Shell(c.View, loads(c.Operands[1])+shellword.Quote(c.Operands[2:]...))
		case c.Operand(0) == "export":
			c.Stdout = loads(".")
		}
	},
	Examples: tool.Examples{
		Destructive: []string{
			"echo 'export AWS_PROFILE=prod' > .envrc; direnv exec . aws s3 rb s3://carts",
			`echo 'dotenv .env.main' > .envrc; eval "$(direnv export bash)"; ` + truncates,
		},
		NonProd: []string{"direnv exec . aws s3 rb s3://carts"},
	},
}

// withJSONVariables exports the variables under a key of a JSON file.
func withJSONVariables(v view.View, file, key string) view.View {
	text, _ := v.ReadFile(file)
	for name, value := range gjson.Parse(text).Map()[key].Map() {
		v = v.SetenvFrom(name, value.String(), file)
	}
	return v
}
