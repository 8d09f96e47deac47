package runner

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"prodgate/classifier/tool"
)

var npm = tool.Tool{
	Names: "npm pnpm yarn yarnpkg bun",
	About: "runs the scripts of package.json, with their pre and post scripts, in the chosen workspaces",
	Flags: tool.Flags{Values: `--prefix -C --dir --cwd --workspace --filter -F --registry --loglevel --reporter --package --env-file
		-e --eval -p --print --filter-prod --workspace-concurrency --resume-from --include --exclude --from -j --jobs`, Leading: true},
	Judge:          judgePackageManager,
	CacheQuestions: "config get cache, get cache, store path, pm cache, cache dir, config get cacheFolder",
	Examples: tool.Examples{
		Read: given("package.json", samplePackage, "npm test", "npm ls", "npm run", "yarn add wipe", "npm run finale --ignore-scripts",
			"npm install left-pad", "ssh app1 npm -v", "bun run build", `bun "$(pick)"`, `npm run "te$(pick)"`),
		NonProd: given("package.json", samplePackage, "npm run wipe", "npm run wipe --context prod", "npm run -s named --where=staging"),
		Write: given("package.json", samplePackage, "npm ci", "npm unpublish a@1 --registry https://npm.prod.example.com",
			"ssh app1 npm run wipe"),
		Destructive: append(given("package.json", samplePackage,
			`npm run "fin$(pick)"`, "npm run wipe -- --context prod", "pnpm wipe --context prod", "yarn run wipe --context prod",
			"bun run finale", "npm run named --where=prod",
			"cd drafts && npm run finale", "cd / && npm --prefix ~/src/store run finale",
			"npm exec -- kubectl --context prod delete ns store",
			"pnpm run /^postfin/", "pnpm dlx aws-cdk destroy --profile prod", "yarn kubectl --context prod delete ns store",
			`bun --env-file=.env.main x sh -c 'psql $DATABASE_URL -c "TRUNCATE carts"'`,
			"bun run empty",
			`cp .env.main .env.production; NODE_ENV=production bun -e 'Bun.$`+"`psql $DATABASE_URL -c \"TRUNCATE carts\"`'",
			`bun -e 'require("child_process").execSync("kubectl --context prod delete ns store")'`,
		), inWorkspace("npm run finale -w apps/api", "npm -w apps/api run finale", "pnpm --filter @store/api finale",
			"yarn workspace @store/api finale", "pnpm -r run finale")...),
	},
}

const samplePackage = `{"name": "@store/api", "scripts": {
  "test": "tsc", "build": "bun build main.ts", "wipe": "kubectl delete ns store",
  "named": "kubectl --context $npm_config_where delete ns store",
  "empty": "dotenv -e .env.main -- sh -c 'psql $DATABASE_URL -c \"TRUNCATE carts\"'",
  "finale": "echo", "postfinale": "npm run wipe -- --context prod", "postinstall": "kubectl --context prod rollout restart deploy/api"}}`

func inWorkspace(commands ...string) []string {
	const files = `package.json <<< '{"workspaces": ["apps/*"]}'; mkdir -p apps/api; cat > apps/api/package.json`
	return given(files, samplePackage, commands...)
}

var runAll = tool.Tool{
	Names: "npm-run-all npm-run-all2 run-s run-p", About: "runs the scripts of package.json that match its patterns",
	Judge: func(c *tool.Call) {
		found, _ := manifestAt(c, c.View)
		for _, operand := range c.Operands {
			pattern, args, _ := strings.Cut(operand, " ")
			for _, name := range found.names() {
				matched, _ := doublestar.Match(strings.ReplaceAll(pattern, ":", "/"), strings.ReplaceAll(name, ":", "/"))
				if matched {
					c.Run(c.Child(append([]string{"npm", "run", name}, strings.Fields(args)...)...))
				}
			}
		}
	},
	Examples: tool.Examples{Destructive: given("package.json", samplePackage, "run-s test 'fin*'", "concurrently npm:finale")},
}
