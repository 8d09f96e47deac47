package container_test

import (
	"testing"

	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

func TestAProgramThatLiesOnlyInTheImage(t *testing.T) {
	m := testbed.New(t)
	m.Write("compose.yaml", "services:\n  jobs: {build: ., command: /begin, env_file: jobs.env}\n")
	m.Write("jobs.env", "POSTGRES_HOST=db.main.corp.example\n")
	m.Expect(effect.Ask, "docker compose run jobs", "docker compose exec jobs /opt/work.sh")
	m.Expect(effect.Allow, "docker compose run jobs /bin/ls", "docker compose run jobs /lint")
	m.Write("jobs.env", "POSTGRES_HOST=localhost\n")
	m.Expect(effect.Allow, "docker compose run jobs")
}
