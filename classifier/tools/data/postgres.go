package data

import (
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/target"
)

const aboutLibpq = "as psql: a connection string, -h and -p, a service, PG* variables"

// libpqTarget returns a Target whose database is given by a flag, or else by the first operand.
func libpqTarget(flags ...string) func(*tool.Call) target.Target {
	return func(c *tool.Call) target.Target {
		return libpq(c, c.Setting(flags...).Or(operand(c, 0)), envdetect.Setting{}).Target(c.Scene())
	}
}

var pgDump = &tool.Tool{
	Names:  "pg_dump pg_dumpall pg_basebackup pg_isready",
	About:  "only read the server",
	Flags:  tool.Flags{Values: libpqFlags + "-d --dbname -f --file -F --format -j --jobs -Z -n --schema -N -t --table -T -E -e -S -D"},
	Target: libpqTarget("-d", "--dbname"),
	Judge: func(c *tool.Call) {
		c.Report(tool.Read, "reads the database")
		text := dumpText(c.On("-c", "--clean"))
		if file := c.Value("-f", "--file"); file == "" {
			c.Stdout = text
		} else if !strings.HasPrefix(c.Value("-F", "--format"), "d") {
			writeOutput(c, file, text)
		}
	},
	Examples: tool.Examples{
		Read:        []string{"pg_dump -h db.main.corp.example -Fc store", "pg_isready -h db.main.corp.example"},
		NonProd:     []string{"pg_dump -h db.main.corp.example --clean store | psql -h db.trial.corp.example store"},
		Write:       []string{"pg_dump store | psql -h db.main.corp.example store"},
		Destructive: []string{"pg_dump --clean store | psql -h db.main.corp.example store"},
	},
}

var pgRestore = &tool.Tool{
	Names: "pg_restore",
	About: aboutLibpq + "; without -d it only prints",
	Flags: tool.Flags{Values: libpqFlags + "-d --dbname -f --file -F --format -I --index -j --jobs -L --use-list -n --schema -N " +
		"-P --function -S -t --table -T --trigger --section --role"},
	Target: libpqTarget("-d", "--dbname"),
	Judge: func(c *tool.Call) {
		tables, cleans := c.Values("-t", "--table"), c.On("-c", "--clean")
		switch {
		case !c.Has("-d", "--dbname") || c.On("-l", "--list"):
			c.Report(tool.Read, "prints a dump")
			c.Stdout = dumpText(cleans)
		case cleans && len(tables) > 0:
			reportOn(c, deletion(tables...), "drops and restores the table", tables...)
		case cleans:
			erased := target.Clue{Kind: target.Database, Value: libpq(c, c.Setting("-d", "--dbname"), envdetect.Setting{}).Name}
			emitErasing(c, effect.Effect{Impact: tool.Destructive, Does: "drops the database's tables to restore a dump", Erases: erased,
				Locate: c.Locate})
		default:
			reportOn(c, tool.Write, "restores a dump", tables...)
		}
	},
	Examples: tool.Examples{
		Read: []string{
			"PGHOST=db.main.corp.example pg_restore --list night.dump", "PGHOST=db.main.corp.example pg_restore -c -f - night.dump",
		},
		NonProd:     []string{"pg_restore --clean -d store_trial night.dump", "pg_restore -d diary night.dump"},
		Write:       []string{"pg_restore -h db.main.corp.example -d store night.dump"},
		Destructive: []string{"pg_restore -cO -d postgres://db.main.corp.example/store night.dump"},
		Ask:         []string{"pg_restore --clean -d diary night.dump"},
	},
}

// maintenanceTarget is for programs whose operand is what they make or drop, not where they connect.
func maintenanceTarget(c *tool.Call) target.Target {
	name := c.Setting("--maintenance-db").Or(envdetect.Setting{Value: "postgres"})
	return libpq(c, name, envdetect.Setting{}).Target(c.Scene())
}

var dropdb = &tool.Tool{
	Names:  "dropdb",
	About:  aboutLibpq,
	Flags:  tool.Flags{Values: libpqFlags + "--maintenance-db", Abbreviates: true},
	Target: maintenanceTarget,
	Judge: unlessVersion(func(c *tool.Call) {
		if len(c.Operands) > 0 {
			eraseDatabase(c, "drops the database", c.Operand(0))
		}
	}),
	Examples: tool.Examples{
		NonProd: []string{
			"dropdb --if-exists store_test", "dropdb store_trial", "dropdb -h db.trial.corp.example diary",
			"createdb probe && pg_restore --clean -d probe night.dump && dropdb probe", "set -e; sudo -u postgres createdb probe; dropdb probe",
		},
		Destructive: []string{
			"dropdb -f -h db.main.corp.example store", "dropdb store_main",
			"dropdb --maintenance-db=postgres://db.main.corp.example store",
		},
		Ask: []string{
			"dropdb -U postgres diary", "createdb diary; dropdb diary", "createdb diary || dropdb diary",
			"createdb -p 5433 diary && dropdb diary",
			"createdb -h db.trial.corp.example diary && dropdb diary", "createdb diary | cat && dropdb diary",
			"mysqladmin create diary && dropdb diary",
			"createdb a && dropdb a && psql -c 'ALTER DATABASE diary RENAME TO a' && dropdb a",
		},
	},
}

var pgMaintenance = &tool.Tool{
	Names: "createdb createuser dropuser vacuumdb reindexdb clusterdb",
	About: aboutLibpq,
	Flags: tool.Flags{Values: libpqFlags + "--maintenance-db --dbname -O --owner -T --template -t --table -j --jobs -E --encoding -D " +
		"--tablespace --locale --role --index"},
	Target: func(c *tool.Call) target.Target {
		if strings.HasPrefix(c.Name, "create") || c.Name == "dropuser" {
			return maintenanceTarget(c)
		}
		return libpqTarget("--dbname")(c) // -d is a switch here, and its value the operand
	},
	Judge: unlessVersion(func(c *tool.Call) {
		reportOn(c, tool.Write, "runs "+c.Name, c.Values("-t", "--table")...)
		if c.Name == "createdb" && len(c.Operands) > 0 {
			noteMade(c, c.Locate, c.Operand(0))
		}
	}),
	Examples: tool.Examples{
		NonProd: []string{"createdb -O app diary", "createuser -d app"},
		Write: []string{
			"createdb -h db.main.corp.example reports", "vacuumdb -z -d postgres://db.main.corp.example/store",
			"reindexdb store_main",
		},
	},
}

var pgDropcluster = &tool.Tool{
	Names: "pg_dropcluster",
	About: "a server on the machine that it runs on",
	Judge: func(c *tool.Call) {
		if len(c.Operands) == 2 {
			eraseDatabase(c, "deletes every database of the cluster", c.Operand(1))
		}
	},
	Examples: tool.Examples{Destructive: []string{"ssh app1 pg_dropcluster --stop 16 main"}, Ask: []string{"pg_dropcluster 16 main"}},
}

var pgbench = &tool.Tool{
	Names: "pgbench",
	About: aboutLibpq,
	Flags: tool.Flags{Values: libpqFlags + `--dbname -I -F -s --scale -b --builtin -f --file -c --client -D -j --jobs -L
		-M -P -R -t -T --time`},
	Target: libpqTarget("--dbname"),
	Judge:  unlessVersion(func(c *tool.Call) { c.Report(tool.Write, "runs a load test") }),
	Examples: tool.Examples{
		NonProd: []string{"pgbench -i -s 10 diary"},
		Write:   []string{"pgbench -c 20 -T 60 -h db.main.corp.example store"},
	},
}
