package results

import "reflect"

// Redact passes every text in the record through hide.
func (r *Record) Redact(hide func(string) string) { redact(reflect.ValueOf(r), hide) }

func redact(v reflect.Value, hide func(string) string) {
	switch v.Kind() {
	case reflect.String:
		// A named type, such as Kind, holds one of a few fixed words.
		if v.Type() == reflect.TypeFor[string]() {
			v.SetString(hide(v.String()))
		}
	case reflect.Pointer:
		redact(v.Elem(), hide)
	case reflect.Slice:
		for i := range v.Len() {
			redact(v.Index(i), hide)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Field(i).CanSet() {
				redact(v.Field(i), hide)
			}
		}
	case reflect.Map:
		redactMap(v, hide)
	}
}

// redactMap covers the keys too, since a benchmark names its own metrics. Neither a
// key nor a value can be changed in place, so each entry is copied and put back.
func redactMap(m reflect.Value, hide func(string) string) {
	for _, oldKey := range m.MapKeys() {
		key := redactedCopy(oldKey, hide)
		value := redactedCopy(m.MapIndex(oldKey), hide)
		m.SetMapIndex(oldKey, reflect.Value{})
		m.SetMapIndex(key, value)
	}
}

func redactedCopy(v reflect.Value, hide func(string) string) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	redact(copied, hide)
	return copied
}
