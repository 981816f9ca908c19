package iterator_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/climpt-go/climpt/climpt/iterator"
)

func ExampleRun() {
	workingDirectory, err := os.Getwd()
	if err != nil {
		log.Fatal(err)
	}
	report, err := iterator.Run(context.Background(), iterator.Options{
		Dir:          workingDirectory,
		Env:          os.Environ(),
		Progress:     os.Stderr,
		Task:         "Make the parser accept trailing commas",
		Verify:       "go test ./...",
		MaxBudgetUSD: 5,
	})
	if err != nil {
		log.Fatal(err) // The run did not start.
	}
	fmt.Println(report.Reason, report.CostUSD, report.Commits)
}

func ExampleOptions_Validate() {
	fmt.Println(iterator.Options{Issue: 7, Project: 5}.Validate())
	// Output: --issue and --project are mutually exclusive
}
