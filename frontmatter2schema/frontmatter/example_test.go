package frontmatter_test

import (
	"fmt"
	"log"
	"time"

	"github.com/climpt-go/climpt/frontmatter2schema/frontmatter"
)

func ExampleParse() {
	value, err := frontmatter.Parse([]byte("---\ntitle: Notes\nversion: 1.10\n---\nThe body.\n"))
	if err != nil {
		log.Fatal(err)
	}
	version := value.Get("version")
	fmt.Println(value.Get("title"), version, version.Any(), version.Pos)
	// Output: Notes 1.10 1.1 {3 10}
}

func ExampleValue_Decode() {
	value, err := frontmatter.Parse([]byte("---\nversion: 1.10\ndate: 2030-01-02\nweight: heavy\n---\n"))
	if err != nil {
		log.Fatal(err)
	}
	var page struct {
		Version string
		Date    time.Time
		Weight  int
	}
	err = value.Decode(&page)
	fmt.Println(page.Version, page.Date.Month())
	fmt.Println(err)
	// Output:
	// 1.10 January
	// 4:9: weight must be an integer in the range of int, not "heavy"
}

func ExampleParts_ParseLenient() {
	parts := frontmatter.Split([]byte("---\nglobs: *.ts\n---\nThe body.\n"))
	value, recovered, err := parts.ParseLenient()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(value.Get("globs"), recovered[0].Pos)
	// Output: *.ts {2 8}
}
