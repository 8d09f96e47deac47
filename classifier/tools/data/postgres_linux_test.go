package data_test

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"os/user"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/language/sql"
	"prodgate/classifier/testbed"
)

// A picker makes seeded choices.
type picker struct{ *rand.Rand }

func newPicker() picker { return picker{rand.New(rand.NewPCG(1, 2))} }

func (p picker) one(choices ...string) string { return choices[p.IntN(len(choices))] }

// maybe is one, or nothing two times in three.
func (p picker) maybe(choices ...string) string { return p.one("", "", p.one(choices...)) }

// labelOf returns where prodgate says that the last effect of a line lands.
func labelOf(t *testing.T, machine *testbed.Machine, line string) string {
	t.Helper()
	request := machine.Request(classifier.Command{Text: line})
	request.Explain = true
	effects := machine.Classifier.Judge(t.Context(), request).Effects
	if len(effects) == 0 {
		t.Fatalf("%s has no effect", line)
	}
	return effects[0].Place.Label
}

func TestPsqlTargetAgreesWithPsql(t *testing.T) {
	if !testbed.Isolate(t) {
		return
	}
	server := startPostgres(t, "127.0.0.2,127.0.0.3,127.0.0.4", "5432", "5433")
	machine, pick := testbed.New(t), newPicker()
	server.use(machine)
	host := func() string { return pick.one("127.0.0.2", "127.0.0.3", "127.0.0.4") }
	port := func() string { return pick.one("5432", "5433") }
	name := func() string { return pick.one("one", "two", "postgres") }
	service := func() string { return pick.one("mine", "shared") }
	connection := func() string {
		return pick.one(
			"postgresql://"+pick.maybe("two@", "two:p%40ss@")+pick.one("", host(), host()+":"+port(), host()+","+host())+"/"+pick.maybe(name())+
				pick.maybe("?host="+host(), "?dbname="+name(), "?port="+port(), "?service="+service(), "?hostaddr="+host()),
			"connect_timeout=9"+pick.maybe(" host="+host(), " host = "+host())+pick.maybe(" port="+port())+pick.maybe(" dbname="+name())+
				pick.maybe(" service="+service(), " hostaddr="+host(), " user=two"),
		)
	}
	// The query is a write, so that it is the first effect.
	const query = `SELECT concat(coalesce(host(inet_server_addr()) || ':' || inet_server_port(), 'a local socket'), '/', current_database()), pg_notify('a', '')`
	compared := 0
	for range 300 {
		machine.Write("~/.pg_service.conf", "# mine\n[mine]\n"+pick.maybe("host="+host()+"\n")+pick.maybe("host="+host()+"\n")+pick.maybe("dbname="+name()+"\n"))
		machine.Write("~/etc/pg_service.conf", "[mine]\nport=5433\n[shared]\n"+pick.maybe("hostaddr="+host()+"\n", "host="+host()+"\n")+pick.maybe("port="+port()+"\n"))
		machine.Write("~/.psqlrc", pick.maybe(pick.maybe(`\c `+name(), `\c - - `+host())))
		line := pick.maybe("PGHOST="+host()+" ") + pick.maybe("PGPORT="+port()+" ") + pick.maybe("PGDATABASE="+name()+" ") +
			pick.maybe("PGSERVICE="+service()+" ", "PGHOSTADDR="+host()+" ") + "psql -qAt -F ''" + pick.maybe(" -X") +
			pick.maybe(" -h "+host(), " -h"+host(), " --hos="+host(), " -h ''") + pick.maybe(" --host "+host()) + pick.maybe(" -p "+port()) + pick.maybe(" -U two") +
			pick.one("", " "+name(), " -d "+name(), " '"+connection()+"'", " -d '"+connection()+"' two") +
			pick.maybe(` -c '\c `+name()+"'", ` -c '\c - - `+host()+" "+port()+"'", ` -c '\c "`+connection()+`"'`, ` -c '\c -reuse-previous=on port=`+port()+"'") +
			` -c "` + query + `"`
		output, err := shell(t, machine, line).CombinedOutput()
		want := strings.TrimSpace(string(output))
		if err != nil || strings.Contains(want, "\n") {
			continue // libpq refuses some mixtures, such as two hosts with one address
		}
		compared++
		if got := labelOf(t, machine, line); got != want {
			files := run(t, shell(t, machine, "tail ~/.psqlrc ~/.pg_service.conf ~/etc/*"))
			t.Errorf("%s\n  got %s, psql reached %s\n%s", strings.TrimSuffix(line, query+`"`), got, want, files)
		}
	}
	if t.Logf("compared %d lines", compared); compared < 250 {
		t.Error("psql refused too many")
	}
}

