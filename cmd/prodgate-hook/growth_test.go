package main

import (
	"runtime"
	"slices"
	"testing"
	"time"

	"prodgate/classifier"
	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
)

// A growing input is a file whose middle repeats with # counting up.
type growing struct{ name, command, file, head, middle, tail string }

func script(name, middle, tail string) growing {
	return growing{name, "bash big.sh", "big.sh", "", middle, tail + "\n" + restart}
}

var inputs = []growing{
	script("commands", "go build ./cmd/tool#", ""),
	script("variables", "v#=part-#", ""),
	script("exports", "export V#=part-#; tool#", ""),
	script("functions", "f#() { ls part-#; }; f#", ""),
	script("branches", "if ./probe; then v#=a; else v#=b; fi", ""),
	script("array", "parts+=(part-#)", ""),
	script("files", "echo # > out-#.txt", "ls out-* | wc -l"),
	script("appends", "echo line-# >> out.txt", ""),
	script("folders", "mkdir -p out/# && (cd out/# && npm test)", ""),
	script("deletions", "rm -rf build/part-#", ""),
	script("stops", "kubectl --context prod delete pod api-#", ""),
	{"words", "bash big.sh", "big.sh", restart + " \\\n", "word-# \\", ""},
	{"here-document", "bash big.sh", "big.sh", "cat > notes.md <<END\n", "Line # of $USER's notes.", "END\n" + restart},
	{"make", "make -f big.mk roll", "big.mk", "", "PARTS += part#\npart#:\n\tgo build ./cmd/#", "roll: $(PARTS)\n\t" + restart},
	{"python", "python3 big.py", "big.py", "import os\n", "def part#(row):\n    return row['id'] > #\nv# = part#({})", "os.system('" + restart + "')"},
	{"javascript", "node big.js", "big.js", "", "const v# = [#].map(x => x + 1);", "require('child_process').execSync('" + restart + "')"},
	{"powershell", "pwsh big.ps1", "big.ps1", "", "$v# = 'part-#'; Write-Output $v#", restart},
	{"sql", "psql -h db.main.corp.example -f big.sql", "big.sql", "", "UPDATE carts_# SET total = # WHERE id = #;", ""},
	{"manifest", "kubectl --context prod apply -f big.yaml", "big.yaml", "", "---\nkind: ConfigMap\nmetadata: {name: part-#}", ""},
	{"dotenv", "dotenv -e big.env -- " + restart, "big.env", "", "V#=part-#", ""},
	{"kubeconfig", restart + " --kubeconfig big.kube", "big.kube", "contexts:\n", "- {name: c#, context: {cluster: c#}}", ""},
	{"aws-config", "AWS_CONFIG_FILE=big.ini aws --profile p7 s3 rb s3://carts", "big.ini", "", "[profile p#]\nsso_account_id = 500000000001", ""},
	{"ssh-config", "ssh -F big.ssh h7 reboot", "big.ssh", "", "Host h#\n  HostName h#.main.corp.example", ""},
	{"map", restart, ".prodgate.yaml", "version: 1\nenvironments:\n  more:\n    hosts:\n", "    - h#.corp.example", ""},
}

// BenchmarkGrowth reports how much more time and memory ten times the input
// takes, with nothing cached. Linear growth is 10.
func BenchmarkGrowth(b *testing.B) {
	const usual = 300
	for _, input := range inputs {
		b.Run(input.name, func(b *testing.B) {
			small, large := newSample(b, input, usual), newSample(b, input, 10*usual)
			for b.Loop() {
				small.take(b)
				large.take(b)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(slices.Min(large.times).Seconds()*1000, "ms")
			b.ReportMetric(float64(slices.Min(large.times))/float64(slices.Min(small.times)), "x-time")
			b.ReportMetric(float64(large.allocated)/float64(small.allocated), "x-memory")
		})
	}
}

type sample struct {
	request   classifier.Request
	times     []time.Duration
	allocated uint64
}

func newSample(b *testing.B, input growing, count int) *sample {
	b.Helper()
	machine := testbed.New(b)
	machine.Dir = machine.Path("drafts")
	machine.Write("drafts/"+input.file, input.head+lines(count, input.middle)+input.tail+"\n")
	return &sample{request: machine.Request(classifier.Command{Text: input.command})}
}

func (s *sample) take(b *testing.B) {
	b.Helper()
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	start := time.Now()
	judgement := classifier.New().Judge(b.Context(), s.request)
	s.times = append(s.times, time.Since(start))
	runtime.ReadMemStats(&after)
	s.allocated = after.TotalAlloc - before.TotalAlloc
	if stops := judgement.Stops(); len(stops) == 0 || slices.ContainsFunc(stops, func(e effect.Effect) bool { return e.Kind == effect.Unread }) {
		b.Fatalf("the wrong thing was timed: %.300s", classifier.Explain(stops))
	}
}
