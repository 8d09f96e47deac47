package web

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"prodgate/classifier/guard/local"
	"prodgate/classifier/language/request"
	"prodgate/classifier/lexicon"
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
		Write:       []string{"wget --post-file=order.json https://api.main.corp.example/orders", "ssh app1 wget -r https://docs.example/"},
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
		// Under its own name, a download replaces a file only if it mirrors or goes by time. Otherwise it gets a number.
		dir, mirrors := c.Value("-P", "--directory-prefix"), c.Has("-r", "--recursive", "-m", "--mirror", "-p", "--page-requisites")
		name := path.Join(dir, remoteName(r.URL))
		switch _, err := c.View.Lstat(name); {
		case c.Has("-O", "--output-document", "--spider"):
		case mirrors:
			local.Of(c).Fill(mirrorFolder(c, dir, r.URL), "")
		case err != nil || c.Has("-N", "--timestamping"):
			download(c, "", name)
		}
	}
	download(c, "", c.Value("-O", "--output-document"))
}

// mirrorFolder returns where a recursive download lands: in a folder named after the host, unless -nH or -nd says otherwise.
func mirrorFolder(c *tool.Call, dir, address string) string {
	parsed, err := url.Parse(address)
	flat := slices.ContainsFunc(c.Args, lexicon.Set("-nH -nd --no-host-directories --no-directories").Has)
	if err != nil || flat {
		return dir
	}
	return path.Join(dir, parsed.Host)
}
