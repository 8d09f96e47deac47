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
