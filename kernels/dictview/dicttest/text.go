package dicttest

import (
	"fmt"
	"math/rand/v2"
)

// Text is what the values look like. All are distinct and valid UTF-8.
type Text string

// The kinds of text, where i is the index of the value.
const (
	// Mixed is "val {i}" for even i and "dictionary value {i:07}" for odd i.
	Mixed Text = "mixed"
	// Short is "v{i}", which fits inside a view.
	Short Text = "short"
	// Long is "{i:07}" and filler, 64 to 127 bytes in all.
	Long Text = "long"
	// NonASCII is like Mixed, with characters of two, three and four bytes.
	NonASCII Text = "non-ascii"
)

const (
	paddedDigits = 7
	filler       = " is a value too long for a view to hold, as an address, a title or a line of a log would be," +
		" and so it goes on for a while longer"
	shortestLong, longestLong = 64, 127
)

// prefixes returns what comes before the number in even and in odd values.
func (t Text) prefixes() [2]string {
	switch t {
	case Mixed, "":
		return [2]string{"val ", "dictionary value "}
	case Short:
		return [2]string{"v", "v"}
	case Long:
		return [2]string{}
	case NonASCII:
		return [2]string{"vál ", "wörter 辞書 📖 "}
	}
	panic(fmt.Sprintf("dicttest: unknown text %q", t))
}

// generate returns the bytes of count values, and writes their offsets.
func (t Text) generate(r *rand.Rand, count int, offsets integers) []byte {
	prefixes := t.prefixes()
	long := t == Long
	padded := [2]bool{long, t != Short}
	average := (len(prefixes[0])+len(prefixes[1])+1)/2 + paddedDigits
	if long {
		average = (shortestLong+longestLong)/2 + 2
	}
	text := make([]byte, 0, count*average+longestLong)
	number := newCounter()
	for i := range count {
		text = append(text, prefixes[i&1]...)
		text = append(text, number.text(padded[i&1])...)
		if long {
			text = append(text, filler[:shortestLong-paddedDigits+r.IntN(longestLong-shortestLong+1)]...)
		}
		offsets.set(i+1, uint64(len(text)))
		number.increment()
	}
	return text[:len(text):len(text)]
}

// counter counts in decimal text, which is many times cheaper than formatting
// each number.
type counter struct {
	digits []byte
	first  int // the most significant digit in use
}

func newCounter() counter {
	digits := []byte("00000000000000000000")
	return counter{digits: digits, first: len(digits) - 1}
}

func (c *counter) increment() {
	i := len(c.digits) - 1
	for ; c.digits[i] == '9'; i-- {
		c.digits[i] = '0'
	}
	c.digits[i]++
	c.first = min(c.first, i)
}

func (c *counter) text(padded bool) []byte {
	if padded {
		return c.digits[min(c.first, len(c.digits)-paddedDigits):]
	}
	return c.digits[c.first:]
}
