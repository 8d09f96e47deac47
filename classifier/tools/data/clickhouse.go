package data

import (
	"cmp"
	"encoding/xml"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"prodgate/classifier/language/sql"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/database"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var clickhouse = &tool.Tool{
	Names: "clickhouse-client clickhouse",
	About: "a clickhouse:// URL or --host, then its configuration file and CLICKHOUSE_HOST",
	Flags: tool.Flags{Values: `-h --host --port -d --database -u --user -q --query --queries-file -C --config-file -c --config
		--connection -f --format`},
	Target: clickhouseTarget,
	Judge:  unlessVersion(judgeClickHouse),
	Examples: tool.Examples{
		Read:  []string{"clickhouse-client -h db.main.corp.example --password -q 'SELECT count() FROM hits'"},
		Allow: []string{"clickhouse local -q 'DROP TABLE hits'"},
		Write: []string{`clickhouse client --host db.main.corp.example --query "ALTER TABLE hits DELETE WHERE user_id = 9"`},
		Destructive: []string{
			`clickhouse-client clickhouse://db.main.corp.example/store -q "ALTER TABLE hits ON CLUSTER all DROP PARTITION 202401"`,
			"clickhouse-client -h db.main.corp.example -n 'TRUNCATE hits'",
			`echo '<config><host>db.main.corp.example</host></config>' > clickhouse-client.xml; ` +
				`clickhouse-client -q 'ALTER TABLE hits DELETE WHERE 1'`,
		},
	},
}

func judgeClickHouse(c *tool.Call) {
	if c.Name != "clickhouse-client" && c.Operand(0) != "client" {
		return
	}
	// A query may stand alone. The value of --password is optional, so it is among the operands too.
	for _, argument := range c.Operands {
		if strings.Contains(argument, " ") && c.Args[slices.Index(c.Args[1:], argument)] != "--password" {
			c.Options = append(c.Options, tool.Option{Name: "--query", Value: argument, HasValue: true})
		}
	}
	sendsSQL(sql.ClickHouse, nil, "-q --query", "--queries-file")(c)
}

type clickhouseServer struct {
	Name     string `xml:"name"`
	Host     string `xml:"host"`
	Hostname string `xml:"hostname"`
	Port     string `xml:"port"`
	Database string `xml:"database"`
}

type clickhouseConfig struct {
	clickhouseServer `yaml:",inline"`
	Connections      []clickhouseServer `xml:"connections_credentials>connection" yaml:"-"`
}

var clickhouseFile = view.Format[clickhouseConfig]{Parse: func(path, text string) (config clickhouseConfig, err error) {
	if strings.HasSuffix(path, ".xml") {
		err = xml.Unmarshal([]byte(text), &config)
	} else {
		err = yaml.Unmarshal([]byte(text), &config)
	}
	return config, err
}}

func clickhouseTarget(c *tool.Call) target.Target {
	for _, argument := range c.Operands {
		if strings.HasPrefix(argument, "clickhouse:") {
			return database.Target(c.Scene(), argument, "argument")
		}
	}
	path := c.Value("-C", "--config-file", "-c", "--config")
	stems := []string{
		"clickhouse-client", c.View.ConfigHome("clickhouse", "config"),
		c.View.Home(".clickhouse-client", "config"), "/etc/clickhouse-client/config",
	}
	for _, stem := range stems {
		for _, ending := range []string{".xml", ".yaml", ".yml"} {
			if path == "" && c.View.IsFile(stem+ending) {
				path = stem + ending
			}
		}
	}
	config, _ := clickhouseFile.Load(c.View, path)
	server := config.clickhouseServer
	if name := c.Value("--connection"); name != "" {
		server = clickhouseServer{Host: name}
		for _, listed := range config.Connections {
			if listed.Name == name {
				server = listed
			}
		}
	}
	host := c.Setting("-h", "--host").Or(envdetect.Setting{Value: cmp.Or(server.Hostname, server.Host), Source: c.View.Short(path)})
	host = host.Or(c.Setting("$CLICKHOUSE_HOST")).Or(localhost)
	return database.At("clickhouse", host, cmp.Or(c.Value("--port"), server.Port),
		cmp.Or(c.Value("-d", "--database"), server.Database)).Target(c.Scene())
}
