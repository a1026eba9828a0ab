package report

import (
	"slices"

	"github.com/abbench/abbench/internal/human"
)

// mapped applies f to each of items.
func mapped[From, To any](items []From, f func(From) To) []To {
	out := make([]To, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

// filtered returns the items that keep accepts, and leaves items as it was.
func filtered[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// distinct drops repeats, and keeps the order of first appearance.
func distinct(items []string) []string {
	return mapped(human.Grouped(items, func(s string) string { return s }), func(same []string) string { return same[0] })
}
