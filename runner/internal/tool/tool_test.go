package tool

import (
	"strings"
	"testing"
)

func TestOutputAndRefusal(t *testing.T) {
	goCommand := Tool{Path: "go", Dir: t.TempDir(), Env: []string{"GOARCH=arm", "GOARCH=arm64"}}
	if out, err := goCommand.Output(t.Context(), "env", "GOARCH"); out != "arm64" || err != nil {
		t.Errorf("got %q, %v", out, err)
	}
	if _, err := goCommand.Output(t.Context(), "nonsense"); !Refused(err) || !strings.Contains(err.Error(), "unknown command") {
		t.Errorf("a refusal: %v", err)
	}
	if _, err := (Tool{Path: "./no-such-tool"}).Output(t.Context()); err == nil || Refused(err) {
		t.Errorf("a tool that is not there: %v", err)
	}
}
