package web

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"prodgate/classifier/guard/paid"
	"prodgate/classifier/language/request"
	"prodgate/classifier/tool"
	"prodgate/envdetect/view"
)

var httpie = &tool.Tool{
	Names: "http https xh xhs",
	About: "The URL's host; a URL that begins with a colon is localhost.",
	Flags: tool.Flags{Values: `--raw --boundary --pretty -s --style --format-options --response-charset --response-mime -p --print -P
		--history-print -o --output --session --session-read-only -a --auth -A --auth-type --proxy --max-redirects --max-headers
		--timeout --verify --ssl --ciphers --cert --cert-key --cert-key-pass --default-scheme --http-version --resolve --interface
		--unix-socket --generate`},
	Judge:    judgeHTTPie,
	Harmless: true,
	Examples: tool.Examples{
		Read: []string{
			"http api.main.corp.example/orders status==open Accept:text/plain",
			"xh api.main.corp.example/graphql query='{ orders { id } }'",
		},
		NonProd:     []string{"http DELETE :9200/carts"},
		Write:       []string{"https api.main.corp.example/orders count:=2", "echo {} | xh api.main.corp.example/orders"},
		Destructive: []string{"xh delete es.main.corp.example/carts"},
		Ask:         []string{`http -v api.openai.com/v1/models "Authorization:Bearer $OPENAI_API_KEY"`},
		Allow:       []string{"http --offline DELETE api.main.corp.example/orders/7"},
	},
}

var methods = []string{"GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE", "PURGE", view.Unknown}

func judgeHTTPie(c *tool.Call) {
	operands := c.Operands
	if len(operands) == 0 || c.On("--offline", "--curl") {
		return
	}
	r := request.Request{Body: c.Value("--raw"), Address: socketPath(c)}
	if len(operands) > 1 && slices.Contains(methods, strings.ToUpper(operands[0])) {
		r.Method, operands = operands[0], operands[1:]
	}
	r.URL = strings.TrimPrefix(operands[0], "://")
	if strings.HasPrefix(r.URL, ":") {
		r.URL = "localhost" + strings.Replace(r.URL, ":/", "/", 1)
	}
	if strings.HasSuffix(c.Name, "s") && !strings.Contains(r.URL, "://") {
		r.URL = "https://" + r.URL
	}
	fields, headers := requestItems(c, operands[1:])
	r.Headers = append(headers, "Authorization: "+c.Value("-a", "--auth"))
	if len(fields) > 0 {
		body, _ := json.Marshal(fields) // strings and valid JSON cannot fail
		r.Body = string(body)
	} else if c.HasStdin && !c.On("-I", "--ignore-stdin") {
		r.Body = cmp.Or(r.Body, c.Stdin)
	}
	if r.Method == "" && (r.Body != "" || c.On("--multipart") && strings.HasPrefix(c.Name, "xh")) {
		r.Method = "POST"
	}
	request.Judge(c.Walk, c.Invocation, r)
	download(c, "", c.Value("-o", "--output"))
	if c.On("-v", "--verbose") || strings.Contains(c.Value("-p", "--print"), "H") { // these show the request's headers
		paid.CheckPrinting(c.Walk, c.Invocation)
	}
}

// requestItems tells the body's fields from the headers by their separators.
func requestItems(c *tool.Call, items []string) (fields map[string]any, headers []string) {
	fields = map[string]any{}
	for _, item := range items {
		at := strings.IndexAny(item+":", ":=@")
		switch name, rest := item[:at], item[at:]; {
		case strings.HasPrefix(rest, "=="):
		case strings.HasPrefix(rest, ":=") && json.Valid([]byte(rest[2:])):
			fields[name] = json.RawMessage(rest[2:])
		case strings.HasPrefix(rest, "=@"):
			fields[name] = c.Input(rest[2:])
		case strings.HasPrefix(rest, "=") || strings.HasPrefix(rest, "@") || strings.HasPrefix(rest, ":="):
			fields[name] = rest[1:]
		default:
			headers = append(headers, item)
		}
	}
	return fields, headers
}
