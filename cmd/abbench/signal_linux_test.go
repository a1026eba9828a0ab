package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/abbench/abbench/results"
)

// The benchmarks count the programs that they have run in. After the survey's and a few
// layouts they hang, and say so in a file. By then one replicate is complete, however
// slow the machine.
const stalling = `package p

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func BenchmarkStall(b *testing.B) {
	for _, name := range []string{"v=a", "v=b"} {
		b.Run(name, func(b *testing.B) {
			os.WriteFile(filepath.Base(filepath.Dir(os.Args[0]))+".seen", nil, 0o666)
			if seen, _ := filepath.Glob("*.seen"); len(seen) > 4 {
				os.WriteFile("stalled", nil, 0o666)
				time.Sleep(time.Hour)
			}
			for i := range b.N {
				_ = fmt.Sprint(i)
			}
		})
	}
}
`

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for", what)
		}
	}
}

// processesFrom counts the live processes whose program is under dir.
func processesFrom(dir string) (n int) {
	programs, _ := filepath.Glob("/proc/[0-9]*/exe")
	for _, link := range programs {
		if program, _ := os.Readlink(link); strings.HasPrefix(program, dir) {
			n++
		}
	}
	return n
}

func TestSignals(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL} {
		t.Run(fmt.Sprint(signal), func(t *testing.T) {
			t.Parallel()
			dir, temporary := t.TempDir(), t.TempDir()
			for name, text := range map[string]string{"go.mod": "module p\ngo 1.22\n", "p_test.go": stalling} {
				if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			var stdout strings.Builder
			abbench := func(args ...string) *exec.Cmd {
				cmd := exec.CommandContext(t.Context(), "abbench", args...)
				cmd.Dir, cmd.Stdout, cmd.Env = dir, &stdout, append(os.Environ(), "TMPDIR="+temporary)
				return cmd
			}
			cmd := abbench("run", "--by", "v", "--out", "out", "--cpu", "1", "--benchtime", "20ms")
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			await(t, "a worker to stall", func() bool { _, err := os.Stat(filepath.Join(dir, "stalled")); return err == nil })
			if processesFrom(temporary) == 0 {
				t.Fatal("no worker can be seen")
			}
			if err := cmd.Process.Signal(signal); err != nil {
				t.Fatal(err)
			}
			exit := cmd.Wait()
			await(t, "the workers to end", func() bool { return processesFrom(temporary) == 0 })

			if signal == syscall.SIGKILL {
				if err := abbench("list").Run(); err != nil {
					t.Fatal(err)
				}
			} else {
				r, err := results.Load(filepath.Join(dir, "out"))
				if err != nil || !r.Partial || !r.Comparisons[0].Measured() {
					t.Errorf("the record is %+v, %v", r, err)
				}
				if cmd.ProcessState.ExitCode() != exitInterrupted || !strings.Contains(strings.ToLower(stdout.String()), "partial") {
					t.Errorf("%v, after printing:\n%s", exit, &stdout)
				}
			}
			if left, err := os.ReadDir(temporary); err != nil || len(left) > 0 {
				t.Errorf("temporary files are left: %v, %v", left, err)
			}
		})
	}
}
