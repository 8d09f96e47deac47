package framework

import (
	"cmp"

	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect"
	"prodgate/envdetect/dotenv"
	"prodgate/envdetect/reach"
)

var serversByLanguage = []struct {
	language reach.Language
	names    lexicon.Set
}{
	{reach.Python, pythonServers}, {reach.Ruby, rubyServers}, {reach.Node, nodeServers}, {reach.Go, "air"},
}

const (
	pythonServers = "uvicorn gunicorn hypercorn daphne granian waitress-serve uwsgi dramatiq huey_consumer arq pserve pshell"
	rubyServers   = "sidekiq puma unicorn rackup shoryuken good_job"
	nodeServers   = "ts-node-dev tsnd node-dev " + siteBuilders
	// siteBuilders serve only when they are told to.
	siteBuilders = "next nuxt nuxi astro"
)

// servers are the programs that do nothing but run an application. One that is told to by a verb needs no declaration.
var servers = &tool.Tool{
	Names: pythonServers + " " + rubyServers + " " + nodeServers + " air",
	About: "runs an application, which reaches what the project's configuration names",
	Flags: tool.Flags{Values: "-e --environment --env-file", Help: "-h"},
	Judge: func(c *tool.Call) {
		c.View = dotenv.Load(c.View, c.Values("--env-file")...)
		for _, family := range serversByLanguage {
			if !family.names.Has(c.Name) || c.Operand(0) == "init" {
				continue
			}
			s := setup{run: reach.Run{Language: family.language, Arguments: c.Args[1:]}}
			if family.language == reach.Ruby {
				s.stage = c.Setting("-e", "--environment", "$RAILS_ENV")
			}
			if lexicon.Set(siteBuilders).Has(c.Name) {
				if !lexicon.Set("dev start preview").Has(cmp.Or(c.Operand(0), "dev")) {
					return
				}
				if c.Operand(0) == "start" {
					s.run.Stage = envdetect.Setting{Value: "production"}
				}
			}
			s.judge(c, "the application")
		}
	},
	Examples: tool.Examples{
		Allow: []string{"uvicorn store:app --reload", "cp .env.main .env; air init"},
		Write: []string{"cp .env.main .env; gunicorn store:app", "uvicorn store:app --env-file .env.main", "sidekiq -e production"},
	},
}
