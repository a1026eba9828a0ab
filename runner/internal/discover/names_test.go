package discover

import (
	"strings"
	"testing"
)

func TestNumbersInNamesBecomeAxes(t *testing.T) {
	for names, want := range map[string]string{
		"B/n=100 B/n=400":               "n=100 n=400",
		"B/len_1024 B/len_8":            "len=1024 len=8",
		"B/len-16 B/len-32":             "len=16 len=32",
		"B/512 B/1K B/4MB":              "n=512 n=1024 n=4194304",
		"B/100 B/1K":                    "n=100 n=1000",
		"B/size=1e3 B/size=0.5":         "size=1000 size=0.5",
		"B/kind=a/n=1 B/kind=b/n=2":     "kind=a/n=1 kind=b/n=2",
		"B/8x16 B/4x2":                  "n=8/n2=16 n=4/n2=2",
		"B/sha256 B/md5":                "name=sha256 name=md5",
		"B/#00 B/#01":                   "name=#00 name=#01",
		"B/a|b B/c":                     "name=a|b name=c",
		"B/text/10 B/bytes/10 B/text/2": "name=text/n=10 name=bytes/n=10 name=text/n=2",
	} {
		var got []string
		for _, c := range readParams(strings.Fields(names)) {
			got = append(got, c.Name())
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", names, got, want)
		}
	}
}
