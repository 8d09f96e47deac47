package web

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"prodgate/classifier/effect"
	"prodgate/classifier/guard/paid"
	"prodgate/classifier/language/request"
	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

var curl = &tool.Tool{
	Names: "curl",
	About: "The URL's host, or what a tunnel or --resolve puts behind it.",
	Flags: tool.Flags{Values: `--abstract-unix-socket --alt-svc --aws-sigv4 --cacert --capath -E --cert --cert-type --ciphers -K --config
		--connect-timeout --connect-to -C --continue-at -b --cookie -c --cookie-jar --create-file-mode --crlfile --curves -d --data
		--data-ascii --data-binary --data-raw --data-urlencode --delegation --dns-interface --dns-ipv4-addr --dns-ipv6-addr --dns-servers
		--doh-url -D --dump-header --engine --etag-compare --etag-save --expect100-timeout -F --form --form-string --ftp-account
		--ftp-method -P --ftp-port --happy-eyeballs-timeout-ms -H --header --hostpubmd5 --hostpubsha256 --hsts --interface --json
		--keepalive-time --key --key-type --krb --libcurl --limit-rate --local-port --login-options --mail-auth --mail-from --mail-rcpt
		--max-filesize --max-redirs -m --max-time --netrc-file --noproxy --oauth2-bearer -o --output --output-dir --parallel-max --pass
		--pinnedpubkey --preproxy --proto --proto-default --proto-redir -x --proxy --proxy-cacert --proxy-capath --proxy-cert
		--proxy-header --proxy-key --proxy-pass -U --proxy-user --pubkey -Q --quote -r --range --rate -e --referer -X --request
		--request-target --resolve --retry --retry-delay --retry-max-time --service-name --socks4 --socks4a --socks5 --socks5-hostname
		-Y --speed-limit -y --speed-time --stderr -t --telnet-option -z --time-cond --tls-max --tls13-ciphers --trace --trace-ascii
		--unix-socket -T --upload-file --url --url-query -u --user -A --user-agent --variable -w --write-out
		--expand-data --expand-json`},
	Judge:    judgeCurl,
	Harmless: true,
	Examples: tool.Examples{
		Read: []string{
			"curl -fsSL https://api.main.corp.example/orders/7",
			"curl -G -d status=open https://api.main.corp.example/orders",
			"curl -H 'X-Note: -X DELETE' https://api.main.corp.example/orders/7",
			`curl es.main.corp.example:9200/carts/_count --json '{"query": {"term": {"open": true}}}'`,
			`curl https://api.main.corp.example/graphql --json '{"query": "{ mutationLog(note: \"mutation {\") { id } }"}'`,
			"curl 'https://metrics.main.corp.example/query?db=a' --data-urlencode 'q=SELECT * FROM cpu'",
			`curl https://api.main.corp.example/twirp/store.Orders/GetOrder --json '{"id": 7}'`,
			`curl https://api.main.corp.example/rpc -d '{"jsonrpc": "2.0", "method": "tools/list"}'`,
			"curl https://sts.amazonaws.com -d Action=GetCallerIdentity",
			"curl -d grant_type=client_credentials https://id.main.corp.example/oauth/token",
			"curl -X DELETE 'https://kube.main.corp.example/api/v1/namespaces/web?dryRun=All'",
			"curl https://api.anthropic.com/v1/models -H \"x-api-key: $ANTHROPIC_API_KEY\"",
		},
		NonProd: []string{
			"curl -X DELETE localhost:9200/carts",
			"curl -X PUT https://api.trial.corp.example/live/flags",
			"curl -d text=hi https://hooks.elsewhere.example/x",
			"curl -X DELETE --resolve api.main.corp.example:443:127.0.0.1 https://api.main.corp.example/orders/7",
			"curl -X DELETE https://sqladmin.googleapis.com/v1/projects/store-trial/instances/db",
		},
		Write: []string{
			"curl -X DELETE --resolve corp.example:443:127.0.0.1 --resolve api.main.corp.example:80:127.0.0.1 https://api.main.corp.example/a",
			"curl -X DELETE --resolve api.main.corp.example:443:192.0.2.7 https://api.main.corp.example/orders/7",
			"curl -X DELETE https://api.main.corp.example/collections/7",
			"curl -X DELETE es.main.corp.example/tmp_reindex",
			"ssh -fND 7001 gateway; curl -x socks5h://localhost:7001 -d a=1 http://inner/jobs",
			"HTTPS_PROXY=gateway.main.corp.example:3128 curl -d a=1 https://inner/jobs",
			"curl -sXPATCH https://api.main.corp.example/orders/7",
			`curl -X DELETE "https://api.main.corp.example$(pick)"`,
			"curl -T report.csv https://files.main.corp.example/",
			"curl -Q 'rm report.csv' sftp://files.main.corp.example/",
			"curl --variable id=7 --expand-data 'id={{id}}' https://api.main.corp.example/refunds",
			"curl https://api.trial.corp.example/a --next -F a=1 https://api.main.corp.example/a",
			"echo 'url = \"https://api.main.corp.example/a\"' | curl -K - -d a=1",
			"curl -X DELETE es.main.corp.example:9200/carts/_doc/7",
			`curl https://api.main.corp.example/graphql -d '{"query": "query A { a } mutation B { refund(id: 7) { ok } }"}'`,
			"curl -X DELETE https://kube.main.corp.example/api/v1/namespaces/web/pods/web-1",
			"curl -X \"$(pick)\" https://api.main.corp.example/orders/7",
			"curl https://api.stripe.com/v1/refunds -u sk_live_a: -d charge=7",
		},
		Destructive: []string{
			"curl -X DELETE 'https://es.main.corp.example/carts-*'",
			`curl 10.50.0.9:9200/carts/_delete_by_query --json '{"query": {"match_all": {}}}'`,
			"curl -X DELETE https://kube.main.corp.example/api/v1/namespaces/web/persistentvolumeclaims/data",
			`curl https://api.supabase.com/v1/projects/store-main/database/query --json '{"query": "drop table carts"}'`,
			"curl -X DELETE vectors.main.corp.example:6333/collections/docs",
			"curl -X DELETE mq.main.corp.example:15672/api/queues/%2F/mail/contents",
			"curl -X DELETE 'consul.main.corp.example:8500/v1/kv/store?recurse'",
			"echo 'DROP TABLE events' | curl 10.50.0.9:8123 --data-binary @-",
			"curl -X DELETE https://api.machines.dev/v1/apps/store-main/volumes/vol_1",
		},
		Unknown: []string{
			"curl 'https://ec2.amazonaws.com/?Action=StopInstances&InstanceId.1=i-1'",
			"curl -X DELETE https://gitlab.com/api/v4/projects/7",
			"curl -X POST https://api.digitalocean.com/v2/droplets/7/actions -d type=reboot",
			`curl https://backboard.railway.com/graphql/v2 -d '{"query": "mutation { volumeDelete(volumeId: 7) }"}'`,
		},
		Ask: []string{
			"curl https://api.anthropic.com/v1/messages -d @ask.json",
			"curl -v https://api.anthropic.com/v1/models -H \"x-api-key: $ANTHROPIC_API_KEY\"",
		},
	},
}

