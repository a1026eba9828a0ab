package compile

import (
	"slices"
	"strings"
	"testing"
)

func TestFlagsForTheBinary(t *testing.T) {
	for words, want := range map[string]string{
		"-short --skip Slow -size=5": "-test.short -test.skip=Slow -size=5",
		"-test.short=false -size 5":  "-test.short=false -size 5",
		"-skip -short":               "-test.skip=-short",
		"-tags x":                    "-tags x",
		"-v -args -v":                "-test.v -v",
		"-- -short":                  "-- -short",
	} {
		if got := strings.Join(TestFlags(strings.Fields(words)), " "); got != want {
			t.Errorf("%s: got %s, want %s", words, got, want)
		}
	}
}

func TestLoggedCommandsAreReadBack(t *testing.T) {
	env, words := splitLogged(`GOROOT='/my go' A="it's" "/my go/link" -o $WORK/x -X "a.b=c \"d\"\n$x" 'e' ""`)
	if want := []string{"GOROOT=/my go", "A=it's"}; !slices.Equal(env, want) {
		t.Errorf("variables: %q", env)
	}
	if want := []string{"/my go/link", "-o", "$WORK/x", "-X", "a.b=c \"d\"\n$x", "'e'", ""}; !slices.Equal(words, want) {
		t.Errorf("words: %q", words)
	}
}

func TestSettingsThatGoWouldIgnoreAreRefused(t *testing.T) {
	for settings, valid := range map[[2]string]bool{
		{"", ""}: true, {"v3", "400"}: true, {"v1", "off"}: true, {"v4", "-1"}: true,
		{"V3", ""}: false, {"3", ""}: false, {"v9", ""}: false, {"v1", "400%"}: false, {"v1", "OFF"}: false,
	} {
		if err := checkSettings(settings[0], settings[1]); (err == nil) != valid {
			t.Errorf("%q: %v", settings, err)
		}
	}
}
