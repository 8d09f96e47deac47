package data

import (
	"strconv"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/target"
)

const kafkaPrograms = `topics configs acls consumer-groups console-consumer console-producer delete-records reassign-partitions
	leader-election get-offsets log-dirs broker-api-versions metadata-quorum producer-perf-test consumer-perf-test
	streams-application-reset avro-console-consumer avro-console-producer features cluster transactions groups share-groups
	streams-groups verifiable-producer`

// kafkaNames spells each program as Apache ships it, and as Confluent and Homebrew do.
func kafkaNames() string {
	var names []string
	for program := range strings.FieldsSeq(kafkaPrograms) {
		names = append(names, "kafka-"+program, "kafka-"+program+".sh")
	}
	return strings.Join(names, " ")
}

var kafka = &tool.Tool{
	Names: kafkaNames(),
	About: "--bootstrap-server, --broker-list or --zookeeper",
	Flags: tool.Flags{Values: `--bootstrap-server --bootstrap-servers --bootstrap-controller --broker-list --zookeeper --topic --group
		--entity-name --entity-type --add-config --delete-config --config --command-config --producer-props`},
	Target: func(c *tool.Call) target.Target {
		servers := c.Setting("--bootstrap-server", "--bootstrap-servers", "--bootstrap-controller", "--broker-list", "--zookeeper")
		servers = servers.Or(property(c.Args, "bootstrap.servers"))
		servers.Value = chroot().ReplaceAllString(servers.Value, "$1")
		return kafkaCluster(c, servers)
	},
	DryRun: tool.Flag("--dry-run", "--validate-only"),
	Judge:  judgeKafka,
	Examples: tool.Examples{
		Read: []string{
			"kafka-topics.sh --bootstrap-server bus.main.corp.example:9092 --describe --topic delete",
			"kafka-console-consumer --bootstrap-server bus.main.corp.example:9092 --topic carts --from-beginning",
			"kafka-consumer-groups.sh --bootstrap-server bus.main.corp.example:9092 --group mail --reset-offsets --to-earliest --all-topics",
		},
		NonProd: []string{"kafka-topics --bootstrap-server localhost:9092 --delete --topic carts"},
		Write: []string{
			"kafka-consumer-groups.sh --bootstrap-server bus.main.corp.example:9092 --group mail --reset-offsets --to-earliest " +
				"--all-topics --execute",
			"kafka-features.sh --bootstrap-server bus.main.corp.example:9092 upgrade --release-version 4.0",
			"kafka-console-producer.sh --broker-list PLAINTEXT://bus.main.corp.example:9092 --topic carts",
			"kafka-configs.sh --bootstrap-server bus.main.corp.example:9092 --alter --topic carts --add-config retention.ms=604800000",
		},
		Destructive: []string{
			"kafka-topics.sh --bootstrap-server a.trial.corp.example:9092,b.main.corp.example:9092 --delete --topic carts",
			"kafka-topics.sh --zookeeper zoo.main.corp.example:2181/kafka --delete --topic carts",
			"kafka-configs.sh --bootstrap-server bus.main.corp.example:9092 --alter --topic carts --add-config retention.ms=1000",
			"kafka-delete-records.sh --bootstrap-server bus.main.corp.example:9092 --offset-json-file cut.json",
		},
	},
}

// chroot matches the folder that may follow ZooKeeper's address.
var chroot = lazy.Regexp(`(:\d+)/.*`)

// property returns the last value that words of the form name=value give to any of names.
func property(words []string, names lexicon.Set) (setting envdetect.Setting) {
	for _, word := range words {
		if name, value, _ := strings.Cut(word, "="); names.Has(name) {
			setting = envdetect.Setting{Value: value, Source: name}
		}
	}
	return setting
}

// kafkaCluster is unknown with no servers: they are then in a file that is not read.
func kafkaCluster(c *tool.Call, servers envdetect.Setting) target.Target {
	if servers.Value == "" {
		return target.Target{}
	}
	return database.At("kafka", servers, "", "").Target(c.Scene())
}

func judgeKafka(c *tool.Call) {
	program := strings.TrimSuffix(strings.TrimPrefix(c.Name, "kafka-"), ".sh")
	names := c.Values("--topic", "--entity-name", "--group")
	switch {
	case len(c.Args) == 1:
	case program == "topics" && c.On("--delete"):
		reportOn(c, deletion(names...), "deletes the topic", names...)
	case program == "delete-records":
		c.Report(tool.Destructive, "deletes records from topics")
	case c.On("--alter") && purges(c.Values("--add-config", "--config")):
		reportOn(c, deletion(names...), "cuts retention short enough to empty", names...)
	case strings.Contains(program, "producer"):
		reportOn(c, tool.Write, "sends messages to", names...)
	case strings.HasSuffix(program, "console-consumer") && c.Has("--group"):
		reportOn(c, tool.Write, "moves the offsets of", c.Value("--group"))
	case c.On("--create", "--alter", "--delete", "--delete-offsets", "--add", "--remove", "--execute", "--cancel"),
		lexicon.Set("leader-election streams-application-reset").Has(program), clusterChanges.HasAny(c.Operands...):
		reportOn(c, tool.Write, "runs "+c.Name, names...)
	case lexicon.Set("topics configs acls consumer-groups share-groups streams-groups").Has(program) &&
		!c.On("--list", "--describe", "--reset-offsets"):
		c.Report(tool.CannotTell, "runs "+c.Name+" with an action that prodgate cannot tell")
	default:
		c.Report(tool.Read, "reads the cluster")
	}
}

// clusterChanges are the verbs of the programs that take one, such as kafka-features.
const clusterChanges lexicon.Set = "add-controller remove-controller upgrade downgrade disable unregister abort forceTerminateTransaction"

// purges reports a retention so short that it is the usual way to empty a topic.
func purges(settings []string) bool {
	const minute = 60_000
	retention := property(strings.Split(strings.Join(settings, ","), ","), "retention.ms")
	milliseconds, err := strconv.ParseUint(retention.Value, 10, 64)
	return err == nil && milliseconds <= minute
}

var kcat = &tool.Tool{
	Names: "kcat kafkacat",
	About: "-b, or bootstrap.servers given with -X",
	Flags: tool.Flags{Values: "-b -t -p -G -X -F -o -c -f -K -D -s -r -H -k -z -d -m"},
	Target: func(c *tool.Call) target.Target {
		return kafkaCluster(c, property(c.Values("-X"), "bootstrap.servers metadata.broker.list").Or(c.Setting("-b")))
	},
	Judge: func(c *tool.Call) {
		switch {
		case c.Has("-G"):
			reportOn(c, tool.Write, "moves the offsets of", c.Value("-G"))
		case c.On("-P"), c.HasStdin && !c.On("-C", "-L", "-Q"): // with no mode, input makes it a producer
			reportOn(c, tool.Write, "sends messages to", c.Values("-t")...)
		default:
			c.Report(tool.Read, "reads the cluster")
		}
	},
	Examples: tool.Examples{
		Read: []string{"kcat -b bus.main.corp.example -C -t carts -o -5 -e", "kcat -L -b bus.main.corp.example"},
		Write: []string{
			"echo hello | kcat -b bus.main.corp.example -t carts",
			"kcat -P -X bootstrap.servers=bus.main.corp.example -t carts event.json",
		},
	},
}
