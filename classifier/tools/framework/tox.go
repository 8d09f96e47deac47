package framework

import (
	"slices"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/target"
)

var tox = &tool.Tool{
	Names:  "tox nox",
	About:  "as pytest, unless every environment or session that is chosen is named for a check, such as lint or docs",
	Flags:  tool.Flags{Values: "-e -s --session --sessions -c", Help: "-h"},
	Target: pytestDatabase.target,
	Judge:  judgeTox,
	Examples: tool.Examples{
		Allow: []string{"cp .env.main .env; tox -l; tox run -e py312-lint,docs; nox -s mypy format"},
		Write: []string{"cp .env.main .env; tox", "cp .env.main .env; tox -e lint,py312", "cp .env.main .env; nox -s lint tests"},
	},
}

// checkNames are the usual names of the environments that only read source code.
const checkNames = "lint linters linting style format fmt flake8 ruff black isort pylint mypy pyright type types typing typecheck docs commit bandit"

func judgeTox(c *tool.Call) {
	chosen := c.Values("-e", "-s", "--session", "--sessions")
	if c.Name == "nox" && chosen != nil {
		chosen = append(chosen, c.Operands[:len(c.Operands)-len(c.Rest)]...)
	}
	mayTest := func(name string) bool {
		return !slices.ContainsFunc(target.Words(name), func(word string) bool { return lexicon.Set(checkNames).Has(word) })
	}
	switch {
	case c.On("-l", "--list", "--listenvs", "--list-sessions", "--version"), lexicon.Set("list config").Has(c.Operand(0)):
	case c.On("--notest"), !slices.ContainsFunc(strings.Split(strings.Join(chosen, ","), ","), mayTest):
		c.Opaque()
	default:
		pytestDatabase.tests(c)
	}
}