var curlData = strings.Fields("-d --data --data-ascii --data-binary --data-raw --data-urlencode --json --expand-data --expand-json")

func judgeCurl(c *tool.Call) {
	args := c.Args[1:]
	for _, file := range c.Values("-K", "--config") {
		args = append(curlConfig(c.Input(file)), args...)
	}
	args = append(curlDefaults(c), args...)
	for len(args) > 0 {
		end := slices.IndexFunc(args, func(arg string) bool { return arg == "--next" || arg == "-:" })
		if end < 0 {
			end = len(args)
		}
		c.Parse(args[:end])
		judgeTransfer(c)
		args = args[min(end+1, len(args)):]
	}
}

// curlDefaults returns the arguments in the user's .curlrc, which only a first argument can turn off.
func curlDefaults(c *tool.Call) []string {
	if len(c.Args) > 1 && (strings.HasPrefix(c.Args[1], "-q") || c.Args[1] == "--disable") {
		return nil
	}
	for _, place := range [][2]string{
		{c.View.Getenv("CURL_HOME"), ".curlrc"}, {c.View.Getenv("XDG_CONFIG_HOME"), "curlrc"}, {c.View.Home(), ".curlrc"},
		{c.View.Home(), ".config/curlrc"},
	} {
		if file := place[0] + "/" + place[1]; place[0] != "" && c.View.IsFile(file) {
			return curlConfig(c.Input(file))
		}
	}
	return nil
}

