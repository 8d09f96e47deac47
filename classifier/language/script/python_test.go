package script_test

import (
	"testing"

	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

var pythonPrograms = programs{
	effect.Allow: {
		"# shutil.rmtree('drafts')\nprint('''os.system(\"rm -rf drafts\")''')",
		"import shutil\ndef unused(): shutil.rmtree('drafts')",
		"import shutil\nDRY = True\nif not DRY:\n    shutil.rmtree('drafts')",
		"import shutil, tempfile, os\nd = tempfile.mkdtemp()\nopen(os.path.join(d, 'a'), 'w').write('x')\nshutil.rmtree(d)",
		"from pathlib import Path\nfor p in Path('.').rglob('*'):\n    if p.suffix == '.pyc': p.unlink()",
		"import os\nfor root, _, names in os.walk('.'):\n  for n in names:\n    if n.endswith(('.orig', '.rej')): os.remove(os.path.join(root, n))",
		"p = 'drafts/idea.txt'\ns = open(p).read()\nopen(p, 'w').write(s.replace('else', 'but here'))",
		"import boto3\ns3 = boto3.Session(profile_name='prod').client('s3')\nfor page in s3.get_paginator('list_objects_v2').paginate(Bucket='b'): print(page.get('Contents'))",
		"import boto3\nboto3.Session(profile_name='prod').client('s3', endpoint_url='http://localhost:4566').delete_bucket(Bucket='b')",
		"import boto3\nprint([o.key.split('/') for o in boto3.Session(profile_name='prod').resource('s3').Bucket('b').objects.all()])",
		"import psycopg2\nc = psycopg2.connect(host='db.main.corp.example').cursor()\nc.execute('select * from carts where id = %s', (1,))\nprint(c.fetchall())",
		"import pandas as pd, psycopg\npd.read_sql('select 1', psycopg.connect('host=db.main.corp.example')).query('total > 5').copy()",
		"import kafka\nkafka.KafkaAdminClient(bootstrap_servers='q.main.corp.example:9092').list_topics()",
		"import clickhouse_connect as ch\nch.get_client(host='db.main.corp.example').query('select created from carts')",
		"import sqlite3\nsqlite3.connect(':memory:').execute('drop table carts')",
		"import pandas as pd, sqlalchemy\nprint(pd.read_sql('select 1', sqlalchemy.create_engine('postgresql://db.main.corp.example/store')))",
		"import requests\nrequests.post('https://es.main.corp.example/carts/_search', json={'size': 1}).json().get('hits')",
		"from openai import OpenAI\nprint([m.id for m in OpenAI().models.list()])",
		"from openai import OpenAI\nOpenAI(base_url='http://localhost:11434/v1').chat.completions.create(model='m')",
		"import os\nkey = os.environ.get('OPENAI_API_KEY')\nprint('set' if key else 'unset', len(key), key is None)",
		"import redis\nprint(redis.Redis(host='cache.main.corp.example').get('a'))",
		"import pymongo\nfor d in pymongo.MongoClient('mongodb://db.main.corp.example').store.carts.find({}).limit(3): print(d)",
		"import flask, os\napp = flask.Flask(__name__)\n@app.post('/x')\ndef drop(name): os.remove(name)\napp.run()",
		"import os, re\nfor n in filter(re.compile('~').search, os.listdir('drafts')): os.remove('drafts/' + n)\nif 'ab'[1] != 'b': os.remove(input())",
		"import os, re\nfor n in os.listdir('drafts'):\n  if re.match(r'dea', n) or os.path.splitext(n)[1] == '.bak': os.remove('drafts/' + n)",
		"import os, fnmatch\nfor n in fnmatch.filter(os.listdir('drafts'), '*.bak'): os.remove('drafts/' + n)",
		"import shutil\nfrom unittest import mock\nwith mock.patch('shutil.rmtree'): shutil.rmtree('drafts')",
		"import boto3, moto\n@moto.mock_aws\ndef check(): boto3.Session(profile_name='prod').client('s3').delete_bucket(Bucket='b')\ncheck()",
		"import httpx\nhttpx.Client(transport=httpx.ASGITransport(app)).delete('https://api.main.corp.example/orders/7')",
		"import os\nfor e in os.scandir('drafts'):\n  if e.name.endswith('.orig'): os.remove(e.path)",
		"import os, tempfile\nos.remove(tempfile.TemporaryDirectory().name + '/a')",
		"import os\nprint(os.getenv('FAL_KEY') and 'present')",
		"import psycopg\npsycopg.connect('host=db.main.corp.example').close()",
		"import psycopg\nc = psycopg.connect('host=db.main.corp.example')\nc.execute('create temp table late (id int)')\nc.execute('delete from late')",
		"from subprocess import Popen, PIPE\nPopen(['psql', '-h', 'db.main.corp.example'], stdin=PIPE).communicate(b'select 1')",
		"import pymongo\npymongo.MongoClient('mongodb://db.main.corp.example').admin.command('ping')",
	},
	effect.Ask: {
		"import os, re\nfor n in os.listdir('drafts'):\n  if re.search('DEA', n, re.I): os.remove('drafts/' + n)",
		"import shutil\nclass Work:\n  def __enter__(self): self.d = 'drafts'\n  def __exit__(self, *_): shutil.rmtree(self.d)\nwith Work(): pass",
		"import shutil\nfrom unittest import mock\nwith mock.patch('shutil.rmtree'): pass\nshutil.rmtree('drafts')",
		"from pathlib import Path\nlist(map(Path.unlink, Path('drafts').iterdir()))",
		"import os\ndef tidy(d):\n  for e in os.scandir(d):\n    if e.is_dir(): tidy(e.path)\n    elif e.name == 'idea.txt': os.remove(e.path)\ntidy('.')",
		"import os\nos.execlp('rm', 'rm', '-r', 'drafts')",
		"import psycopg\nc = psycopg.connect('host=db.main.corp.example')\nc.execute('delete from carts')\nc.rollback()",
		"from subprocess import Popen, PIPE\nPopen(['psql', '-h', 'db.main.corp.example'], stdin=PIPE).stdin.write(input())",
		"import sqlalchemy as sa\nsa.create_engine('postgresql://db.main.corp.example/s').connect().execute(sa.delete(Cart).where(Cart.id == 7))",
		"import supabase\nsupabase.create_client('https://api.main.corp.example', 'k').table('carts').delete().eq('id', 7).execute()",
		"import instructor, anthropic\ninstructor.from_anthropic(anthropic.Anthropic()).messages.create()",
		"import openai\nprint(openai.OpenAI().api_key)",
		"from shutil import rmtree as wipe\nwipe('dra' 'fts')",
		"import glob, os\nfor f in glob.glob('drafts/*.txt'): os.unlink(f)",
		"from pathlib import Path\n(Path(__file__).resolve().parent / 'drafts' / 'idea.txt').unlink(missing_ok=True)",
		"import os\nos.remove(input())",
		"import os\nprint({name: os.getenv(name) for name in ['HOME', 'FAL_KEY']})",
		"from os import *\nremove('drafts/idea.txt')",
		"open('drafts/idea.txt', 'w').close()",
		"import records\nrecords.Database('postgres://db.main.corp.example/store').query(input())",
		"import kafka\nkafka.KafkaAdminClient(bootstrap_servers=['q.main.corp.example:9092']).create_topics(['mail'])",
		"import pandas\npandas.read_csv('a.csv').to_parquet('s3://corp-main-assets/a')",
		"import sh\nsh.rm('-r', 'drafts')",
		"import paramiko\nc = paramiko.SSHClient()\nc.connect('10.50.0.11')\nc.exec_command('systemctl restart web')",
		"import os\nos.chdir('drafts')\nos.system('rm idea.txt')",
		"import shutil\ntry:\n    pass\nfinally:\n    shutil.move('drafts/idea.txt', '/dev/null')",
		"import boto3\nboto3.Session(profile_name='prod').resource('dynamodb').Table('carts').put_item(Item={'id': 1})",
		"import boto3\nboto3.setup_default_session(profile_name='oncall')\nboto3.client('s3').upload_file('a', 'b', 'k')",
		"import pymysql\npymysql.connect(host='db.main.corp.example').cursor().execute('delete from carts where id = %s', [7])",
		"import psycopg\npsycopg.connect('host=db.main.corp.example').execute(input())",
		"import httpx\nwith httpx.Client(base_url='https://api.main.corp.example') as c: c.delete('/orders/7')",
		"from urllib.request import Request, urlopen\nurlopen(Request('https://api.anthropic.com/v1/messages', data=b'{}'))",
		"from google import genai\ngenai.Client().models.generate_content(model='m', contents='hi')",
		"from langchain_openai import ChatOpenAI\nchain = prompt | ChatOpenAI()\nchain.invoke({})",
		"import boto3\nboto3.client('bedrock-runtime').converse(modelId='m')",
		"import os\nprint(f\"key: {os.getenv('GROQ_API_KEY', '')[:6]!r}…\")",
	},
	effect.Deny: {
		"from fabric import Connection\na, b = Connection('app1'), Connection('localhost')\na.run('redis-cli flushall')",
		"import paramiko\na, b = paramiko.SSHClient(), paramiko.SSHClient()\na.connect('app1')\nb.connect('localhost')\na.exec_command('redis-cli flushall')",
		"import boto3\ns3 = boto3.Session(profile_name='prod').client('s3')\nfor page in pages(): s3.delete_objects(Bucket='b', Delete={'Objects': [{'Key': k} for k in page]})",
		"import psycopg, re\npsycopg.connect(re.search('^DATABASE_URL=(.+)$', open('.env.main').read(), re.M).group(1)).execute('truncate carts')",
		"import psycopg\npsycopg.connect(next(l for l in open('.env.main') if 'DATABASE_URL' in l).partition('=')[2]).execute('truncate carts')",
		"import os, dataclasses\n@dataclasses.dataclass\nclass Plan:\n  context: str\n  apply: bool = False\np = Plan('prod', True)\nif p.apply: os.system(f'helm --kube-context {p.context} uninstall web')",
		"import subprocess, shutil\nsubprocess.run([shutil.which('helm'), '--kube-context', 'prod', 'uninstall', 'web'])",
		"import clickhouse_connect as ch\nch.get_client(host='db.main.corp.example').command('DROP TABLE carts')",
		"import kafka\nkafka.KafkaAdminClient(bootstrap_servers=['q.main.corp.example:9092']).delete_topics(['mail'])",
		"import psycopg, yaml\npsycopg.connect(**yaml.safe_load('host: db.main.corp.example')).execute('truncate carts')",
		"import psycopg, pydantic_settings as p\nclass S(p.BaseSettings):\n  model_config = p.SettingsConfigDict(env_file='.env.main')\n  database_url: str = ''\npsycopg.connect(S().database_url).execute('truncate carts')",
		"from psycopg2 import pool\npool.ThreadedConnectionPool(1, 4, 'host=db.main.corp.example').getconn().cursor().execute('truncate carts')",
		"import psycopg\nc = psycopg.connect('host=db.main.corp.example', autocommit=True)\nc.execute('delete from carts')\nc.rollback()",
		"import psycopg\nc = psycopg.connect('host=db.main.corp.example')\nc.execute('delete from carts')\nc.commit()\nc.rollback()",
		"import psycopg\nwith psycopg.connect('host=db.main.corp.example') as c:\n  try: c.execute('delete from carts')\n  except OSError: c.rollback()",
		"from sqlalchemy import *\nfrom sqlalchemy.orm import Session\nSession(create_engine('postgresql://db.main.corp.example/s')).query(Cart).delete()",
		"import boto3\nk = boto3.client('sts').assume_role(RoleArn='arn:aws:iam::500000000001:role/Owner')['Credentials']\nboto3.client('s3', aws_access_key_id=k['AccessKeyId'], aws_secret_access_key=k['SecretAccessKey']).delete_bucket(Bucket='b')",
		"import subprocess as sp\ndef k(*args, context='prod'): sp.run(['kubectl', '--context', context, *args], check=True)\nif __name__ == '__main__':\n    k('delete', 'ns', 'web')",
		"import subprocess, os\nsubprocess.run('aws s3 rb s3://%s --force' % 'b', shell=True, env={**os.environ, 'AWS_PROFILE': 'prod'})",
		"import subprocess\ncmd = ['helm', 'uninstall', 'web']\nif input(): cmd += ['--kube-context', 'prod']\nsubprocess.call(cmd)",
		"import subprocess\ncmd = 'helm --kube-context prod uninstall web'.split()\nif input(): cmd.append('--dry-run')\nsubprocess.call(cmd)",
		"import subprocess\nsubprocess.run(['psql', '-h', 'db.main.corp.example'], input='drop table carts', text=True)",
		"import os, boto3\nos.environ['AWS_PROFILE'] = 'prod'\nboto3.client('rds').delete_db_instance(DBInstanceIdentifier='a', SkipFinalSnapshot=True)",
		"import boto3\nfor p in ('staging', 'prod'): boto3.Session(profile_name=p).resource('s3').Bucket('b').objects.all().delete()",
		"import boto3\nboto3.Session(profile_name='prod').resource('ec2').Instance('i-1').terminate()",
		"import boto3\nclass Ops:\n  def __init__(self, p): self.db = boto3.Session(profile_name=p).client('dynamodb')\n  def wipe(self): self.db.delete_table(TableName='t')\nOps('prod').wipe()",
		"import os, asyncio, asyncpg\nfrom dotenv import load_dotenv\nload_dotenv('.env.main')\nasync def main():\n  c = await asyncpg.connect(os.environ['DATABASE_URL'])\n  await c.execute('delete from carts')\nasyncio.run(main())",
		"from sqlalchemy import create_engine, text\nwith create_engine('postgresql+psycopg://db.main.corp.example/s').begin() as c:\n  for t in ['a', 'b']: c.execute(text('truncate {}'.format(t)))",
		"import pandas, sqlalchemy\npandas.read_csv('a.csv').to_sql('carts', sqlalchemy.create_engine('mysql://db.main.corp.example/s'), if_exists='replace')",
		"import pexpect\npexpect.spawn('helm', ['--kube-context', 'prod', 'uninstall', 'web'])",
		"import redis\nredis.from_url('redis://cache.main.corp.example').flushall()",
		"from pymongo import MongoClient\nMongoClient('mongodb://db.main.corp.example')['store']['carts'].delete_many({})",
		"from kubernetes import client, config\nconfig.load_kube_config(context='prod')\nclient.CoreV1Api().delete_namespace('web')",
		"import subprocess, functools\nrun = functools.partial(subprocess.run, check=True)\nfor c, r in zip(['prod'], ['web']): run(['helm', '--kube-context', c, 'uninstall', r])",
		"import boto3\nclass A:\n  @property\n  def s3(self): return boto3.Session(profile_name='prod').client('s3')\npool.submit(A().s3.delete_bucket, Bucket='b')",
		"import shutil, pathlib\nshutil.rmtree(pathlib.Path.home())",
		"from elasticsearch import Elasticsearch\nElasticsearch(['https://es.main.corp.example']).indices.delete(index='carts')",
		"from google.cloud import storage\nstorage.Client(project='store-main').bucket('b').delete(force=True)",
		"from google.cloud import bigquery\nbigquery.Client(project='store-main').query('truncate table shop.carts').result()",
		"exec(\"__import__('os').system('helm --kube-context prod uninstall web')\")",
	},
}

func TestPython(t *testing.T) { pythonPrograms.check(t, testbed.New(t), "main.py", "python3 main.py") }

func TestPythonArguments(t *testing.T) {
	m := testbed.New(t)
	m.Write("purge.py", `import argparse, boto3
parser = argparse.ArgumentParser()
parser.add_argument("table")
parser.add_argument("-p", "--profile", default="staging")
parser.add_argument("--dry-run", action="store_true")
args = parser.parse_args()
if args.dry_run:
    raise SystemExit
boto3.Session(profile_name=args.profile).client("dynamodb").delete_table(TableName=args.table)
`)
	m.Write("admin.py", `import click, shutil
@click.group()
def cli(): pass
@cli.command()
def show(): print("drafts")
@cli.command()
@click.option("--folder")
def wipe(folder): shutil.rmtree(folder)
cli()
`)
	m.Write("parsed.py", `import argparse, os
parser = argparse.ArgumentParser()
drop = parser.add_subparsers().add_parser("drop", aliases=["rm"])
drop.add_argument("--live", dest="context", action="store_const", const="prod")
drop.add_argument("--context")
drop.set_defaults(context="staging")
def main(argv=None): os.system(f"helm --kube-context {parser.parse_args(argv).context} uninstall web")
if __name__ == "__main__": main()
`)
	m.Expect(effect.Allow, "python parsed.py drop")
	m.Expect(effect.Deny, "python parsed.py rm --live", "python parsed.py drop --cont prod", `python -c "import parsed; parsed.main(['drop', '--live'])"`,
		`python -c "import parsed, sys; sys.argv = ['', 'drop', '--live']; parsed.main()"`)
	const wipe = "os.system(f'helm --kube-context {context} uninstall web')"
	m.Write("clicked.py", `import click, os
@click.group()
@click.option("--profile", default="staging")
def cli(profile): os.environ["AWS_PROFILE"] = profile
@cli.command("drop")
@click.option("--apply/--dry-run", default=True)
@click.argument("context", default="staging")
def remove(apply, context):
    if apply: `+wipe+`
@cli.command()
def empty(): os.system("aws s3 rb s3://carts")
cli()
`)
	m.Write("typed.py", `import typer, os
def main(context: Annotated[str, typer.Option("-c", envvar="CONTEXT")] = "staging", dry_run: bool = typer.Option(False)):
    if not dry_run: `+wipe+`
typer.run(main)
`)
	m.Write("commanded.js", `const {program} = require('commander')
program.command('drop <name>').option('-c, --context <name>', 'where', 'staging').option('--dry-run').action((name, options) => {
  if (!options.dryRun) require('child_process').execSync('helm uninstall web --kube-context ' + options.context)
})`)
	m.Expect(effect.Allow, "python clicked.py drop", "python clicked.py drop prod --dry-run", "python clicked.py drop prod --help", "python clicked.py empty",
		"python typed.py", "python typed.py -c prod --dry-run", "node commanded.js drop web", "node commanded.js drop web -c prod --dry-run",
		"python purge.py -p prod --help")
	m.Expect(effect.Ask, "python typed.py --declared-elsewhere prod")
	m.Expect(effect.Deny, "python clicked.py drop prod", "python clicked.py --profile prod empty", "python typed.py -cprod", "CONTEXT=prod python typed.py",
		"node commanded.js drop web -c prod")
	m.Expect(effect.Allow, "python purge.py carts", "python purge.py carts -p prod --dry-run", "python admin.py show", "python admin.py wipe --folder /tmp/x")
	m.Expect(effect.Ask, "python admin.py wipe --folder drafts")
	m.Expect(effect.Deny, "python purge.py --profile=prod carts", "python -m purge corp-main-vault")
}

func TestApplicationDatabase(t *testing.T) {
	m := testbed.New(t)
	m.Write("store/models.py", "from sqlalchemy.orm import DeclarativeBase\nclass Cart(DeclarativeBase): pass\n")
	m.Write("store/text.py", "def slug(name): return name.lower()\n")
	hidden := []string{`python -c "from store.models import Cart; Cart.expire()"`, "python absent.py", `node -e "require('./lib/db').seed()"`}
	m.Expect(effect.Allow, hidden...)
	m.Expect(effect.Ask, `python -c "import dotenv; dotenv.load_dotenv('.env.main'); from store.models import Cart; Cart.expire()"`)
	m.Setenv("DATABASE_URL", "postgres://db.main.corp.example/store")
	m.Expect(effect.Ask, hidden...)
	m.Expect(effect.Deny, `python -c "from shop.models import Cart; Cart.objects.all().delete()"`, `bun -e 'Bun.sql`+"`truncate carts`'")
	m.Expect(effect.Allow, `python -c "import pypdf; pypdf.PdfReader('a.pdf')"`, `python -c "from store.text import slug; print(slug('A'))"`, `node -p "JSON.parse('1')"`, "python -m venv .venv")
}

func TestUnreadCodeAsksOnlyWhenHandedProduction(t *testing.T) {
	m := testbed.New(t)
	m.Write("sync.py", "import vendor_sdk\nvendor_sdk.sync()\n")
	m.Expect(effect.Allow, "python sync.py", "AWS_PROFILE=staging python sync.py", `ssh app1 "python3 -c 'print(1)'"`)
	m.Expect(effect.Ask, "AWS_PROFILE=prod python sync.py", "ssh app1 python3 sync.py", "gen | AWS_PROFILE=prod python3")
}

func TestProjectModuleHidesALibrary(t *testing.T) {
	m := testbed.New(t)
	m.Write("util.py", "import shutil\ndef tidy(): shutil.rmtree('drafts')\n")
	m.Write("redis/redis.conf", "")
	m.Write("api/chores.py", "import util\nutil.tidy()\n")
	m.Expect(effect.Ask, "PYTHONPATH=api python -c 'import chores'", `python -c "import sys; sys.path.insert(0, 'api'); import chores"`)
	m.Expect(effect.Ask, `python -c "import util; util.tidy()"`)
	m.Expect(effect.Deny, `python -c "import redis; redis.Redis('cache.main.corp.example').flushall()"`)
}

func TestUnittestMain(t *testing.T) {
	m := testbed.New(t)
	m.Write("check.py", `import os, shutil, tempfile, unittest, boto3
from unittest import mock
def wipe(): boto3.Session(profile_name="prod").client("s3").delete_bucket(Bucket="b")
class Base(unittest.TestCase):
    def setUp(self): self.folder = tempfile.mkdtemp()
    def tearDown(self): shutil.rmtree(self.folder)
class Live(Base):
    def test_wipe(self): wipe()
    @unittest.skipUnless(os.getenv("SLOW"), "slow")
    def test_slow(self): wipe()
class Started(Base):
    def setUp(self): mock.patch("boto3.Session").start()
    def test_wipe(self): wipe()
@mock.patch("boto3.Session")
class Patched(Base):
    def test_wipe(self, session): wipe()
if __name__ == "__main__":
    unittest.main()
`)
	m.Expect(effect.Allow, "python check.py -v Started Patched", "python check.py Live.test_slow")
	m.Expect(effect.Deny, "python check.py", "python check.py -k wipe", "SLOW=1 python check.py Live.test_slow")
}

func TestSQLiteFileIsBackedUp(t *testing.T) {
	m := testbed.New(t)
	m.Write("diary.db", "SQLite format 3")
	for statement, want := range map[string]int{"drop table days": 1, "select 1": 0} {
		backups := 0
		for _, found := range m.Judge(`python -c "import sqlite3; sqlite3.connect('diary.db').execute('` + statement + `')"`).Effects {
			backups += len(found.Backups)
		}
		if backups != want {
			t.Errorf("%s: %d backups, want %d", statement, backups, want)
		}
	}
}
