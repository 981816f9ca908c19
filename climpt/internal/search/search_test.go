package search

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/climpt-go/climpt/climpt/internal/cache"
)

func newDocument(name, description, body string, examples ...string) Document {
	return Document{Names: strings.Fields(name), Text: []string{description}, Examples: examples, Body: body}
}

func newIndex(documents []Document) *Index {
	return new(Index).Update(slices.Repeat([]int32{Added}, len(documents)), slices.Clone(documents))
}

func searchNames(documents []Document, query string) (names []string) {
	for _, hit := range newIndex(documents).Search(query, 3) {
		names = append(names, strings.Join(documents[hit.Document].Names, " "))
	}
	return names
}

// TestSearchQuality sets the minimum scores on testdata/requests.txt slightly below the measured ones.
func TestSearchQuality(t *testing.T) {
	text, err := os.ReadFile("testdata/requests.txt")
	if err != nil {
		t.Fatal(err)
	}
	var rows [][]string
	for line := range strings.Lines(string(text)) {
		if line[0] != '#' {
			rows = append(rows, strings.Split(strings.TrimSpace(line), " | "))
		}
	}
	for _, test := range []struct {
		name                           string
		descriptionColumn, queryColumn int
		minHitAt1, minHitAt3           float64
	}{
		{"English", 1, 3, 0.60, 0.82},
		{"Japanese", 2, 4, 0.70, 0.84},
		{"Japanese query for English", 1, 4, 0.73, 0.86},
		{"English query for Japanese", 2, 3, 0.62, 0.86},
	} {
		t.Run(test.name, func(t *testing.T) {
			var documents []Document
			for _, row := range rows {
				documents = append(documents, newDocument(row[0], row[test.descriptionColumn], ""))
			}
			index := newIndex(documents)
			var hitAt1, hitAt3 float64
			for expected, row := range rows {
				hits := index.Search(row[test.queryColumn], 3)
				rank := slices.IndexFunc(hits, func(hit Hit) bool { return hit.Document == expected })
				if rank == 0 {
					hitAt1 += 1 / float64(len(rows))
				}
				if rank >= 0 {
					hitAt3 += 1 / float64(len(rows))
				}
			}
			t.Logf("hit@1 %.2f, hit@3 %.2f", hitAt1, hitAt3)
			if hitAt1 < test.minHitAt1 || hitAt3 < test.minHitAt3 {
				t.Errorf("expected at least %.2f and %.2f", test.minHitAt1, test.minHitAt3)
			}
		})
	}
}

func TestSearchRanksFirst(t *testing.T) {
	documents := []Document{
		newDocument("git pick branch", "Choose a branch for the task", "{input_text} {{#if walrus}}x{{/if}}"),
		newDocument("git open request", "Open a pull request", "", "ship the narwhal", "what is this"),
		newDocument("docs draft changelog", "Draft the changelog for a release", "# Agenda\n\nA zebra. {\"okapi\": 1}"),
		newDocument("code inspect patch", "差分を読んで不具合を指摘する", strings.Repeat("é", maxBodyRuneCount-6)+" llama alpaca"),
		newDocument("shop print catalog", "商品カタログを印刷する", "A changelog."),
		newDocument("to do list", "Résumé of 한국어문서", ""),
		newDocument("x one", "For C", ""),
		newDocument("x two", "For C#.", ""),
		newDocument("x three", "For C++17", ""),
		newDocument("x four", "For F#", ""),
		newDocument("x five", "For ASP.NET", ""),
		newDocument("x seven", "Перевод", ""),
		newDocument("x six", "For a net", ""),
	}
	for _, test := range []struct{ name, query, expected string }{
		{"case and inflection", "BRANCHES!", "git pick branch"},
		{"full width", "ｂｒａｎｃｈ", "git pick branch"},
		{"half width", "ﾌﾞﾗﾝﾁ", "git pick branch"},
		{"combining accents", "re\u0301sume\u0301", "to do list"},
		{"typo", "brnach", "git pick branch"},
		{"prefix of a word", "changel", "docs draft changelog"},
		{"word within a longer one", "reprinting", "shop print catalog"},
		{"typo in Cyrillic", "превод", "x seven"},
		{"synonym of a phrase", "PR", "git open request"},
		{"Japanese synonym", "プルリクを出したい", "git open request"},
		{"English synonym", "bugs", "code inspect patch"},
		{"Japanese bigram", "印刷", "shop print catalog"},
		{"Korean bigram", "문서", "to do list"},
		{"only stop words", "to do", "to do list"},
		{"example", "narwhals", "git open request"},
		{"example of stop words", "what is this", "git open request"},
		{"body", "zebra", "docs draft changelog"},
		{"braces that are no placeholder", "okapi", "docs draft changelog"},
		{"summary before body", "changelog", "docs draft changelog"},
		{"end of the indexed body", "llama", "code inspect patch"},
		{"past the indexed body", "alpaca", ""},
		{"typo of a body word", "zebar", ""},
		{"topic in a heading", "standup", ""},
		{"placeholder", "input", ""},
		{"template tag", "walrus", ""},
		{"C", "C", "x one"},
		{"C#", "c#", "x two"},
		{"C++", "C++", "x three"},
		{"F#", "Ｆ＃", "x four"},
		{".NET", ".NET8", "x five"},
		{"net", "net", "x six"},
		{"unknown word with stop words", "please do the qqzzxx for me", ""},
		{"Japanese grammar", "泳いでください", ""},
		{"punctuation", "?!", ""},
		{"invalid UTF-8", "\xff\xe3", ""},
		{"empty", "", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			names := searchNames(documents, test.query)
			if first := append(names, "")[0]; first != test.expected {
				t.Errorf("Search(%q) = %q, expected %q first", test.query, names, test.expected)
			}
		})
	}
}

