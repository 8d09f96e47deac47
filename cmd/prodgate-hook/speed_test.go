package main

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"prodgate/classifier/effect"
	"prodgate/classifier/testbed"
	"prodgate/deploy/agenttest"
	"prodgate/server/agent"
)

// settling is the longest that a file is compared by content after it changes.
const settling = 2100 * time.Millisecond

// A bench times whole processes, each in turn with an empty Go program.
type bench struct {
	*testbed.Machine
	bin string
}

func newBench(b *testing.B) bench {
	b.Helper()
	r := bench{testbed.New(b), b.TempDir()}
	agenttest.Build(b, r.bin)
	r.Setenv("PRODGATE_SOCKET", r.Path("~/socket"))
	r.Setenv("CLAUDE_CODE_ENTRYPOINT", "cli")
	r.Write("~/empty.go", "package main\n\nfunc main() {}\n")
	build := exec.CommandContext(b.Context(), "go", "build", "-ldflags=-s -w", "-o", filepath.Join(r.bin, "empty"), r.Path("~/empty.go"))
	if output, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	layOut(b, r.Machine)
	b.Cleanup(func() { r.time(b, "prodgate", "daemon", "stop") })
	time.Sleep(settling)
	return r
}

// time runs a program with ~/input as its input, and keeps its output.
func (r bench) time(b *testing.B, args ...string) time.Duration {
	b.Helper()
	input, err := os.OpenFile(r.Path("~/input"), os.O_RDONLY|os.O_CREATE, 0o600)
	if err != nil {
		b.Fatal(err)
	}
	defer input.Close()
	output, err := os.Create(r.Path("~/output-" + args[0]))
	if err != nil {
		b.Fatal(err)
	}
	defer output.Close()
	program := filepath.Join(r.bin, args[0])
	start := time.Now()
	process, err := os.StartProcess(program, append([]string{program}, args[1:]...), &os.ProcAttr{Dir: r.Project, Env: r.Environ, Files: []*os.File{input, output, output}})
	if err != nil {
		b.Fatal(err)
	}
	if state, err := process.Wait(); err != nil || !state.Success() {
		b.Fatalf("%v: %v, %v\n%s", args, state, err, r.read(b, "~/output-"+args[0]))
	}
	return time.Since(start)
}

func (r bench) read(b *testing.B, name string) string {
	b.Helper()
	text, err := os.ReadFile(r.Path(name))
	if err != nil {
		b.Fatal(err)
	}
	return string(text)
}

// compare reports a program's median time, and its ratio to the empty program's.
func (r bench) compare(b *testing.B, prepare func(n int), args ...string) {
	b.Helper()
	var empty, own []time.Duration
	for n := 1; b.Loop(); n++ {
		prepare(n)
		empty, own = append(empty, r.time(b, "empty")), append(own, r.time(b, args...))
	}
	slices.Sort(empty)
	slices.Sort(own)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(own[len(own)/2].Seconds()*1000, "ms")
	b.ReportMetric(float64(own[len(own)/2])/float64(empty[len(empty)/2]), "x-empty")
}

func (r bench) hook(b *testing.B, row workload, before func(n int)) {
	b.Helper()
	r.compare(b, func(n int) {
		before(n)
		r.Write("~/input", row.at(n, r.Project))
	}, "prodgate-hook", cmp.Or(row.agent, "claude"))
	if answer := r.read(b, "~/output-prodgate-hook"); strings.Contains(answer, "prodgate: this") != row.stops || strings.Contains(answer, "may do anything") {
		b.Fatalf("the wrong thing was timed: %q", answer)
	}
}

func BenchmarkProcess(b *testing.B) {
	r := newBench(b)
	port, stop := r.HoldPort("0", "ssh -N -L PORT:db:5432 gateway")
	defer stop()
	rows := workloads(port)
	for _, row := range rows {
		b.Run("cached/"+row.name, func(b *testing.B) { r.hook(b, row, func(int) {}) })
	}
	for _, row := range slices.DeleteFunc(slices.Clone(rows), func(row workload) bool { return row.reads == "" }) {
		b.Run("changed/"+row.name, func(b *testing.B) {
			text := r.read(b, row.reads)
			r.hook(b, row, func(n int) { r.Write(row.reads, text+strings.Repeat("\n", n%500)) })
		})
	}
	b.Run("cold-start", func(b *testing.B) {
		r.hook(b, rows[4], func(int) { r.time(b, "prodgate", "daemon", "stop") })
	})
	r.Write("~/calls.jsonl", lines(2000, `{"type":"assistant","cwd":"`+r.Project+`","timestamp":"`+time.Now().Format(time.RFC3339)+
		`","message":{"content":[{"type":"tool_use","id":"c#","name":"Bash","input":{"command":"git show HEAD~# | head"}}]}}`))
	for _, args := range [][]string{{"check", restart}, {"status"}, {"statusline"}, {"replay", r.Path("~/calls.jsonl")}} {
		b.Run(args[0], func(b *testing.B) {
			r.compare(b, func(int) { r.Write("~/input", "") }, append([]string{"prodgate"}, args...)...)
		})
	}
}

// BenchmarkEngine times the same rows without the processes, for profiling.
func BenchmarkEngine(b *testing.B) {
	machine, decoder := testbed.New(b), agent.NewDecoder()
	layOut(b, machine)
	port, stop := machine.HoldPort("0", "ssh -N -L PORT:db:5432 gateway")
	defer stop()
	time.Sleep(settling)
	for _, row := range workloads(port) {
		b.Run(row.name, func(b *testing.B) {
			hook := agent.Hook{Args: []string{cmp.Or(row.agent, "claude")}, Environ: machine.Environ, Dir: machine.Project, Input: []byte(row.at(7, machine.Project))}
			b.ReportAllocs()
			for b.Loop() {
				event, err := decoder.Decode(hook)
				if err != nil || machine.Classifier.Judge(b.Context(), event.Request).Verdict != effect.Allow != row.stops {
					b.Fatal("the wrong thing was timed", err)
				}
			}
		})
	}
}
