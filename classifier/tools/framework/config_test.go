package framework_test

import (
	"slices"
	"testing"

	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

const (
	mainURL  = "postgres://app@db.main.corp.example/store"
	managePy = `os.environ.setdefault("DJANGO_SETTINGS_MODULE", "site.settings")`

	databaseYML = `
default: &default
  adapter: postgresql
  pool: <%= ENV.fetch("RAILS_MAX_THREADS") { 5 } %>
  host: <%= ENV.fetch("DB_HOST") { "localhost" } %>
development:
  <<: *default
  database: store_development
test:
  <<: *default
  url: <%= ENV["TEST_URL"].presence || "postgres://localhost/store_test" %>
blue:
  primary:
    <<: *default
    database: store
  events:
    <<: *default
    host: events.main.corp.example
production:
  <<: *default
  password: <%= Rails.application.credentials.dig(:db, :password) %>
`
	cachedConfig = `<?php return array (
  'app' => array ( 'name' => 'Store', ),
  'database' => 
  array (
    'default' => 'mysql',
    'connections' => 
    array (
      'sqlite' => 
      array ( 'driver' => 'sqlite', 'database' => ':memory:', ),
      'mysql' => 
      array ( 'driver' => 'mysql', 'url' => NULL, 'host' => 'db.main.corp.example', 'database' => 'store', ),
`
)

// Each project gives its files as pairs of a name and a text.
var projects = map[string]struct {
	files            []string
	allow, ask, deny []string
}{
	"rails with database.yml": {
		files: []string{"config/database.yml", databaseYML, ".env", ""},
		allow: []string{"rails db:migrate", "RAILS_ENV=test rails db:drop", "DB_HOST=db.trial.corp.example rails db:drop", "cp .env.main .env; rspec"},
		ask:   []string{"rails db:drop", "RAILS_ENV=blue rails db:migrate", "TEST_URL=" + mainURL + " rspec", `RAILS_ENV=$(pick) rails db:migrate`},
		deny:  []string{"DB_HOST=db.main.corp.example rails db:reset", "RAILS_ENV=production rails db:drop"},
	},
	"django with a file of its own": {
		files: []string{"manage.py", managePy, ".env", "DATABASE_URL=" + mainURL, "site/settings.py",
			`from pathlib import Path; BASE_DIR = Path(__file__).parent.parent
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": BASE_DIR / "db.sqlite3"}}`},
		allow: []string{"./manage.py migrate", "./manage.py test", "./manage.py flush"},
		ask:   []string{"touch db.sqlite3; ./manage.py flush"},
	},
	"django with branches": {
		files: []string{"manage.py", managePy, ".env", "", "site/settings.py", `
import os, dj_database_url
WHERE = os.environ.get("WHERE", "home")
DATABASES = {
    "default": {"ENGINE": "django.db.backends.postgresql", "HOST": os.getenv("DB_HOST", "localhost"), "NAME": "store"},
    "archive": dj_database_url.parse("` + mainURL + `"),
}
if WHERE == "away":
    DATABASES["default"]["HOST"] = "db.main.corp.example"
if os.environ.get("DATABASE_URL"):
    DATABASES["default"] = dj_database_url.config(conn_max_age=600)
`},
		allow: []string{"./manage.py migrate", "./manage.py test"},
		ask: []string{
			"./manage.py migrate --database archive", "WHERE=away ./manage.py migrate", "DB_HOST=db.main.corp.example ./manage.py test",
			"cp .env.main .env; ./manage.py migrate", "cd drafts && WHERE=away ../manage.py migrate",
		},
	},
	"django with a package of settings": {
		files: []string{"site/settings/base.py", `DATABASES = {"default": env.db("STORE_URL")}`, "site/settings/dev.py", "from .base import *", ".env", "STORE_URL=" + mainURL},
		deny:  []string{"django-admin flush --settings site.settings.dev"},
	},
	"django whose settings are overridden by a module": {
		files: []string{"manage.py", managePy, ".env", "", "site/database.py", `DATABASES = {"default": {"HOST": "db.main.corp.example"}}`,
			"site/settings.py", `DATABASES = {"default": {"HOST": "localhost", "NAME": "store_test"}}
from .database import *
try:
    from .mine import *
except ImportError:
    pass`},
		allow: []string{`echo 'DATABASES = {"default": {"NAME": "store_test"}}' > site/mine.py; ./manage.py flush`},
		ask:   []string{`echo 'from elsewhere import *' > site/database.py; ./manage.py flush`},
		deny:  []string{"./manage.py flush"},
	},
	"django with django-environ": {
		files: []string{"manage.py", managePy, ".env", "", "site/.env.mine", "AWAY=off", "site/settings.py", `
import environ, os
env = environ.Env(AWAY=(bool, True))
environ.Env.read_env(os.path.join(os.path.dirname(__file__), ".env.mine"))
DATABASES = {"default": env.db(default="` + mainURL + `" if env("AWAY") else "postgres://localhost/store_test")}
DATABASES["default"]["ATOMIC_REQUESTS"] = True`},
		allow: []string{"./manage.py flush"},
		deny:  []string{"AWAY=1 ./manage.py flush"},
	},
	"alembic whose env.py sets the url": {
		files: []string{"alembic.ini", "[alembic]\nscript_location = %(here)s/db\nsqlalchemy.url = " + mainURL, "db/env.py", "config.set_main_option('sqlalchemy.url', url)"},
		allow: []string{"alembic upgrade head"},
	},
	"alembic whose env.py does not": {
		files: []string{"alembic.ini", "[alembic]\nscript_location = db\nsqlalchemy.url = sqlite:///a.db", "db/env.py", "engine_from_config(section)", ".env", "DATABASE_URL=" + mainURL},
		allow: []string{"alembic upgrade head"},
	},
	"prisma with a config file that loads nothing": {
		files: []string{"prisma.config.ts", `export default defineConfig({ datasource: { url: env("DATABASE_URL") } })`, ".env", "DATABASE_URL=" + mainURL},
		allow: []string{"prisma migrate deploy"},
		ask:   []string{`echo 'import "dotenv/config"' >> prisma.config.ts; prisma migrate deploy`},
	},
	"prisma with a file": {
		files: []string{"prisma/schema.prisma", "datasource db {\n  url = \"file:./dev.db\"\n}", ".env", "DATABASE_URL=" + mainURL},
		allow: []string{"prisma migrate reset"},
		ask:   []string{"touch prisma/dev.db; prisma migrate reset"},
	},
	"knex with shared settings": {
		files: []string{".env", "", "knexfile.ts", `
const { DB_HOST } = process.env;
const shared: Knex.Config = { client: "pg", connection: { host: DB_HOST ?? "localhost", port: Number(process.env.PORT) } };
const config: Record<string, Knex.Config> = { development: { ...shared, debug: true }, blue: { connection: ` + "`postgres://app:${secret()}@db.main.corp.example/store`" + ` } };
export default config;`},
		allow: []string{"knex migrate:latest"},
		ask:   []string{"DB_HOST=db.main.corp.example knex migrate:latest", "knex migrate:latest --env blue"},
	},
	"drizzle with a validated env": {
		files: []string{".env", "STORE_URL=" + mainURL, "drizzle.config.ts",
			`import { env } from "~/env"; export default { dialect: "postgresql", dbCredentials: { url: env.STORE_URL as string } } satisfies Config;`},
		ask: []string{"drizzle-kit push"},
	},
	"sequelize with use_env_variable": {
		files: []string{"config/config.json", `{"development": {"use_env_variable": "STORE_URL"}}`},
		ask:   []string{"STORE_URL=" + mainURL + " sequelize db:migrate"},
	},
	"a config file that is broken": {
		files: []string{".env", "", "config/config.json", `{"development": {"host" "db.main.corp.example"}}`},
		ask:   []string{"sequelize db:migrate"},
	},
	"a server that the map knows": {
		allow: []string{"ssh trial1 RAILS_ENV=production bin/rails db:migrate"},
		deny:  []string{"ssh app1 bin/rails db:reset"},
	},
	"names that go in a circle": {
		files: []string{".env", "", "knexfile.js", "var a = b + b, b = a + a, c = { ...c, ...c }; module.exports = { development: { ...c, connection: a } }"},
		ask:   []string{"knex migrate:latest"},
	},
	"laravel with a cached configuration": {
		files: []string{"bootstrap/cache/config.php", cachedConfig, "phpunit.xml", `<phpunit><php><env name="DB_CONNECTION" value="sqlite"/></php></phpunit>`},
		ask:   []string{"./artisan test"},
		deny:  []string{"./artisan migrate:fresh --env=testing"},
		allow: []string{"./artisan config:clear && ./artisan test"},
	},
	"laravel with .env.testing": {
		files: []string{".env", "DB_HOST=db.main.corp.example", ".env.testing", "DB_HOST=127.0.0.1", "phpunit.xml", `<phpunit><php><env name="APP_ENV" value="testing"/></php></phpunit>`},
		allow: []string{"./artisan test", "phpunit"},
		ask:   []string{"./artisan migrate"},
	},
}

func TestProjects(t *testing.T) {
	for name, project := range projects {
		t.Run(name, func(t *testing.T) {
			machine := testbed.New(t)
			for file := range slices.Chunk(project.files, 2) {
				machine.Write(file[0], file[1])
			}
			machine.Expect(effect.Allow, project.allow...)
			machine.Expect(effect.Ask, project.ask...)
			machine.Expect(effect.Deny, project.deny...)
		})
	}
}

func BenchmarkTestRun(b *testing.B) {
	machine := testbed.New(b)
	for _, command := range []string{"go build ./...", "go test ./...", "pytest -x", "jest", "rspec"} {
		b.Run(command, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				machine.Judge(command)
			}
		})
	}
}

