package owncode_test

import (
	"strings"
	"testing"

	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

// beside returns a machine with files, in pairs of a name and a text, whose database is production.
func beside(t *testing.T, files ...string) *testbed.Machine {
	t.Helper()
	machine := testbed.New(t)
	machine.Setenv("DATABASE_URL", "postgres://app@db.main.corp.example/store")
	for i := 0; i < len(files); i += 2 {
		machine.Write(files[i], files[i+1])
	}
	return machine
}

// expectEach writes each source to a file in turn, and judges one command.
func expectEach(t *testing.T, machine *testbed.Machine, want effect.Verdict, command, path string, sources ...string) {
	t.Helper()
	for _, source := range sources {
		machine.Write(path, source)
		if got := machine.Judge(command).Verdict; got != want {
			t.Errorf("%s: got %v, want %v, for\n%s", command, got, want, source)
		}
	}
}

const djangoPath = "apps/shop/management/commands/carts.py"

func djangoCommands(bodies ...string) (sources []string) {
	for _, body := range bodies {
		sources = append(sources, `from django.core.management.base import BaseCommand
from django.db import connection
from shop.models import Cart
class Command(BaseCommand):
    def show(self, cart):
        self.stdout.write(f"{cart.id}: {cart.lines.count()}")
    def handle(self, **options):
        cart = Cart.objects.first()
        `+strings.ReplaceAll(body, "\n", "\n        ")+"\n")
	}
	return sources
}

func TestADjangoCommandThatOnlyReadsPasses(t *testing.T) {
	const command = "python manage.py carts"
	machine := beside(t, "manage.py", "")
	expectEach(t, machine, effect.Allow, command, djangoPath, djangoCommands(
		"for cart in Cart.objects.filter(paid=False).order_by('id'):\n    self.show(cart)",
		"seen = set()\nseen.add(cart.id)\nprint(', '.join(sorted(seen, key=lambda n: -n)))",
		"import logging\nlog = logging.getLogger('shop')\nlog.info(cart)",
		"with connection.cursor() as c:\n    c.execute('SELECT count(*) FROM carts')\n    print(c.fetchone())",
	)...)
	machine.Expect(effect.Ask, "python manage.py other", "echo 'Cart.tidy()' >> "+djangoPath+"; "+command, "gen >> "+djangoPath+"; "+command)
	expectEach(t, machine, effect.Ask, command, djangoPath, djangoCommands(
		"cart.save()", "cart.settle()", "Cart.objects.get_or_create(id=1)", "Cart.get()", "print(f'{cart.delete()}')",
		"cart.tags.add(1)", "seen = set()\nseen = cart.tags\nseen.add(1)", "seen = set()\nfor seen in [cart.tags]:\n    seen.add(1)",
		"Cart.objects.all().update(paid=True)", "cart.error('late')", "cart.file.write('')", "cart.state = 1", "cart.data['a'] = 1",
		"del cart.data['a']", "del cart.owner", "getattr(cart, 'delete')()", "print = cart.delete\nprint()",
		"sorted([cart], key=Cart.delete)", "list(map(Cart.delete, [cart]))", "self.tidy()", "cart.join(1)",
		"import shop.tidy", "from shop.tidy import print\nprint()", "from shop.models import tidy\ntidy()", "from shop.models import *",
		"from shop import models\nmodels.Cart.get()", "from django.core.management import call_command\ncall_command('tidy')",
		"connection.cursor().execute('DELETE FROM carts')", "connection.cursor().execute('SELECT tidy()')",
		"connection.cursor().execute('SELECT * INTO old FROM carts')", "connection.cursor().execute(options['sql'])",
		"Cart.objects.raw('SELECT 1')", "print(1) $ cart.delete()", "@cart.hook\ndef f():\n    pass",
	)...)
	reads := djangoCommands("print(cart)")[0]
	expectEach(t, machine, effect.Ask, command, djangoPath, strings.Replace(reads, "(BaseCommand)", "(Cart, BaseCommand)", 1))
	machine.Write(djangoPath, reads)
	expectEach(t, machine, effect.Ask, command, "billing/management/commands/carts.py", djangoCommands("cart.save()")...)
}

func TestACommandsDryRunCountsIfItsSourceHeedsIt(t *testing.T) {
	const flag, tidies = "parser.add_argument('--dry-run', action='store_true')\n", "if not options['dry_run']:\n    cart.delete()"
	machine := beside(t, "manage.py", "", "artisan", "", "composer.json", "{}", "app/Console/Commands/Shop/Tidy.php",
		`<?php $signature = 'carts:tidy {--dry-run : only count}'; $this->option('dry-run') || Cart::tidy();`,
		"app/Console/Commands/Sweep.php", `<?php $signature = 'carts:sweep {--dry-run}'; Cart::sweep();`)
	expectEach(t, machine, effect.Ask, "python manage.py carts --dry-run", djangoPath,
		djangoCommands(tidies, flag+"cart.delete()", strings.Replace(flag, "true", "false", 1)+tidies)...)
	machine.Write(djangoPath, djangoCommands(flag + tidies)[0])
	machine.Expect(effect.Allow, "python manage.py carts --dry-run", "php artisan carts:tidy --dry-run")
	machine.Expect(effect.Ask, "python manage.py carts", "python manage.py carts --dry-run --no-dry-run", "python manage.py other --dry-run",
		"php artisan carts:tidy", "php artisan carts:sweep --dry-run", "php artisan carts:ti --dry-run")
}

func TestAFrontEndReachesNoDatabase(t *testing.T) {
	machine := beside(t, "Gemfile", "gem 'rails'")
	const pages = `{"dependencies": {"@rails/ujs": "7", "url-parse": "1", "@vue/cli-service": "5"}}`
	for _, command := range []string{"npx jest", "npx vue-cli-service test:unit"} {
		expectEach(t, machine, effect.Allow, command, "package.json", pages)
		expectEach(t, machine, effect.Ask, command, "package.json", strings.Replace(pages, "url-parse", "parse-server", 1))
	}

	const compiles = "import vue from '@vitejs/plugin-vue'\nimport path from 'node:path'\n"
	machine.Write("package.json", `{"dependencies": {"pg": "8", "vite": "7"}}`)
	expectEach(t, machine, effect.Ask, "npx vite", "vite.config.ts", "import { sveltekit } from '@sveltejs/kit/vite'",
		compiles+"const api = await import('./api')", compiles+"export default {plugins: [{configureServer(s) { s.ssrLoadModule('/api') }}]}")
	expectEach(t, machine, effect.Allow, "npx vite dev", "vite.config.ts", compiles)
	machine.Expect(effect.Ask, "npx vite --config api.ts", "npx vitest")
	expectEach(t, machine, effect.Ask, "npx vite", "package.json", `{"dependencies": {"@supabase/supabase-js": "2"}}`)
}
