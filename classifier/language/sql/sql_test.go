package sql

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"prodgate/classifier/effect"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// In the samples, "…" stands for text that is not known.
var samples = map[Dialect]map[effect.Impact][]string{
	PostgreSQL: {
		effect.Read: {
			"", ";;", "select 1", "TABLE carts", "VALUES (1)", "(SELECT 1) UNION (SELECT 2)", "SHOW search_path",
			`SELECT 'a''; DROP TABLE t; --', "drop;table", E'\'; DROP TABLE t', $x$; DROP TABLE t $$ $x$`,
			"/* a /* nested */ DROP TABLE t; */ SELECT 1 -- ; DROP TABLE t",
			"SELECT updated_at, deleted, (delete_count + 1) FROM carts",
			"SELECT now(), version(), pg_size_pretty(pg_database_size('store')), current_setting('port')",
			"SELECT rank() OVER (), jsonb_set(doc, '{a}', '1'), array_remove(tags, 'x') FROM carts",
			"SELECT cardinality(ARRAY[1]), starts_with('ab', 'a')", "SELECT substring(name FROM 1 FOR 3) FROM carts",
			"WITH RECURSIVE purge_list(id) AS (SELECT 1), to_delete(id) AS (SELECT 2) SELECT * FROM purge_list",
			"EXPLAIN UPDATE carts SET total = 0", "EXPLAIN (ANALYZE false, COSTS) DELETE FROM carts", "EXPLAIN (ANALYZE, BUFFERS) SELECT 1",
			"COPY (SELECT * FROM carts) TO STDOUT CSV", "COPY carts (id) TO STDOUT",
			"CREATE TEMP TABLE few AS SELECT 1; INSERT INTO few VALUES (2); CREATE INDEX ON few (id); DELETE FROM few; ANALYZE few; DROP TABLE few",
			"SELECT id INTO TEMP few FROM carts", "PREPARE q AS SELECT $1; EXECUTE q(1)", "SET ROLE reader; SET LOCAL work_mem = '1GB'",
			"DECLARE c CURSOR FOR SELECT 1; FETCH 5 FROM c; CLOSE c",
			"DO $$ DECLARE n int; r record; BEGIN SELECT count(*) INTO n FROM carts; IF n > 0 THEN RAISE NOTICE 'DROP TABLE %', n; END IF; n := 1; END $$",
			"DO $$ BEGIN FOR r IN SELECT * FROM pg_tables LOOP EXECUTE format('SELECT count(*) FROM %I', r.tablename) INTO n; END LOOP; END $$",
			"BEGIN READ ONLY; SELECT frob(4); COMMIT",
			"SELECT * FROM … WHERE id = … AND note = '…'", "SELECT * FROM dblink('other', 'SELECT 1') AS t(a int)",
		},
		effect.Write: {
			"INSERT INTO carts VALUES (1) ON CONFLICT (id) DO UPDATE SET total = 0", "UPDATE carts SET total = 0 WHERE id = 4",
			"DELETE FROM carts WHERE 1=1 AND id = 4", "DELETE FROM carts WHERE id > 100", "DELETE FROM carts WHERE total > 0", "DELETE FROM carts WHERE 1 = 0",
			"DELETE FROM carts WHERE deleted_at IS NOT NULL", "DELETE FROM carts WHERE expires_at < now()", "DELETE FROM carts WHERE id BETWEEN 1 AND 5",
			"DELETE FROM carts WHERE user_id IS NOT NULL", "DELETE FROM carts WHERE id IN (SELECT id FROM carts LIMIT 10)",
			"SELECT purge(id) FROM carts", "DELETE FROM carts WHERE NOT (1 = 1)", "DELETE FROM carts WHERE id BETWEEN 500 AND 999999999",
			"DELETE FROM carts WHERE EXISTS (SELECT 1 FROM gone WHERE gone.id = carts.id)", "DELETE FROM carts WHERE created_at > '2031-01-01'",
			"ALTER TABLE carts ALTER total TYPE int USING total::int", "ALTER SYSTEM SET archive_mode = on",
			"DELETE FROM carts WHERE id < 150000000", "DELETE FROM carts WHERE id NOT IN (0, 4)", "DELETE FROM carts WHERE id NOT IN (SELECT 0)",
			"DELETE FROM carts WHERE id = $1", "DELETE FROM carts WHERE … = …", "DELETE FROM carts WHERE name NOT LIKE '%'",
			"UPDATE carts c SET total = o.total FROM orders o WHERE c.id = o.id",
			"BEGIN; TRUNCATE carts; DROP TABLE orders; ROLLBACK", "DROP TABLE IF EXISTS tmp_a, public.import_temp", "TRUNCATE scratch_rows",
			"DROP INDEX CONCURRENTLY carts_state", "DROP VIEW open_carts", "DROP MATERIALIZED VIEW totals", "DROP ROLE intern",
			"ALTER TABLE carts ADD COLUMN note text, DROP CONSTRAINT fk, ALTER total DROP NOT NULL, ALTER COLUMN a DROP DEFAULT",
			"CREATE TABLE a (id int REFERENCES b ON DELETE CASCADE)", "SELECT * INTO carts_copy FROM carts", "GRANT DELETE, TRUNCATE ON carts TO app",
			"CREATE FUNCTION f() RETURNS void AS $$ DELETE FROM carts; $$ LANGUAGE sql",
			"CREATE PROCEDURE p() BEGIN ATOMIC SELECT CASE WHEN a THEN 1 END; DELETE FROM carts; END",
			"SELECT pg_catalog.setval('s', 1)", "SELECT pg_terminate_backend(pid) FROM pg_stat_activity", "SELECT * FROM purge_old_carts(30)",
			"SELECT pg_drop_replication_slot('a')", "SELECT pg_stat_statements_reset()", "SELECT * FROM carts FOR UPDATE",
			"VACUUM FULL carts", "REFRESH MATERIALIZED VIEW totals", "ALTER SYSTEM SET work_mem = '1GB'",
			"COPY carts FROM stdin;\n1\tit's; DROP TABLE t;\n\\.\nSELECT 1",
			"MERGE INTO carts c USING gone g ON c.id = g.id WHEN MATCHED THEN DELETE",
		},
		effect.CannotTell: {
			"COPY carts TO PROGRAM 'gzip'", "…", "SELECT 1; …", "DELETE FROM carts …", "DROP … carts", "CALL close_day()", "SELECT frob(4)", "EXECUTE other", "FROBNICATE carts",
			"BEGIN READ ONLY; COMMIT; SELECT frob(4)", "BEGIN READ ONLY; SET TRANSACTION READ WRITE; SELECT frob(4)",
			"DO $$ import os $$ LANGUAGE plpython3u", "DO $$ BEGIN EXECUTE statement; END $$", `\i more.sql`, "WITH a AS (SELECT 1) …",
			strings.Repeat("WITH a AS (DELETE FROM t WHERE a IN (", 200) + "SELECT 1",
		},
		effect.Destructive: {
			"DELETE FROM carts WHERE NOT (1 = 2)", "DELETE FROM carts WHERE id BETWEEN 1 AND 2147483647", "DELETE FROM carts WHERE EXISTS (SELECT NULL)",
			"DELETE FROM carts WHERE created_at >= '1970-01-01'", "ALTER TABLE carts ALTER total TYPE int USING NULL::int",
			"DELETE FROM carts WHERE id NOT IN (-1)", "DELETE FROM carts WHERE id > '0'", "DELETE FROM carts WHERE id < 9999999999",
			"ALTER SYSTEM SET archive_mode = off", "ALTER SYSTEM SET pgaudit.log TO 'none'",
			"drop table carts", "-- old line ends\rDROP TABLE carts", "DROP TABLE tmp_a, carts", "DROP TABLE …", "DROP TABLE templates", "DROP SCHEMA billing CASCADE", "DROP OWNED BY app",
			"DROP TYPE mood CASCADE", "TRUNCATE ONLY carts RESTART IDENTITY", "ALTER TABLE carts ADD a int, DROP email",
			"ALTER TABLE carts DISABLE ROW LEVEL SECURITY", `SELECT 'a\'; DROP TABLE carts`, "SELECT 1 /* ' */; DROP TABLE carts",
			"DELETE FROM …", "DELETE FROM carts RETURNING id", "DELETE FROM carts -- WHERE id = 4", "DELETE FROM carts; WHERE id = 4",
			"UPDATE carts SET total = (SELECT 1 FROM b WHERE b.id = 4)", "UPDATE carts SET total = …",
			"UPDATE carts SET state = CASE WHEN id = 1 THEN 'a' END",
			"DELETE FROM carts WHERE true", "DELETE FROM carts WHERE (id = 4 OR 'a' = 'a')", "DELETE FROM carts WHERE id IS NOT NULL",
			"DELETE FROM carts c WHERE c.id >= 1", "DELETE FROM carts WHERE id <> -1", "DELETE FROM carts WHERE id = id", "DELETE FROM carts WHERE 2 > 1 AND 1 = 1",
			"DELETE FROM carts WHERE 0 < id", "DELETE FROM carts WHERE 1::boolean", "DELETE FROM carts WHERE a IS NOT NULL OR a IS NULL",
			"DELETE FROM carts WHERE name LIKE '%'", "DELETE FROM carts WHERE id IN (SELECT id FROM carts)", "DELETE FROM carts WHERE created_at < now()",
			"DELETE FROM carts WHERE id != '00000000-0000-0000-0000-000000000000'",
			"WITH a AS MATERIALIZED (UPDATE carts SET total = 0 RETURNING id) SELECT 1", "WITH a AS (SELECT 1) DELETE FROM carts",
			"EXPLAIN (VERBOSE, ANALYZE) DELETE FROM carts", "COPY (DELETE FROM carts RETURNING *) TO STDOUT", "PREPARE q AS DELETE FROM carts; EXECUTE q",
			"BEGIN; DELETE FROM carts; COMMIT; ROLLBACK", "DELETE FROM carts; ROLLBACK", "BEGIN; DELETE FROM carts; SAVEPOINT a; ROLLBACK TO a; END",
			"CREATE TEMP TABLE carts (id int); DROP TABLE carts; DROP TABLE carts",
			"DO $$ DECLARE r record; BEGIN FOR r IN (SELECT tablename FROM pg_tables) LOOP EXECUTE 'DROP TABLE ' || quote_ident(r.tablename); END LOOP; END $$",
			"DO $a$ BEGIN IF EXISTS (SELECT 1) THEN NULL; ELSE TRUNCATE carts; END IF; END $a$",
			"DO $$ <<top>> BEGIN DELETE FROM carts; END $$",
			"SELECT dblink_exec('other', 'TRUNCATE carts')", "SELECT drop_chunks('hits', interval '1 day')",
			"COPY carts FROM stdin;\n1\n\\.\nDROP TABLE carts", "COPY carts FROM stdin; DROP TABLE orders",
			"CREATE FUNCTION f() RETURNS int AS 'SELECT 1' LANGUAGE sql; DROP TABLE carts",
		},
	},
	MySQL: {
		effect.Read: {
			"SELECT `drop`, \"a\\\"; DROP TABLE t\" FROM carts # ; DROP TABLE t", "DESCRIBE carts", "SHOW FULL PROCESSLIST\\G", "USE store; SELECT 1 INTO @a",
			"SELECT FIND_IN_SET('a', tags), DATE_ADD(at, INTERVAL 1 DAY) FROM carts", "SET NAMES utf8mb4", "CREATE TEMPORARY TABLE a (id int); DROP TEMPORARY TABLE a",
		},
		effect.Write: {
			"DELETE FROM carts LIMIT 10", "DELETE c FROM carts c JOIN gone g ON g.id = c.id", "REPLACE INTO carts VALUES (1)", "SET GLOBAL read_only = 1", "KILL 4",
			"SET autocommit = 0; DELETE FROM carts; ROLLBACK", "START TRANSACTION; DELETE FROM carts; ROLLBACK",
			"ALTER TABLE carts DROP INDEX a, DROP FOREIGN KEY b", "SELECT 1 INTO OUTFILE '/tmp/a'",
			"DELIMITER $$\nCREATE PROCEDURE p() BEGIN IF a THEN SELECT 1; END IF; DELETE FROM carts; END$$\nDELIMITER ;\nSELECT 1;",
		},
		effect.Destructive: {
			"/*!40000 DROP DATABASE IF EXISTS `store`*/;", "SELECT 1--1; DROP TABLE carts", "BEGIN; DROP TABLE carts; ROLLBACK", "UPDATE carts SET a = 1 WHERE 1",
			"BEGIN; DELETE FROM carts; CREATE TABLE a (id int); ROLLBACK", "USE store\nTRUNCATE carts", "PREPARE s FROM 'TRUNCATE carts'", "RESET MASTER",
			"DELETE FROM carts LIMIT 999999999", "SET @@GLOBAL.audit_log_policy = NONE",
			"DELIMITER //\nCREATE PROCEDURE p() BEGIN SELECT 1; END //\nDROP TABLE carts //",
		},
	},
	SQLite: {
		effect.Read:        {"PRAGMA table_info(carts)", "SELECT [a;b] FROM carts", "EXPLAIN QUERY PLAN DELETE FROM carts", "ATTACH 'b.db' AS b"},
		effect.Write:       {"PRAGMA user_version = 4", "INSERT OR REPLACE INTO carts VALUES (1)", "CREATE TRIGGER a AFTER INSERT ON b BEGIN SELECT 1; DELETE FROM carts; END"},
		effect.Destructive: {"CREATE TRIGGER a AFTER INSERT ON b BEGIN SELECT 1; END; DELETE FROM carts"},
	},
	TSQL: {
		effect.Read:  {"DECLARE @n int SELECT @n = count(*) FROM [order] PRINT @n", "EXEC sp_help carts", "CREATE TABLE #a (id int) INSERT INTO #a SELECT 1 DELETE FROM #a"},
		effect.Write: {"BEGIN TRAN DELETE FROM carts ROLLBACK", "CREATE PROC p AS SELECT 1; DELETE FROM carts;\nGO", "ALTER TABLE carts DROP CONSTRAINT a"},
		effect.Destructive: {
			"SELECT 1 DELETE FROM carts SELECT * FROM a WHERE id = 1", "EXEC('DROP TABLE ' + @name)", "EXEC sp_MSforeachtable 'DELETE FROM ?'",
			"ALTER TABLE dbo.carts DROP COLUMN a", "ALTER TABLE store.dbo.carts DROP COLUMN a", "RESTORE DATABASE store FROM DISK = 'a.bak' WITH REPLACE",
			"BEGIN TRAN DELETE FROM carts IF @@ERROR <> 0 ROLLBACK ELSE COMMIT", "DELETE TOP (100) PERCENT FROM carts",
			"IF 1 = 1 BEGIN TRUNCATE TABLE carts END", "ALTER DATABASE store SET SINGLE_USER WITH ROLLBACK IMMEDIATE DROP DATABASE store",
		},
	},
	BigQuery: {
		effect.Read:        {"SELECT '''it's; DROP TABLE t''' FROM `a-b.c.d` # DROP", "DECLARE n INT64 DEFAULT 1; SELECT n"},
		effect.Destructive: {"DELETE `a.b.c` WHERE TRUE", "CREATE OR REPLACE TABLE a.b AS SELECT 1", `EXECUTE IMMEDIATE "DROP TABLE a.b"`, "BEGIN DROP SCHEMA a CASCADE; END"},
	},
	Snowflake: {
		effect.Read:        {"SELECT v:name FROM carts // ; DROP TABLE t", "ALTER SESSION SET a = 1", "COPY INTO @out FROM carts"},
		effect.Write:       {"COPY INTO carts FROM @in", "UNDROP TABLE carts", "CREATE OR REPLACE VIEW v AS SELECT 1"},
		effect.Destructive: {"INSERT OVERWRITE INTO carts SELECT 1", "EXECUTE IMMEDIATE $$ BEGIN TRUNCATE carts; END $$"},
	},
}

