package reach

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"prodgate/envdetect/view"
	"prodgate/envdetect/wordset"
)

// A Language is a family of projects, with its own manifests and source files.
type Language uint8

// The languages. A built program may be in Any.
const (
	Any Language = iota
	Node
	Python
	Go
	Rust
	Ruby
	PHP
	JVM
	DotNet
	Elixir
)

var languages = [...]struct{ manifests, extensions string }{
	Any:    {"Package.swift pubspec.yaml shard.yml stack.yaml cpanfile", ".swift .dart .cr .hs .pl .pm .lua .r .jl"},
	Node:   {"package.json deno.json", ".js .ts .mjs .cjs .mts .cts .jsx .tsx"},
	Python: {"pyproject.toml requirements.txt Pipfile setup.py manage.py", ".py"},
	Go:     {"go.mod", ".go"},
	Rust:   {"Cargo.toml", ".rs"},
	Ruby:   {"Gemfile", ".rb .rake .ru"},
	PHP:    {"composer.json wp-config.php", ".php"},
	JVM:    {"pom.xml build.gradle build.gradle.kts build.sbt deps.edn project.clj", ".java .kt .scala .groovy .clj"},
	DotNet: {".csproj .fsproj .sln .slnx", ".cs .fs"},
	Elixir: {"mix.exs", ".ex .exs"},
}

// languageIndex gives the language of each manifest's name, and of each extension after a "*".
var languageIndex = sync.OnceValue(func() map[string]Language {
	index := map[string]Language{}
	for language, files := range languages {
		for name := range strings.FieldsSeq(files.manifests) {
			index[name] = Language(language)
		}
		for extension := range strings.FieldsSeq(files.extensions) {
			index["*"+extension] = Language(language)
		}
	}
	return index
})

// LanguageOf returns the language of a source file, and whether it is one.
func LanguageOf(path string) (Language, bool) {
	language, ok := languageIndex()["*"+strings.ToLower(filepath.Ext(path))]
	return language, ok
}

func manifestLanguage(name string) (Language, bool) {
	for _, key := range []string{name, filepath.Ext(name)} {
		if language, ok := languageIndex()[key]; ok {
			return language, true
		}
	}
	return Python, strings.HasPrefix(name, "requirements") && strings.HasSuffix(name, ".txt")
}

// A trait is something that a project's dependencies show.
type trait uint16

const (
	listsDependencies trait = 1 << iota
	storeClient
	// pageClient is a client that also works in a browser.
	pageClient
	loadsDotenv
	// cascades is for a loader that reads .env.local and .env.STAGE by itself.
	cascades
	workspace
	awsClient
	kubeClient
	googleClient
	azureClient
	paymentClient
	mocksCloud
	setsProfile
)

// signs are the pieces of dependencies' names that show each trait.
var signs = []struct {
	trait  trait
	pieces string
}{
	{loadsDotenv, `dotenv gotenv cleanenv viper koanf environ decouple pydantic dynaconf starlette fastapi flask prisma @nestjs/config
		env-cmd envalid env-schema @fastify/env envious figaro strapi keystone directus medusa redwood quarkus dotnetenv buffalo gofr
		vapor codeigniter lumen cakephp hanami`},
	{loadsDotenv | cascades, `"next" "nuxt" "vite" "vitest" "astro" @sveltejs/kit @remix-run @adonisjs dotenv-flow @next/env react-scripts
		dotenv-rails "rails" 'rails' laravel/framework symfony/dotenv`},
	{pageClient, `supabase firebase convex pocketbase meili typesense elastic opensearch weaviate qdrant upstash neon planetscale libsql
		couch pouch neo4j influx clickhouse surreal "parse" strapi directus medusa feathers`},
	{awsClient, "aws-sdk aws_sdk awssdk aws-java-sdk boto3 botocore aioboto ex_aws aws-config rusoto awswrangler s3fs"},
	{kubeClient, `k8s.io/client-go controller-runtime @kubernetes/client kubernetes kubeclient kopf kr8s k8s-openapi fabric8`},
	{googleClient, "cloud.google.com/go google-cloud google.cloud firebase-admin firebase_admin"},
	{azureClient, "azure-identity azure/identity azidentity azure.identity"},
	{paymentClient, "stripe razorpay paddle paystack cashier"},
	{setsProfile, "profiles.active springprofiles quarkus"},
	{mocksCloud, "moto localstack aws-sdk-client-mock aws-sdk-mock testcontainers webmock vcr gofakes3 s3mock dynalite"},
}

