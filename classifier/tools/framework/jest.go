package framework

import (
	"prodgate/classifier/tool"
	"prodgate/envdetect/reach"
)

var jestDatabase finder = func(c *tool.Call) setup {
	return setup{run: reach.Run{Language: reach.Node, Stage: c.Setting("--mode"), Browses: c.Name == "playwright" || c.Name == "cypress"}}
}

var jest = &tool.Tool{
	Names:  "jest vitest mocha ava tap jasmine cucumber-js playwright cypress",
	About:  "runs tests, which reach what the project's configuration names",
	Flags:  tool.Flags{Values: "--mode", Help: "-h"},
	Target: jestDatabase.target,
	Judge: func(c *tool.Call) {
		if c.Name == "playwright" && c.Operand(0) != "test" {
			if verb := c.Operand(0); verb != "screenshot" && verb != "pdf" {
				c.Opaque()
			}
		} else if c.Name == "cypress" && c.Operand(0) != "run" && c.Operand(0) != "open" {
			c.Opaque()
		} else if !c.On("--listTests", "--list", "--showConfig", "--clearCache", "--init") && c.Operand(0) != "list" {
			jestDatabase.tests(c)
		}
	},
	Examples: tool.Examples{
		Allow: []string{
			"playwright screenshot https://shop.main.corp.example home.png",
			"jest --ci", "cp .env .env.test; cp .env.main .env; vitest run", "cp .env.main .env.local; jest", "NODE_ENV=production jest",
			"echo '{}' > package.json; echo > a.js; cp .env.main .env; jest", "echo DATABASE_URL=postgres://db.elsewhere.example/store > .env; jest",
		},
		Write: []string{"cp .env.main .env; jest", "cp .env.main .env.local; vitest run", "export $(cat .env.main); playwright test"},
	},
}