func TestSearchDoesNotPenalizeMissingExamples(t *testing.T) {
	documents := []Document{
		newDocument("a", "Feed a zebra", "", "feed the zebra", "zebra dinner"),
		newDocument("b", "Paint a zebra", ""),
		newDocument("c", "Unrelated", ""),
	}
	for query, expected := range map[string]string{"paint zebra": "b", "zebra dinner": "a"} {
		if names := searchNames(documents, query); names[0] != expected {
			t.Errorf("Search(%q) = %q, expected %q first", query, names, expected)
		}
	}
}

func TestSearchOrdersTiesByIndex(t *testing.T) {
	var documents []Document
	for i := range 2500 {
		documents = append(documents, newDocument(fmt.Sprintf("n%04d", i), fmt.Sprint("shared ", i%1250), ""))
	}
	expected := []string{"n1249", "n2499", "n0000"}
	if names := searchNames(documents, "shared 1249"); !slices.Equal(names, expected) {
		t.Errorf("Search() = %q, expected %q", names, expected)
	}
}

func TestGlossaryPhrasesAreNormalized(t *testing.T) {
	g := parseGlossary()
	for i := range g {
		for _, member := range g[i].members {
			if expected := strings.TrimSpace(normalizeText(member.phrase)); member.phrase != expected || expected == "" {
				t.Errorf("glossary line %s has %q, expected %q", member.line.term, member.phrase, expected)
			}
		}
	}
}

// textGenerator produces words with a Zipf distribution.
type textGenerator struct {
	random     *rand.Rand
	vocabulary []string
}

func newTextGenerator(seed uint64, syntheticWordCount int, words ...string) *textGenerator {
	g := &textGenerator{random: rand.New(rand.NewPCG(seed, 0)), vocabulary: words}
	for range syntheticWordCount {
		var word []byte
		for range 2 + g.random.IntN(3) {
			word = append(word, "bdfgklmnprstvz"[g.random.IntN(14)], "aeiou"[g.random.IntN(5)])
		}
		g.vocabulary = append(g.vocabulary, string(word))
	}
	return g
}

func (g *textGenerator) generateText(wordCount int) string {
	words := make([]string, wordCount)
	for i := range words {
		rank := math.Pow(float64(len(g.vocabulary)), g.random.Float64())
		words[i] = g.vocabulary[int(rank)-1]
	}
	return strings.Join(words, " ")
}

func (g *textGenerator) generateSmallDocument() Document {
	document := newDocument(g.generateText(1), g.generateText(g.random.IntN(3)), g.generateText(g.random.IntN(4)))
	if g.random.IntN(3) == 0 {
		document.Examples = []string{g.generateText(2)}
	}
	return document
}

func encodeAndDecode(tb testing.TB, index *Index) *Index {
	tb.Helper()
	var e cache.Encoder
	index.Encode(&e)
	file := cache.NewFile(tb.TempDir(), "index")
	file.Write(&e)
	d := file.Read()
	decoded := DecodeIndex(d)
	if !d.IsComplete() {
		tb.Fatal("DecodeIndex did not read exactly what Encode wrote")
	}
	return decoded
}

