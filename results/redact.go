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
		if texts, ok := v.Interface().(map[string]string); ok {
			for key, text := range texts {
				texts[key] = hide(text)
			}
		}
	}
}
