package process

import (
	"os"
	"path/filepath"
	"testing"
)

func TestRoomIsWhatTheTightestGroupHasLeft(t *testing.T) {
	v := cgroupV2
	v.mount = t.TempDir()
	for name, text := range map[string]string{
		"jobs/memory.max":         "1000000000\n",
		"jobs/memory.current":     "900000000\n",
		"jobs/memory.stat":        "active_file 7\ninactive_file 200000000\n",
		"jobs/own/memory.max":     "max\n",
		"jobs/own/memory.current": "5\n",
	} {
		path := filepath.Join(v.mount, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for machine, want := range map[int64]int64{8e9: 3e8, 1e8: 1e8} {
		if got := v.room("/jobs/own", machine); got != want {
			t.Errorf("with %d bytes free in the machine, got %d, want %d", machine, got, want)
		}
	}
}
