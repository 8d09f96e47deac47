package script_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/language/script"
	"prodgate/classifier/testbed"
)

func TestServicesThatCannotBeCalledBack(t *testing.T) {
	m := testbed.New(t)
	m.Write("account.json", `{"project_id": "store-main"}`)
	const firestore = "import firebase_admin as f\nf.initialize_app(f.credentials.Certificate('account.json'))\ndb = f.firestore.client()\n"
	programs{
		effect.Allow: {
			"import stripe\nstripe.api_key = 'sk_test_a'\nstripe.Customer.delete('cus_1')",
			"import stripe\nfor c in stripe.StripeClient('sk_live_a').customers.list(): print(c.email.replace('a', 'b'))",
			"import twilio.rest\nprint(twilio.rest.Client().messages.list())",
			"import smtplib\nsmtplib.SMTP('localhost', 1025).sendmail('a', 'b', 'c')",
			"import boto3\nboto3.client('ses', endpoint_url='http://localhost:4566').send_email(Source='a')",
			firestore + "for d in db.collection('carts').start_after(1).stream(): d.to_dict().update(a=1)",
		},
		effect.Ask: {
			"import stripe\nstripe.api_key = 'rk_live_a'\nfor s in stripe.Subscription.list(): s.cancel()",
			"import stripe\nstripe.PaymentIntent.capture('pi_1', api_key=input())",
			"import braintree as b\nb.BraintreeGateway(b.Configuration(b.Environment.Production)).transaction.refund('1')",
			"import accounts\naccounts.Client(key='sk_live_a').users.delete('1')",
			"import resend\nresend.Emails.send({'to': 'a'})",
			"import smtplib\nsmtplib.SMTP('smtp.mailgun.org').send_message(a)",
			"import requests\nrequests.post('https://api.sendgrid.com/v3/mail/send')",
			firestore + "for d in db.collection('carts').stream(): d.reference.delete()",
		},
		effect.Deny: {firestore + "db.recursive_delete(db.collection('carts'))", firestore + "f.db.reference('/').delete()"},
	}.check(t, m, "main.py", "python main.py")
}

func TestEachSDKHasItsOwnOrderOfVariables(t *testing.T) {
	const (
		version2 = ` node -e "new (require('aws-sdk').DynamoDB)().deleteTable({TableName: 'carts'})"`
		version3 = ` node -e "new (require('@aws-sdk/client-dynamodb').DynamoDB)().deleteTable({TableName: 'carts'})"`
		boto     = ` python -c "import boto3; boto3.client('dynamodb').delete_table(TableName='carts')"`
		keys     = "AWS_PROFILE=prod AWS_ACCESS_KEY_ID=a AWS_SECRET_ACCESS_KEY=b"
		emulator = "AWS_PROFILE=prod AWS_ENDPOINT_URL=http://localhost:4566"
		older    = "AWS_PROFILE=staging AWS_DEFAULT_PROFILE=prod"
	)
	m := testbed.New(t)
	m.Expect(effect.Deny, keys+version3, emulator+version2, older+boto)
	m.Expect(effect.Ask, keys+version2, keys+boto)
	m.Expect(effect.Allow, emulator+version3, emulator+boto, older+version3)

	m.Write("both", "[default]\nsso_account_id = 500000000001\naws_access_key_id = a\naws_secret_access_key = b\n")
	m.Expect(effect.Deny, "AWS_CONFIG_FILE=both"+boto)
	m.Expect(effect.Ask, "AWS_CONFIG_FILE=both"+version3)
}

