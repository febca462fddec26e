package schemas

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A schema file may leave a type to be implied: by the values of an enum, or by a "type" beside a reference, which
// says whether that one use may be null. Code generators read neither, so the OpenAPI document spells them out.

// typer rewrites schemas so that each states its type where a generator looks for it.
type typer struct {
	// referred is the type that the uses of each referenced schema give it.
	referred map[string]string
}

// member is one name and value of an object. A list of them keeps the object's order.
type member struct {
	name  string
	value jsontext.Value
}

// rewrite returns value with every schema in it typed.
func (t typer) rewrite(value jsontext.Value) (jsontext.Value, error) {
	if value.Kind() == '[' {
		var list []jsontext.Value
		err := json.Unmarshal(value, &list)
		for i := 0; err == nil && i < len(list); i++ {
			list[i], err = t.rewrite(list[i])
		}
		if err != nil {
			return nil, err
		}
		return json.Marshal(list)
	}
	if value.Kind() != '{' {
		return value, nil
	}
	object, err := membersOf(value)
	for i := 0; err == nil && i < len(object); i++ {
		object[i].value, err = t.rewrite(object[i].value)
	}
	if err != nil {
		return nil, err
	}
	return objectOf(t.typed(object))
}

func (t typer) typed(object []member) []member {
	find := func(name string) jsontext.Value {
		if i := slices.IndexFunc(object, func(m member) bool { return m.name == name }); i >= 0 {
			return object[i].value
		}
		return nil
	}
	var ref string
	var words []*string
	switch stated := find("type"); {
	case stated != nil && json.Unmarshal(find("$ref"), &ref) == nil:
		var types []string
		if stated.Kind() == '"' {
			stated = slices.Concat([]byte("["), stated, []byte("]"))
		}
		if json.Unmarshal(stated, &types) != nil || len(types) == 0 {
			return object
		}
		t.referred[ref] = types[0]
		if slices.Contains(types, "null") {
			choice := member{"anyOf", slices.Concat([]byte(`[{"$ref":`), find("$ref"), []byte(`},{"type":"null"}]`))}
			return append(slices.DeleteFunc(object, func(m member) bool { return m.name == "type" || m.name == "$ref" }), choice)
		}
	case stated != nil:
	case json.Unmarshal(find("enum"), &words) == nil && slices.Contains(words, nil):
		return append(object, member{"type", jsontext.Value(`["string","null"]`)})
	case json.Unmarshal(find("enum"), &words) == nil, find("const").Kind() == '"':
		return append(object, member{"type", jsontext.Value(`"string"`)})
	}
	return object
}

// define gives each of the components that lacks a type the one that its uses gave it.
func (t typer) define(components members) error {
	for name, component := range components {
		object, err := membersOf(component)
		if err != nil {
			return err
		}
		if kind := t.referred[componentsPath+name]; kind != "" && !slices.ContainsFunc(object, func(m member) bool { return m.name == "type" }) {
			if components[name], err = objectOf(append(object, member{"type", jsontext.Value(`"` + kind + `"`)})); err != nil {
				return err
			}
		}
	}
	return nil
}

func membersOf(value jsontext.Value) (object []member, err error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(value))
	for _, err = decoder.ReadToken(); err == nil && decoder.PeekKind() == '"'; {
		var m member
		if err = json.UnmarshalDecode(decoder, &m.name); err == nil {
			err = json.UnmarshalDecode(decoder, &m.value)
		}
		object = append(object, m)
	}
	return object, err
}

func objectOf(object []member) (jsontext.Value, error) {
	written := make([][]byte, len(object))
	for i, m := range object {
		name, err := jsontext.AppendQuote(nil, m.name)
		if err != nil {
			return nil, err
		}
		written[i] = slices.Concat(name, []byte(":"), m.value)
	}
	return slices.Concat([]byte("{"), bytes.Join(written, []byte(",")), []byte("}")), nil
}
