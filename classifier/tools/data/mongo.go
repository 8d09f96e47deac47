package data

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"prodgate/classifier/effect"
	"prodgate/classifier/language/script/library"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

const mongoFlags = `--host --port -u --username -p --password --authenticationDatabase --authenticationMechanism
	--gssapiServiceName --awsSessionToken --tlsCAFile --tlsCRLFile --tlsCertificateKeyFile --tlsCertificateKeyFilePassword
	--tlsCertificateSelector --tlsDisabledProtocols --sslCAFile --sslCRLFile --sslPEMKeyFile --sslPEMKeyPassword `

var mongosh = &tool.Tool{
	Names: "mongosh mongo",
	About: "its first operand or --host; a script's connect() moves it",
	Flags: tool.Flags{
		Values: mongoFlags + "--eval -f --file --apiVersion --locale --keyVaultNamespace --kmsURL --awsAccessKeyId " +
			"--awsSecretAccessKey --awsIamSessionToken",
		Help: "-h",
	},
	Target: func(c *tool.Call) target.Target { return mongoShellConnection(c).Target(c.Scene()) },
	Judge:  judgeMongoShell,
	Examples: tool.Examples{
		Read: []string{
			`mongosh mongodb+srv://docs.main.corp.example/store --quiet --eval 'db.carts.find({note: "db.carts.drop()"}).sort({at: ` +
				`-1}).forEach(c => printjson(c))'`,
			`mongosh --host docs.main.corp.example --eval 'show dbs' --eval 'db.runCommand({dbstats: 1}); rs.status()'`,
			`mongosh docs.main.corp.example/store --eval 'db.carts.aggregate([{$group: {_id: "$state"}}]).toArray()'`,
			`mongosh docs.main.corp.example/store --eval 'db.carts.explain().remove({})'`,
		},
		NonProd: []string{`mongosh store --eval 'db.carts.drop()'`, `mongosh store_test --eval 'db.dropDatabase()'`},
		Write: []string{
			"mongosh mongodb://docs.main.corp.example/store", "mongosh mongodb://docs.main.corp.example/store absent.js",
			`mongosh --host rs0/a.main.corp.example,b.main.corp.example --eval 'db.carts.updateMany({state: "old"}, {$set: {state: "gone"}})'`,
			`mongosh docs.main.corp.example/store --eval 'db.carts.remove({}, {justOne: true})'`,
			`mongosh docs.main.corp.example/store --eval 'db.version()' --shell`,
			`mongosh docs.main.corp.example/store --eval 'db.carts[verb]({})'`,
			`mongo docs.main.corp.example:27017/store --eval 'db.carts.frobnicate()'`,
		},
		Destructive: []string{
			`mongosh mongodb://docs.main.corp.example/store --eval 'db.getCollectionNames().forEach(n => db[n].drop())'`,
			`mongosh mongodb://docs.main.corp.example/store --eval 'const all = {}; db.getCollection("carts").deleteMany(all)'`,
			`mongosh mongodb://docs.main.corp.example/store --eval 'db.runCommand({dropDatabase: 1})'`,
			`mongosh mongodb://docs.main.corp.example/store --eval 'db.carts.aggregate([{$match: {a: 1}}, {$out: "orders"}])'`,
			"mongosh <<'JS'\nuse store_main\ndb.carts.updateMany({_id: {$exists: true}}, {$unset: {items: 1}})\nJS",
			`mongosh docs.main.corp.example/store --eval 'db.carts.bulkWrite([{deleteMany: {filter: {}}}])'`,
			`mongosh docs.main.corp.example/store --eval 'db.carts.update({}, {$set: {total: 0}}, {multi: true})'`,
			`mongosh docs.main.corp.example/store --eval 'db.runCommand({delete: "carts", deletes: [{q: {}, limit: 0}]})'`,
			`mongosh docs.main.corp.example/store --eval 'db.drafts.renameCollection("carts", true)'`,
			`mongosh --tlsCertificateKeyFilePassword x docs.main.corp.example/store -p --eval 'db.carts["drop"]()'`,
			`mongosh docs.main.corp.example/store --eval 'for (const c of [db.carts, db.orders]) c.remove({})'`,
			`mongosh docs.main.corp.example/store --eval 'const named = n => db[n]; named("carts").drop()'`,
			`mongosh --eval 'function wipe(from) { from.carts.drop() }; wipe(connect("docs.main.corp.example/store"))'`,
			`mongosh --nodb --eval 'connect("mongodb://docs.main.corp.example/store").carts.drop()'`,
		},
		Ask: []string{`mongosh --eval 'db.getSiblingDB("diary").dropDatabase()'`},
	},
}

