package script_test

import (
	"testing"

	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

var javaScriptPrograms = programs{
	effect.Allow: {
		"require('commander').program.command('wipe <dir>').action(() => fs.rmSync('drafts', {recursive: true}))",
		"const {values} = require('util').parseArgs({options: {apply: {type: 'boolean'}}})\nif (values.apply) fs.rmSync('drafts', {recursive: true})",
		"for (const f of fs.readdirSync('drafts', {recursive: true})) if (/^\\d+\\.txt$/.test(f) || f.match(/bak$/)) fs.rmSync('drafts/' + f)",
		"/* fs.rmSync('drafts') */ console.log(`rm -rf drafts`, /fs.rmSync('drafts')/.test('a'), 4 / 2)",
		"const fs = require('fs'), os = require('os'), path = require('path')\nconst d = fs.mkdtempSync(path.join(os.tmpdir(), 'a-'))\nfs.rmSync(d, {recursive: true})",
		"let made = null\nif (Math.random() > 0.5) made = '/tmp/job-1/in.json'\nif (made) fs.rmSync(path.dirname(made), {recursive: true})",
		"import fs from 'node:fs'\nswitch (process.argv[2] ?? 'show') { case 'wipe': fs.rmSync('drafts', {recursive: true}); break; default: console.log(1) }",
		"const app = require('express')()\napp.delete('/f', (req) => require('fs').unlinkSync(req.path))\napp.listen(80)",
		"import {S3Client, ListBucketsCommand} from '@aws-sdk/client-s3'\nawait new S3Client({profile: 'prod'}).send(new ListBucketsCommand({}))",
		"const {Client} = require('pg')\nconst c = new Client('postgres://db.main.corp.example/s')\nc.connect().then(() => c.query('select 1')).finally(() => c.end())",
		"import {NAME} from './lib/ops'\nnew (require('pg').Pool)({host: 'db.main.corp.example'}).query('select 1')\nNAME.exec(line); lost.exec(line)",
		"fetch('https://api.main.corp.example/graphql', {method: 'POST', body: JSON.stringify({query: '{ carts { id } }'})})",
		"console.log(!!process.env.OPENAI_API_KEY, process.env.OPENAI_API_KEY?.length)",
		"import {PrismaClient} from '@prisma/client'\nawait new PrismaClient().cart.deleteMany()",
	},
	effect.Ask: {
		"const Note = ({n}) => <p title='>'>Don't {n}<br/></p>\nconsole.log(<Note n={require('fs').rmSync('drafts', {recursive: true})} />)",
		"const c = new (require('pg').Client)('postgres://db.main.corp.example/s')\nfor (const q of ['BEGIN', 'delete from carts', 'ROLLBACK']) await c.query(q)",
		"require('knex')({client: 'pg', connection: 'postgres://db.main.corp.example/s'})('carts').del().where({id: 7})",
		"import {deleteAsync} from 'del'\nawait deleteAsync(['drafts/*.txt'])",
		"import {rm} from 'node:fs/promises'\nawait rm(new URL('./drafts', import.meta.url), {recursive: true, force: true})",
		"const fs = require('fs')\nfs.readdirSync('drafts').filter(f => f.endsWith('.txt')).forEach(f => fs.unlinkSync(`drafts/${f}`))",
		"import axios from 'axios'\nconst api = axios.create({baseURL: 'https://api.main.corp.example'})\nawait api.patch('/orders/7', {})",
		"import Anthropic from '@anthropic-ai/sdk'\nconst client: Anthropic = new Anthropic()\nasync function main(): Promise<void> { await client.messages.create({}) }\nmain().catch(console.error)",
		"const {OPENAI_API_KEY: key} = process.env\nconsole.log({key: key.slice(0, 9)})",
		"import postgres from 'postgres'\nconst sql = postgres('postgres://db.main.corp.example/s')\nawait sql`delete from carts where id = ${7}`",
		"const AWS = require('aws-sdk')\nprocess.env.AWS_PROFILE = 'prod'\nnew AWS.DynamoDB.DocumentClient().put({TableName: 'carts'}).promise()",
	},
	effect.Deny: {
		"new (require('pg').Client)(require('dotenv').parse(fs.readFileSync('.env.main')).DATABASE_URL).query('truncate carts')",
		"import {execa} from 'execa'\nawait execa({env: {AWS_PROFILE: 'prod'}})`aws s3 rb s3://b --force`",
		"import {drizzle} from 'drizzle-orm/node-postgres'\nawait drizzle('postgres://db.main.corp.example/s').delete(carts)",
		"const {PrismaClient} = require('@prisma/client')\nnew PrismaClient({datasources: {db: {url: 'postgres://db.main.corp.example/s'}}}).cart.deleteMany()",
		"const {exec} = require('child_process')\nconst run = require('util').promisify(exec)\nmain()\nasync function main() { await run('helm --kube-context prod uninstall web') }",
		"import * as cp from 'child_process'\ncp.spawnSync('aws', ['s3', 'rb', 's3://b', '--force'], {env: {...process.env, AWS_PROFILE: 'prod'}})",
		"import {$} from 'zx'\nconst flags = ['--context', 'prod']\nawait $`kubectl ${flags} delete ns web`",
		`import {DynamoDBClient, DeleteTableCommand, type Tag} from '@aws-sdk/client-dynamodb'
import {fromIni} from '@aws-sdk/credential-providers'
interface Options { profile: string; tags?: Array<Tag> }
type Name<T> = T extends string ? T : never
enum Mode { A, B }
class Cleaner<T extends object = {}> implements Runner {
  private count = 0
  constructor(private readonly client: DynamoDBClient) {}
  async drop<N>(names: readonly Name<N>[], done?: (n: number) => void): Promise<Map<string, Set<T>>> {
    for (const TableName of names) await this.client.send(new DeleteTableCommand({TableName}))
  }
}
const options = {profile: 'prod'} satisfies Options as Options
await new Cleaner<object>(new DynamoDBClient({credentials: fromIni({profile: options.profile!})})).drop(['carts'])`,
		"require('dotenv').config({path: '.env.main'})\nconst {PrismaClient} = require('@prisma/client')\nnew PrismaClient().cart.deleteMany({})",
		"import mysql from 'mysql2/promise'\nconst db = await mysql.createConnection({host: 'db.main.corp.example'})\nawait db.execute('drop table carts')",
		"const db = require('knex')({client: 'pg', connection: 'postgres://db.main.corp.example/s'})\ndb('carts').truncate()",
		"const m = require('mongoose')\nawait m.connect('mongodb://db.main.corp.example/s')\nawait m.model('Cart', {}).deleteMany({})",
		"new (require('sequelize').Sequelize)('postgres://db.main.corp.example/s').sync({force: true})",
		"import Redis from 'ioredis'\nawait new Redis('redis://cache.main.corp.example').flushdb()",
		"const {MongoClient} = require('mongodb')\nMongoClient.connect('mongodb://db.main.corp.example').then(c => c.db('store').collection('carts').drop())",
		"import {wipe} from './lib/ops.js'\nif (import.meta.url === `file://${process.argv[1]}`) wipe('prod')",
		"import settings from './lib/settings'\nimport {wipe} from './lib/ops'\nwipe(settings.context)",
		"if (require.main === module) require('./lib/old').wipe({context: 'prod'})",
	},
}

func TestJavaScript(t *testing.T) {
	m := testbed.New(t)
	m.Write("lib/ops.ts", "import {execSync} from 'child_process'\nexport const NAME = /[a-z]+/\nexport const wipe = (context: string) => execSync(`kubectl --context ${context} delete ns web`)\n")
	m.Write("lib/settings.js", "export default {region: 'eu', context: 'prod'};\n")
	m.Write("lib/old.js", "const {wipe} = require('./ops')\nmodule.exports = {wipe({context = 'staging'}) { wipe(context) }}\n")
	javaScriptPrograms.check(t, m, "main.ts", "tsx main.ts")
}

func TestAConditionMayComeLateInAChain(t *testing.T) {
	m := testbed.New(t)
	const update = "import {drizzle} from 'drizzle-orm/node-postgres'\nawait drizzle('postgres://db.main.corp.example/s').update(carts).set({open: false})"
	m.Write("some.mjs", update+".where(one).returning()")
	m.Write("all.mjs", update+".returning()")
	m.Expect(effect.Ask, "node some.mjs")
	m.Expect(effect.Deny, "node all.mjs")
}
