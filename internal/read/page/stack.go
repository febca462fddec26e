package page

import (
	"golang.org/x/net/html/atom"
)

const (
	// maxDepth is how many elements may be open, and maxInlineDepth how many before inline ones are passed over, so that
	// thousands of unclosed fonts leave room for a table.
	maxDepth       = 1024
	maxInlineDepth = 512
	// maxReach is how many open elements are looked through for the one that a tag closes.
	maxReach = 96
)

// find returns the index of the innermost open element that matches, or -1. It stops at one with a trait in barrier.
func (p *page) find(barrier traits, matches func(*element) bool) int {
	for i := len(p.stack) - 1; i >= max(p.floor, len(p.stack)-maxReach); i-- {
		if e := &p.stack[i]; matches(e) {
			return i
		} else if e.is(barrier) {
			break
		}
	}
	return -1
}

func (p *page) findTag(barrier traits, tags ...atom.Atom) int {
	return p.find(barrier, func(e *element) bool {
		for _, tag := range tags {
			if e.id == uint32(tag) {
				return true
			}
		}
		return false
	})
}

// closeFrom closes the element at index i and all within it. It does nothing for -1.
func (p *page) closeFrom(i int) {
	for i >= 0 && len(p.stack) > i {
		p.leave(&p.stack[len(p.stack)-1])
		p.stack = p.stack[:len(p.stack)-1]
	}
}

// closeImplied closes what HTML lets an author leave open before a start tag.
func (p *page) closeImplied(tag atom.Atom, is traits) {
	if is&block != 0 && tag != atom.Br && tag != atom.Table {
		p.closeFrom(p.findTag(block|control, atom.P))
	}
	switch tag {
	case atom.Li:
		if i := p.findTag(grid|cell, atom.Li, atom.Ul, atom.Ol, atom.Menu); i >= 0 && p.stack[i].id == uint32(atom.Li) {
			p.closeFrom(i)
		}
	case atom.Dt, atom.Dd:
		p.closeFrom(p.findTag(grid, atom.Dt, atom.Dd))
	case atom.Option, atom.A, atom.Button:
		p.closeFrom(p.findTag(block|control, tag))
	}
}

// end closes the element that an end tag names, if a browser would.
func (p *page) end(t *tokenizer) {
	is := traitsOf(t.tag)
	leavesCells := is&tablePart != 0 || t.tag == atom.Table
	i := p.find(0, func(e *element) bool {
		return e.id == t.id || is&heading != 0 && isHeadingTag(e.id) || e.id == uint32(atom.Table) || !leavesCells && isTableTag(e.id)
	})
	switch {
	case i < 0 || p.stack[i].id != t.id && isTableTag(p.stack[i].id):
		if is&block != 0 {
			p.breakLine()
		}
	case is&(block|control) == 0 && p.holdsOpenBlock(i):
		// Tags that overlap: the blocks stay open, and the inline element has no more effect.
		e := &p.stack[i]
		if e.is(link) {
			p.leaveLink(e)
		}
		p.leaveInline(e)
		e.id, e.traits = customID, e.traits&^(struck|raised|lowered|hidden|spoken|link)
	default:
		p.closeFrom(i)
	}
}

// holdsOpenBlock reports whether the element at index i is a run of text, such as b or a, with a block open in it.
func (p *page) holdsOpenBlock(i int) bool {
	if id := p.stack[i].id; id&customID != 0 || id == uint32(atom.Template) {
		return false
	}
	for _, e := range p.stack[i+1:] {
		if traitsOf(atom.Atom(e.id))&block != 0 {
			return true
		}
	}
	return false
}

func isHeadingTag(id uint32) bool { return traitsOf(atom.Atom(id))&heading != 0 }

// isTableTag recognises the elements that an end tag from within does not reach past.
func isTableTag(id uint32) bool {
	return id == uint32(atom.Td) || id == uint32(atom.Th) || id == uint32(atom.Table)
}
