package frontmatter2schema

import (
	"cmp"
	"context"
	"strconv"
	"sync/atomic"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
	"github.com/climpt-go/climpt/frontmatter2schema/parallel"
)

// renderBatchSize is the number of items that a worker takes at a time.
const renderBatchSize = 128

// renderItems does step 4. It sets each item's Rendered, and returns the list of them.
func (r *run) renderItems(ctx context.Context) *Value {
	if r.itemTemplate == nil {
		for index, item := range r.items {
			r.items[index].Rendered = item.Data
		}
		return r.itemList
	}
	isResolved := make(map[*placeholder]*atomic.Bool, len(r.itemTemplate.placeholders))
	for _, p := range r.itemTemplate.placeholders {
		isResolved[p] = new(atomic.Bool)
	}
	batchCount := (len(r.items) + renderBatchSize - 1) / renderBatchSize
	parallel.ForEachIndex(batchCount, func(batchIndex int) {
		if ctx.Err() != nil {
			return
		}
		start := batchIndex * renderBatchSize
		end := min(start+renderBatchSize, len(r.items))
		for index := start; index < end; index++ {
			r.items[index].Rendered = r.renderItem(index, isResolved)
		}
	})
	for _, p := range r.itemTemplate.placeholders {
		_, isDeclared := findFallback(r.itemSchema, p.path)
		if !isDeclared && !isResolved[p].Load() && len(r.items) > 0 {
			r.reportWarning(r.itemTemplate.path, p.pos, "{%s} is neither declared in the schema nor found in any item", p.name)
		}
	}
	rendered := make([]*Value, 0, len(r.items))
	for _, item := range r.items {
		if item.Rendered != nil {
			rendered = append(rendered, item.Rendered)
		}
	}
	return frontmatter.NewList(rendered...)
}

// renderItem also records in isResolved the placeholders that have a value in this item.
func (r *run) renderItem(index int, isResolved map[*placeholder]*atomic.Bool) *Value {
	itemRenderer := renderer{resolvePlaceholder: func(p *placeholder) *Value {
		value := p.path[1:].getValue(r.resolveItemName(index, p.path[0].name))
		if value == nil {
			fallback, _ := findFallback(r.itemSchema, p.path)
			return fallback
		}
		// A store for each item would make the workers contend for the cache line.
		if !isResolved[p].Load() {
			isResolved[p].Store(true)
		}
		return value
	}}
	return itemRenderer.renderNode(r.itemTemplate.root)
}

// resolveItemName returns the value of a name in the item template, or nil.
func (r *run) resolveItemName(index int, name string) *Value {
	if value := r.items[index].getFileVariable(name); value != nil {
		return value
	}
	data := r.items[index].Data
	if value := data.Get(name); value != nil {
		return value
	}
	switch name {
	case "$index":
		return &Value{Kind: frontmatter.Number, Text: strconv.Itoa(index)}
	case "$first":
		return newBool(index == 0)
	case "$last":
		return newBool(index == len(r.items)-1)
	case "$timestamp":
		return r.timestamp
	case "items":
		return cmp.Or(r.soleDocument.Get(name), r.itemList)
	case "value":
		if data.Kind != frontmatter.Object {
			return data
		}
	}
	return r.soleDocument.Get(name)
}
