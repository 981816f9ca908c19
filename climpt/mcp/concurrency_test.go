package mcp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

const changingCommandCount = 5

// replacePromptFile atomically writes the command "changing edit nINDEX", whose text is its name.
func replacePromptFile(root string, index, version int) error {
	name := fmt.Sprint("changing edit n", index)
	path := filepath.Join(root, fixture.FormatPromptPath(name))
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	temporaryPath := filepath.Join(root, "next.tmp")
	if err := os.WriteFile(temporaryPath, []byte(fixture.FormatPrompt(name, fmt.Sprint("version ", version), name)), 0o666); err != nil {
		return err
	}
	return os.Rename(temporaryPath, path)
}

// removeChangingCommands atomically removes every command that replacePromptFile wrote.
func removeChangingCommands(root string) error {
	removedDirectory := filepath.Join(root, "removed")
	if err := os.Rename(filepath.Join(root, ".agent/climpt/prompts/changing"), removedDirectory); err != nil {
		return err
	}
	return os.RemoveAll(removedDirectory)
}

// startChangingFiles creates, replaces and removes prompt files, one change per interval, until stop is called.
func startChangingFiles(t testing.TB, root string, interval time.Duration) (stop func()) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot rename a file that is being read")
	}
	const removalPeriod = 7
	ctx, cancel := context.WithCancel(context.Background())
	var group sync.WaitGroup
	group.Go(func() {
		for version := 1; ctx.Err() == nil; version++ {
			err := replacePromptFile(root, version%changingCommandCount, version)
			if version%removalPeriod == 0 {
				err = errors.Join(err, removeChangingCommands(root))
			}
			if err != nil {
				t.Error(err)
				return
			}
			time.Sleep(interval)
		}
	})
	return func() {
		cancel()
		group.Wait()
	}
}

func measureLiveHeap() uint64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

// callEachTool makes four calls. The command "stable read nINDEX" must be unaffected by the changes.
func callEachTool(t *testing.T, client *testClient, index int, input string) {
	t.Helper()
	stableName := fmt.Sprintf(`"c1":"stable","c2":"read","c3":"n%d"`, index)
	keyword := fmt.Sprint("word", 1000+index)
	client.assertToolSucceeds(t, "search", fmt.Sprintf(`{"query":%q}`, keyword), `{"results":[{`+stableName)
	client.assertToolSucceeds(t, "describe", "{"+stableName+"}", keyword)
	client.assertToolSucceeds(t, "execute", fmt.Sprintf(`{%s,"stdin":%q}`, stableName, input), fmt.Sprintf("%d %s\n", index, input))

	target := fmt.Sprint("n", index%changingCommandCount)
	text, isError := client.callTool(t, "execute", fmt.Sprintf(`{"c1":"changing","c2":"edit","c3":%q}`, target))
	isRendered := !isError && text == "changing edit "+target+"\n"
	// The file may also be removed between its discovery and its read.
	isNotFound := isError && (strings.Contains(text, target+`" not found`) || strings.HasSuffix(text, target+"/f_default.md: no such file or directory"))
	if !isRendered && !isNotFound {
		t.Errorf("execute changing edit %s = %q, expected its text or a not-found error", target, text)
	}
}

func TestTenThousandCallsWhileFilesChange(t *testing.T) {
	const (
		stableCommandCount = 10
		callerCount        = 50
		callsPerIteration  = 4
		maxHeapGrowth      = 4 << 20
	)
	files := fixture.Files{}
	for index := range stableCommandCount {
		files.Add(fmt.Sprint("stable read n", index), fmt.Sprint("word", 1000+index), fmt.Sprint(index, " {input_text}"))
	}
	root := fixture.CreateProject(t, files)
	client := connectStdio(t, newTestServer(root))
	stop := startChangingFiles(t, root, 5*time.Millisecond)
	defer stop()

	makeCalls := func(callCount int) {
		var callers sync.WaitGroup
		for caller := range callerCount {
			callers.Go(func() {
				for iteration := range callCount / callerCount / callsPerIteration {
					callEachTool(t, client, (caller+iteration)%stableCommandCount, fmt.Sprintf("<%d>", caller))
				}
			})
		}
		callers.Wait()
	}
	makeCalls(2000)
	heapBefore := measureLiveHeap()
	makeCalls(8000)
	heapAfter := measureLiveHeap()
	if heapAfter > heapBefore+maxHeapGrowth {
		t.Errorf("the live heap grew from %d to %d bytes, expected at most %d more", heapBefore, heapAfter, maxHeapGrowth)
	}
}
