package ab

import (
	"cmp"
	"hash/maphash"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"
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

// identify returns a fingerprint of a pool, scratch fields included, by its size
// and its ends. It returns 0 if they hold anything whose content cannot be read.
func identify[T any](pool []T) uint64 {
	f := fingerprinter{}
	first := f.of(reflect.ValueOf(&pool[0]).Elem())
	last := f.of(reflect.ValueOf(&pool[len(pool)-1]).Elem())
	if f.metOpaque {
		return 0
	}
	return mix(mix(first, last), uint64(len(pool)))
}

type reference struct {
	address unsafe.Pointer
	length  int
	typ     reflect.Type
}

type fingerprinter struct {
	skipScratch bool
	// shallow follows one reference at most, and then takes only lengths.
	shallow, followed bool
	// metOpaque reports a function, channel or raw pointer on the way.
	metOpaque bool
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
	case reflect.Chan:
		f.metOpaque = f.metOpaque || !v.IsNil()
		return uint64(v.Len())
	case reflect.Func, reflect.UnsafePointer:
		f.metOpaque = f.metOpaque || !v.IsNil()
		return 0
	}
	switch {
	case v.CanInt():
		return uint64(v.Int())
	case v.CanUint():
		return v.Uint()
	}
	return math.Float64bits(v.Float())
}

func (f *fingerprinter) ofStruct(v reflect.Value) (sum uint64) {
	t := v.Type()
	switch {
	case t == reflect.TypeFor[time.Location]() && v.CanAddr():
		// The local zone is filled in on first use.
		return maphash.String(hashSeed, (*time.Location)(v.Addr().UnsafePointer()).String())
	case f.skipScratch && isBookkeeping(t):
		return 0
	case t == reflect.TypeFor[sync.Map]() && v.CanAddr():
		return f.ofMap(reflect.ValueOf(maps.Collect((*sync.Map)(v.Addr().UnsafePointer()).Range)))
	case t.PkgPath() == "sync/atomic" && strings.HasPrefix(t.Name(), "Pointer["):
		// Its first field is an empty array that gives the pointer's type.
		return f.of(reflect.NewAt(t.Field(0).Type.Elem().Elem(), v.FieldByName("v").UnsafePointer()))
	}
	for i := range v.NumField() {
		if !f.skipScratch || t.Field(i).Tag.Get("ab") != "scratch" {
			sum = mix(sum, f.of(v.Field(i)))
		}
	}
	return sum
}

// isBookkeeping reports a struct that changes while it is only being read: a lock,
// pool or reference count, or something of the standard library that builds itself on first use.
func isBookkeeping(t reflect.Type) bool {
	for i := range t.NumField() {
		if t.Field(i).Type == reflect.TypeFor[sync.Once]() && !strings.Contains(t.PkgPath(), ".") {
			return true
		}
	}
	return t.PkgPath() == "sync" || t.PkgPath() == "sync/atomic"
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
	if f.shallow {
		if f.followed || v.Kind() != reflect.Pointer {
			return uint64(ref.length)
		}
		return (&fingerprinter{skipScratch: f.skipScratch, shallow: true, followed: true}).of(v.Elem())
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

// ofMap visits the entries in an order that their keys' own fields decide. Where
// they refer to each other, as in a graph, the order of the visit shows in the result.
func (f *fingerprinter) ofMap(v reflect.Value) uint64 {
	type entry struct {
		rank       uint64
		key, value reflect.Value
	}
	ranker := fingerprinter{skipScratch: f.skipScratch, shallow: true}
	entries := make([]entry, 0, v.Len())
	for it := v.MapRange(); it.Next(); {
		key := it.Key()
		entries = append(entries, entry{ranker.of(key), key, it.Value()})
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.rank, b.rank) })
	var sum uint64
	for _, e := range entries {
		sum += mix(f.of(e.key), f.of(e.value))
	}
	return sum
}
