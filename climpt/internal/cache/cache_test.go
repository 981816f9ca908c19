package cache

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/climpt-go/climpt/climpt/internal/fixture"
)

func writeText(file *File, text string) {
	var e Encoder
	e.WriteString(text)
	file.Write(&e)
}

func TestFileRoundTrip(t *testing.T) {
	large := bytes.Repeat([]byte("x"), chunkSize)
	fingerprint := Fingerprint{size: 1, modTime: 9, changeTime: 3, inode: -4}
	var e Encoder
	e.WriteInt(-7)
	e.WriteBytes(large)
	e.WriteStrings([]string{"a", "", "日本語"})
	e.WriteBool(true)
	e.WriteFingerprint(fingerprint)
	directory := t.TempDir()
	NewFile(directory, "key").Write(&e)

	d := NewFile(directory, "key").Read()
	if d == nil {
		t.Fatal("Read() = nil, expected a hit")
	}
	if value := d.ReadInt(); value != -7 {
		t.Errorf("ReadInt() = %d, expected -7", value)
	}
	if value := d.ReadBytes(); !bytes.Equal(value, large) {
		t.Errorf("ReadBytes() has %d bytes, expected the %d written", len(value), len(large))
	}
	if value := d.ReadStrings(); !slices.Equal(value, []string{"a", "", "日本語"}) {
		t.Errorf("ReadStrings() = %q, expected the written strings", value)
	}
	if !d.ReadBool() {
		t.Error("ReadBool() = false, expected true")
	}
	if value := d.ReadFingerprint(); value != fingerprint {
		t.Errorf("ReadFingerprint() = %v, expected %v", value, fingerprint)
	}
	if !d.IsComplete() {
		t.Error("IsComplete() = false after the last value")
	}
	if value := d.ReadString(); value != "" || d.IsComplete() {
		t.Errorf("ReadString() past the end = %q, expected a failure", value)
	}
}

func TestReaderKeepsItsVersionOfTheSections(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("an open file cannot be replaced")
	}
	file := NewFile(t.TempDir(), "key")
	var first, second Encoder
	first.WriteString("first")
	second.WriteString("second")
	file.Write(&first, &second)
	reader := file.Open()
	defer reader.Close()
	writeText(file, "replacement")
	if text := reader.ReadSection(1).ReadString(); text != "second" {
		t.Errorf("section 1 = %q, expected %q", text, "second")
	}
	if reader.ReadSection(2) != nil {
		t.Error("section 2 is a hit, expected a miss")
	}
}

func TestReadMissesInvalidFile(t *testing.T) {
	for name, corrupt := range map[string]func(data []byte) []byte{
		"empty":     func([]byte) []byte { return nil },
		"truncated": func(data []byte) []byte { return data[:len(data)-1] },
		"changed descriptor": func(data []byte) []byte {
			data[headerSize+15] ^= 0x7f
			return data
		},
		"changed content": func(data []byte) []byte { return bytes.Replace(data, []byte("content"), []byte("contend"), 1) },
		"foreign":         func([]byte) []byte { return bytes.Repeat([]byte("text"), 100) },
	} {
		t.Run(name, func(t *testing.T) {
			file := NewFile(t.TempDir(), "key")
			writeText(file, "content")
			data, err := os.ReadFile(file.path)
			fixture.RequireNoError(t, err)
			fixture.RequireNoError(t, os.WriteFile(file.path, corrupt(data), 0o600))
			if file.Read() != nil {
				t.Error("Read() is a hit, expected a miss")
			}
		})
	}
}

func TestReadMissesFileOfAnotherBuild(t *testing.T) {
	directory := t.TempDir()
	writeText(NewFile(directory, "key"), "content")
	original := identifyBuild
	defer func() { identifyBuild = original }()
	program, version := original()
	identifyBuild = func() (string, string) { return program, version + "2" }
	if NewFile(directory, "key").Read() != nil {
		t.Error("Read() is a hit, expected a miss")
	}
}

func TestUnusableDirectoryIsMiss(t *testing.T) {
	regularFile := filepath.Join(t.TempDir(), "file")
	fixture.RequireNoError(t, os.WriteFile(regularFile, nil, 0o600))
	for _, directory := range []string{"", regularFile} {
		file := NewFile(directory, "key")
		writeText(file, "content")
		if file.Read() != nil {
			t.Errorf("Read() under %q is a hit, expected a miss", directory)
		}
	}
}