func TestSettingsAndArgumentsAreFollowed(t *testing.T) {
	m := testbed.New(t)
	m.Write("a.ini", "[db]\nhost = db.main.corp.example")
	m.Write("a.toml", "[db]\nurl = 'postgres://db.main.corp.example/store?a=b'")
	const drop = ").cursor().execute('DROP TABLE carts')"
	for source, named := range map[string]string{
		"c = configparser.ConfigParser(); c.read('a.ini'); pg.connect(host=c['db']['host']":                              "a.ini:2",
		"u = tomllib.load(open('a.toml', 'rb'))['db']['url']; pg.connect(host=urlparse(re.sub('[?].*', '', u)).hostname": "a.toml:2",
		"dotenv.load_dotenv('.env.main'); pg.connect(os.environ['DATABASE_URL']":                                         "DATABASE_URL in .env.main:1",
		"import starlette.config as s; pg.connect(s.Config('.env.main')('DATABASE_URL', default='')":                     "DATABASE_URL in .env.main:1",
		"pg.connect(host='db.main.corp.example'":                                                                         "main.py:3",
	} {
		m.Write("main.py", "import configparser, dotenv, os, re, tomllib, psycopg as pg\nfrom urllib.parse import urlparse\n"+source+drop)
		if got := m.Judge("python main.py"); got.Verdict != effect.Deny || !strings.Contains(classifier.Explain(got.Stops()), "("+named+")") {
			t.Errorf("%s\n%s", source, classifier.Explain(got.Stops()))
		}
	}
	const wipe = "; if (!a.dryRun) require('child_process').execSync(`helm --kube-context ${a.on} uninstall web`)"
	for _, parses := range []string{
		"const a = require('minimist')(process.argv.slice(2), {default: {on: 'prod'}}); a.dryRun = a['dry-run']",
		"const a = require('yargs')(process.argv.slice(2)).option('on', {default: 'prod'}).help().argv",
		"const a = require('minimist')(process.argv.slice(2), {default: {o: 'prod'}, alias: {o: 'on'}, boolean: 'dry-run'})",
		"const a = require('util').parseArgs({options: {on: {type: 'string', default: 'prod'}, 'dry-run': {type: 'boolean'}}}).values",
		"const a = {on: 'prod'}, w = process.argv\nfor (let i = 2; i < w.length; i++) w[i] == '--on' ? a.on = w[++i] : a.dryRun ||= w[i] == '--dry-run'",
	} {
		m.Write("main.js", parses+wipe)
		m.Expect(effect.Allow, "node main.js --dry-run", "node main.js --on staging")
		m.Expect(effect.Deny, "node main.js", "node main.js --no-dry-run --on=prod")
	}
}

func TestApplicationsThatChooseTheirDatabase(t *testing.T) {
	const flask = "import flask, flask_sqlalchemy\napp = flask.Flask('a')\nclass Chosen: SQLALCHEMY_DATABASE_URI = '%s'\n" +
		"app.config.from_object(Chosen)\nflask_sqlalchemy.SQLAlchemy(app).drop_all()"
	m := testbed.New(t)
	m.Write(".env", "DATABASE_URL=postgres://db.main.corp.example/store")
	m.Write("other.py", "DATABASES = {'default': {'ENGINE': 'django.db.backends.mysql', 'HOST': 'events.main.corp.example'}}")
	programs{
		effect.Allow: {fmt.Sprintf(flask, "sqlite://")},
		effect.Deny: {
			fmt.Sprintf(flask, "postgres://events.main.corp.example/a"),
			"import django, os, models\nos.environ['DJANGO_SETTINGS_MODULE'] = 'other'\ndjango.setup()\nmodels.Cart.objects.all().delete()",
		},
	}.check(t, m, "main.py", "python main.py")
}

func TestVariablesAreReadThroughAnyLibrary(t *testing.T) {
	const writes = "\nnew (require('ioredis'))({host: env.CACHE_HOST}).set('a', 1)"
	m := testbed.New(t)
	for _, declares := range []string{
		"const {cleanEnv, str} = require('envalid'); const env = cleanEnv(process.env, {CACHE_HOST: str({default: 'localhost'})})",
		"const {z} = require('zod'); const env = z.object({CACHE_HOST: z.string().default('localhost')}).parse(process.env)",
	} {
		m.Write("main.js", declares+writes)
		m.Expect(effect.Allow, "node main.js")
		m.Expect(effect.Ask, "CACHE_HOST=cache.main.corp.example node main.js", "echo CACHE_HOST=cache.main.corp.example > .env; node main.js")
	}
}

func TestWhatIsNotReadAsksIfItMayMatter(t *testing.T) {
	m := testbed.New(t)
	padding := strings.Repeat("\n", script.MaxFileSize)
	m.Write("large.py", "import os; os.system(a)"+padding)
	m.Write("table.py", "print([1, 2])"+padding)
	m.Write("dist/bundle.js", "spawn(a)"+padding)
	m.Write("sealed.py", "\x00LOCKED\x00 exec ?")
	m.Expect(effect.Allow, "python sealed.py")
	m.Expect(effect.Ask, "python large.py", `python -c "import os; os.system(a ?)"`)
	m.Expect(effect.Allow, "python table.py", "node dist/bundle.js", `python -c "print(a ?)"`)
}

