package toml

import (
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

// treeBuilder converts the syntax nodes of valid TOML to values, in source order.
type treeBuilder struct {
	source   string
	offset   int // the end of the latest node
	cursor   frontmatter.Cursor
	children map[childKey]*frontmatter.Value // tables and arrays of tables, which later keys may extend
}

type childKey struct {
	parent *frontmatter.Value
	key    string
}

// table is an object and its level of nesting.
type table struct {
	object *frontmatter.Value
	depth  int
}

func buildTree(text []byte, firstLine int) (*frontmatter.Value, error) {
	source := string(text)
	builder := treeBuilder{
		source:   source,
		cursor:   frontmatter.NewCursor(source, firstLine),
		children: map[childKey]*frontmatter.Value{},
	}
	root := table{object: &frontmatter.Value{Kind: frontmatter.Object, Pos: frontmatter.Pos{Line: 1, Col: 1}}, depth: 1}
	current := root

	var parser unstable.Parser
	parser.Reset(text)
	for parser.NextExpression() {
		var err error
		if expression := parser.Expression(); expression.Kind == unstable.KeyValue {
			err = builder.addKeyValue(current, expression)
		} else {
			current, err = builder.openHeader(root, expression)
		}
		if err != nil {
			return nil, err
		}
	}
	return root.object, parser.Error()
}

// locateNode returns the position of node, and advances past it.
func (b *treeBuilder) locateNode(node *unstable.Node) frontmatter.Pos {
	if node.Kind != unstable.Array {
		b.offset = int(node.Raw.Offset + node.Raw.Length)
		if node.Kind == unstable.InlineTable {
			b.offset = int(node.Raw.Offset) + len("{")
		}
		return b.cursor.AdvanceTo(int(node.Raw.Offset))
	}
	// An array node has no range. Only punctuation and comments separate it from the latest node.
	for b.source[b.offset] != '[' {
		if b.source[b.offset] == '#' {
			b.offset += strings.IndexByte(b.source[b.offset:], '\n')
		}
		b.offset++
	}
	position := b.cursor.AdvanceTo(b.offset)
	b.offset++
	return position
}

// resolveKey returns the table that contains the dotted key of node, and the field for its last part.
func (b *treeBuilder) resolveKey(parent table, node *unstable.Node) (table, frontmatter.Field, error) {
	parts := node.Key()
	for parts.Next() {
		field := frontmatter.Field{Key: string(parts.Node().Data), Pos: b.locateNode(parts.Node())}
		if parts.IsLast() {
			return parent, field, nil
		}
		var err error
		parent, err = b.openTable(parent, field)
		if err != nil {
			return table{}, frontmatter.Field{}, err
		}
	}
	return table{}, frontmatter.Field{}, newError(b.cursor.AdvanceTo(b.offset), "invalid TOML: a key is missing")
}

// getOrAddChild returns the collection at field's key in parent, which is of the given kind if it is new.
func (b *treeBuilder) getOrAddChild(parent table, field frontmatter.Field, kind frontmatter.Kind) *frontmatter.Value {
	key := childKey{parent: parent.object, key: field.Key}
	if child, exists := b.children[key]; exists {
		return child
	}
	field.Value = &frontmatter.Value{Kind: kind, Pos: field.Pos}
	parent.object.Fields = append(parent.object.Fields, field)
	b.children[key] = field.Value
	return field.Value
}

// openTable returns the table at field's key in parent, or the last table of the array there.
func (b *treeBuilder) openTable(parent table, field frontmatter.Field) (table, error) {
	child := table{object: b.getOrAddChild(parent, field, frontmatter.Object), depth: parent.depth + 1}
	if items := child.object.Items; len(items) > 0 {
		child = table{object: items[len(items)-1], depth: parent.depth + 2}
	}
	return child, validateDepth(child.depth, field.Pos)
}

// openHeader returns the table that a [header] or [[header]] line starts.
func (b *treeBuilder) openHeader(root table, header *unstable.Node) (table, error) {
	parent, field, err := b.resolveKey(root, header)
	if err != nil {
		return table{}, err
	}
	if header.Kind == unstable.ArrayTable {
		list := b.getOrAddChild(parent, field, frontmatter.List)
		list.Items = append(list.Items, &frontmatter.Value{Kind: frontmatter.Object, Pos: field.Pos})
	}
	return b.openTable(parent, field)
}

func (b *treeBuilder) addKeyValue(current table, keyValue *unstable.Node) error {
	parent, field, err := b.resolveKey(current, keyValue)
	if err != nil {
		return err
	}
	field.Value, err = b.convertValue(keyValue.Value(), parent.depth+1)
	if err != nil {
		return err
	}
	parent.object.Fields = append(parent.object.Fields, field)
	return nil
}

// convertValue converts node, which has the given depth if it is a collection.
func (b *treeBuilder) convertValue(node *unstable.Node, depth int) (*frontmatter.Value, error) {
	value := &frontmatter.Value{Kind: frontmatter.String, Pos: b.locateNode(node), Text: string(node.Data)}
	switch node.Kind {
	case unstable.Array:
		value.Kind = frontmatter.List
		return value, b.addMembers(value, node, depth)
	case unstable.InlineTable:
		value.Kind = frontmatter.Object
		return value, b.addMembers(value, node, depth)
	case unstable.Bool:
		value.Kind = frontmatter.Bool
	case unstable.Integer, unstable.Float:
		value.Text = convertNumber(value.Text)
		value.Kind = frontmatter.Resolve(value.Text)
	}
	return value, nil
}

func (b *treeBuilder) addMembers(collection *frontmatter.Value, node *unstable.Node, depth int) error {
	if err := validateDepth(depth, collection.Pos); err != nil {
		return err
	}
	for members := node.Children(); members.Next(); {
		if collection.Kind == frontmatter.Object {
			if err := b.addKeyValue(table{object: collection, depth: depth}, members.Node()); err != nil {
				return err
			}
			continue
		}
		item, err := b.convertValue(members.Node(), depth+1)
		if err != nil {
			return err
		}
		collection.Items = append(collection.Items, item)
	}
	return nil
}

// convertNumber rewrites what TOML has and YAML lacks: digit separators and binary integers.
func convertNumber(text string) string {
	text = strings.ReplaceAll(text, "_", "")
	if digits, isBinary := strings.CutPrefix(text, "0b"); isBinary {
		integer, _ := strconv.ParseInt(digits, 2, 64) // the decoder has checked its range
		return strconv.FormatInt(integer, 10)
	}
	return text
}

func validateDepth(depth int, position frontmatter.Pos) error {
	if depth > frontmatter.MaxDepth {
		return newError(position, "values are nested deeper than the limit of %d", frontmatter.MaxDepth)
	}
	return nil
}
