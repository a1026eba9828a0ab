package report

import (
	"encoding/csv"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/abbench/abbench/internal/recordtest"
	"github.com/abbench/abbench/results/figure"
)

func TestMarkdownEscapes(t *testing.T) {
	for text, want := range map[string]string{
		`a|b\|c`:             `a\|b\\\|c`,
		"`x`":                "\\`x\\`",
		"<script>a</script>": "&lt;script>a&lt;/script>",
		"n < 5":              "n < 5",
		"two\nlines":         `two\\nlines`,
		"![i](x) *b* _i_":    `![i]\(x) \*b\* \_i\_`,
		"len_1024":           "len_1024",
		"@someone #12":       "@&#8203;someone #&#8203;12",
		"&amp; $x$ ~y~":      `\&amp; \$x\$ \~y\~`,
		"=1+1":               `\=1+1`,
		"- item":             `\- item`,
		"1. item":            `1\. item`,
		"# title":            `\# title`,
		"速度 скорость":        "速度 скорость",
	} {
		if got := escapeBlock(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestCodeFenceOutlastsItsContent(t *testing.T) {
	var p markdownPage
	p.code([]string{"````", "x"})
	if got, want := written(t, p.writeTo), "`````\n````\nx\n`````\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCSVEscapes(t *testing.T) {
	cells := []string{"=1+1", " @SUM(A1)", "-5", `a,"b"`, "two\nlines"}
	same := func(s string) string { return s }
	var out strings.Builder
	if err := writeCSV(&out, table{Columns: []column{words("=name", key, cells, same), numbers("n", key, cells, same)}}); err != nil {
		t.Fatal(err)
	}
	const want = `'=name,n
'=1+1,'=1+1
' @SUM(A1),' @SUM(A1)
'-5,-5
"a,""b""","a,""b"""
two\nlines,two\nlines
`
	if out.String() != want {
		t.Errorf("got:\n%swant:\n%s", &out, want)
	}
}

func TestHostileNamesStayText(t *testing.T) {
	tags := func(text string) []string {
		p := &htmlPage{}
		layOutConclusionFirst(p, recordtest.Named(text), figure.Set{})
		return regexp.MustCompile(`<[^>]*>`).FindAllString(written(t, p.writeTo), -1)
	}
	// skeleton is the first character of each line that has a meaning in Markdown, and every column's edge.
	skeleton := func(text string) []string {
		page := regexp.MustCompile("(?s)\n```+\n.*?\n```+\n|\\\\.").ReplaceAllString(render(t, recordtest.Named(text), "markdown"), "x")
		return regexp.MustCompile("(?m)^[-#>]|[|`*]|<\\S|\n").FindAllString(page, -1)
	}
	plainTags, plainSkeleton := tags("plain"), skeleton("plain")
	for _, name := range recordtest.HostileNames {
		t.Run(name, func(t *testing.T) {
			rec := recordtest.Named(name)
			if got := tags(name); !slices.Equal(got, plainTags) {
				t.Errorf("the name changed the page's tags to %q", got)
			}
			if got := skeleton(name); !slices.Equal(got, plainSkeleton) {
				t.Errorf("the name changed the Markdown's structure:\n%s", render(t, rec, "markdown"))
			}
			for _, format := range []string{"text", "markdown", "csv", "benchfmt", "benchstat", "go"} {
				got := render(t, rec, format)
				if !utf8.ValidString(got) || strings.ContainsFunc(got, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }) {
					t.Errorf("%s holds a control character: %q", format, got)
				}
			}
			lines, err := csv.NewReader(strings.NewReader(render(t, rec, "csv"))).ReadAll()
			if err != nil || len(lines) != 10 {
				t.Errorf("the CSV has %d lines (%v), want 10", len(lines), err)
			}
			if i := slices.IndexFunc(slices.Concat(lines...), func(field string) bool { return strings.IndexAny(field, "=+-@") == 0 }); i >= 0 {
				t.Errorf("the CSV holds the formula %q", slices.Concat(lines...)[i])
			}
			if got := len(benchNames(t, render(t, rec, "benchfmt"))); got != 112 {
				t.Errorf("benchstat would read %d results, want 112", got)
			}
			wantGo(t, render(t, rec, "go"), "0")
		})
	}
}
