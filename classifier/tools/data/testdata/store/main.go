// Store prints the address of the PostgreSQL server that its layers of configuration lead to.
package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"os"

	"github.com/jackc/pgx/v5"
	"go.yaml.in/yaml/v3"
	"gopkg.in/ini.v1"
)

func main() {
	var settings struct{ Database struct{ Host string } }
	for _, name := range []string{"default", cmp.Or(os.Getenv("APP_ENV"), "development"), "local"} {
		text, _ := os.ReadFile("config/" + name + ".yaml")
		check(yaml.Unmarshal(text, &settings))
	}
	file, err := ini.LooseLoad(".env")
	check(err)
	url := cmp.Or(os.Getenv("STORE_PRIMARY"), file.Section("").Key("STORE_PRIMARY").String(), "postgres://one@"+settings.Database.Host+"/one")
	connection, err := pgx.Connect(context.Background(), url)
	check(err)
	var address string
	check(connection.QueryRow(context.Background(), "SELECT host(inet_server_addr())").Scan(&address))
	fmt.Println(address)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