// curlConfig returns the arguments that a configuration file stands for.
func curlConfig(text string) []string {
	var args []string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' || line == view.Unknown {
			continue
		}
		end := strings.IndexAny(line+" ", " \t=:")
		name, value := line[:end], strings.TrimLeft(line[end:], " \t=:")
		if !strings.HasPrefix(name, "-") {
			name = "--" + name
		}
		args = append(args, name)
		if value != "" {
			unquoted, _ := strconv.Unquote(value)
			args = append(args, cmp.Or(unquoted, value))
		}
	}
	return args
}

func judgeTransfer(c *tool.Call) {
	r := request.Request{Method: curlMethod(c), Body: curlBody(c), Headers: c.Values("-H", "--header")}
	r.Proxy = c.Value("-x", "--proxy", "--socks4", "--socks4a", "--socks5", "--socks5-hostname")
	if user := c.Value("-u", "--user", "--oauth2-bearer"); user != "" {
		r.Headers = append(r.Headers, "Authorization: "+user)
	}
	outputs, dir := c.Values("-o", "--output"), c.Value("--output-dir")
	for i, url := range append(c.Values("--url"), c.Operands...) {
		r.URL, r.Address, r.Times = url, curlAddress(c, url), 0
		if !c.On("-g", "--globoff") {
			r.Times = globCount(url)
		}
		request.Judge(c.Walk, c.Invocation, r)
		if i < len(outputs) {
			download(c, dir, outputs[i])
		} else if c.On("-O", "--remote-name", "--remote-name-all") {
			download(c, dir, remoteName(url))
		}
	}
	if c.On("-v", "--verbose") {
		paid.CheckPrinting(c.Walk, c.Invocation)
	}
}

func curlMethod(c *tool.Call) string {
	switch {
	case c.Has("-X", "--request"):
		return c.Value("-X", "--request")
	case c.On("-I", "--head"):
		return "HEAD"
	case c.Has("-T", "--upload-file", "-Q", "--quote"): // the last two send a command to a file server
		return "PUT"
	case !c.On("-G", "--get") && (c.Has(curlData...) || c.Has("-F", "--form", "--form-string")):
		return "POST"
	}
	return "GET"
}

func curlBody(c *tool.Call) string {
	var parts []string
	for _, option := range c.Options {
		if file, isFile := strings.CutPrefix(option.Value, "@"); slices.Contains(curlData, option.Name) {
			if isFile && option.Name != "--data-raw" {
				option.Value = c.Input(file)
			}
			parts = append(parts, option.Value)
		}
	}
	return strings.Join(parts, "&")
}

func socketPath(c *tool.Call) string {
	if socket := c.Value("--unix-socket"); socket != "" {
		return c.View.Abs(socket)
	}
	return ""
}

// curlAddress returns what is dialled in place of the URL's host, or "".
func curlAddress(c *tool.Call, url string) string {
	if socket := socketPath(c); socket != "" {
		return socket
	}
	host, port := request.Host(url), request.Port(url)
	// The rules are HOST:PORT:HOST:PORT, where any part may be empty, and HOST:PORT:ADDRESS,….
	for _, rule := range slices.Concat(c.Values("--connect-to"), c.Values("--resolve")) {
		fields := strings.SplitN(strings.ToLower(strings.TrimPrefix(rule, "+")), ":", 3)
		if len(fields) < 3 || !slices.Contains([]string{host, "*", ""}, fields[0]) || fields[1] != port && fields[1] != "" {
			continue
		}
		address, _, _ := strings.Cut(strings.TrimSuffix(fields[2], ":"), ",")
		if strings.HasPrefix(address, ":") {
			return host + address
		}
		return address
	}
	return ""
}

// globCount returns how many URLs curl makes of one with {a,b} or [1-9] in it.
func globCount(url string) int {
	count := 1
	for {
		start := strings.IndexAny(url, "{[")
		length := strings.IndexAny(url[start+1:], "}]")
		if start < 0 || length < 0 {
			return count
		}
		inside := url[start+1:][:length]
		choices := strings.Count(inside, ",") + 1
		if from, to, isRange := strings.Cut(inside, "-"); isRange && url[start] == '[' {
			first, _ := strconv.Atoi(from)
			last, err := strconv.Atoi(to)
			if choices = min(last-first+1, effect.Unbounded); err != nil { // letters, or a step
				choices = effect.Unbounded
			}
		}
		count, url = effect.Multiply(count, choices), url[start+1+length:]
	}
}
