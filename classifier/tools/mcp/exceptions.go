package mcp

import (
	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
)

// exceptions are the tools whose names mislead, by a word of their server's name or configuration.
var exceptions = []struct {
	product                 string
	reads, writes, destroys lexicon.Set
}{
	// Neon prepares on a temporary branch.
	{product: "neon", reads: "prepare_database_migration prepare_query_tuning", destroys: "reset_from_parent"},
	{product: "supabase", reads: "confirm_cost generate_typescript_types"},
	{product: "railway", reads: "link_environment link_service", writes: "generate_domain", destroys: "remove_service"},
	{product: "heroku", reads: "pg_backups pg_credentials pg_locks pg_maintenance pg_outliers pipelines"},
	{product: "mongo", reads: "atlas_local_connect_deployment", writes: "atlas_streams_build"},
	{product: "redis", reads: "subscribe psubscribe unsubscribe", writes: "xgroup_destroy"},
	{product: "terraform", writes: "delete_workspace_safely delete_project"},
	{product: "postgres", reads: "analyze_query_indexes"},
}

// exception returns the impact of a tool that its name would get wrong, or 0.
func (c *call) exception() effect.Impact {
	name := snakeCase(c.tool)
	// Without applyChanges Neon only discards its temporary branch. That is the default for tuning alone.
	if applies, given := c.arguments["apply_changes"]; given && !applies.Bool() || !given && name == "complete_query_tuning" {
		return effect.Read
	}
	for _, server := range exceptions {
		for impact, names := range [...]lexicon.Set{effect.Read: server.reads, effect.Write: server.writes, effect.Destructive: server.destroys} {
			if names.Has(name) && c.speaks(server.product) {
				return effect.Impact(impact)
			}
		}
	}
	return 0
}

// analyzes reports whether explaining a statement also runs it, as Neon's tool does unless told otherwise.
func (c *call) analyzes() bool {
	analyze, given := c.arguments["analyze"]
	return analyze.Bool() || !given && c.speaks("neon")
}
