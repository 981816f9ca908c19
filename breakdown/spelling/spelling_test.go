package spelling_test

import (
	"fmt"
	"testing"

	"github.com/climpt-go/climpt/breakdown/spelling"
)

func TestComputeDistance(t *testing.T) {
	for _, testCase := range []struct {
		a, b            string
		limit, expected int
	}{
		{"", "", 0, 0}, {"", "abc", 5, 3}, {"branch", "brnach", 2, 1}, {"kitten", "sitting", 5, 3},
		{"kitten", "sitting", 1, 2}, {"日本語", "日本", 1, 1}, {"a", "abcdef", 2, 3},
	} {
		t.Run(testCase.a+"/"+testCase.b, func(t *testing.T) {
			actual := spelling.ComputeDistance([]rune(testCase.a), []rune(testCase.b), testCase.limit)
			if actual != testCase.expected {
				t.Errorf("distance with limit %d = %d, expected %d", testCase.limit, actual, testCase.expected)
			}
		})
	}
}

func ExampleFindSimilarWord() {
	for _, word := range []string{"inputText", "input_txet", "input", "ab"} {
		fmt.Printf("%q\n", spelling.FindSimilarWord(word, "input_text", "abc"))
	}
	// Output:
	// "input_text"
	// "input_text"
	// ""
	// ""
}
