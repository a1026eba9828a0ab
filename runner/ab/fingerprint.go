package ab

import (
	"cmp"
	"hash/maphash"
	"math"
	"reflect"
	"slices"
	"unsafe"
)

var hashSeed = maphash.MakeSeed()

// fingerprint hashes everything that v reaches, and no address. It stands in
// for a deep copy: equal fingerprints before and after a call show that the call
// changed nothing, whatever else refers to the same memory.
func fingerprint[T any](v T) uint64 {
	f := fingerprinter{}
	return f.of(reflect.ValueOf(&v).Elem())
}

// fingerprintInput is like fingerprint, but leaves out scratch fields.
func fingerprintInput[T any](v T) uint64 {
	f := fingerprinter{skipScratch: true}
	return f.of(reflect.ValueOf(&v).Elem())
}

type reference struct {
	address unsafe.Pointer
	length  int
	typ     reflect.Type
}

type fingerprinter struct {
	skipScratch bool
	// seen holds each reference's hash, and 0 while it is being worked out, which
	// is what ends a cycle.
	seen map[reference]uint64
}

func mix(a, b uint64) uint64 { return maphash.Comparable(hashSeed, [2]uint64{a, b}) }

func (f *fingerprinter) of(v reflect.Value) uint64 {
	switch v.Kind() {
	case reflect.Bool:
		return maphash.Comparable(hashSeed, v.Bool())
	case reflect.String:
		return maphash.String(hashSeed, v.String())
	case reflect.Complex64, reflect.Complex128:
		return mix(math.Float64bits(real(v.Complex())), math.Float64bits(imag(v.Complex())))
	case reflect.Interface:
		if v.IsNil() {
			return 0
		}
		return mix(maphash.Comparable(hashSeed, v.Elem().Type()), f.of(v.Elem()))
	case reflect.Struct:
		return f.ofStruct(v)
	case reflect.Array:
		return f.ofElements(v)
	case reflect.Pointer, reflect.Slice, reflect.Map:
		return f.ofReference(v)
	}
	switch {
	case v.CanInt():
		return uint64(v.Int())
	case v.CanUint():
		return v.Uint()
	case v.CanFloat():
		return math.Float64bits(v.Float())
	}
	return 0 // functions, channels and raw pointers have no content to read
}

func (f *fingerprinter) ofStruct(v reflect.Value) (sum uint64) {
	t := v.Type()
	if f.skipScratch && (t.PkgPath() == "sync" || t.PkgPath() == "sync/atomic") {
		return 0 // locks, pools and reference counts are not part of an input
	}
	for i := range v.NumField() {
		if !f.skipScratch || t.Field(i).Tag.Get("ab") != "scratch" {
			sum = mix(sum, f.of(v.Field(i)))
		}
	}
	return sum
}

func (f *fingerprinter) ofElements(v reflect.Value) uint64 {
	sum := uint64(v.Len())
	for i := range v.Len() {
		sum = mix(sum, f.of(v.Index(i)))
	}
	return sum
}

func (f *fingerprinter) ofReference(v reflect.Value) uint64 {
	if v.IsNil() {
		return 0
	}
	ref := reference{address: v.UnsafePointer(), typ: v.Type()}
	if v.Kind() == reflect.Slice {
		ref.length = v.Len()
		if elem := v.Type().Elem(); elem.Kind() <= reflect.Complex128 {
			return maphash.Bytes(hashSeed, unsafe.Slice((*byte)(ref.address), v.Len()*int(elem.Size())))
		}
	}
	if sum, ok := f.seen[ref]; ok {
		return sum
	}
	if f.seen == nil {
		f.seen = map[reference]uint64{}
	}
	f.seen[ref] = 0
	var sum uint64
	switch v.Kind() {
	case reflect.Pointer:
		sum = mix(1, f.of(v.Elem()))
	case reflect.Slice:
		sum = f.ofElements(v)
	default:
		sum = f.ofMap(v)
	}
	f.seen[ref] = sum
	return sum
}

// ofMap visits the entries in the order of their keys' hashes. Where values
// refer to each other, as in a graph, the order of the visit shows in the result.
func (f *fingerprinter) ofMap(v reflect.Value) uint64 {
	type entry struct {
		key   uint64
		value reflect.Value
	}
	entries := make([]entry, 0, v.Len())
	for it := v.MapRange(); it.Next(); {
		entries = append(entries, entry{f.of(it.Key()), it.Value()})
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.key, b.key) })
	var sum uint64
	for _, e := range entries {
		sum += mix(e.key, f.of(e.value))
	}
	return sum
}
