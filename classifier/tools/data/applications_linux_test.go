package data_test

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

// An application is a small real program under generated layers of configuration.
// In its files and its line, each @ stands for a server of its own.
type application struct {
	files map[string]string
	line  string
}

// perhaps adds each of the files, or not.
func (a *application) perhaps(pick picker, text string, names ...string) {
	for _, name := range names {
		a.files[name] = pick.one("", text)
	}
}

func exportedStore(pick picker, name string) string {
	return pick.maybe(name+"=postgres://one%40@/one ") + pick.maybe("APP_ENV=staging ")
}

func nodeApplication(pick picker) application {
	name := pick.one("DATABASE_URL", "STORE_PRIMARY")
	loader := pick.one("", "require('dotenv').config({ quiet: true })", "require('dotenv').config({ quiet: true, override: true })",
		"require('dotenv').config({ quiet: true, path: ['.env.local', '.env'] })",
		"require('dotenv').config({ quiet: true, path: [`.env.${process.env.APP_ENV}`, '.env'] })",
		"require('dotenv').config({ quiet: true, path: '.env.shared' })")
	a := application{line: exportedStore(pick, name) + "node --test", files: map[string]string{
		"package.json":        `{"dependencies": {"pg": "8", "dotenv": "17"}}`,
		"config/default.json": `{"db": {"host": "@"}}`,
		"lib/settings.js": loader + `
let host
for (const layer of ['default', process.env.APP_ENV || 'test', 'local']) {
  try { host = require('../config/' + layer + '.json').db.host } catch {}
}
module.exports = process.env.` + name + ` ? { connectionString: process.env.` + name + ` } : { host, user: 'one' }`,
		"store.test.js": `const pool = new (require('pg').Pool)(require('./lib/settings'))
pool.query('SELECT host(inet_server_addr())').then(result => console.log(result.rows[0].host)).finally(() => pool.end())`,
	}}
	a.perhaps(pick, `{"db": {"host": "@"}}`, "config/test.json", "config/staging.json", "config/local.json", "config/production.json")
	a.perhaps(pick, name+"=postgres://one%40@/one", ".env", ".env.local", ".env.test", ".env.staging", ".env.shared", ".env.example")
	return a
}

func pythonApplication(pick picker) application {
	name := pick.one("DATABASE_URL", "STORE_PRIMARY")
	loader := pick.one("", "load_dotenv()", "load_dotenv(override=True)", "load_dotenv('.env.test'); load_dotenv()", "load_dotenv('.env.local')")
	a := application{line: exportedStore(pick, name) + "/usr/bin/python3 -B -m unittest -q", files: map[string]string{
		"requirements.txt":  "psycopg2\npython-dotenv\n",
		"store/__init__.py": "\n",
		"store/settings.py": "import os\nfrom dotenv import load_dotenv\n" + loader + "\nDB_URL = " +
			pick.one(`os.getenv("`+name+`", "postgres://one%40@/one")`, `os.environ.get('`+name+`') or 'host=@ user=one'`, `"postgres://one%40@/one"`) + `
try:
    from .local_settings import *
except ImportError:
    pass
`,
		"test_store.py": `import psycopg2, unittest
from store import settings
class Store(unittest.TestCase):
    def test_store(self):
        cursor = psycopg2.connect(settings.DB_URL).cursor()
        cursor.execute("SELECT host(inet_server_addr())")
        print(cursor.fetchone()[0])
`,
	}}
	a.perhaps(pick, `DB_URL = "postgres://one%40@/one"`, "store/local_settings.py", "store/settings_production.py")
	a.perhaps(pick, name+"=postgres://one%40@/one", ".env", ".env.local", ".env.test", ".env.production")
	return a
}

func goApplication(pick picker, source string) application {
	a := application{line: exportedStore(pick, "STORE_PRIMARY") + "./bin/store", files: map[string]string{
		"go.mod": "module store\n\nrequire github.com/jackc/pgx/v5 v5.7.0\n", "main.go": source, "config/default.yaml": "database:\n  host: @\n",
	}}
	a.perhaps(pick, "database:\n  host: @\n", "config/development.yaml", "config/staging.yaml", "config/local.yaml", "config/production.yaml")
	a.perhaps(pick, "STORE_PRIMARY=postgres://one%40@/one", ".env", ".env.local")
	return a
}

const applicationServers = 14

// layOut writes the application with the name that host gives to each server's address, and returns its line.
func (a *application) layOut(t *testing.T, machine *testbed.Machine, host func(address string) string) string {
	next := 1
	fill := func(text string) string {
		text = regexp.MustCompile(`@[/" \n]`).ReplaceAllStringFunc(text, func(match string) string {
			next++
			return host(fmt.Sprint("127.0.0.", next)) + match[1:]
		})
		return strings.ReplaceAll(text, "%40", "@")
	}
	for _, name := range slices.Sorted(maps.Keys(a.files)) {
		text := a.files[name]
		if filepath.Ext(name) != ".go" {
			text = fill(text)
		}
		if machine.Write(name, text); text == "" {
			must(t, os.Remove(machine.Path(name)))
		}
	}
	return fill(a.line)
}

func TestApplicationsReachAServerThatWasNamed(t *testing.T) {
	node := testbed.RealTool(t, "node")
	for _, library := range [][]string{{node, "-e", "require('pg'); require('dotenv')"}, {"/usr/bin/python3", "-c", "import psycopg2, dotenv"}} {
		if exec.CommandContext(t.Context(), library[0], library[1:]...).Run() != nil {
			testbed.RealTool(t, "the libraries for "+library[2])
		}
	}
	if !testbed.Isolate(t) {
		return
	}
	var addresses []string
	for i := range applicationServers {
		addresses = append(addresses, fmt.Sprint("127.0.0.", i+2))
	}
	startPostgres(t, strings.Join(addresses, ","), "5432")
	source, err := os.ReadFile("testdata/store/main.go")
	must(t, err)
	const production, rounds = "db.main.corp.example", 20
	for language, generate := range map[string]func(picker) application{
		"Node": nodeApplication, "Python": pythonApplication, "Go": func(pick picker) application { return goApplication(pick, string(source)) },
	} {
		machine, pick, exact := testbed.New(t), newPicker(), 0
		machine.Setenv("PATH", filepath.Dir(node)+":/usr/bin:/bin")
		machine.Setenv("NODE_PATH", os.Getenv("NODE_PATH"))
		if language == "Go" {
			run(t, exec.CommandContext(t.Context(), testbed.RealTool(t, "go"), "build", "-o", machine.Path("bin/store"), "./testdata/store"))
		}
		for range rounds {
			a := generate(pick)
			output := run(t, shell(t, machine, a.layOut(t, machine, func(address string) string { return address })))
			reached := regexp.MustCompile(`127\.0\.0\.\d+`).FindString(output)
			rename := func(isProduction bool) func(string) string {
				return func(address string) string {
					return map[bool]string{true: production, false: address}[(address == reached) == isProduction]
				}
			}
			if line := a.layOut(t, machine, rename(true)); machine.Judge(line).Verdict == effect.Allow {
				t.Errorf("%s passes, though it reaches %s\n%s", line, production, run(t, shell(t, machine, "grep -r -e postgres: -e host -e 'env(' -e config\\( -I .")))
			}
			if machine.Judge(a.layOut(t, machine, rename(false))).Verdict == effect.Allow {
				exact++
			}
		}
		if t.Logf("%s: the server that was reached was the only one named in %d of %d", language, exact, rounds); exact == 0 {
			t.Errorf("%s: every layer counts, whatever overrides it", language)
		}
	}
}
