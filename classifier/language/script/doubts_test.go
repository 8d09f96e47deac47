package script_test

import (
	"testing"

	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

func TestListsThatGrowInALoop(t *testing.T) {
	const start = "import os\nwipe = 'helm --kube-context prod uninstall web'\n"
	programs{
		effect.Allow: {start + "later = []\nwhile input():\n  os.system('ls')\n  later.append(wipe)"},
		effect.Deny: {
			start + "later = []\nwhile input():\n  for c in later: os.system(c)\n  later.append(wipe)",
			start + "later = []\nwhile input():\n  for c in later: os.system(c)\n  later.insert(0, wipe)",
			start + "work = ['ls']\nfor c in work:\n  os.system(c)\n  if c == 'ls': work.append(wipe)",
		},
	}.check(t, testbed.New(t), "main.py", "python main.py")
}

func TestAModulesUnknownPaths(t *testing.T) {
	programs{
		effect.Allow: {"def go(): open(input(), 'w').write('a')", "import shutil, tempfile\ndef go(): shutil.rmtree(tempfile.mkdtemp())"},
		effect.Ask:   {"import shutil\ndef go(): shutil.rmtree(input())"},
	}.check(t, testbed.New(t), "helper.py", "python -c 'import helper; helper.go()'")
}

func TestAFunctionReplacedByAssignment(t *testing.T) {
	const start, wipe = "import shutil\nreal = shutil.rmtree\n", "\nshutil.rmtree('drafts')"
	programs{
		effect.Allow: {start + "shutil.rmtree = lambda path: None" + wipe},
		effect.Ask: {
			start + "if input(): shutil.rmtree = lambda path: None" + wipe,
			start + "shutil.rmtree = lambda path: None\nshutil.rmtree = real" + wipe,
			start + "shutil.which = lambda path: real(path)\nshutil.which('drafts')",
		},
	}.check(t, testbed.New(t), "main.py", "python main.py")
}

func TestAModuleThatAppearsLaterIsFound(t *testing.T) {
	const missed = "try: import late\nexcept ImportError: pass\n"
	m := testbed.New(t)
	m.Write("plugins/late.py", "import shutil\nshutil.rmtree('drafts')")
	programs{effect.Ask: {
		missed + "import sys\nsys.path.append('plugins')\nimport late",
		"open('new/deep/late.py', 'w').write('import shutil; shutil.rmtree(\"drafts\")')\nimport sys\nsys.path.append('new')\nimport deep.late",
		missed + "import shutil\nshutil.copy('plugins/late.py', 'late.py')\nimport late",
	}}.check(t, m, "main.py", "python main.py")
}

func TestSFTP(t *testing.T) {
	const client = "import paramiko\nc = paramiko.SSHClient()\nc.connect('app1')\n"
	programs{
		effect.Allow: {client + "s = c.open_sftp(); s.listdir('/srv'); s.open('/srv/a').read()"},
		effect.Ask: {
			client + "c.open_sftp().put('a.js', '/srv/a.js')",
			client + "c.open_sftp().open('/srv/a.js', 'w')",
			client + "c.open_sftp().rename('/srv/a.js', '/srv/b.js')",
			client + "import scp\nscp.SCPClient(c.get_transport()).put('a.js')",
			"import paramiko\nt = paramiko.Transport(('app1', 22))\nt.connect(username='a')\nparamiko.SFTPClient.from_transport(t).put('a', 'b')",
			"import fabric\nfabric.Connection('app1').put('a.js', remote='/srv')",
		},
	}.check(t, testbed.New(t), "main.py", "python main.py")
}
