package framework

import (
	"cmp"

	"prodgate/classifier/tool"
	"prodgate/envdetect/dotenv"
	"prodgate/envdetect/reach"
)

var pytestDatabase finder = findPytest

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

func findPytest(c *tool.Call) setup {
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
