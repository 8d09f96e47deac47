# yaml-language-server: $schema=map.schema.json
#
# A map with every key. Save yours as .prodgate.yaml in a private repository,
# or let `prodgate init` draft it.
version: 1

environments:
  production:
    production: true
    aws_accounts: ["123456789012"]
    aws_profiles: [break-glass]
    gcp_projects: [tidal-main]
    azure_subscriptions: ["3f2504e0-4f89-41d3-9a0c-0305e82c3301"]
    kube_contexts: [tidal-eu] # and every other context of the same API server
    kube_namespaces: [billing]
    hosts: ["*.eu.tidal.example", pay.tidal.example]
    networks: [10.64.0.0/14]
    databases: [tidal]
    terraform_workspaces: [eu]
    terraform_backends: ["s3://tidal-state/eu/*"]
    resource_prefixes: [tidal-eu-]
    git_branches: [stable]
    git_tags: ["v[0-9]*"]
    workflows: [promote.yml]
    apps: [tidal-web]
    secrets: ask # printing one asks
    advice: Ship through the pipeline, or ask in the platform channel.
    routine: [kubectl rollout restart] # only in your own map or the machine's
    withhold: true # code that is not read gets no credentials

  staging:
    aws_accounts: ["210987654321"]
    hosts: ["*.rehearsal.tidal.example"]
    destructive: ask # others share it

  demo:
    apps: [tidal-demo]
    write: ask

  laptop: # these may be dropped without a question
    databases: [tidal_dev]
    volumes: [tidal_cache]

protected: ["tidal-eu-ledger*"]

tools:
  tidectl:
    environment_flag: [--env, -e]
    environment_variable: TIDE_ENV
    default_environment: staging
    value_flags: [--config]
    dry_run: --plan
    read: [status, "user list"]
    write: [restart, user]
    destructive: ["user purge", "restart --wipe"]
  reindex:
    target:
      hosts: [--server, $SEARCH_URL]
    write: "*"
  rotate-keys.sh:
    uses: aws
    wraps: false # true if it runs the command among its arguments
    write: "*"

paid_apis: [geocoder.example]

# include: [~/src/platform/prodgate.yaml]

mode: enforce
allow: [./bin/seed] # counts only with mode: allowlist
log: brief # full keeps the whole text of the commands that pass
guards:
  local_files: on
  paid_apis: on
