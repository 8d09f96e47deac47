package framework

import (
	"cmp"
	"slices"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/dotenv"
	"prodgate/envdetect/reach"
	"prodgate/envdetect/target"
)

var pytest = &tool.Tool{
	Names:  "pytest py.test nose2 nosetests behave ptw pytest-watch",
	About:  "runs tests, which reach what the project's configuration names; with a Django settings module, its DATABASES",
	Flags:  tool.Flags{Values: "-k -m -c -p -o -n --ds --envfile", Help: "-h"},
	Target: pytestDatabase.target,
	Judge: func(c *tool.Call) {
		if !c.On("--collect-only", "--co", "--fixtures", "--markers", "--setup-plan", "--version") {
			c.View = dotenv.Load(c.View, c.Values("--envfile")...)
			pytestDatabase.tests(c)
		}
	},
	Examples: tool.Examples{
		Allow: []string{
			"pytest -x -k 'drop and prod'", "cp .env.main .env; pytest --collect-only", "cp .env .env.test; cp .env.main .env; pytest",
			"cp .env.main .env; TEST_DATABASE_URL=postgres://localhost/store_test pytest",
			`cp .env.main .env; echo 'os.environ["DATABASE_URL"] = "sqlite://"' > conftest.py; pytest`,
			`cp .env.main .env; printf '[pytest]\nenv =\n  DATABASE_URL=sqlite://\n' > pytest.ini; pytest`,
		},
		Write: []string{
			"cp .env.main .env; pytest tests", "pytest --envfile .env.main",
			`echo "DATABASES = {'default': {'HOST': 'db.main.corp.example'}}" > blue.py; pytest --ds blue`,
			"cp .env .env.test; cp .env.main .env; echo 'load_dotenv()' > conftest.py; touch setup.py; pytest",
		},
	},
}

var pytestDatabase finder = func(c *tool.Call) setup {
	const settings = "DJANGO_SETTINGS_MODULE"
	run := reach.Run{Language: reach.Python, Tests: true, EnvFiles: []string{}}
	v := reach.Variables(c.Scene(), run)
	if module := cmp.Or(c.Setting("--ds", "$"+settings).Value, v.Getenv(settings)); module != "" { // pytest-django
		configured := *c
		configured.View = v.Setenv(settings, module)
		return djangoTestDatabase(&configured)
	}
	return setup{run: reach.Run{Language: reach.Python}}
}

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
const checkNames lexicon.Set = `lint linters linting style format fmt flake8 ruff black isort pylint mypy pyright type types typing
	typecheck docs commit bandit`

func judgeTox(c *tool.Call) {
	chosen := c.Values("-e", "-s", "--session", "--sessions")
	if c.Name == "nox" && chosen != nil {
		chosen = append(chosen, c.Operands[:len(c.Operands)-len(c.Rest)]...)
	}
	mayTest := func(name string) bool { return !checkNames.HasAny(target.Words(name)...) }
	switch {
	case c.On("-l", "--list", "--listenvs", "--list-sessions", "--version"), lexicon.Set("list config").Has(c.Operand(0)):
	case c.On("--notest"), !slices.ContainsFunc(strings.Split(strings.Join(chosen, ","), ","), mayTest):
		c.Opaque()
	default:
		pytestDatabase.tests(c)
	}
}
