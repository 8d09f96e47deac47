package iac_test

import (
	"testing"

	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

func TestATaskThatTakesHostsChangesThem(t *testing.T) {
	m := testbed.New(t)
	m.Write("tasks.py", `import fleet
from invoke import task

@task
def prune_logs(c, hosts):
    fleet.Each(hosts).send("trim")

@task
def start(c, host):
    fleet.listen(host)

@task
def status(c, hosts):
    print(hosts)
`)
	m.Expect(effect.Ask, "inv prune-logs --hosts trial1,app1", "inv prune-logs --hosts=box7", "inv start --host app1")
	m.Expect(effect.Allow, "inv prune-logs --hosts trial1", "inv start --host 0.0.0.0", "inv start --host shop", "inv status --hosts box7")
}

func TestTasksThatAreNotRead(t *testing.T) {
	m := testbed.New(t)
	m.Write("tasks.py", `import fleet
from invoke import Collection, task

@task
def production(c):
    c.config.side = "blue"

@task
def staging(c, verbose=False):
    c.config.side = "green"

@task
def rollback(c, env="staging"):
    fleet.back(env)

@task
def wipe(c, context="staging"):
    c.run(f"kubectl --context {context} delete namespace store")

@task(name="kube-run", aliases=["k"])
def kubectl(c, verb):
    c.run(f"kubectl --context prod {verb}")

ns = Collection(production, staging, rollback, kubectl, fleet.tasks, Collection("local", wipe))
`)
	m.Expect(effect.Allow, "inv staging deploy --tag 7", "inv production", "inv production image.build", "inv production pod.list",
		"inv registry.login", "inv rollback", "inv staging rollback", "inv k 'get pods'", "inv production deploy --dry-run")
	m.Expect(effect.Ask, "inv production deploy --tag=7", "inv production image deploy", "inv production pod.shell",
		"inv production web.warm -n 3", "inv deploy.web", "inv production rollback", "inv rollback --env production",
		"inv k 'delete pod a'", "inv staging --verbose production deploy")
	m.Expect(effect.Deny, "inv kube-run 'delete namespace store'", "inv registry.login local.wipe --context prod")
}

func TestATaskThatTakesAnAddressApartByNamedGroups(t *testing.T) {
	m := testbed.New(t)
	m.Write("tasks.py", `import re
from invoke import task

@task
def migrate(c, url):
    place = re.match(r"\w+://\w+@(?P<place>.*)", url).group("place")
    c.run(f"flyway migrate -url=jdbc:postgresql://{place}")
`)
	m.Expect(effect.Allow, "inv migrate postgres://me@localhost/store")
	m.Expect(effect.Ask, "inv migrate postgres://me@db.main.corp.example/store")
}
