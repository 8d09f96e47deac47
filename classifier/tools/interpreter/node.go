package interpreter

import (
	"slices"

	"prodgate/classifier/language/script/library"
	"prodgate/classifier/tool"
	"prodgate/envdetect/dotenv"
)

var node = &tool.Tool{
	Names: "node nodejs tsx ts-node ts-node-esm vite-node babel-node esno",
	About: "Reads the JavaScript or TypeScript that it runs, and the project's modules that it imports.",
	Flags: tool.Flags{Leading: true, Values: `-e --eval -pe -r --require --import --loader --experimental-loader --env-file
		--env-file-if-exists --input-type -C --conditions --run --watch-path --title --tsconfig -P --project -O --compiler-options
		--compiler --transpiler --dir --cwd --extensions -x --presets --plugins --only --ignore --config-file --env-name`},
	Judge: judgeNode,
	Examples: tool.Examples{
		Allow: []string{
			`node -p "require('./package.json').version"`,
			`node -e "console.log('rm -rf drafts') // fs.rmSync('drafts')"`,
			`node --check -e "fs.rmSync('drafts/idea.txt')"`,
		},
		NonProd: []string{`node --env-file .env -e "new (require('pg').Pool)({connectionString: process.env.DATABASE_URL}).query('truncate carts')"`},
		Write:   []string{"export $(cat .env.main); node node_modules/prisma/build/index.js migrate deploy"},
		Destructive: []string{
			`node --env-file=.env.main -e "new (require('pg').Pool)({connectionString: process.env.DATABASE_URL}).query('truncate carts')"`,
		},
		Ask: []string{`tsx -e "const dir: string = 'drafts'; fs.rmSync(dir, {recursive: true})"`, "node -p process.env.ANTHROPIC_API_KEY"},
	},
}

func judgeNode(c *tool.Call) {
	if c.Operand(0) == "watch" && c.Name == "tsx" {
		c.Parse(c.Operands[1:])
	}
	switch {
	case c.On("-c", "--check", "-v", "-h"):
		runsNothing(c)
	case c.Has("--run"):
		c.Run(c.Child(append([]string{"npm", "run", c.Value("--run"), "--"}, c.Operands...)...))
	case c.On("--test"):
		loadEnvFiles(c)
		c.Run(c.Child("node:test"))
	default:
		source := library.Source{Text: c.Value("-e", "--eval", "-pe"), Preload: c.Values("-r", "--require", "--import")}
		source.Prints = c.Has("-p", "--print", "-pe")
		operands := c.Operands
		if source.Text == "" && source.Prints && len(operands) > 0 {
			source.Text, operands = operands[0], operands[1:]
		}
		loadEnvFiles(c)
		evaluate(c, library.JavaScript, source, operands)
	}
}

// loadEnvFiles lets a later file override an earlier one, and neither a variable.
func loadEnvFiles(c *tool.Call) {
	files := c.Values("--env-file", "--env-file-if-exists")
	slices.Reverse(files)
	c.View = dotenv.Load(c.View, files...)
}
