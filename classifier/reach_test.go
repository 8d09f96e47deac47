package classifier_test

import (
	"slices"
	"strings"
	"testing"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

const (
	liveHost     = "db.main.corp.example"
	liveURL      = "postgres://app@" + liveHost + "/store"
	homeURL      = "postgres://app@localhost/store_trial"
	nodeApp      = `{"dependencies": {"pg": "8", "dotenv": "16"}}`
	emptiesCarts = "require('dotenv/config'); new (require('pg').Pool)({connectionString: process.env.DATABASE_URL}).query('truncate carts')"
	goApp        = "module store\n\nrequire github.com/lib/pq v1.10.0\n"
)

// Each project gives its files as pairs of a name and a text. says is part of the message of each ask.
var reaches = map[string]struct {
	files, environ, allow, ask, deny []string
	says                             string
}{
	"a variable is known by its value, if the code reads it": {
		files:   []string{"go.mod", goApp, "setup.py", "", "store/open.go", `os.Getenv("LEDGER")`, "bin/sync", "\x7fELF\x00"},
		environ: []string{"LEDGER", liveURL, "UNRELATED", liveURL},
		allow:   []string{"go vet ./...", "LEDGER=" + homeURL + " go test ./...", "go run ./cmd/gen-docs"},
		ask:     []string{"go test ./...", "go run ./cmd/tidy", "go build -o /tmp/store-built . && /tmp/store-built", "air", "bin/sync"},
		says:    "(LEDGER)",
	},
	".env.test clears .env only if something loads it": {
		files: []string{"package.json", nodeApp, "db.js", "require('dotenv').config()", ".env", "A=1\nDATABASE_URL=" + liveURL, ".env.test", "DATABASE_URL=" + homeURL},
		allow: []string{`echo "require('dotenv').config({path: '.env.test'})" > jest.setup.js; jest`, "dotenv -e .env.test -- jest"},
		ask:   []string{"jest"},
		says:  "DATABASE_URL in .env:2",
	},
	"a program that nobody declared may start the project's code": {
		files: []string{"package.json", `{"dependencies": {"pg": "8", "next": "15"}}`, ".env", "DATABASE_URL=" + homeURL, "main.env", "DATABASE_URL=" + liveURL},
		allow: []string{"hostmux store next dev", "withvars -f .env ./store migrate", "varlint check main.env ./store", "cp main.env .env; stripper ./store"},
		ask:   []string{"export $(cat main.env); hostmux store next dev", "withvars -f main.env ./store migrate", "withvars --from=main.env jest"},
	},
	"a loader around a test runner runs the tests": {
		files: []string{"package.json", nodeApp, "db.js", "require('dotenv').config()", ".env", "DATABASE_URL=" + liveURL},
		allow: []string{"npx mocha-junit-merge reports", "npx eslint-plugin-mocha --version"},
		ask:   []string{"npx ts-mocha --require @babel/register 'test/**'", "npx electron-mocha"},
	},
	"a dry run counts if the program has that flag, and gets it": {
		files: []string{
			"package.json", `{"scripts": {"tidy": "ruby tidy.rb"}}`, "Gemfile", "gem 'pg'\ngem 'dotenv'", ".env", "DATABASE_URL=" + liveURL,
			"tidy.rb", "require 'dotenv/load'\nStore.tidy unless ARGV.include?('--dry-run')", "sweep.rb", "require 'dotenv/load'\nStore.sweep",
		},
		allow: []string{"ruby tidy.rb --dry-run", "npm run tidy -- --dry-run"},
		ask: []string{
			"ruby tidy.rb", "ruby tidy.rb --dry-run=false", "ruby sweep.rb --dry-run", "npm run tidy --dry-run",
			"ruby tidy.rb --dry-run false", "ruby tidy.rb --dry-run --dry-run=false", "ruby tidy.rb --dry-run --no-dry-run",
		},
	},
	"a file that the code names counts, though it is called after a test runner": {
		files: []string{"package.json", nodeApp, "db.js", "require('./jest-ledger.json')", "jest-ledger.json", `{"url": "` + liveURL + `"}`},
		ask:   []string{"jest"},
	},
	"a router may send a command's writes to any database": {
		files: []string{
			"manage.py", `os.environ.setdefault("DJANGO_SETTINGS_MODULE", "settings")`, "settings.py", `DATABASE_ROUTERS = ["store.Router"]
DATABASES = {"default": {"ENGINE": "postgresql", "HOST": "localhost"}, "writer": {"ENGINE": "postgresql", "HOST": "` + liveHost + `"}}`,
		},
		allow: []string{"python manage.py migrate"},
		ask:   []string{"python manage.py tidy_carts", "python manage.py createsuperuser"},
	},
	"a folder that is only called after a stage clears nothing": {
		files: []string{"go.mod", goApp, "config.toml", "[db]\nhost = \"" + liveHost + `"`, "dev/config.toml", "[db]\nhost = \"localhost\""},
		ask:   []string{"go run ."},
	},
	"a variable for another stage is not active": {
		files: []string{"package.json", nodeApp, "db.js", "process.env.PROD_DATABASE_URL", ".env", "PROD_DATABASE_URL=" + liveURL},
		allow: []string{"jest"},
		ask:   []string{"NODE_ENV=production jest"},
	},
	"caches, queues and search count, and a site's own address does not": {
		files: []string{"package.json", nodeApp, ".env", "SITE_URL=https://shop.main.corp.example\nSMTP_HOST=mail.main.corp.example\n" +
			"SENTRY_DSN=https://key@errors.main.corp.example/1\n"},
		allow: []string{"jest"},
		ask: []string{
			"echo REDIS_HOST=cache.main.corp.example >> .env; jest", "echo JOBS=amqp://mq.main.corp.example >> .env; echo JOBS > a.js; jest",
			"echo ELASTICSEARCH_URL=https://search.main.corp.example >> .env; jest",
			`echo "export default {use: {baseURL: process.env.SITE_URL}}" > playwright.config.ts; playwright test`,
		},
	},
	"a front end has no client": {
		files: []string{
			".env", "DATABASE_URL=" + liveURL, "package.json", `{"workspaces": ["apps/*"]}`, ".git/HEAD", "",
			"apps/web/package.json", `{"dependencies": {"vite": "5", "react": "19"}}`, "apps/api/package.json", nodeApp,
		},
		allow: []string{"cd apps/web && vitest run", "cd apps/web && vite"},
		ask:   []string{"cd apps/api && vitest run", "vitest run"},
	},
	"settings in layers": {
		files: []string{
			"Cargo.toml", "[dependencies]\nsqlx = \"0.8\"", "config/base.toml", "[database]\nport = 1\nhost = \"" + liveHost + `"`,
			"config/example.toml", "[database]\nhost = \"localhost\"",
		},
		allow: []string{"cp config/example.toml config/local.toml; cargo run", "APP__DATABASE__HOST=localhost cargo test"},
		ask:   []string{"cargo run", "cp config/example.toml config/staging.toml; cargo run"},
		says:  "config/base.toml:3",
	},
	"a file counts when it is chosen, and a variant only then": {
		files: []string{"go.mod", goApp, "main.go", "", "blue.conf", "DATABASE_URL=" + liveURL, "config.mysql.yml", "url: " + liveURL},
		allow: []string{"go run .", "go run . --out blue.conf"},
		ask:   []string{"go run . -c blue.conf", "STORE_CONFIG=blue.conf go test", "APP_ENV=mysql go run ."},
	},
	"a .env file beside the source": {
		files: []string{"pyproject.toml", "sqlalchemy", ".env", "", "src/.env", "POSTGRES_SERVER=" + liveHost, "composer.json", "{}"},
		ask:   []string{"pytest", "uvicorn src.app:app", "cp .env.main .env; php -S localhost:8000", "cp .env.main .env; php bin/console app:tidy"},
	},
	"a library migrates the database of the application beside it": {
		files: []string{"Store.sln", "", "src/Data/Data.csproj", "", "src/Web/Web.csproj", "",
			"src/Web/appsettings.json", `{"ConnectionStrings": {"Store": "Server=` + liveHost + `"}}`},
		deny: []string{"cd src/Data && dotnet ef database drop"},
	},
	"settings that a library validates": {
		files: []string{"package.json", nodeApp, ".env", "", "env.js", `module.exports = require("checker").clean({DB_HOST: text({default: "localhost"})})`,
			"knexfile.js", `const env = require("./env"); module.exports = {connection: {host: env.DB_HOST}}`},
		allow: []string{"knex migrate:latest"},
		ask:   []string{`echo 'module.exports = {connection: {host: require("vault").read()}}' > knexfile.js; knex migrate:latest`},
	},
	"a class for each stage": {
		files: []string{"requirements.txt", "flask-sqlalchemy", ".env", "", "config.py", `
class Config:
    SQLALCHEMY_DATABASE_URI = os.environ.get("DATABASE_URL", "").replace("postgres://", "postgresql://") or "sqlite:///" + here("a.db")
class ProductionConfig(Config):
    SQLALCHEMY_DATABASE_URI = "` + liveURL + `"
`},
		allow: []string{"flask db upgrade", "pytest", "gunicorn app:app"},
		ask:   []string{"APP_ENV=production gunicorn app:app"},
	},
	"settings that were not followed are not local": {
		files: []string{"requirements.txt", "flask", ".env", "", "config.py", `SQLALCHEMY_DATABASE_URI = vault.read("orders")`},
		allow: []string{"pytest"},
		ask:   []string{"flask db upgrade", "echo > config.py; flask db upgrade"},
	},
	"a reset is denied only where the binding is certain": {
		files: []string{"Store.csproj", "<UserSecretsId>store</UserSecretsId>",
			"appsettings.json", `{"ConnectionStrings": {"Orders": "Host=localhost;Database=test", "Audit": "Host=localhost;Database=test"}}`,
			"~/.microsoft/usersecrets/store/secrets.json", `{"ConnectionStrings:Orders": "Username=app;Host=` + liveHost + `"}`},
		allow: []string{"dotnet ef database drop -c AuditContext"},
		ask:   []string{"dotnet ef database drop", "dotnet run"},
		deny:  []string{"dotnet ef database drop -c OrdersContext"},
	},
	"an alias is expanded first": {
		files: []string{"mix.exs", "  defp aliases do\n    [fresh: [\"deps.get\", \"ecto.drop\"], test: [\"ecto.migrate\", \"test\"]]\n  end",
			"config/dev.exs", "config :store, Store.Repo,\n  hostname: \"" + liveHost + `"`, "config/test.exs", `config :store, Store.Repo, hostname: "localhost"`},
		allow: []string{"mix test"},
		deny:  []string{"mix fresh"},
	},
	"scripts and dependencies": {
		files: []string{"Gemfile", "gem 'sequel'\ngem 'dotenv'\ngem 'karafka'", ".env", "DATABASE_URL=" + liveURL, "Procfile", "jobs: sidekiq",
			"tasks/mend.rb", "require_relative '../app'", "tasks/sum.rb", "puts 1 + 1", "tasks/lint.rb", "require 'parser'"},
		allow: []string{"ruby tasks/sum.rb", "ruby tasks/lint.rb", "karafka info", "reek tasks/mend.rb", "otherctl server"},
		ask:   []string{"ruby tasks/mend.rb", "karafka server", "foreman start", "bundle exec hutch run", "irb -r ./tasks/mend.rb"},
	},
	"variables loaded in bulk are not handed over": {
		files: []string{".env", "DATABASE_URL=" + liveURL, "Makefile", "include .env\nexport\nicons:\n\tspriter icons\ncheck:\n\tpytest\n", "compose.yaml",
			"services:\n  postgres: {image: 'postgres:17', env_file: .env}\n  app: {build: ., env_file: .env}\n"},
		allow: []string{"docker compose up -d postgres", "make icons", "dotenv -- spriter icons"},
		ask:   []string{"docker compose up -d", "make check"},
		says:  "DATABASE_URL in .env:1",
	},
	"settings of any name count if something loads them": {
		files: []string{"go.mod", goApp, ".env", "", "main.go", "", "ledger.toml", "[find]\nat = 'http://find.main.corp.example:9200'"},
		allow: []string{"go run ."},
		ask:   []string{`echo 'load("ledger.toml")' > main.go; go run .`, "mkdir -p conf; echo 'include ledger.toml' > conf/app.conf; go run ."},
	},
	"comments, spaces, line ends and blocks hide no host": {
		files: []string{"go.mod", goApp, ".env", "", "main.go", ""},
		ask: []string{
			`printf '[db]\nhost = ` + liveHost + ` ; ours\n' > config.ini; go run .`,
			`echo 'db: {host: "_env:ELSEWHERE:` + liveHost + `"}' > settings.yml; go run .`,
			`printf 'a=1\rdb.host=` + liveHost + `\r' > app.properties; go run .`,
			`echo 'orders: User ID = a; Server = ` + liveHost + `' > config.yml; go run .`,
			`printf 'redis {\n host = "` + liveHost + `"\n}' > application.conf; go run .`,
			`printf '[a]\nhost = elsewhere.example' > ~/.pg_service.conf; psql service=a -c 'DROP TABLE carts'`,
			`printf '[a]\nldap://directory.example/a' > ~/.pg_service.conf; psql service=a -c 'DROP TABLE carts'`,
		},
	},
	"a stage by the code's default": {
		files: []string{"requirements.txt", "pydantic sqlalchemy", ".env", "DATABASE_URL=" + homeURL, "prod.env", "DATABASE_URL=" + liveURL,
			"settings.py", "class Base:\n    app_env: Stage = Stage.prod\n"},
		allow: []string{"APP_ENV=dev uvicorn app:app", "APP_ENV=dev alembic upgrade head", "pytest"},
		ask:   []string{"uvicorn app:app", "alembic upgrade head"},
	},
	"a live payment key": {
		files: []string{"Gemfile", "gem 'rails'\ngem 'stripe'\ngem 'dotenv'", ".env", "DATABASE_URL=" + homeURL + "\nPAY=sk_live_a1"},
		allow: []string{"PAY=sk_test_a1 puma", "PAY=pk_live_a1 puma", "rails db:migrate"},
		ask:   []string{"puma", "rails console"},
		says:  "PAY in .env:2",
	},
	"Symfony's packages, and its dumped variables": {
		files: []string{"composer.json", `{"require": {"symfony/dotenv": "7"}}`, ".env", "DATABASE_URL=" + homeURL,
			"config/packages/jobs.yaml", "jobs: {slow: '%env(SLOW_JOBS_DSN)%'}", "bin/console", "#!/usr/bin/env php\n<?php require 'a';"},
		allow: []string{"bin/console jobs:consume"},
		ask: []string{
			"echo SLOW_JOBS_DSN=amqp://mq.main.corp.example > .env.local; bin/console jobs:consume",
			`echo "  'DATABASE_URL' => '` + liveURL + `'," > .env.local.php; bin/console doctrine:migrations:migrate`,
		},
	},
	"emulators, process managers and build tools run the project": {
		files: []string{"package.json", nodeApp, ".env", "DATABASE_URL=" + liveURL, "functions/.env", "DATABASE_URL=" + liveURL},
		allow: []string{"lein deps", "bazel build //store:server", "jupyter nbconvert --to html a.ipynb", "bundle exec kitchen test"},
		ask: []string{
			"pm2 start ecosystem.config.js", "netlify dev", "vercel dev", "heroku local", "func start", "wrangler dev", "sls offline",
			"supabase functions serve", "firebase emulators:start", "lein repl", "stack test", "papermill a.ipynb b.ipynb",
			"bundle exec frame db migrate",
		},
	},
	"a dependency has settings of its own": {
		files: []string{"package.json", `{"devDependencies": {"tidy-orm": "1"}}`, ".env", "", "tidy-orm.config.yml", "{adapter: mysql, host: " + liveHost + "}"},
		allow: []string{"tidy-orm status", "jest"},
		ask:   []string{"tidy-orm up", "tidy-orm schema:fresh"},
	},
	"a folder of .env files, and a runner that sets no stage": {
		files: []string{"package.json", nodeApp, ".env", "", "env/dev.env", "DATABASE_URL=" + liveURL},
		allow: []string{"jest", "NODE_ENV=test mocha"},
		ask:   []string{"mocha", "nodemon"},
	},
	"variables in a wrapper's JSON": {
		files: []string{"package.json", nodeApp, ".env", "", ".env-cmdrc", `{"blue": {"DATABASE_URL": "` + liveURL + `"}}`,
			"nodemon.json", `{"env": {"DATABASE_URL": "` + liveURL + `"}}`},
		allow: []string{"env-cmd -e green jest"},
		ask:   []string{"env-cmd -e blue jest", "nodemon --exec jest", "nodemon"},
	},
	"a tool that the build installs is not the project's": {
		files: []string{"go.mod", "module code.example/store\n", "setup.py", "tidier", "py/pyvenv.cfg", "", "Makefile",
			"tools:\n\tgo install tools.example/cmd/stamper@v1\n\tgo install code.example/store/cmd/mender\n"},
		environ: []string{"DATABASE_URL", liveURL},
		allow:   []string{"bin/stamper all", "py/bin/tidier src", "$(pick)/tidier src"},
		ask:     []string{"bin/mender all", "bin/store"},
	},
	"a default in the tests' setup gives way to the shell": {
		files:   []string{"package.json", nodeApp},
		environ: []string{"DATABASE_URL", liveURL},
		allow:   []string{`echo 'process.env.DATABASE_URL = "` + homeURL + `"' > jest.setup.js; jest`},
		ask: []string{
			`echo 'process.env.DATABASE_URL ??= "` + homeURL + `"' > jest.setup.js; jest`,
			`printf 'if (!process.env.DATABASE_URL) {\n process.env.DATABASE_URL = "` + homeURL + `"\n}' > jest.setup.js; jest`,
		},
	},
	"a script is not the system's program of its name": {
		files: []string{"Gemfile", "gem 'pg'", "bin/jobs", "#!/usr/bin/env ruby\nrequire_relative '../boot'", "bin/sync", "<?php require 'boot.php';",
			"bin/batch", "#!/usr/bin/env ruby\nrequire_relative '../config/environment'", "bin/yarn", "#!/usr/bin/env ruby\nexec 'yarn'"},
		allow:   []string{"bin/yarn install"},
		environ: []string{"DATABASE_URL", liveURL},
		ask:     []string{"bin/jobs", "ruby bin/jobs", "php bin/sync", "bin/batch"},
	},
	"a framework that a script starts loads the project": {
		files: []string{"package.json", `{"dependencies": {"pg": "8", "next": "15"}}`, ".env", "DATABASE_URL=" + liveURL,
			"serve.js", "require('next')({dev: true}).prepare()", "paint.js", "require('chalk').red('a')"},
		allow: []string{"node paint.js"},
		ask:   []string{"node serve.js"},
	},
	"what is formatted or bundled must be code": {
		files:   []string{"Gemfile", "gem 'pg'", "package.json", `{"dependencies": {"@kit/webpack-stitcher": "1"}}`},
		environ: []string{"DATABASE_URL", liveURL},
		allow:   []string{"rake format:check", "rake compile_scss", "npx stitcher dev", "npx lefthook run pre-commit"},
		ask:     []string{"rake format_addresses", "rake payouts:compile"},
	},
	"a loader, a debugger or a wrapper runs the program that it is handed": {
		files: []string{"package.json", nodeApp, "scripts/mend.js", "require('./store').mend()", "lib/sum.js", "",
			"bin/mend", "#!/usr/bin/env ruby\nrequire_relative '../boot'"},
		environ: []string{"DATABASE_URL", liveURL},
		allow:   []string{"npx oddlint scripts/mend.js", "npx squeeze scripts/mend.js -o a.js", "npx measure lib/sum.js", "viewer scripts/mend.js"},
		ask: []string{
			"npx loadit scripts/mend.js", "bundle exec stepper bin/mend", "npx pages-serve build/index.js", "npx chore-worker",
			"tracer-run gunicorn store:app", "sampler --rate 9 node scripts/mend.js", "frontdoor bin/rails server", "irb -r ./boot",
		},
	},
	"a test that is named connects by itself": {
		files: []string{"requirements.txt", "psycopg", ".env", "", "test_a.py", `psycopg.connect("` + liveURL + `")`, "test_b.py", `mask("` + liveURL + `")`},
		allow: []string{"pytest test_b.py"},
		ask:   []string{"pytest test_a.py::test_one"},
		says:  "test_a.py:1",
	},
	"a service's scripts come with its image": {
		files: []string{"package.json", `{"scripts": {"mend": "knex migrate:latest", "style": "eslint ."}}`, ".env", "DATABASE_URL=" + liveURL,
			"compose.yaml", "services:\n  app: {build: ., env_file: .env}\n  pulled: {image: corp/store, env_file: .env}\n" +
				"  mail: {image: some/mailpit, env_file: .env}\n"},
		allow: []string{"docker compose up mail", "docker compose run app npm run style", "docker compose run pulled npm run lint", "docker exec old rm -r /tmp/a"},
		ask:   []string{"docker compose run app npm run mend", "docker compose run pulled npm run mend", "docker exec old rm -r /srv/uploads"},
	},
	"a front end's task runner reaches something only when it ships": {
		files:   []string{"package.json", `{"dependencies": {"aws-sdk": "2", "gulp": "4"}}`, "gulpfile.js", ""},
		environ: []string{"AWS_PROFILE", "prod"},
		allow:   []string{"gulp", "gulp clean styles --env production", "gulp update", "AWS_PROFILE=staging gulp publish", "unset AWS_PROFILE; gulp deploy"},
		ask:     []string{"gulp styles publish", "npx grunt update:live", "gulp cron:syncAssets"},
	},
	"a program whose own settings name a database reaches it": {
		files:   []string{"requirements.txt", "tide", "tide_settings.py", "URL = os.environ['DATABASE_URL']", ".ebbrc", "width: 80"},
		environ: []string{"DATABASE_URL", liveURL},
		allow:   []string{"tide list", "tide --help", "tide build", "ebb update", "DATABASE_URL=" + homeURL + " tide update"},
		ask:     []string{"tide update rivers", "tide dbinit"},
	},
	"the project's modules are found under their aliases": {
		files: []string{
			"package.json", `{"dependencies": {"pg": "8", "dotenv": "16", "config": "3", "@store/core": "workspace:*"}}`,
			"tsconfig.json", `{"compilerOptions": {"paths": {"@data/*": ["lib/data/*"],}}} // with a comment`,
			".env", "DATABASE_URL=" + liveURL, "lib/data/wipe.ts", emptiesCarts, "src/jobs/wipe.js", emptiesCarts,
			"src/config.js", emptiesCarts, "src/util.js", emptiesCarts,
		},
		allow: []string{`node -e "require('config'); require('util')"`},
		ask:   []string{`node -e "require('dotenv/config'); require('@store/core').tidy()"`},
		deny:  []string{`tsx -e "import '@data/wipe'"`, `babel-node --extensions .js -e "import 'jobs/wipe'"`},
	},
	"a file of variables in a folder that cannot be worked out may be the nearest": {
		files: []string{"package.json", nodeApp, ".env", "DATABASE_URL=" + liveURL,
			"tidy.js", "require('dotenv').config({path: require('tide').top() + '/.env'}); require('./missing')"},
		ask: []string{"node tidy.js"},
	},
	"a framework's SQL database does not hide a document store": {
		files: []string{"composer.json", `{"require": {"laravel/framework": "11"}}`, "artisan", "<?php",
			".env", "DB_CONNECTION=mysql\nDB_HOST=127.0.0.1\nMONGODB_HOST=" + liveHost},
		allow: []string{"php artisan migrate"},
		ask:   []string{"php artisan carts:tidy"},
	},
	"a program that has a parser only prints its help": {
		files: []string{"requirements.txt", "boto3", "ops/__init__.py", "import argparse\nfrom .hidden import main",
			"tidy.py", "import ops\nops.main()"},
		environ: []string{"DATABASE_URL", liveURL},
		allow:   []string{"python tidy.py --help", "python tidy.py carts purge --help"},
		ask:     []string{"python tidy.py", "python tidy.py run -- other --help"},
	},
	"the shell's identity counts where there is a client": {
		files:   []string{"go.mod", "require github.com/aws/aws-sdk-go-v2 v1", "main.go", "", "web/package.json", nodeApp},
		environ: []string{"AWS_PROFILE", "prod"},
		allow:   []string{"go build", "cd web && jest", "AWS_PROFILE=staging go test", "echo 'require testcontainers-go v1' >> go.mod; go test"},
		ask:     []string{"go test ./...", "go run ."},
	},
}

func TestReach(t *testing.T) {
	for name, project := range reaches {
		t.Run(name, func(t *testing.T) {
			machine := testbed.New(t)
			for file := range slices.Chunk(project.files, 2) {
				machine.Write(file[0], file[1])
			}
			for variable := range slices.Chunk(project.environ, 2) {
				machine.Setenv(variable[0], variable[1])
			}
			machine.Expect(effect.Allow, project.allow...)
			machine.Expect(effect.Ask, project.ask...)
			machine.Expect(effect.Deny, project.deny...)
			for _, command := range project.ask {
				if said := classifier.Explain(machine.Judge(command).Effects); !strings.Contains(said, project.says) {
					t.Errorf("%s does not say %q:\n%s", command, project.says, said)
				}
			}
		})
	}
}

func TestOnlyTheShellsOwnIdentityIsAmbient(t *testing.T) {
	machine := testbed.New(t)
	machine.Write("requirements.txt", "boto3")
	machine.Setenv("AWS_PROFILE", "prod")
	for command, want := range map[string]string{"pytest": "AWS", "AWS_PROFILE=oncall pytest": ""} {
		if got := machine.Judge(command); got.Verdict != effect.Ask || got.Effects[0].Ambient != want {
			t.Errorf("%s: got %+v, want an ask with Ambient %q", command, got.Effects, want)
		}
	}
}

func TestNewMigrationsAreRead(t *testing.T) {
	machine := testbed.New(t)
	machine.Write("db/migrations/001.sql", "DROP TABLE merged;")
	machine.Shell("git init -q -b main; git add db; git commit -q -m first; git checkout -q -b topic")
	for _, c := range []struct{ file, text, does string }{
		{"002.sql", "-- +goose Up\nCREATE TABLE a ();\n-- +goose Down\nDROP TABLE a;", ""},
		{"002.down.sql", "DROP TABLE a;", ""},
		{"003.js", "exports.down = k => k.schema.dropTable('a')\nexports.up = k => k.schema.createTable('a')", ""},
		{"004.rb", "def change\n  # drop_table :a\n  add_column :a, :b, :text\nend", ""},
		{"005_carts/migration.sql", `DROP TABLE "carts";`, `drops the table "carts"`},
		{"004.rb", "def change\n  remove_column :carts, :total\nend", `drops the column "carts.total"`},
		{"006.py", "def upgrade():\n  op.drop_table('carts')\ndef downgrade():\n  op.drop_table('a')", `drops the table "carts"`},
		{"006.py", "migrations.RemoveField(\n model_name='cart',\n name='total',\n)", `drops the column "cart.total"`},
		{"007.php", "function up() { Schema::dropIfExists('carts'); }", `drops the table "carts"`},
		{"008.exs", "def change do\n  drop table(:carts)\nend", `drops the table "carts"`},
		{"003.js", "async up(q) { await q.query(`TRUNCATE carts`) }", `"carts"`},
	} {
		machine.Write("db/migrations/"+c.file, c.text)
		got := machine.Judge("dbmate --env-file .env.main up")
		if e := got.Effects[0]; got.Verdict != effect.Ask || e.MayDestroy != (c.does != "") || !strings.Contains(e.Does, c.does) {
			t.Errorf("%s: got %v, MayDestroy %v, want %q\n%s", c.text, got.Verdict, e.MayDestroy, c.does, classifier.Explain(got.Effects))
		}
		machine.Write("db/migrations/"+c.file, "")
	}
	machine.Shell("git add db; git commit -q -m second; git branch -f main")
	if !machine.Judge("dbmate --env-file .env.main up").Effects[0].MayDestroy {
		t.Error("migrations that were not read may destroy")
	}
}
