package release_test

import (
	"testing"

	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

func TestPublicRegistriesAreProduction(t *testing.T) {
	m := testbed.New(t)
	m.Write("package.json", `{"name": "@store/kit"}`)
	m.Write("kit.gemspec", "")
	m.Expect(effect.Ask,
		"npm publish --tag next", "pnpm -r publish", "yarn npm publish", "npx changeset publish", "npm unpublish @store/kit@1.0.0", "npx release-it minor",
		"npm publish --registry https://registry.npmjs.org/", "npm publish --registry $(pick)", "npm publish --dry-run=false",
		"python3 -m twine upload -r pypi dist/a.whl", "uv publish", "poetry publish --build", "cargo +stable publish -p kit", "cargo release patch -x",
		"gem push kit.gem", "bundle exec rake release", "dotnet nuget push a.nupkg -s https://api.nuget.org/v3/index.json", "mix hex.publish", "./gradlew clean publishPlugins",
		"uv run fullrelease", "release-plz release",
	)
	m.Expect(effect.Deny, "npm unpublish @store/kit --force", "vsce unpublish store.kit")
	m.Expect(effect.Allow,
		"npm pack", "npm view publish", "npm publish --help", "npm run publish-check", "npm dist-tag ls", "npm publish --registry http://127.0.0.1:4873",
		"twine check dist/a.whl", "twine upload --repository-url https://test.pypi.org/legacy/ a.whl", "poetry publish -r testpypi", "uv publish --dry-run",
		"cargo publish -n", "cargo release patch", "cargo build --release", "dotnet publish -c Release", "dotnet nuget push a.nupkg -s ./feed", "npx semantic-release",
		"TWINE_REPOSITORY=testpypi fullrelease", "release-plz release --dry-run", "release-plz update",
	)
	m.Write(".npmrc", "@store:registry=https://npm.elsewhere.example\n")
	m.Expect(effect.Allow, "npm publish")
	m.Write(".npmrc", "")
	m.Write("package.json", `{"name": "store", "private": true}`)
	m.Expect(effect.Allow, "npm publish")
}
