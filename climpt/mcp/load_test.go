//go:build unix

package mcp

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

const (
	loadClientCount = 100
	loadPromptCount = 10_000
	// loadChangeInterval is the time between two changes to the files.
	loadChangeInterval = 250 * time.Millisecond
)

// loadClient is one session with its own connection.
type loadClient struct {
	httpClient *http.Client
	url        string
	session    headers
}

// sendMessage returns an error unless the response to message is a success that contains expected.
func (c loadClient) sendMessage(b *testing.B, message, expected string) error {
	response, err := c.httpClient.Do(newHTTPRequest(b, http.MethodPost, c.url, c.session, strings.NewReader(message)))
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	if !strings.Contains(string(body), expected) || strings.Contains(string(body), `"isError"`) {
		return fmt.Errorf("response to %s = %.300s, expected %q", message, body, expected)
	}
	return nil
}

// loadCall is a request, and a substring of its response.
type loadCall struct{ message, expected string }

// runLoad makes callCount calls in all, cycling through calls, and returns the sorted latencies.
func runLoad(b *testing.B, clients []loadClient, callCount int, calls []loadCall) []time.Duration {
	latencies := make([]time.Duration, callCount)
	var group sync.WaitGroup
	for clientIndex, client := range clients {
		group.Go(func() {
			for callIndex := clientIndex; callIndex < callCount; callIndex += len(clients) {
				call := calls[callIndex%len(calls)]
				start := time.Now()
				if err := client.sendMessage(b, call.message, call.expected); err != nil {
					b.Error(err)
					return
				}
				latencies[callIndex] = time.Since(start)
			}
		})
	}
	group.Wait()
	slices.Sort(latencies)
	return latencies
}

// measureCPUTime returns the user and system time of the process.
func measureCPUTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	fixture.RequireNoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkHTTPLoad has 100 clients call one server with 10,000 prompts on loopback while
// files change. Any failed call fails it. The clients share the server's process.
//
//	go test ./climpt/mcp -run '^$' -bench HTTPLoad -benchtime 50000x
func BenchmarkHTTPLoad(b *testing.B) {
	files, _, _ := fixture.GenerateLibrary(loadPromptCount, false)
	root := fixture.CreateProject(b, files)
	server := newTestServer(root)
	address := startHTTPServer(b, server, nil)
	library, err := server.remoteView.catalog.Library(b.Context(), "")
	fixture.RequireNoError(b, err)
	clients := make([]loadClient, loadClientCount)
	for index := range clients {
		httpClient := &http.Client{Transport: &http.Transport{}}
		b.Cleanup(httpClient.CloseIdleConnections)
		clients[index] = loadClient{httpClient, "http://" + address + HTTPPath, openSession(b, address)}
	}
	stop := startChangingFiles(b, root, loadChangeInterval)
	defer stop()

	// Each kind of call cycles through every command, so that no cache of results could help.
	var shortSearches, longSearches, executions []loadCall
	for _, command := range library.ListCommands() {
		name := fmt.Sprintf(`"c1":%q,"c2":%q,"c3":%q`, command.Profile, command.Action, command.Target)
		shortQuery := strings.Join(strings.Fields(command.Description)[:4], " ")
		shortSearches = append(shortSearches, loadCall{formatToolCall(1, "search", fmt.Sprintf(`{"query":%q}`, shortQuery)), `"score"`})
		longSearches = append(longSearches, loadCall{formatToolCall(1, "search", fmt.Sprintf(`{"query":%q}`, command.Description)), `"score"`})
		executions = append(executions, loadCall{formatToolCall(1, "execute", `{`+name+`,"stdin":"MARKER","variables":{"topic":"x"}}`), "MARKER"})
	}
	benchmarks := []struct {
		name  string
		calls []loadCall
	}{
		{"ping", []loadCall{{formatPing(1), `"result":{}`}}},
		{"search-4-words", shortSearches},
		{"search-12-words", longSearches},
		{"execute", executions},
	}
	for _, benchmark := range benchmarks { // opens the connections and builds the search index
		runLoad(b, clients, 10*loadClientCount, benchmark.calls)
	}
	for _, benchmark := range benchmarks {
		b.Run(benchmark.name, func(b *testing.B) {
			heapBefore := measureLiveHeap()
			cpuTimeBefore := measureCPUTime(b)
			b.ResetTimer()
			latencies := runLoad(b, clients, b.N, benchmark.calls)
			b.StopTimer()
			cpuTime := measureCPUTime(b) - cpuTimeBefore
			b.ReportMetric(float64(cpuTime.Microseconds())/float64(b.N), "cpu-µs/call")
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "calls/s")
			b.ReportMetric(latencies[len(latencies)*99/100].Seconds()*1000, "p99-ms")
			b.ReportMetric(float64(heapBefore)/1e6, "heap-before-MB")
			b.ReportMetric(float64(measureLiveHeap())/1e6, "heap-after-MB")
		})
	}
}