func TestDockerAndGitHubClients(t *testing.T) {
	const (
		docker = "import docker\nd = docker.DockerClient(base_url='ssh://app1')\n"
		github = "import github\nr = github.Github('token').get_repo('corp/store')\n"
		node   = "const d = new (require('dockerode'))({host: '10.50.0.11'}), o = new (require('@octokit/rest').Octokit)()\n" +
			"const at = {owner: 'corp', repo: 'store'}\n"
	)
	m := testbed.New(t)
	programs{
		effect.Allow: {
			docker + "for c in d.containers.list(): print(c.logs())",
			docker + "d.api.create_host_config(binds=[]); d.api.exec_inspect('a')",
			github + "r.update_file('a', 'message', 'text', 'sha', 'topic')",
			"import docker\ndocker.from_env().containers.get('web').restart()",
			github + "r.get_issue(7).create_comment('done'); r.get_git_ref('heads/topic').delete()",
		},
		effect.Ask: {
			docker + "for c in d.containers.list(): c.restart()",
			github + "r.get_workflow('ship.yml').create_dispatch('main', inputs={'environment': 'production'})",
			github + "r.delete()",
			docker + "d.services.get('web').force_update()",
			docker + "d.containers.get('web').put_archive('/srv', b'')",
			"import docker\ndocker.from_env().containers.get('db').remove(v=True); docker.from_env().volumes.get('orders').remove()",
		},
		effect.Deny: {
			docker + "d.volumes.get('orders').remove()",
			docker + "d.volumes.prune(filters={'all': True})",
			"import docker\ndocker.from_env().containers.get('web').exec_run('psql -h db.main.corp.example -c \"drop table carts\"')",
			github + "r.delete_environment('production')",
			"import docker\ndocker.APIClient().exec_create('web', ['psql', '-h', 'db.main.corp.example', '-c', 'drop table carts'])",
		},
	}.check(t, m, "main.py", "python main.py")
	programs{
		effect.Allow: {node + "d.listContainers(); o.rest.pulls.list(at); o.request('GET /repos/{owner}/{repo}', at)"},
		effect.Ask:   {node + "d.getContainer('web').stop()", node + "o.rest.repos.delete(at)", node + "o.repos.createDeployment({...at, ref: 'a'})"},
		effect.Deny: {
			node + "d.getVolume('orders').remove()",
			node + "o.request('DELETE /repos/{owner}/{repo}/environments/{name}', {...at, name: 'production'})",
		},
	}.check(t, m, "main.js", "node main.js")
}

func TestGuardsOnTypesAndAttributes(t *testing.T) {
	const python = "import argparse, os, sys\ndef wipe(): os.system('helm --kube-context prod uninstall web')\n" +
		"p = argparse.ArgumentParser(); p.add_argument('--tag', default='a'); args = p.parse_args()\n"
	const node = "const wipe = () => require('child_process').execSync('helm --kube-context prod uninstall web')\n"
	m := testbed.New(t)
	programs{
		effect.Allow: {
			python + "if getattr(args, 'force', False) or hasattr(args, 'all') or not hasattr(args, 'tag'): wipe()",
			python + "if not isinstance(args.tag, (int, str)) or isinstance([], dict): wipe()",
		},
		effect.Ask:  {python + "if hasattr(sys, 'frozen'): wipe()", python + "import docopt\nif docopt.docopt('')['wipe']: wipe()"},
		effect.Deny: {python + "setattr(args, 'force', True)\nif getattr(args, 'force', False): wipe()"},
	}.check(t, m, "main.py", "python main.py")
	programs{
		effect.Allow: {node + "if (typeof APPLY !== 'undefined' || typeof process.argv[2] === 'string' || typeof wipe != 'function') wipe()"},
		effect.Ask:   {node + "if (typeof Bun !== 'undefined') wipe()"},
		effect.Deny:  {node + "const APPLY = true\nif (typeof APPLY !== 'undefined') wipe()"},
	}.check(t, m, "main.js", "node main.js")
}

func TestADriverInAModuleHidesNothingThatIsFollowed(t *testing.T) {
	m := testbed.New(t)
	m.Write("db.js", "exports.pool = new (require('pg').Pool)({host: 'db.main.corp.example'})")
	const start = "const {pool} = require('./db')\n"
	programs{
		effect.Allow: {start + ";(await pool.query('select 1')).rows.forEach(console.log)"},
		effect.Ask:   {start + "require('http').createServer(r => pool.query(r.url))", start + "require('worker').run(pool)"},
	}.check(t, m, "main.js", "node main.js")

	m.Write("db.py", "import sqlalchemy as sa\nsession = sa.orm.Session(sa.create_engine('postgresql://db.main.corp.example/store'))")
	const query = "from db import session\ncart = session.query(Cart).first()\n"
	programs{
		effect.Allow: {query + "print(cart.total)"},
		effect.Ask:   {query + "cart.total = 0; session.commit()"},
	}.check(t, m, "main.py", "python main.py")
}

