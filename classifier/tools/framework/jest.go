package framework

import (
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/reach"
)

var jestDatabase finder = func(c *tool.Call) setup {
	return setup{run: reach.Run{Language: reach.Node, Stage: c.Setting("--mode"), Browses: c.Name == "playwright" || c.Name == "cypress"}}
}

var jest = &tool.Tool{
	Names:  "jest vitest mocha ava tap jasmine uvu cucumber-js playwright cypress node:test",
	About:  "runs tests, which reach what the project's configuration names",
	Flags:  tool.Flags{Values: "--mode", Help: "-h"},
	Target: jestDatabase.target,
	Judge: func(c *tool.Call) {
		switch verb := c.Operand(0); {
		case c.Name == "playwright" && (verb == "screenshot" || verb == "pdf"):
		case c.Name == "playwright" && verb != "test", c.Name == "cypress" && verb != "run" && verb != "open":
			c.Opaque()
		case verb != "list" && !c.On("--listTests", "--list", "--showConfig", "--clearCache", "--init"):
			jestDatabase.tests(c)
		}
	},
	Examples: tool.Examples{
		Allow: []string{
			"playwright screenshot https://shop.main.corp.example home.png",
			"jest --ci", "cp .env .env.test; cp .env.main .env; vitest run", "cp .env.main .env.local; jest", "NODE_ENV=production jest",
			"echo '{}' > package.json; echo > a.js; cp .env.main .env; jest",
			"echo DATABASE_URL=postgres://db.elsewhere.example/store > .env; jest",
		},
		Write: []string{"cp .env.main .env; jest", "cp .env.main .env.local; vitest run", "export $(cat .env.main); playwright test"},
	},
}

var coverageTools = &tool.Tool{
	Names: "c8 nyc",
	About: "runs a command, and measures its coverage",
	Flags: tool.Flags{Values: `-r --reporter -x --exclude -n --include -e --extension -o --reports-dir --report-dir -i --require
		-t --temp-dir --temp-directory --cache-dir --cwd --src --config --nycrc-path --branches --functions --lines --statements`, Leading: true},
	Judge: func(c *tool.Call) {
		if !lexicon.Set("report check-coverage instrument merge").Has(c.Operand(0)) {
			c.Run(c.Child(c.Operands...))
		}
	},
	Examples: tool.Examples{Allow: []string{"cp .env.main .env; nyc report"}, Write: []string{"cp .env.main .env; c8 -r lcov mocha"}},
}
