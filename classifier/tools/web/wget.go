package web

import (
	"path"
	"strings"

	"prodgate/classifier/language/request"
	"prodgate/classifier/tool"
)

var wget = &tool.Tool{
	Names: "wget",
	About: "The URL's host.",
	Flags: tool.Flags{Values: `-e --execute -o --output-file -a --append-output -i --input-file -B --base --config -t --tries -n
		--retry-on-http-error -O --output-document --progress -T --timeout --dns-timeout --connect-timeout --read-timeout -w --wait
		--waitretry -Q --quota --bind-address --limit-rate --restrict-file-names --user --password -P --directory-prefix --cut-dirs
		--http-user --http-password --header --compression --proxy-user --proxy-password --referer -U --user-agent --load-cookies
		--save-cookies --post-data --post-file --method --body-data --body-file --secure-protocol --certificate --private-key
		--ca-certificate --ca-directory --ftp-user --ftp-password -l --level -A --accept -R --reject --accept-regex --reject-regex
		-D --domains --exclude-domains -I --include-directories -X --exclude-directories`},
	Judge:    judgeWget,
	Harmless: true,
	Examples: tool.Examples{
		Read:        []string{"wget -qO- https://api.main.corp.example/orders", "wget -nv -X DELETE https://docs.main.corp.example/"},
		NonProd:     []string{"wget -O- --post-data a=1 https://api.trial.corp.example/orders"},
		Write:       []string{"wget --post-file=order.json https://api.main.corp.example/orders"},
		Destructive: []string{"wget --method DELETE http://10.50.0.9:9200/carts"},
	},
}

func judgeWget(c *tool.Call) {
	r := request.Request{Method: c.Value("--method"), Body: c.Value("--post-data", "--body-data"), Headers: c.Values("--header")}
	if file := c.Value("--post-file", "--body-file"); file != "" {
		r.Body = c.Input(file)
	}
	if c.Has("--post-data", "--post-file") {
		r.Method = "POST"
	}
	urls := c.Operands
	if list := c.Value("-i", "--input-file"); list != "" {
		urls = append(strings.Fields(c.Input(list)), urls...)
	}
	for _, r.URL = range urls {
		request.Judge(c.Walk, c.Invocation, r)
		// Under its own name, a download never replaces a file: it gets a number.
		name := path.Join(c.Value("-P", "--directory-prefix"), remoteName(r.URL))
		if _, err := c.View.Lstat(name); err != nil && !c.Has("-O", "--output-document", "--spider") {
			download(c, "", name)
		}
	}
	download(c, "", c.Value("-O", "--output-document"))
}
