package framework

import (
	"cmp"
	"strings"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/dotenv"
	"prodgate/envdetect/reach"
)

const (
	pythonServers lexicon.Set = "uvicorn gunicorn hypercorn daphne granian waitress-serve uwsgi dramatiq huey_consumer arq pserve pshell"
	rubyServers   lexicon.Set = "sidekiq puma unicorn rackup shoryuken good_job"
	// siteBuilders serve only when they are told to.
	siteBuilders lexicon.Set = "next nuxt nuxi astro"
)

// servers are the programs that do nothing but run an application. One that is told to by a verb needs no declaration.
var servers = &tool.Tool{
	Names: string(pythonServers + " " + rubyServers + " ts-node-dev tsnd node-dev " + siteBuilders + " air"),
	About: "runs an application, which reaches what the project's configuration names",
	Flags: tool.Flags{Values: "-e --environment --env-file", Help: "-h"},
	Judge: func(c *tool.Call) {
		c.View = dotenv.Load(c.View, c.Values("--env-file")...)
		s, verb := setup{run: reach.Run{Language: reach.Node, Arguments: c.Args[1:]}}, cmp.Or(c.Operand(0), "dev")
		switch name := strings.TrimRight(c.Name, "0123456789.-_"); {
		case verb == "init", siteBuilders.Has(name) && !lexicon.Set("dev start preview").Has(verb):
			return
		case siteBuilders.Has(name) && verb == "start":
			s.run.Stage.Value = "production"
		case rubyServers.Has(name):
			s.run.Language, s.stage = reach.Ruby, c.Setting("-e", "--environment", "$RAILS_ENV")
		case pythonServers.Has(name):
			s.run.Language = reach.Python
		case name == "air":
			s.run.Language = reach.Go
		}
		s.judge(c, "the application")
	},
	Examples: tool.Examples{
		Allow: []string{"uvicorn store:app --reload", "cp .env.main .env; air init"},
		Write: []string{
			"cp .env.main .env; gunicorn store:app", "cp .env.main .env; gunicorn3 store:app",
			"uvicorn store:app --env-file .env.main", "sidekiq -e production",
		},
	},
}