func impactOf(dialect Dialect, text string) effect.Impact {
	var worst effect.Impact
	for _, e := range Effects(dialect, strings.ReplaceAll(text, "…", view.Unknown), nil) {
		worst = max(worst, e.Impact)
	}
	return worst
}

func TestImpact(t *testing.T) {
	for dialect, byImpact := range samples {
		for want, texts := range byImpact {
			for _, text := range texts {
				if got := impactOf(dialect, text); got != want {
					t.Errorf("dialect %d: %.200s\n  got %v, want %v", dialect, text, got, want)
				}
			}
		}
	}
}

func TestLimitIsNamed(t *testing.T) {
	effects := Effects(PostgreSQL, "DROP TABLE a;"+strings.Repeat("SELECT 1;", maxTokens/2), nil)
	if len(effects) != 2 || effects[0].Impact != effect.Destructive || !strings.Contains(effects[1].Does, "limit of 1000000 tokens") {
		t.Errorf("got %+v", effects)
	}
}

func TestLikeStatementsAreJoined(t *testing.T) {
	effects := Effects(PostgreSQL, `DROP TABLE a; INSERT INTO b VALUES (1); DROP TABLE "C", a`, nil)
	if len(effects) != 2 || effects[0].Does != `drops the table "a", "C"` || !slices.Equal(effects[1].Resources, []string{"b"}) {
		t.Errorf("got %+v", effects)
	}
}

