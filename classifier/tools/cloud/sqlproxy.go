package cloud

import (
	"cmp"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"prodgate/classifier/tool"
	"prodgate/classifier/tools/provider"
	"prodgate/envdetect/target"
	"prodgate/envdetect/view"
)

var cloudSQLProxy = &tool.Tool{
	Names: "cloud-sql-proxy cloud_sql_proxy alloydb-auth-proxy",
	About: "Opens a local port, or a socket, to the project in each instance's connection name.",
	Flags: tool.Flags{SingleDash: true, Values: `-p -port -a -address -u -unix-socket -instances -dir -c -credentials-file
		-credential_file -t -token -impersonate-service-account -quota-project -http-port -http-address -admin-port -max-connections`},
	Judge: func(c *tool.Call) {
		instances := slices.Concat(c.Operands, strings.Split(c.Value("-instances"), ","),
			[]string{c.View.Getenv("CSQL_PROXY_INSTANCE_CONNECTION_NAME")})
		instances = slices.DeleteFunc(instances, func(instance string) bool { return instance == "" })
		for i, instance := range instances {
			name, ports := proxyPorts(c, instance, i, len(instances))
			for _, port := range ports {
				provider.Tunnel(c, port, func() target.Target { return sqlInstance(name) })
			}
		}
	},
	Examples: tool.Examples{
		NonProd: []string{"cloud-sql-proxy -p 7000 store-main:eu:a store-trial:eu:b & psql -h localhost -p 7001 -c 'TRUNCATE carts'"},
		Destructive: []string{
			"cloud-sql-proxy store-main:eu:carts & psql -h 127.0.0.1 -c 'TRUNCATE carts'",
			"cloud-sql-proxy 'store-main:eu:carts?port=7432' & psql -h localhost -p 7432 -c 'TRUNCATE carts'",
			"cloud_sql_proxy -instances=store-main:eu:carts=tcp:7432 & psql -h localhost -p 7432 -c 'TRUNCATE carts'",
		},
	},
}

// proxyPorts returns the name of the index-th of count instances, and where it may be served.
func proxyPorts(c *tool.Call, instance string, index, count int) (name string, ports []string) {
	if name, address, legacy := strings.Cut(instance, "=tcp:"); legacy {
		return name, []string{address[strings.LastIndexByte(address, ':')+1:]}
	}
	name, query, _ := strings.Cut(instance, "?")
	own, _ := url.ParseQuery(query)
	if dir := cmp.Or(own.Get("unix-socket"), c.Setting("-u", "-unix-socket", "-dir").Value); dir != "" {
		return name, []string{c.View.Abs(filepath.Join(dir, name))}
	}
	if own.Has("port") {
		return name, []string{own.Get("port")}
	}
	given := c.Setting("-p", "-port", "$CSQL_PROXY_PORT").Value
	if first, err := strconv.Atoi(given); err == nil {
		return name, []string{strconv.Itoa(first + index)}
	}
	if given != "" || count > 1 {
		return name, []string{view.Unknown}
	}
	return name, []string{"5432", "3306", "1433"} // the engine decides
}

// sqlInstance reads project:region:instance, or AlloyDB's projects/P/…/instances/I.
func sqlInstance(name string) target.Target {
	parts := strings.FieldsFunc(strings.TrimPrefix(name, "projects/"), func(r rune) bool { return r == ':' || r == '/' })
	if len(parts) == 0 {
		return target.Target{}
	}
	const source = "behind the Cloud SQL proxy"
	t := target.Of(target.GCPProject, parts[0], source).With(target.Resource, parts[len(parts)-1], source)
	t.Label = name
	return t
}
