package pipeline_test

import (
	"strings"
	"testing"

	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

const workflowFile, circleFile = ".github/workflows/ci.yml", ".circleci/config.yml"

var deployments = []struct {
	file, text  string
	asks, quiet []string
}{
	{workflowFile, "on: [push]\njobs:\n  check: {steps: [{run: make test}, {run: npx prisma migrate deploy}]}\n", nil, []string{"git push origin main", "gh pr merge 3"}},
	{
		workflowFile, "on: push\njobs:\n  gate: {if: \"github.ref == 'refs/heads/main' && !cancelled()\"}\n  out: {needs: gate, environment: {name: Production}}\n",
		[]string{"git push origin HEAD:main", "gh pr merge 3 --squash", "glab mr merge 3"}, []string{"git push origin work", "gh pr create -f -B work && gh pr merge"},
	},
	{
		workflowFile, "on: {push: {branches: [main, next]}}\njobs:\n  out:\n    environment: ${{ github.ref_name == 'next' && 'prod' || 'qa' }}\n",
		[]string{"git push origin next"}, []string{"git push origin main"},
	},
	{
		workflowFile, "on: {push: {tags: ['v[0-9]+.*', '!*-rc']}}\njobs:\n  out: {steps: [{run: npm publish}]}\n",
		[]string{"git tag v12.1 && git push --tags", "gh release create v1.2"}, []string{"git push origin main", "git push origin tag v1.2-rc"},
	},
	{workflowFile, "on: {release: {types: [published]}}\njobs:\n  out: {steps: [{uses: pypa/gh-action-pypi-publish@v1}]}\n", []string{"gh release create 7"}, []string{"git push origin tag 7"}},
	{workflowFile, "on: push\njobs:\n  out: {steps: [{run: flyctl deploy}]}\n", []string{"git push origin main"}, []string{"git push origin work"}},
	{workflowFile, "on: push\njobs:\n  out: {steps: [{run: flyctl deploy -a store-staging}]}\n  site: {steps: [{uses: actions/deploy-pages@v4}]}\n", nil, []string{"git push origin main"}},
	{workflowFile, "on: workflow_dispatch\njobs:\n  out: {environment: production}\n", nil, []string{"git push origin main"}},
	{
		".gitlab-ci.yml", "stages: [a]\n.base: {script: [./go]}\nout:\n  extends: .base\n  environment: production\n  rules: [{if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH}, {if: $CI_COMMIT_TAG, when: manual}]\n",
		[]string{"git push origin main"}, []string{"git push origin work", "git push origin tag v1"},
	},
	{
		".gitlab-ci.yml", ".ship: &ship [make, flyctl deploy]\n.loop: &loop [*loop]\nout: {script: [*ship]}\nidle: {script: *loop}\n",
		[]string{"git push origin main"}, []string{"git push origin work"},
	},
	{
		circleFile, `
parameters: {by_hand: {type: boolean, default: false}}
jobs:
  out: {steps: [checkout, run: {command: flyctl deploy}]}
workflows:
  version: 2
  check_and_deploy: {jobs: [lint]}
  nightly: {triggers: [schedule: {cron: 0 0 * * *}], jobs: [deploy-prod]}
  asked: {when: << pipeline.parameters.by_hand >>, jobs: [deploy-prod]}
  chosen: {when: {and: [equal: [hot, << pipeline.git.branch >>], not: << pipeline.parameters.by_hand >>]}, jobs: [deploy-prod]}
  production:
    jobs: [lint: {filters: {branches: {only: /ship-.*/}}}, cloud/deploy: {requires: [lint]}]
  held:
    jobs: [hold: {type: approval}, deploy-prod: {requires: [hold]}]
  trial:
    jobs: [out: {target-env: staging}]
  tagged:
    jobs: [out: {filters: {tags: {only: /v.*/}, branches: {ignore: /.*/}}}]
`,
		[]string{"git push origin HEAD:ship-7", "git push origin HEAD:hot", "git push origin tag v1"},
		[]string{"git push origin main", "git push origin work", "git push origin HEAD:no-ship-7", "git push origin tag 7"},
	},
	{
		circleFile, "jobs: {out: {steps: [run: flyctl deploy]}}\nworkflows: {build_and_test: {jobs: [out]}}\n",
		[]string{"git push origin main"}, []string{"git push origin work"},
	},
	{
		"bitbucket-pipelines.yml", `pipelines:
  default: [step: {deployment: staging, script: [./deploy]}]
  branches:
    main: [step: {trigger: manual}, step: {deployment: production}]
    '{hot,ship}/*': [parallel: [], step: {deployment: production}]
  tags: {'v*': [step: {script: [npm publish]}]}
`,
		[]string{"git push origin HEAD:ship/7", "git push origin tag v1"}, []string{"git push origin main", "git push origin work"},
	},
	{".netlify/state.json", `{"siteId": "a"}`, []string{"git push origin main"}, []string{"git push origin work"}},
}

func TestPushesThatDeploy(t *testing.T) {
	for _, d := range deployments {
		m := testbed.New(t)
		m.Write(".git/HEAD", "ref: refs/heads/work\n")
		m.Write(".git/refs/heads/main", "1111111111111111111111111111111111111111\n")
		m.Write(d.file, d.text)
		m.Expect(effect.Ask, d.asks...)
		m.Expect(effect.Allow, d.quiet...)
	}
}

func TestADefaultBranchForDevelopment(t *testing.T) {
	m := testbed.New(t)
	m.Write(".git/HEAD", "ref: refs/heads/develop\n")
	m.Write(".git/refs/remotes/origin/HEAD", "ref: refs/remotes/origin/develop\n")
	m.Write(workflowFile, "on: {push: {branches: [develop, master]}}\njobs: {out: {steps: [run: ./deploy]}}\n")
	m.Expect(effect.Allow, "git push origin develop")
	m.Expect(effect.Ask, "git push origin develop:master")

	m.Write(workflowFile, "on: {push: {branches: [develop]}}\njobs: {out: {steps: [run: ./deploy]}}\n")
	m.Expect(effect.Ask, "git push origin develop")

	m.Write(".github/workflows/out.yml", "on: {push: {branches: [main]}}\njobs: {out: {environment: production}}\n")
	m.Expect(effect.Allow, "git push origin develop")
}

func TestAPushByATaskThatIsNamedForProduction(t *testing.T) {
	m := testbed.New(t)
	m.Write(".git/HEAD", "ref: refs/heads/main\n")
	m.Write("Makefile", "release-prod staging fix-prod-typo:\n\tgit push origin main\nprod:\n\tgit push origin work\n")
	m.Write("package.json", `{"scripts": {"deploy:production": "git push"}}`)
	m.Write("save.sh", "git commit -m \"$1\" && git push")
	m.Expect(effect.Ask, "make release-prod", "npm run deploy:production")
	m.Expect(effect.Allow, "make staging", "make fix-prod-typo", "make prod", "sh save.sh 'a prod fix'")
}

func TestGitLabsIncludes(t *testing.T) {
	for top, want := range map[string]effect.Verdict{
		"include: /ci/out.yml":                                          effect.Ask,
		"include: [{local: 'ci/*.yml'}, .gitlab-ci.yml]":                effect.Ask,
		"child: {trigger: {include: ci/out.yml}}":                       effect.Ask,
		"include: {project: ops/ci, file: [/jobs/deploy.yml]}":          effect.Ask,
		"include: {project: ops/ci, file: /jobs/lint.yml}":              effect.Allow,
		"include: ci/out.yml\nout: {when: manual}":                      effect.Allow,
		"include: [{local: ci/out.yml, rules: [{if: $CI_COMMIT_TAG}]}]": effect.Allow,
	} {
		m := testbed.New(t)
		m.Write(".git/HEAD", "ref: refs/heads/main\n")
		m.Write("ci/out.yml", "spec: {}\n---\n.far: {environment: production}\n.near: {extends: .far}\nout: {extends: .near, script: [./go]}\n")
		m.Write(".gitlab-ci.yml", top)
		m.Expect(want, "git push origin main # "+strings.ReplaceAll(top, "\n", " "))
	}
}

func FuzzPipelines(f *testing.F) {
	m := testbed.New(f)
	m.Write(".git/HEAD", "ref: refs/heads/main\n")
	m.Write(workflowFile, "")
	m.Write(circleFile, "")
	for _, d := range deployments {
		f.Add(d.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		line := ""
		for _, file := range []string{workflowFile, circleFile, ".gitlab-ci.yml", "bitbucket-pipelines.yml"} {
			line += testbed.Writing(file, text)
		}
		testbed.NoFault(t, m, line+"git push origin main")
	})
}

func TestAJobsVariableMayNameProduction(t *testing.T) {
	m := testbed.New(t).WithRepository()
	const start = "on: workflow_dispatch\njobs:\n  go:\n    env: "
	m.Write(".github/workflows/send.yml", start+"{SHOP_DEPLOY_ENV: production, RETRIES: 3}\n")
	m.Write(".github/workflows/pack.yml", start+"{NODE_ENV: production}\n")
	m.Expect(effect.Ask, "gh workflow run send.yml")
	m.Expect(effect.Allow, "gh workflow run pack.yml")
}