const (
	// clientPieces are found inside the names of clients, and clientWords only as whole words.
	clientPieces = `sql postgr psycopg asyncpg mongo redis valkey prisma drizzle knex kysely sequelize typeorm gorm supabase amqp rabbit kafka
		elastic opensearch meili typesense cassandra clickhouse neo4j maria oracle database django rails activerecord celery firebase
		diesel peewee tortoise influx couch memcache planetscale qdrant weaviate pocketbase`
	clientWords wordset.Set = `pg pgx pq db orm bun ent sequel tedious slonik bull bullmq nats kv upstash motor pika rq convex
		neon payload adonisjs strapi directus keystone medusajs redwoodjs parse lucid objection sails feathersjs loopback meteor
		gocql etcd gino piccolo`
)

// IsClient reports whether a library's name, or any text, speaks of a client for a database, a cache, a queue or a search server.
func IsClient(name string) bool {
	name = strings.ToLower(name)
	words := strings.FieldsFunc(name, func(r rune) bool { return r < 'a' || r > 'z' })
	return containsAny(name, clientPieces) || clientWords.HasAny(words...)
}

func containsAny(text, pieces string) bool {
	for piece := range strings.FieldsSeq(pieces) {
		if strings.Contains(text, piece) {
			return true
		}
	}
	return false
}

func traitsIn(text string) (traits trait) {
	for _, sign := range signs {
		if containsAny(text, sign.pieces) {
			traits |= sign.trait
		}
	}
	if IsClient(text) {
		traits |= storeClient
	}
	return traits
}

// A manifest is what a file such as package.json or go.mod shows.
type manifest struct {
	traits trait
	// text is in lower case. Of package.json it holds the dependencies' names.
	text string
	// programs are those that the project installs as its own.
	programs []string
}

var manifestFile = view.Format[manifest]{MaxSize: 256 << 10, Head: true, Describes: true, Parse: func(path, text string) (manifest, error) {
	text = strings.ToLower(text)
	var traits trait
	var programs []string
	switch filepath.Base(path) {
	case "package.json":
		programs = slices.Collect(maps.Keys(gjson.Get(text, "bin").Map()))
		traits, text = readPackage(text)
		return manifest{traits | traitsIn(falseClients().Replace(text)), text, programs}, nil
	case "pyproject.toml":
		for _, match := range regexp.MustCompile(`(?m)^([\w-]+) *= *"[\w.]+:[\w.]+"`).FindAllStringSubmatch(text, -1) {
			programs = append(programs, match[1])
		}
	case "go.mod":
		traits = traitsIn(text) & storeClient
		isIndirect := func(line string) bool { return strings.Contains(line, "// indirect") }
		text = strings.Join(slices.DeleteFunc(strings.Split(text, "\n"), isIndirect), "\n")
		if strings.Contains(text, "require") {
			traits |= listsDependencies
		}
	case "Cargo.toml":
		if strings.Contains(text, "dependencies]") && !containsAny(strings.ReplaceAll(text, " ", ""), "path= workspace") {
			traits |= listsDependencies
		}
	}
	if containsAny(text, "[workspace] uv.workspace") {
		traits |= workspace
	}
	return manifest{traits | traitsIn(text), text, programs}, nil
}}

// falseClients takes out of npm's names what only sounds like a client: the browser's side of another language's framework
// (@rails/ujs), parsers (url-parse) and tables of facts (mime-db).
var falseClients = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("rails", "", "django", "", `-parse"`, `"`, "mime-db", "", "caniuse-db", "")
})

func readPackage(text string) (traits trait, names string) {
	file := gjson.Parse(text)
	for _, section := range []string{"dependencies", "devdependencies", "optionaldependencies"} {
		for name, version := range file.Get(section).Map() {
			names += `"` + name + "\"\n"
			traits |= listsDependencies
			// Another part of the repository may hold the client.
			isSibling := version.Str == "*" || containsAny(version.Str, "workspace: file: link:")
			if isSibling && !containsAny(name, "ui config eslint prettier tailwind types theme icons style design") {
				traits |= storeClient | pageClient
			}
		}
	}
	if file.Get("workspaces").Exists() {
		traits |= workspace
	}
	return traits, names
}
