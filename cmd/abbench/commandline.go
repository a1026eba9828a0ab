package main

import (
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// givenFlags returns the words of the flags that the user set and keep accepts.
func givenFlags(cmd *cobra.Command, keep func(name string) bool) (words []string) {
	cmd.Flags().Visit(func(f *pflag.Flag) {
		values := []string{f.Value.String()}
		if several, ok := f.Value.(pflag.SliceValue); ok {
			values = several.GetSlice()
		}
		for _, value := range values {
			switch {
			case !keep(f.Name):
			case f.NoOptDefVal == "":
				words = append(words, "--"+f.Name, value)
			case value == f.NoOptDefVal:
				words = append(words, "--"+f.Name)
			}
		}
	})
	return words
}

var plainWord = regexp.MustCompile(`^[\w%+,./:=@-]+$`)

// shellLine quotes words for a POSIX shell.
func shellLine(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