func TestUpdatedIndexEqualsNewIndex(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			g := newTextGenerator(seed, 300, "the", "review", "reviews", "reviewer", "pull", "request", "差分を確認", "c#")
			var documents []Document
			index := newIndex(nil)
			for step := range 60 {
				previous := documents
				var origins []int32
				for _, origin := range g.random.Perm(len(previous)) {
					if g.random.IntN(100) > 0 {
						origins = append(origins, int32(origin))
					}
				}
				addedCount := g.random.IntN(8)
				if step == 0 {
					addedCount = 150 * int(seed)
				}
				for range addedCount {
					origins = slices.Insert(origins, g.random.IntN(len(origins)+1), Added)
				}
				var added []Document
				documents = make([]Document, len(origins))
				for i, origin := range origins {
					if origin == Added {
						documents[i] = g.generateSmallDocument()
						added = append(added, documents[i])
					} else {
						documents[i] = previous[origin]
					}
				}
				index = index.Update(origins, added)
				if step%10 == 9 {
					index = encodeAndDecode(t, index)
				}

				rebuilt := newIndex(documents)
				for range 10 {
					query := g.generateText(2) + "x " + g.generateText(1)
					expected := rebuilt.Search(query, math.MaxInt)
					for _, limit := range []int{2, len(documents)} {
						hits := index.Search(query, limit)
						if !slices.Equal(hits, expected[:min(limit, len(expected))]) {
							t.Fatalf("step %d: Search(%q, %d) = %v, expected a prefix of %v", step, query, limit, hits, expected)
						}
					}
				}
			}
		})
	}
}

func TestLimitedSearchIsPrefixOfFullRanking(t *testing.T) {
	g, documents := generateLibrary(2000, 100)
	index := newIndex(documents)
	for range 200 {
		query := g.generateText(1 + g.random.IntN(6))
		expected := index.Search(query, math.MaxInt)
		if hits := index.Search(query, 3); !slices.Equal(hits, expected[:min(3, len(expected))]) {
			t.Fatalf("Search(%q, 3) = %v, expected %v", query, hits, expected[:min(3, len(expected))])
		}
	}
}

func FuzzSearch(f *testing.F) {
	f.Add("Review C++ and .NET {{x}} {y", "プルリクを確認 c+")
	f.Fuzz(func(t *testing.T, text, query string) {
		index := newIndex([]Document{newDocument(text, text, text, text), newDocument("a", query, "")})
		for _, hit := range index.Search(query, 2) {
			if !(hit.Score > 0) || math.IsInf(hit.Score, 0) {
				t.Errorf("Search(%q) has the score %v, expected a positive number", query, hit.Score)
			}
		}
	})
}

func generateLibrary(documentCount, bodyWordCount int) (*textGenerator, []Document) {
	g := newTextGenerator(1, 6000)
	documents := make([]Document, documentCount)
	for i := range documents {
		documents[i] = newDocument(g.generateText(3), g.generateText(14), g.generateText(bodyWordCount))
	}
	return g, documents
}

func BenchmarkNewIndex(b *testing.B) {
	_, documents := generateLibrary(10_000, 360)
	for b.Loop() {
		newIndex(documents)
	}
}

func BenchmarkSearch(b *testing.B) {
	g, documents := generateLibrary(10_000, 360)
	index := newIndex(documents)
	for b.Loop() {
		index.Search(g.generateText(4), 3)
	}
}

func BenchmarkSearchWithTypo(b *testing.B) {
	g, documents := generateLibrary(10_000, 360)
	index := newIndex(documents)
	for b.Loop() {
		index.Search(g.generateText(4)+"x", 3)
	}
}

func BenchmarkUpdateOneDocumentAndSearch(b *testing.B) {
	g, documents := generateLibrary(100_000, 36)
	index := newIndex(documents)
	origins := make([]int32, len(documents))
	for b.Loop() {
		for i := range origins {
			origins[i] = int32(i)
		}
		changed := g.random.IntN(len(origins))
		origins[changed] = Added
		index = index.Update(origins, []Document{documents[changed]})
		index.Search(g.generateText(4), 3)
	}
}

func BenchmarkLoadGlossary(b *testing.B) {
	for b.Loop() {
		g := parseGlossary()
		for word := range strings.FieldsSeq("look over my changes") {
			g.getEntries(word)
		}
	}
}