func isScriptName(name string) bool {
	return strings.HasSuffix(name, ".js") || strings.HasSuffix(name, ".mongodb")
}

func mongoAddress(c *tool.Call, address envdetect.Setting) database.Connection {
	return library.MongoAddress(c.View, address, c.Setting("-h", "--host"), c.Value("--port"))
}

func mongoShellConnection(c *tool.Call) database.Connection {
	address := operand(c, 0)
	if isScriptName(address.Value) {
		address.Value = ""
	}
	connection := mongoAddress(c, address)
	connection.Name = cmp.Or(connection.Name, "test")
	return connection
}

func judgeMongoShell(c *tool.Call) {
	// With no value of its own, -p prompts for the password.
	if password := c.Value("-p", "--password"); strings.HasPrefix(password, "--") {
		i := slices.Index(c.Args, password)
		c.Parse(slices.Insert(slices.Clone(c.Args), i, "")[1:])
	}
	c.Report(tool.Read, "connects")
	if c.Has("--version", "--build-info") {
		return
	}
	files := c.Values("-f", "--file")
	for i, name := range c.Operands {
		if i > 0 || isScriptName(name) || c.Has("--nodb") {
			files = append(files, name)
		}
	}
	scripts := c.Values("--eval")
	for _, file := range files {
		scripts = append(scripts, c.Input(file))
	}
	switch {
	case (len(files) > 0 || c.Has("--eval")) && !c.Has("--shell"):
	case c.HasStdin:
		scripts = append(scripts, c.Stdin)
	default:
		c.Report(tool.CannotTell, "opens an interactive "+c.Name+" session")
	}
	after, isRead := library.RunMongoShell(c.Walk, c.Invocation, mongoShellConnection(c), scripts)
	if c.View = after; !isRead {
		c.Report(tool.CannotTell, "runs a script that cannot be read")
	}
}

var mongoToolsConfig = view.Decoded[struct{ URI string }](yaml.Unmarshal)

var mongoTools = &tool.Tool{
	Names: "mongorestore mongoimport mongodump mongoexport mongostat mongotop",
	About: "--uri, a mongodb:// operand, the uri in --config, or --host",
	Flags: tool.Flags{Values: mongoFlags +
		"-h --uri -d --db -c --collection --file --type -o --out -q --query --nsInclude --nsFrom --nsTo --dir --config"},
	Target: func(c *tool.Call) target.Target {
		config, _ := mongoToolsConfig.Load(c.View, c.Value("--config"))
		address := c.Setting("--uri").Or(envdetect.Setting{Value: config.URI, Source: c.Value("--config")})
		for i, argument := range c.Operands {
			if strings.HasPrefix(argument, "mongodb") && strings.Contains(argument, "://") {
				address = operand(c, i)
			}
		}
		connection := mongoAddress(c, address)
		connection.Name = cmp.Or(c.Value("-d", "--db"), connection.Name)
		return connection.Target(c.Scene())
	},
	DryRun: tool.Flag("--dryRun"),
	Judge: func(c *tool.Call) {
		switch collections := c.Values("-c", "--collection"); {
		case c.Name != "mongorestore" && c.Name != "mongoimport":
			c.Report(tool.Read, "reads the database")
		case !c.On("--drop"):
			reportOn(c, tool.Write, "loads documents", collections...)
		case c.Name == "mongorestore" && len(collections) == 0:
			c.Emit(effect.Effect{Impact: tool.Destructive, Does: "drops the collections to restore a dump",
				Erases: target.Clue{Kind: target.Database}})
		default:
			reportOn(c, deletion(collections...), "drops and loads the collection", collections...)
		}
	},
	Examples: tool.Examples{
		Read: []string{
			"mongodump --uri mongodb://docs.main.corp.example/store",
			"mongorestore -h docs.main.corp.example --drop --dryRun dump",
		},
		NonProd: []string{"mongorestore --drop -d store_trial dump"},
		Write:   []string{"mongoimport mongodb://docs.main.corp.example/store -c carts carts.json"},
		Destructive: []string{
			"mongorestore --uri=mongodb://docs.main.corp.example --drop dump",
			"echo 'uri: mongodb://docs.main.corp.example' > main.yaml; mongorestore --config main.yaml --drop dump",
		},
	},
}