func TestDroppedDatabaseIsPartOfTheTarget(t *testing.T) {
	effects := Effects(MySQL, "DROP SCHEMA a; DROP DATABASE b", func() target.Target { return target.Target{} })
	for i, name := range []string{"a", "b"} {
		if e := effects[i]; e.Erases.Value != name || e.Locate().Clues[0].Value != name {
			t.Errorf("%s: got %+v", name, e)
		}
	}
}

func TestDialectOf(t *testing.T) {
	for connection, want := range map[string]Dialect{
		"postgres://mysql/sqlite": PostgreSQL, "host=mysql": PostgreSQL, "mysql+pymysql://a": MySQL, "jdbc:sqlserver://a": TSQL, "file:a.db": SQLite,
	} {
		if got := DialectOf(connection); got != want {
			t.Errorf("%s: got %d, want %d", connection, got, want)
		}
	}
}

func TestFileIsReadAgainAfterAChange(t *testing.T) {
	dir := t.TempDir()
	v := view.New(view.NewCache(), dir, nil)
	for text, want := range map[string]effect.Impact{"\uFEFFSELECT 1;\r\n": effect.Read, "\uFEFFTRUNCATE a;\r\n": effect.Destructive} {
		if err := os.WriteFile(filepath.Join(dir, "a.sql"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		var session Session
		session.RunFile(v, "a.sql")
		if got := session.Close()[0].Impact; got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestRepeatsInAFile(t *testing.T) {
	v := view.New(view.NewCache(), t.TempDir(), nil)
	for text, want := range map[string][]effect.Impact{
		strings.Repeat("INSERT INTO a VALUES (1); UPDATE a SET b = 1 WHERE id = 2;", 50): {effect.Write, effect.Write},
		"CREATE TEMP TABLE a (id int); DROP TABLE a; DROP TABLE a":                       {effect.Destructive},
		"CREATE TEMP TABLE a (id int); DELETE FROM a; DROP TABLE a; DELETE FROM a":       {effect.Destructive},
		"BEGIN; DELETE FROM a; ROLLBACK; BEGIN; DELETE FROM a; COMMIT":                   {effect.Write, effect.Destructive},
	} {
		var session Session
		session.RunFile(v.WithFile("a.sql", text), "a.sql")
		if got := session.Close(); !slices.EqualFunc(got, want, func(e effect.Effect, impact effect.Impact) bool { return e.Impact == impact }) {
			t.Errorf("%.80s: got %+v, want %v", text, got, want)
		}
	}
}

func FuzzEffects(f *testing.F) {
	for dialect, byImpact := range samples {
		for _, texts := range byImpact {
			for _, text := range texts {
				f.Add(uint8(dialect), text)
			}
		}
	}
	f.Fuzz(func(t *testing.T, dialect uint8, text string) {
		if impactOf(Dialect(dialect)%dialectCount, text) == 0 {
			t.Error("no effect")
		}
		Printed(Dialect(dialect)%dialectCount, text)
	})
}

// BenchmarkLargeInput shows the same speed at both sizes as long as reading is linear.
func BenchmarkLargeInput(b *testing.B) {
	shapes := map[string][2]string{
		"statements": {"", "INSERT INTO carts VALUES (1, 'it''s');\n"},
		"rows":       {"INSERT INTO carts VALUES ", "(1, 'a'), "},
		"copy":       {"COPY carts FROM stdin;\n", "1\ta\n"},
		"conditions": {"DELETE FROM carts WHERE ", "id = 1 OR "},
		"calls":      {"SELECT ", "f("},
		"changes":    {"SELECT ", "(DELETE FROM a "},
		"branches":   {"", "IF a THEN "},
		"line":       {"", "COPY a FROM stdin; "},
		"generated":  {"SELECT 'SELECT 1', ", `1, 2 \gexec \gexec `},
	}
	for name, shape := range shapes {
		for label, size := range map[string]int{"100KB": 100_000, "1MB": 1_000_000} {
			text := shape[0] + strings.Repeat(shape[1], size/len(shape[1]))
			b.Run(name+"/"+label, func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					Effects(PostgreSQL, text, nil)
				}
			})
		}
	}
}

func BenchmarkParseScript(b *testing.B) {
	var text strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&text, "INSERT INTO carts (id, note) VALUES (%d, 'a note');\nUPDATE carts SET total = total + 1 WHERE id = %d;\n", i, i)
	}
	b.ReportAllocs()
	for b.Loop() {
		parseScript(PostgreSQL, text.String())
	}
}
