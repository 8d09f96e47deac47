// Package framework declares migration tools, consoles and test runners, whose
// target is the application's own database setting.
package framework

import "prodgate/classifier/tool"

// Tools lists the family's declarations.
var Tools = []*tool.Tool{
	prisma, drizzle, knex, sequelize, typeorm, rails, django, alembic, flask, celery, artisan, sail, symfony, symfonyCLI, wp, mix,
	flyway, liquibase, goose, migrate, dbmate, sqlx, atlas, dotnet, sqitch, migrators,
	pytest, tox, jest, coverageTools, rspec, phpunit, golang, goTestRunners, cargo, maven, gradle, sbt, java, iex, servers,
}