func generateSQL(pick picker) string {
	expression := func() string {
		return pick.one("1", "now()", "lower('A')", "'; DELETE FROM carts; --'", `E'\'; TRUNCATE carts'`, "$q$ '; DROP TABLE carts $q$", `'a\'`, `1 AS "delete"`,
			"(SELECT count(*) FROM carts)", "nextval('tickets')", "pg_catalog.setval('tickets', 4)", "lo_create(0)", "purge_carts()", `"nextval"('tickets')`)
	}
	change := func() string {
		return pick.one("DELETE FROM carts", "UPDATE carts SET id = 2 WHERE id = 1", "INSERT INTO carts VALUES (3)")
	}
	query := func() string {
		return pick.one("SELECT ", "select/* ; */", "SELECT -- '\n") + expression() + pick.maybe(", "+expression()) +
			pick.maybe(" FROM carts", " FROM carts FOR SHARE", " INTO copy FROM carts", " FROM carts, purge_carts()")
	}
	either := func() string { return pick.one(query(), query(), change()) }
	statement := func() string {
		return pick.one(query(), query(), change(), "SHOW port", "TABLE carts", "TRUNCATE carts", "CREATE TABLE other ()", "COMMENT ON TABLE carts IS 'a'",
			"WITH a AS ("+pick.one(query(), change()+" RETURNING 1")+") "+either(),
			"EXPLAIN "+pick.maybe("ANALYZE ", "(ANALYZE, FORMAT JSON) ", "(ANALYZE off) ", "VERBOSE ")+either(),
			"DO $d$ BEGIN "+pick.one("PERFORM "+expression(), change(), "EXECUTE $e$"+either()+"$e$", "IF true THEN "+change()+"; END IF", "RAISE NOTICE '%', "+expression())+"; END $d$",
			"PREPARE p AS "+either()+"; EXECUTE p; DEALLOCATE p", "/* /* */ "+change()+" */ "+query())
	}
	return statement() + pick.maybe(";\n"+statement())
}

func isRead(text string) bool {
	effects := sql.Effects(sql.PostgreSQL, text, nil)
	return len(effects) == 1 && effects[0].Impact == effect.Read
}

func TestReadsSucceedInAReadOnlyTransaction(t *testing.T) {
	if !testbed.Isolate(t) {
		return
	}
	server := startPostgres(t, "127.0.0.1", "5432")
	connection, err := pgx.Connect(t.Context(), "host="+server.socket+" port=5432 user=one dbname=one")
	must(t, err)
	try := func(mode, text string) error {
		_, err := connection.Exec(t.Context(), "BEGIN "+mode+"; "+text)
		_, ended := connection.Exec(t.Context(), "ROLLBACK; DEALLOCATE ALL")
		must(t, ended)
		return err
	}
	must(t, try("", `CREATE TABLE carts AS SELECT 1 AS id; CREATE SEQUENCE tickets;
		CREATE FUNCTION purge_carts() RETURNS void LANGUAGE sql AS 'DELETE FROM carts'; COMMIT`))
	pick, reads, refused := newPicker(), 0, 0
	for range 3000 {
		text := generateSQL(pick)
		if try("READ WRITE", text) != nil {
			continue // not valid SQL
		}
		switch err := try("READ ONLY", text); {
		case isRead(text) && err != nil:
			t.Errorf("%s\n  is called a read, but: %v", text, err)
		case isRead(text):
			reads++
		case err != nil:
			refused++
		}
	}
	if t.Logf("%d reads, %d refused by both", reads, refused); reads < 500 || refused < 500 {
		t.Error("too few of one kind")
	}

	// The other way round: no function that the server calls stable may nag.
	rows, err := connection.Query(t.Context(), `SELECT proname::text FROM pg_proc WHERE obj_description(oid) !~ 'I/O|implementation of|BRIN|aggregate'
		GROUP BY 1 HAVING bool_and(provolatile <> 'v')`)
	must(t, err)
	names, err := pgx.CollectRows(rows, pgx.RowTo[string])
	must(t, err)
	for _, name := range names {
		if !isRead("SELECT " + name + "(id) FROM carts") {
			t.Errorf("%s() is not called a read", name)
		}
	}
}

func TestPsqlThroughARealTunnel(t *testing.T) {
	if !testbed.Isolate(t) {
		return
	}
	// An address of the map's production network, on this namespace's loopback device.
	const production = "10.50.0.5"
	ssh, sshd, keygen := testbed.RealTool(t, "ssh"), testbed.RealTool(t, "sshd"), testbed.RealTool(t, "ssh-keygen")
	run(t, exec.CommandContext(t.Context(), testbed.RealTool(t, "ip"), "address", "add", production+"/32", "dev", "lo"))
	machine := testbed.New(t)
	startPostgres(t, production, "5432").use(machine)
	me, err := user.Current()
	must(t, err)
	if os.Geteuid() == 0 {
		must(t, os.MkdirAll("/run/sshd", 0o755)) // as sshd's service does before it starts
	}
	key := machine.Path("~/key")
	run(t, exec.CommandContext(t.Context(), keygen, "-q", "-t", "ed25519", "-N", "", "-f", key))
	machine.Write("~/ssh_config", "Host jump\nHostName 127.0.0.1\nPort 2222\nUser "+me.Username+"\nIdentityFile "+key+"\nIdentitiesOnly yes\nBatchMode yes\n"+
		"StrictHostKeyChecking accept-new\nUserKnownHostsFile "+machine.Path("~/known_hosts")+"\nLogLevel ERROR\n")
	const truncate = "psql -h 127.0.0.1 -p 15432 -c 'TRUNCATE carts'"
	machine.Expect(effect.Allow, truncate)

	serve(t, "127.0.0.1:2222", exec.CommandContext(t.Context(), sshd, "-D", "-e", "-f", "/dev/null", "-h", key, "-o", "ListenAddress=127.0.0.1:2222",
		"-o", "AuthorizedKeysFile="+key+".pub", "-o", "StrictModes=no", "-o", "PidFile=none", "-o", "LogLevel=ERROR"))
	serve(t, "127.0.0.1:15432", shell(t, machine, "exec "+ssh+" -F ~/ssh_config -N -L 15432:"+production+":5432 jump"))
	if reached := run(t, shell(t, machine, "psql -h 127.0.0.1 -p 15432 -Atc 'SELECT host(inet_server_addr())'")); reached != production {
		t.Fatalf("psql reached %s", reached)
	}
	machine.Expect(effect.Deny, truncate)
}
