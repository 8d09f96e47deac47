package classifier_test

import (
	"slices"
	"testing"

	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

const (
	liveVariables = "DATABASE_URL=" + liveURL
	managePy      = `os.environ.setdefault("DJANGO_SETTINGS_MODULE", "settings")`
	liveDjango    = `DATABASES = {"default": {"ENGINE": "postgresql", "HOST": "` + liveHost + `"}}`
)

// Each project's active configuration lies off the usual path. Its files are pairs of a name and a text.
var configurations = map[string]struct{ files, allow, ask []string }{
	"manage.py loads variables from a file of any name": {
		files: []string{
			"site/manage.py", "import os, sys, dotenv\nif __name__ == '__main__':\n" +
				"    name = 'trial' if 'test' in sys.argv else 'knobs'\n" +
				"    dotenv.read_dotenv(os.path.join(os.path.dirname(__file__), '..', name), override=True)\n    " + managePy,
			"site/settings.py", `import os
DATABASES = {"default": {"ENGINE": "postgresql", "HOST": os.environ.get("DB_HOST", "localhost")}}`,
			"knobs", "DB_HOST=" + liveHost, "trial", "DB_HOST=localhost", ".env", "",
		},
		allow: []string{"python site/manage.py test", "cp trial knobs; python site/manage.py migrate"},
		ask:   []string{"python site/manage.py migrate", "cd site && DB_HOST=localhost python manage.py tidy_carts"},
	},
	"Figaro exports its settings as variables": {
		files: []string{
			"Gemfile", "gem 'rails'\ngem 'figaro'", "config/database.yml", "development: &own\n  adapter: postgresql\n  host: <%= ENV['DB_HOST'] %>\ntest: *own",
			"config/application.yml", "DB_HOST: " + liveHost + "\ntest:\n  DB_HOST: localhost", ".env", "",
		},
		allow: []string{"RAILS_ENV=test rails db:migrate", "DB_HOST=localhost rails db:migrate"},
		ask:   []string{"rails db:migrate", "rails s"},
	},
	"an image that the line builds holds the project": {
		files: []string{"package.json", `{"dependencies": {"pg": "8"}, "scripts": {"migrate": "knex migrate:latest"}}`, ".env", liveVariables},
		allow: []string{"docker run store npm run migrate", "echo .env > .dockerignore; docker build -t store . && docker run store npm test"},
		ask:   []string{"docker build -t store . && docker run store npm run migrate"},
	},
	"any source may name a file of variables to its loader": {
		files: []string{
			"go.mod", goApp, "main.go", "", "store/open.go", `godotenv.Overload("conf/vars")`, "conf/vars", liveVariables, ".env", "",
		},
		allow: []string{
			"go vet ./...", "echo DATABASE_URL=" + homeURL + " > conf/vars; go run .", `echo 'log.Print("vars")' > store/open.go; go run .`,
			`mv conf/vars conf/vars.prod; echo 'godotenv.Load("conf/vars.prod")' > store/open.go; go run .`,
		},
		ask: []string{"go run .", "go test ./...", "DATABASE_URL=" + homeURL + " go run ."},
	},
	"so it may in other languages": {
		files: []string{
			"Gemfile", "gem 'pg'", "lib/boot_store.rb", "Dotenv.load('secrets.list')", "secrets.list", liveVariables,
			"composer.json", "{}", "src/Kernel.php", "Dotenv::createImmutable(__DIR__, 'environment');", "environment", liveVariables,
			"package.json", nodeApp, "src/start.js", "require('dotenv').config({path: '.env.blue'})", ".env.blue", liveVariables,
			"Cargo.toml", "[dependencies]\nsqlx = \"0.8\"", "src/main.rs", `dotenvy::from_filename("store.env")`, "store.env", liveVariables,
			"pyproject.toml", "sqlalchemy", ".env", "",
		},
		allow: []string{"pytest"},
		ask:   []string{"rspec", "php -S localhost:8000", "phpunit", "jest", "cargo run"},
	},
	"a variable may name that file": {
		files: []string{"package.json", nodeApp, ".env", "", "knobs", liveVariables},
		allow: []string{"jest", "REPORT_FILE=knobs jest"},
		ask:   []string{"DOTENV_CONFIG_PATH=knobs jest", "ENV_FILE=knobs jest", "PIPENV_DOTENV_LOCATION=knobs pipenv run pytest"},
	},
	"a framework's own lookup sees it too": {
		files: []string{
			"Gemfile", "gem 'rails'", "config/application.rb", "Dotenv.load('secrets/db.vars')", "secrets/db.vars", liveVariables, ".env", "",
			"config/database.yml", "development: {adapter: postgresql, database: store}",
		},
		allow: []string{"echo Bundler.require > config/application.rb; rails db:migrate"},
		ask:   []string{"rails db:migrate", "rails console"},
	},
	"a tool's settings may import what loads the variables": {
		files: []string{
			"package.json", nodeApp, ".env", "DATABASE_URL=" + homeURL, ".env.blue", liveVariables,
			"knexfile.js", `require("./boot"); module.exports = {connection: require("layered").get("db")}`,
			"boot.js", "const d = require('dotenv'); if (process.env.COLOUR) d.config({path: `.env.${process.env.COLOUR}`}); d.config()",
		},
		allow: []string{"knex migrate:latest"},
		ask:   []string{"COLOUR=blue knex migrate:latest"},
	},
	"a library may start the project's other files": {
		files: []string{"package.json", nodeApp, ".env", liveVariables, "jobs/tidy.js", ""},
		allow: []string{
			`node -e "require('dotenv').config(); console.log(require('slugger').slug('a b'))"`,
			`node -e "new (require('clockwork'))({jobs: ['tidy']}).start()"`,
		},
		ask: []string{
			`node -e "require('dotenv').config(); new (require('clockwork'))({jobs: ['tidy']}).start()"`,
			`node -r dotenv/config -e "new (require('worker_threads').Worker)('./jobs/tidy.js')"`,
			`node --env-file .env -e "new (require('threadpool'))({filename: 'jobs/tidy.js'})"`,
		},
	},
	"a file of variables whose folder is not worked out may be the project's": {
		files: []string{
			"package.json", nodeApp, ".env", "DB_HOST=" + liveHost, "tidy.js", `require("./db").tidy()`,
			"db.js", `require("dotenv").config({path: require("root-finder")() + "/.env"})
exports.tidy = () => require("modeller").tidy(require("knex")({client: "pg", connection: {host: process.env.DB_HOST ?? "localhost"}}))`,
		},
		allow: []string{"DB_HOST=localhost node tidy.js"},
		ask: []string{
			"node tidy.js", `node -e "if (require('switches').on()) require('dotenv').config(); require('./tidy')"`,
		},
	},
	"a coverage tool's flags hide no command": {
		files: []string{"package.json", nodeApp, ".env", liveVariables},
		ask:   []string{"nyc -t coverage --report-dir out mocha", "c8 --temp-directory coverage --lines 90 mocha"},
	},
	"a folder that cannot be worked out may be the project's": {
		files: []string{"package.json", nodeApp, "db.js", "require('dotenv').config()", ".env", liveVariables},
		allow: []string{
			`cd "$(locate-root)" && eslint .`, `cd "$(locate-root)" && DATABASE_URL=` + homeURL + " knex migrate:latest",
			`cd "$(mktemp -d)" && jest`,
		},
		ask: []string{`cd "$(locate-root)" && sequelize db:migrate`, `cd "$(locate-root)" && sequelize db:drop`, `cd "$(locate-root)" && jest`},
	},
	"a container starts in its image's working folder": {
		files: []string{
			"compose.yaml", `services:
  whole: {build: {context: ., dockerfile: ops/Dockerfile}, volumes: [".:/srv"]}
  early: {build: {context: ., dockerfile: ops/Dockerfile, target: tools}, volumes: [".:/srv"]}
  part: {build: site, volumes: ["./site:/code"]}
  pulled: {image: registry.example/store, volumes: ["./site:/code", "./ops:/ops"]}
  copied: {build: site}
  patched: {build: site, volumes: ["./site/carts:/code/carts"]}`,
			"ops/Dockerfile", "FROM python AS base\nENV TOP=/srv\nWORKDIR $TOP\nFROM base AS tools\nWORKDIR ops\nFROM base\nWORKDIR site\n",
			"site/manage.py", managePy, "site/settings.py", liveDjango, ".env", "",
		},
		allow: []string{"docker compose exec whole ls", "docker compose exec early python manage.py tidy_carts"},
		ask: []string{
			"docker compose exec whole python manage.py tidy_carts", "docker compose run part python manage.py migrate",
			"docker compose exec pulled python manage.py migrate", "docker compose exec copied python manage.py migrate",
			"docker compose exec patched python manage.py tidy_carts",
		},
	},
	"a release is in the stage that it was built for": {
		files: []string{
			"mix.exs", "", ".env", "",
			"config/runtime.exs", "if config_env() == :prod do\n  config :store, Store.Repo, url: \"" + liveURL + "\"\nend",
		},
		allow: []string{"mix test", "_build/dev/rel/store/bin/store start"},
		ask:   []string{"_build/prod/rel/store/bin/store start", `_build/prod/rel/store/bin/store eval "Store.Release.migrate"`},
	},
	"a built .NET program is in production unless it is told otherwise": {
		files: []string{
			"Store.csproj", "", ".env", "", "appsettings.Production.json", `{"ConnectionStrings": {"Store": "Server=` + liveHost + `"}}`,
		},
		allow: []string{"dotnet run", "dotnet test", "DOTNET_ENVIRONMENT=Development dotnet bin/Debug/net9.0/Store.dll"},
		ask:   []string{"dotnet bin/Debug/net9.0/Store.dll", "bin/Release/net9.0/Store", "dotnet run --no-launch-profile"},
	},
	"so is a packaged Quarkus application": {
		files: []string{
			"pom.xml", "quarkus", ".env", "", "src/main/resources/application.properties", "%prod.quarkus.datasource.jdbc.url=jdbc:" + liveURL,
		},
		allow: []string{"mvn quarkus:dev", "mvn test"},
		ask:   []string{"java -jar target/quarkus-app/quarkus-run.jar"},
	},
	"and Rocket's release build": {
		files: []string{"Cargo.toml", "[dependencies]\nsqlx = \"0.8\"", ".env", "", "Rocket.toml", "[release.databases.main]\nurl = \"" + liveURL + `"`},
		allow: []string{"cargo run", "target/debug/store"},
		ask:   []string{"target/release/store"},
	},
	"and a built site": {
		files: []string{"package.json", `{"dependencies": {"pg": "8", "next": "15"}}`, ".env", "", ".env.production", liveVariables},
		allow: []string{"next dev"},
		ask:   []string{"next start"},
	},
}

func TestConfigurationIsFound(t *testing.T) {
	for name, project := range configurations {
		t.Run(name, func(t *testing.T) {
			machine := testbed.New(t)
			for file := range slices.Chunk(project.files, 2) {
				machine.Write(file[0], file[1])
			}
			machine.Expect(effect.Allow, project.allow...)
			machine.Expect(effect.Ask, project.ask...)
		})
	}
}
