package wrapper

import (
	"cmp"
	"path"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/runner"
	"prodgate/envdetect/dotenv"
)

var pythonEnvironments = tool.Tool{
	Names: "uv poetry pipenv pdm hatch rye pipx pixi conda mamba micromamba coverage", About: "runs a command in a Python environment",
	Flags: tool.Flags{Leading: true, Values: `--with --with-requirements --python -p --project --directory -C --env-file --extra --group
		--package --with-editable --only-group --no-group --index --index-url --from --spec -n --name --prefix -e --environment
		--source --rcfile --include --omit`},
	Judge:          judgePythonEnvironment,
	CacheQuestions: "cache dir, config cache-dir",
	Examples: tool.Examples{
		Destructive: []string{
			"uv run --with rich " + danger, "poetry run " + danger, "conda run -n ops " + danger,
			`uv run --env-file .env.main sh -c 'psql $DATABASE_URL -c "TRUNCATE carts"'`,
			`echo 'scripts.wipe = "` + danger + `"' > Pipfile; pipenv run wipe`,
			`printf '[tool.pdm.scripts]\nk.cmd = ["kubectl", "--context", ` +
				`"prod"]\nwipe.composite = ["k delete ns store"]' > pyproject.toml; pdm wipe`,
		},
		Write: []string{"export $(cat .env.main); hatch test"},
		Read:  []string{"AWS_PROFILE=prod uv sync", `echo 'tool.hatch.envs.default.scripts.mypy = "mypy ."' > pyproject.toml; hatch run mypy`},
	},
}

func judgePythonEnvironment(c *tool.Call) {
	if c.Operand(0) == "tool" {
		c.Descend()
	}
	switch c.Operand(0) {
	case "run":
		c.Descend()
		runInEnvironment(c)
	case "venv":
		c.Run(c.Child(c.Operands...))
	case "list", "show", "tree", "info":
		c.Report(tool.Read, "")
	default:
		if c.Operand(0) == "test" && (c.Name == "hatch" || c.Name == "rye") {
			c.Run(c.Child(append([]string{"pytest"}, c.Operands[1:]...)...))
		} else if c.Name == "pdm" { // which needs no "run" before a script's name
			runner.Script(c, c.View, c.Operands)
		}
	}
}

func runInEnvironment(c *tool.Call) {
	v := dotenv.Load(c.View.Chdir(cmp.Or(c.Value("--directory", "-C"), ".")), c.Values("--env-file")...)
	if c.Name == "pipenv" {
		v = dotenv.Override(v, ".env")
	}
	switch command := c.Operands; {
	case len(command) == 0, runner.Script(c, v, command):
	case c.Has("-m", "--module"):
		run(c, v, append([]string{"python", "-m"}, command...))
	case path.Ext(command[0]) == ".py" || command[0] == "-" || c.Has("--script"):
		run(c, v, append([]string{"python"}, command...))
	default:
		run(c, v, command)
	}
}