func TestConcurrentWritersLeaveOneWholeContent(t *testing.T) {
	file := NewFile(t.TempDir(), "key")
	var writers sync.WaitGroup
	for _, letter := range []string{"a", "b", "c", "d"} {
		writers.Go(func() { writeText(file, strings.Repeat(letter, 100_000)) })
	}
	writers.Wait()
	d := file.Read()
	if d == nil {
		t.Fatal("Read() = nil, expected a hit")
	}
	if text := d.ReadString(); text != strings.Repeat(text[:1], 100_000) {
		t.Error("the content mixes several writes")
	}
	if entries, _ := os.ReadDir(filepath.Dir(file.path)); len(entries) != 1 {
		t.Errorf("the directory has %v, expected one file", entries)
	}
}

func TestUnusedFilesAreRemoved(t *testing.T) {
	directory := t.TempDir()
	unused := NewFile(directory, "unused")
	used := NewFile(directory, "used")
	writeText(unused, "content")
	writeText(used, "content")
	unrelated := filepath.Join(directory, subdirectory, "notes.txt")
	fixture.RequireNoError(t, os.WriteFile(unrelated, nil, 0o600))
	expired := time.Now().Add(-maxUnusedAge - time.Hour)
	for _, path := range []string{unused.path, used.path, unrelated} {
		fixture.RequireNoError(t, os.Chtimes(path, expired, expired))
	}
	used.Read()
	for path, isExpected := range map[string]bool{unused.path: false, used.path: true, unrelated: true} {
		if _, err := os.Stat(path); (err == nil) != isExpected {
			t.Errorf("%s exists = %t, expected %t", path, err == nil, isExpected)
		}
	}
}

func TestDiscardIfRacy(t *testing.T) {
	now := time.Unix(1000, 500_000_000)
	addToNow := func(offset time.Duration) int64 { return now.Add(offset).UnixNano() }
	for _, test := range []struct {
		name        string
		fingerprint Fingerprint
		isKnown     bool
	}{
		{"old", Fingerprint{modTime: addToNow(-time.Second), changeTime: addToNow(-time.Second)}, true},
		{"recent change time", Fingerprint{modTime: addToNow(-time.Hour), changeTime: addToNow(-time.Millisecond)}, false},
		{"future modification time", Fingerprint{modTime: addToNow(time.Hour), changeTime: addToNow(-time.Second)}, true},
		{"recent, without change time", Fingerprint{modTime: addToNow(-time.Millisecond)}, false},
		{"whole seconds", Fingerprint{modTime: addToNow(-1500 * time.Millisecond)}, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			if isKnown := test.fingerprint.DiscardIfRacy(now).Matches(test.fingerprint); isKnown != test.isKnown {
				t.Errorf("%+v at %v is known = %t, expected %t", test.fingerprint, now, isKnown, test.isKnown)
			}
		})
	}
}

func TestFingerprintWithoutTimestampIsUnknown(t *testing.T) {
	info, err := fstest.MapFS{"a": {Data: []byte("a")}}.Stat("a")
	fixture.RequireNoError(t, err)
	if f := NewFingerprint(info); f.Matches(f) {
		t.Errorf("%+v matches itself, expected it to be unknown", f)
	}
}

func TestFingerprintDetectsEditWithRestoredModificationTime(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("os.Stat reports no change time")
	}
	path := filepath.Join(t.TempDir(), "file")
	fixture.RequireNoError(t, os.WriteFile(path, []byte("old"), 0o600))
	time.Sleep(fineTimestampResolution)
	before, err := os.Stat(path)
	fixture.RequireNoError(t, err)
	fixture.RequireNoError(t, os.WriteFile(path, []byte("new"), 0o600))
	fixture.RequireNoError(t, os.Chtimes(path, before.ModTime(), before.ModTime()))
	after, err := os.Stat(path)
	fixture.RequireNoError(t, err)
	if NewFingerprint(before).Matches(NewFingerprint(after)) {
		t.Errorf("the fingerprint %+v is unchanged", NewFingerprint(after))
	}
}
