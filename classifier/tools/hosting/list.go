// Package hosting declares the platforms that host applications and databases.
package hosting

import "prodgate/classifier/tool"

// Tools lists the family's declarations.
var Tools = []*tool.Tool{
	vercel, netlify, fly, heroku, railway, render, supabase, firebase, neonctl, pscale, turso, kamal, capistrano, stripe, convex, eas,
	cloudFoundry, drush, doppler, infisical, hasura,
}