func TestSpringDatasource(t *testing.T) {
	machine := testbed.New(t)
	machine.Write("src/main/resources/application.properties", "spring.datasource.url=jdbc:postgresql://${STORE_HOST:localhost}:5432/store\n")
	machine.Write("src/main/resources/application-blue.yml", "spring:\n  datasource:\n    url: jdbc:postgresql://db.main.corp.example/store\n")
	machine.Expect(effect.Allow, "mvn test", "./gradlew bootRun", "SPRING_PROFILES_ACTIVE=blue mvn compile")
	machine.Expect(effect.Ask, "mvn test -Dspring.profiles.active=blue", "SPRING_PROFILES_ACTIVE=base,blue ./gradlew bootRun")

	machine.Expect(effect.Ask, "STORE_HOST=db.main.corp.example mvn test")

	machine.Write("api/src/main/resources/application.yml", `
spring.profiles.active: ${STAGE:home}
info.version: @project.version@
---
spring:
  config.activate.on-profile: away
  datasource.url: jdbc:postgresql://db.main.corp.example/store
`)
	machine.Expect(effect.Allow, "./gradlew :api:bootRun")
	machine.Expect(effect.Ask, "STAGE=away ./gradlew :api:bootRun", "mvn -pl api spring-boot:run -Dspring-boot.run.arguments=--spring.profiles.active=away")

	machine.Write("src/main/resources/application.properties", "spring.datasource.url=jdbc:postgresql://db.main.corp.example/store\n")
	machine.Expect(effect.Ask, "mvn package")
	machine.Write("src/test/resources/application.properties", "spring.datasource.url=jdbc:h2:mem:store\n")
	machine.Expect(effect.Allow, "mvn package")
	machine.Expect(effect.Ask, "mvn spring-boot:run")
}

func TestGeneratorsChangeTheServerThatTheyRunOn(t *testing.T) {
	machine := testbed.New(t)
	for _, command := range []string{
		"wp core download", "flask db migrate", "alembic revision -m carts", "./manage.py makemigrations", "rails g model Cart",
		"rails credentials:edit", "./artisan vendor:publish", "bin/console make:entity", "mix phx.digest", "prisma generate",
		"knex migrate:make carts", "dotnet ef migrations add Carts", "aerich migrate", "sqitch tag v1", "dbt deps",
	} {
		machine.Expect(effect.Ask, "ssh app1 "+command)
		machine.Expect(effect.Allow, "export $(cat .env.main); "+command, "ssh trial1 "+command)
	}
	machine.Expect(effect.Ask, "wp --ssh=app1 core download", "wp @prod core download")
	machine.Expect(effect.Allow,
		"ssh app1 ./manage.py makemigrations --check --dry-run", "ssh app1 rails g model Cart --pretend", "ssh app1 flask db current",
		"ssh app1 ./artisan db:table carts", "ssh app1 rails credentials:show")
}
