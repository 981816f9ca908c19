package search

import "math"

// maxQueryLength is how many bytes of a query are read.
const maxQueryLength = 8 << 10

// clause is a term of one field, and its weight in a query.
type clause struct {
	field      field
	postings   []uint32Array // by view
	matchCount int           // of live documents
	// inverseDocumentFrequency is 0 if no live document has the term.
	inverseDocumentFrequency float32
	weight                   float32 // includes the inverse document frequency
}

type clauseKey struct {
	field field
	term  string
}

// queryPlanner collects the clauses of a query, in an order that depends only on the query and the live documents.
type queryPlanner struct {
	index        *Index
	clauses      []*clause
	clausesByKey map[clauseKey]*clause
}

// planQuery returns the clauses of query. One that matches no live document has the weight 0.
func (ix *Index) planQuery(query string) []*clause {
	a := newAnalyzer()
	tokens := a.analyzeText(query[:min(len(query), maxQueryLength)])
	p := queryPlanner{index: ix, clausesByKey: map[clauseKey]*clause{}}
	hasSignificantText := false
	for _, t := range tokens {
		if t.weight == 0 {
			continue
		}
		hasSignificantText = hasSignificantText || t.kind == textToken
		term := a.terms[t.termID]
		p.addTerm(term, t.weight)
		if t.word != nil {
			p.addSimilarStems(t)
		}
	}
	if !hasSignificantText {
		for _, t := range tokens {
			if t.weight == 0 {
				p.addTerm(a.terms[t.termID], 1)
			}
		}
	}
	return p.clauses
}

// addTerm matches term in every field. A repeated term counts once, at its highest weight.
func (p *queryPlanner) addTerm(term string, weight float32) {
	summary := p.getClause(summaryField, term)
	examples := p.getClause(examplesField, term)
	// A word that is frequent in requests is weak evidence in a description too, and vice versa.
	summary.raiseWeight(weight, examples)
	examples.raiseWeight(weight, summary)
	body := p.getClause(bodyField, term)
	body.raiseWeight(weight, body)
}

// raiseWeight sets c.weight to at least weight times the inverse document frequency
// of c, or that of ceiling if it matches more documents.
func (c *clause) raiseWeight(weight float32, ceiling *clause) {
	inverseDocumentFrequency := c.inverseDocumentFrequency
	if ceiling.hasMatches() {
		inverseDocumentFrequency = min(inverseDocumentFrequency, ceiling.inverseDocumentFrequency)
	}
	c.weight = max(c.weight, weight*inverseDocumentFrequency)
}

func (c *clause) hasMatches() bool { return c.matchCount > 0 }

// getMaxScore returns the limit of the clause's score as the term's frequency grows.
func (c *clause) getMaxScore() float32 {
	parameters := fieldParameters[c.field]
	return c.weight * parameters.weight * (parameters.k1 + 1)
}

func (p *queryPlanner) addSimilarStems(t token) {
	// A word that the glossary or a document has is taken to be spelled correctly.
	mayBeTypo := t.weight == 1
	for f := range fieldCount {
		mayBeTypo = mayBeTypo && !p.getClause(f, t.word.stem).hasMatches()
	}
	exact := p.getClause(summaryField, t.word.stem)
	for _, similar := range p.index.findSimilarStems(t.word, mayBeTypo) {
		// A rare approximate match must not outweigh the exact one.
		p.getClause(summaryField, similar.stem).raiseWeight(t.weight*similar.weight, exact)
	}
}

// getClause returns the clause of a term, which it adds with the weight 0 if it is new.
func (p *queryPlanner) getClause(f field, term string) *clause {
	key := clauseKey{f, term}
	if c := p.clausesByKey[key]; c != nil {
		return c
	}
	c := &clause{field: f, postings: make([]uint32Array, len(p.index.views))}
	for i := range p.index.views {
		view := &p.index.views[i]
		c.postings[i] = view.postings[f].findValues(term)
		c.matchCount += view.countLivePostings(c.postings[i])
	}
	if c.hasMatches() {
		otherCount := p.index.documentCount - c.matchCount
		c.inverseDocumentFrequency = float32(math.Log(1 + (float64(otherCount)+0.5)/(float64(c.matchCount)+0.5)))
	}
	p.clausesByKey[key] = c
	p.clauses = append(p.clauses, c)
	return c
}