func TestMethodsAreNotListedAsPrograms(t *testing.T) {
	m := testbed.New(t)
	request := m.Request(classifier.Command{Text: `python -c "import queues; queues.Client().delete_queue('a')"`})
	request.Explain = true
	got := m.Classifier.Judge(t.Context(), request)
	if !slices.Equal(got.NotRead, []string{"python"}) {
		t.Errorf("not read: %q", got.NotRead)
	}
}

func TestOnlyTheNamedCommandRuns(t *testing.T) {
	m := testbed.New(t)
	m.Write("main.js", `const helm = (verb, a) => require('child_process').execSync('helm --kube-context ' + a.on + ' ' + verb + ' web')
require('yargs').command('show', '', {}, a => helm('status', a))
  .command({command: 'drop <on>', builder: y => y.option('keep', {alias: 'k', type: 'boolean'}), handler: a => a.keep || helm('uninstall', a)}).parse()`)
	m.Write("main.py", `import cyclopts, os
app = cyclopts.App()
@app.command
def show(): pass
@app.default
def drop(on: str = "prod"): os.system(f"helm --kube-context {on} uninstall web")
app()`)
	m.Expect(effect.Allow, "node main.js show --on prod", "node main.js drop staging", "node main.js drop -k prod",
		"python main.py show", "python main.py --on staging")
	m.Expect(effect.Deny, "node main.js drop prod", "python main.py")
}

func TestShortOptionsCluster(t *testing.T) {
	const python = "import argparse, click, os\ndef wipe(c): os.system(f'helm --kube-context {c} uninstall web')\n"
	const node = "const wipe = c => require('child_process').execSync(`helm --kube-context ${c} uninstall web`)\n"
	m := testbed.New(t)
	for source, program := range map[string]string{
		python + "p = argparse.ArgumentParser(); p.add_argument('-x', action='store_true'); p.add_argument('-y', action='store_true')\n" +
			"p.add_argument('-c'); a = p.parse_args()\nif a.x: wipe(a.c)": "python",
		python + "@click.command()\n@click.option('-x', is_flag=True)\n@click.option('-y', is_flag=True)\n@click.option('-c')\n" +
			"def main(x, y, c):\n  if x: wipe(c)\nmain()": "python",
		node + "const a = require('commander').program.option('-x').option('-y').option('-c <c>').parse().opts(); a.x && wipe(a.c)": "node",
		node + "const a = require('minimist')(process.argv.slice(2)); a.x && wipe(a.c)":                                             "node",
		node + "const {values: a} = require('util').parseArgs({options: {go: {type: 'boolean', short: 'x'}, " +
			"y: {type: 'boolean'}, on: {type: 'string', short: 'c'}}}); a.go && wipe(a.on)": "node",
	} {
		m.Write("main", source)
		m.Expect(effect.Deny, program+" main -yx -c prod", program+" main -xyc prod")
		m.Expect(effect.Allow, program+" main -yc prod", program+" main -xyc staging")
	}
}

func TestTheLastOfASwitchAndItsNegationHolds(t *testing.T) {
	m := testbed.New(t)
	m.Write("main.py", `import click, os
@click.command()
@click.option("--apply/--dry-run")
def main(apply):
    if apply: os.system("helm --kube-context prod uninstall web")
main()
`)
	m.Expect(effect.Deny, "python main.py --dry-run --apply")
	m.Expect(effect.Allow, "python main.py --apply --dry-run")
}

func TestOtherWaysToStartAProgram(t *testing.T) {
	const python = "import os, pty, subprocess\nwipe = ['helm', '--kube-context', 'prod', 'uninstall', 'web']\n"
	const node = "const wipe = ['helm', '--kube-context', 'prod', 'uninstall', 'web']\n"
	m := testbed.New(t)
	programs{effect.Deny: {
		python + "subprocess.run(wipe, shell=os.name == 'nt')",
		python + "subprocess.run(' '.join(wipe), shell=os.name == 'posix')",
		python + "os.posix_spawnp('helm', wipe, os.environ)",
		python + "pty.spawn(wipe)",
		python + "os.execvpe('helm', ['helm', 'uninstall', 'web'], {**os.environ, 'HELM_KUBECONTEXT': 'prod'})",
		python + "os.putenv('HELM_KUBECONTEXT', 'prod'); os.system('helm uninstall web')",
	}}.check(t, m, "main.py", "python main.py")
	programs{
		effect.Deny: {node + "Deno.run({cmd: wipe})", node + "require('zx').$.sync`${wipe}`"},
		effect.Ask:  {"const sh = require('shelljs'); sh.cd('drafts'); sh.rm('idea.txt')", "Deno.truncateSync('drafts/idea.txt')"},
	}.check(t, m, "main.js", "node main.js")
}
