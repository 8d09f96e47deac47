package database

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"pgregory.net/rapid"

	"prodgate/envdetect"
	"prodgate/envdetect/envmap"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

// newScene makes a home folder with files, each given as a name and its text.
func newScene(t testing.TB, files ...string) envdetect.Scene {
	t.Helper()
	home := t.TempDir()
	for file := range slices.Chunk(files, 2) {
		if err := os.WriteFile(filepath.Join(home, file[0]), []byte(file[1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return envdetect.Scene{
		View:    view.New(view.NewCache(), home, []string{"HOME=" + home, "PGSYSCONFDIR=" + home}),
		Map:     &envmap.Map{},
		Request: &envdetect.Request{Listener: func(string) *envdetect.Spot { return nil }},
	}
}

func labels(t target.Target) string {
	all := t.Label
	for _, other := range t.Also {
		all += " " + other.Label
	}
	return all
}

var connectionStrings = map[string]string{
	"postgres://app:hunter2@db.example/store":                              "db.example/store",
	"postgresql+psycopg://app:hunter2/#?@x@DB.example:5433/store?a=b":      "db.example/store",
	"postgres://a.example,b.example:5433/store":                            "a.example/store b.example/store",
	"postgres://a.example/x?host=b.example&dbname=y&password=hunter2@x":    "b.example/y",
	"postgres://[::1]/store":                                               "::1:5432/store",
	"postgres://%2Frun%2Fpostgresql/store":                                 "a local socket/store",
	"postgres://app:hunter2@/store?host=/cloudsql/corp:eu:main":            "corp:eu:main/store",
	"password='hunter2 host=no' host = db.example dbname=store":            "db.example/store",
	"host=localhost hostaddr=10.0.0.1 user=app":                            "10.0.0.1/app",
	"jdbc:postgresql://db.example:5432/store?password=hunter2":             "db.example/store",
	"jdbc:sqlserver://db.example:1433;databaseName=store;password=hunter2": "db.example/store",
	"sqlserver://app:hunter2@db.example?database=store":                    "db.example/store",
	"Server=tcp:localhost,14330;Initial Catalog=store;Password=hunter2":    "localhost:14330/store",
	"Host=localhost;Database=store;Password=hunter2":                       "localhost:5432/store",
	"mysql:host=localhost;dbname=store":                                    "localhost:3306/store",
	"mysql2://app:hunter2@127.0.0.1/store":                                 "127.0.0.1:3306/store",
	"app:hunter2@tcp(db.example:3306)/store?tls=true":                      "db.example/store",
	"rediss://:hunter2@localhost/2":                                        "localhost:6379",
	"mongodb+srv://app:hunter2@db.example/store?w=1":                       "db.example/store",
	"amqp://app:hunter2@localhost/":                                        "localhost:5672",
	"sqlite:///data/store.db":                                              "data/store.db",
	"sqlite:////data/store.db":                                             "/data/store.db",
	"file:./dev.db?mode=rw":                                                "./dev.db",
	"Data Source=store.db":                                                 "store.db",
	"redis://localhost:hunter2":                                            "localhost:" + view.Unknown,
	"hunter2":                                                              view.Unknown,
}

func TestTarget(t *testing.T) {
	scene := newScene(t)
	for text, want := range connectionStrings {
		got := Target(scene, text, "URL")
		if labels(got) != want {
			t.Errorf("%s: got %q, want %q", text, labels(got), want)
		}
		if strings.Contains(fmt.Sprint(got), "hunter2") {
			t.Errorf("%s: the password is in %v", text, got)
		}
	}
}

func TestTunnelOnTheDefaultPortIsSeen(t *testing.T) {
	scene := newScene(t)
	scene.View = envdetect.WithTunnel(scene.View, "3306", func() target.Target { return target.Of(target.Host, "far.example", "") })
	if got := Target(scene, "mysql://127.0.0.1/store", "").Label; got != "127.0.0.1:3306 → far.example/store" {
		t.Errorf("got %q", got)
	}
}

func TestOwnVariablesAreNoEvidence(t *testing.T) {
	t.Setenv("PGHOST", "daemon.example")
	t.Setenv("PGDATABASE", "daemon")
	if got := Target(newScene(t), "user=app", "").Label; got != "a local socket/app" {
		t.Errorf("got %q", got)
	}
}

func TestURLsAgreeWithPgconn(t *testing.T) {
	v := newScene(t).View
	address := rapid.Custom(func(t *rapid.T) string {
		return rapid.SampledFrom([]string{"a.example", "b.example", "10.0.0.1", "[::1]"}).Draw(t, "host") + ":" + strconv.Itoa(rapid.IntRange(1, 65535).Draw(t, "port"))
	})
	urls := rapid.Custom(func(t *rapid.T) string {
		return "postgres://" + rapid.SampledFrom([]string{"", "app@", "app:p%40ss@", "app:p:s@"}).Draw(t, "user") +
			strings.Join(rapid.SliceOfN(address, 1, 3).Draw(t, "hosts"), ",") + "/" + rapid.SampledFrom([]string{"store", "a%20b"}).Draw(t, "name") +
			"?sslmode=disable" + rapid.SampledFrom([]string{"", "&dbname=other", "&host=c.example&port=7", "&user=a%40b"}).Draw(t, "query")
	})
	for seed := range 300 {
		url := urls.Example(seed)
		config, err := pgconn.ParseConfig(url)
		if err != nil {
			t.Fatal(err)
		}
		want := []Server{{config.Host, strconv.Itoa(int(config.Port))}}
		for _, fallback := range config.Fallbacks {
			want = append(want, Server{fallback.Host, strconv.Itoa(int(fallback.Port))})
		}
		if got := Resolve(v, envdetect.Setting{Value: url}); !slices.Equal(got.Servers, want) || got.Name != config.Database {
			t.Errorf("%s: got %v, want %v and %s", url, got, want, config.Database)
		}
	}
}

func TestApplication(t *testing.T) {
	scene := newScene(t, ".env", "DB_HOST=parts.example\nDB_NAME=store\n", ".env.url", "HOST=url.example\nDATABASE_URL=postgres://${HOST}/store\n")
	for files, want := range map[string]string{".env": "parts.example DB_HOST in .env:1", ".env .env.url": "url.example DATABASE_URL in .env.url:2"} {
		if got, ok := Application(scene, strings.Fields(files)...); !ok || got.Clues[0].Value+" "+got.Clues[0].Source != want {
			t.Errorf("%s: got %v, want %s", files, got, want)
		}
	}
	if got, ok := Application(scene); ok {
		t.Errorf("with no file: got %v", got)
	}
}

func TestKnownHosts(t *testing.T) {
	scene := newScene(t,
		".env", "DATABASE_URL=postgres://localhost/store\nSITE=https://www.example\nREDIS_HOST=Cache.example\n",
		".env.example", "DATABASE_URL=postgres://sample.example/store\n",
		".env.main", "QUEUE=amqps://app:hunter2@queue.example\n",
		".pg_service.conf", "[reports]\nhost=reports.example\n")
	var got []string
	for _, clue := range KnownHosts(scene.View) {
		got = append(got, clue.Value)
	}
	if want := []string{"cache.example", "queue.example", "reports.example"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func FuzzTarget(f *testing.F) {
	for text := range connectionStrings {
		f.Add(text)
	}
	f.Add("[client]\nhost=a\n!include b\n")
	scene := newScene(f)
	f.Fuzz(func(t *testing.T, text string) {
		if got := Target(scene, text, ""); got.Label == "" && got.Doubt == "" && got.Local != "" {
			t.Errorf("%q is local for no reason", text)
		}
		v := scene.View.WithFile(".my.cnf", text).WithFile(".mylogin.cnf", text).WithFile(".pg_service.conf", text)
		MySQL(v, "mysql", nil)
		Resolve(v, envdetect.Setting{Value: "service=a"})
	})
}
