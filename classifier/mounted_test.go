package classifier_test

import (
	"testing"

	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

func TestAPackagesScriptRunsWhereItIsMounted(t *testing.T) {
	machine := testbed.New(t)
	machine.Write("package.json", `{"dependencies": {"pg": "8"}, "scripts": {"migrate": "knex migrate:latest"}}`)
	machine.Write(".env", liveVariables)
	machine.Expect(effect.Ask, "docker run -v .:/code node npm run migrate")
}

func TestOutputOfOneBranchIsNotCertain(t *testing.T) {
	machine := testbed.New(t)
	machine.Write("Makefile", "ifeq \"$(shell test -d .venv && echo yes)\" \"yes\"\nRUN := echo\nendif\nempty:\n\t$(RUN) psql "+liveURL+" -c 'UPDATE carts SET n = 0 WHERE id = 1'\n")
	machine.Expect(effect.Ask, "make", `[ "$(sh -c 'test -d .venv && echo yes')" = yes ] || kubectl --context prod rollout restart deploy/web`)
}
