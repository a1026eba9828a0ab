package redact

import (
	"regexp"
	"strings"
	"testing"
)

func TestFlags(t *testing.T) {
	// Words are separated by "|".
	for words, want := range map[string]string{
		"-race|-tags=a,b|-pgo|cpu.pprof":          "-race|-tags=a,b|-pgo|cpu.pprof",
		"-gcflags=all=-N -l|-ldflags|-s -w":       "-gcflags=all=-N -l|-ldflags|-s -w",
		"-ldflags=-s -X p.Token=abc -X p.Debug=1": "-ldflags=-s -X p.Token=REDACTED1 -X p.Debug=1",
		"-ldflags=-X 'p.Token=a b' -X=p.Key=k":    "-ldflags=-X p.Token=REDACTED1 -X=p.Key=REDACTED2",
		"-ldflags|-X p.Token=abc":                 "-ldflags|-X p.Token=REDACTED1",
		"-ldflags=-X p.Token='a b'":               "-ldflags=REDACTED1",
		"-ldflags=c2VjcmV0==":                     "-ldflags=REDACTED1",
		"-asmflags=-D KEY=abc":                    "-asmflags=-D REDACTED1",
		"-short|-size=5|-n|1000000|-wait=20ms":    "-short|-size=5|-n|1000000|-wait=20ms",
		"-pin=482913|-key|abc|-key=abc|stray":     "-pin=REDACTED1|-key|REDACTED2|-key=REDACTED2|REDACTED3",
		"-token|-Zk3_9aQ|-dataDir|x":              "-token|REDACTED1|-dataDir|REDACTED2",
		"-token|c2VjcmV0==":                       "-token|REDACTED1",
		"-test.skip=Slow|-toolexec=run --key k":   "-test.skip=Slow|-toolexec=REDACTED1",
	} {
		if got := strings.Join(new(Secrets).Flags(strings.Split(words, "|")), "|"); got != want {
			t.Errorf("%s: got %s, want %s", words, got, want)
		}
	}
}

func TestVariables(t *testing.T) {
	got := new(Secrets).Variables([]string{"GOAMD64=v3", "MODE=a", "MODE=b", "N=4", "GOFLAGS=-short '-ldflags=-X p.T=abc' -tags=x"})
	if want := "GOAMD64=v3|MODE=REDACTED1|MODE=REDACTED2|N=4|GOFLAGS=-short '-ldflags=-X p.T=REDACTED3' -tags=x"; strings.Join(got, "|") != want {
		t.Errorf("got %q", got)
	}
}

func TestEchoes(t *testing.T) {
	var s Secrets
	s.Flags([]string{"-mode=fast", `-key=long"secret`, "-db=postgres://u:hunter22@host/db", "-commit=0123abcd"})
	s.Publish("0123abcd4567")
	for text, want := range map[string]string{
		"fast fast, not faster":                  "REDACTED1 REDACTED1, not faster",
		`bad key "long\"secret"`:                 `bad key "REDACTED2"`,
		`xlong"secretx`:                          "xREDACTED2x",
		"password hunter22 was refused":          "password REDACTED3 was refused",
		"a long line, cut at long\"sec...\nnext": "a long line, cut at REDACTED2...\nnext",
		"at 0123abcd4567":                        "at 0123abcd4567",
	} {
		if got := s.Output(text); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
	if got := s.Name(`Sort/fast/long"secret`); got != "Sort/fast/REDACTED2" {
		t.Errorf("got the name %s", got)
	}
}

func TestOnlyWholePathsAreHidden(t *testing.T) {
	paths := Paths{Temporary: regexp.MustCompile(`/tmp/build/\w+`), Work: "/home/u/work", Home: "/home/u"}
	for text, want := range map[string]string{
		"\t/home/u/work/a.go:3":             "\t./a.go:3",
		"/tmp/build/tree1/home/u/work/a.go": "./a.go",
		"/home/u:/home/u:/home/u/go":        "~:~:~/go",
		"in /home/u.":                       "in ~.",
		"/home/user, Walk/home/u, a/b":      "/home/user, Walk/home/u, a/b",
	} {
		if got := paths.Hide(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	if got := (Paths{Work: "/"}).Hide("/a / b"); got != "/a / b" {
		t.Errorf("the root folder was hidden: %q", got)
	}
}
