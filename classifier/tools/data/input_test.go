package data_test

import (
	"os"
	"strings"
	"testing"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/local"
	"prodgate/classifier/testbed"
)

func TestPsqlFiles(t *testing.T) {
	machine := testbed.New(t)
	machine.Write("db/all.sql", "\\ir parts/drop.sql\n")
	machine.Write("db/parts/drop.sql", "DROP TABLE :victim;\n")
	machine.Write("db/again.sql", "\\i db/again.sql\n\\i db/again.sql\n")
	machine.Write("db/either.sql", "\\if :trial\n\\c - - db.trial.corp.example\n\\endif\nTRUNCATE carts;\n")
	const psql = "psql -h db.main.corp.example "
	machine.Expect(effect.Deny, psql+"-f db/all.sql -v victim=carts", psql+"-f db/either.sql")
	machine.Expect(effect.Ask, psql+"-f db/all.sql -v victim=tmp_carts", psql+"-f db/again.sql")

	machine.Write("~/.psqlrc", "\\set wipe 'TRUNCATE carts;'\n\\timing\n")
	machine.Expect(effect.Allow, psql+"-c 'SELECT 1'")
	machine.Expect(effect.Deny, "echo :wipe | "+psql)

	machine.Write("~/.psqlrc", "\\c store_main\n")
	machine.Expect(effect.Deny, "psql store_trial -c 'TRUNCATE carts'")
	machine.Expect(effect.Allow, "psql -X store_trial -c 'TRUNCATE carts'")
}

func TestDatabaseFileIsBackedUpBeforeALoss(t *testing.T) {
	machine := testbed.New(t).WithRepository()
	machine.Write("records/diary.db", "the only copy")
	machine.Write("records/diary.db-wal", "its latest rows")
	for command, want := range map[string]int{
		"sqlite3 records/diary.db 'DROP TABLE days'":                                 2,
		"sqlite3 -cmd '.open file:records/diary.db?mode=rw' <<< 'DELETE FROM days;'": 2,
		"DATABASE_URL=sqlite:///records/diary.db typeorm query 'DELETE FROM days'":   2,
		"sqlite3 records/diary.db 'DELETE FROM days WHERE id = 4'":                   0,
		"sqlite3 records/diary.db 'BEGIN; DROP TABLE days; ROLLBACK'":                0,
		"DATABASE_URL=sqlite:///records/diary.db alembic downgrade -1":               2,
		"sqlite3 records/absent.db 'DROP TABLE days'":                                0,
	} {
		judgement, got := machine.Judge(command), 0
		for _, e := range judgement.Effects {
			got += len(e.Backups)
		}
		if judgement.Verdict != effect.Allow || got != want {
			t.Errorf("%s: %v with %d backups, want %d", command, judgement.Verdict, got, want)
		}
	}
	must(t, os.Truncate(machine.Path("records/diary.db"), local.MaxBackupSize+1))
	machine.Expect(effect.Ask, "sqlite3 records/diary.db 'DROP TABLE days'")
}

func BenchmarkClient(b *testing.B) {
	machine := testbed.New(b)
	machine.Write("dump.sql", strings.Repeat("INSERT INTO carts VALUES (1, 'a');\n", 20_000))
	for name, command := range map[string]string{
		"read":     "psql -h db.main.corp.example -c 'SELECT count(*) FROM carts'",
		"write":    "psql postgres://db.main.corp.example/store -c 'DELETE FROM carts WHERE id = 4'",
		"keywords": "psql 'host=db.main.corp.example dbname=store' -c 'DELETE FROM carts WHERE id = 4'",
		"dump":     "psql store_trial -f dump.sql",
		"mysql":    "mysql -h db.main.corp.example -e 'TRUNCATE carts'",
		"mongosh":  "mongosh docs.main.corp.example/store --eval 'db.carts.deleteOne({_id: 4})'",
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				machine.Judge(command)
			}
		})
	}
}

// inputs pair each parser of this package with a file and a command that reach it.
var inputs = []struct{ file, command, seed string }{
	{"input", "psql -f input", "\\set a 'b' :c `d`\n\\c -reuse-previous=on a\n\\copy (a) to program 'b'\n\\o |c\nSELECT :'a' \\gexec"},
	{"input", "mysql < input", "source a;\n\\u a\nDELIMITER //\nsystem b"},
	{"input", "sqlite3 a.db < input", ".output 'a b'\n.restore a\n.import a b\n.open c"},
	{"input", "sqlcmd -i input", ":connect a\n:r b\n!!c\nGO"},
	{"input", "snowsql -f input", "!source a;\n!system b"},
	{"input", "cqlsh -f input", "SOURCE 'a'; COPY a FROM 'b'"},
	{"input", "mongosh -f input", "use a\nconst b = {}; db[b].c.deleteMany(b); db.runCommand({drop: 'a'}); db.a.aggregate([{$out: b}]); load('input')"},
	{"input", "redis-cli < input", "*1\r\n$4\r\nPING\r\nEVAL \"redis.call('a')\""},
	{"input", "redis-cli $(cat input)", "-u redis://a:1 --cluster call a:1 CONFIG GET b"},
	{"input", "mongosh $(cat input)", "--host a/b,c d:1/e f.js"},
	{"input", "mysqladmin $(cat input)", "-h a create b drop b"},
	{"input", "clickhouse $(cat input)", "client --password a clickhouse://b"},
	{"input", "kafka-configs $(cat input)", "--zookeeper a:1/b --alter --add-config retention.ms=1"},
	{"profiles.yml", "dbt run --profile a", `a: {target: b, outputs: {b: {host: "{{ env_var('C', 'd') }}"}}}`},
}

func FuzzInput(f *testing.F) {
	for i, input := range inputs {
		f.Add(uint8(i), input.seed)
	}
	machine := testbed.New(f)
	f.Fuzz(func(t *testing.T, choice uint8, text string) {
		input := inputs[int(choice)%len(inputs)]
		must(t, os.WriteFile(machine.Path(input.file), []byte(text), 0o600))
		testbed.NoFault(t, machine, input.command)
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
