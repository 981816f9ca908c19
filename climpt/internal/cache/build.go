package cache

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
)

// identifyBuild returns a name of the running program, and a version that differs
// whenever its code does. The version is empty if it cannot be determined.
var identifyBuild = sync.OnceValues(func() (program, version string) {
	// A checksum covers the source and the dependencies of an installed module, so its programs share entries.
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Sum != "" {
		version = fmt.Sprint(info.Main.Sum, info.GoVersion, info.Settings)
		return version, version
	}
	program, err := os.Executable()
	if err != nil {
		return "", ""
	}
	executable := program
	if runtime.GOOS == "linux" {
		executable = "/proc/self/exe" // It names the running file even after a rebuild.
	}
	info, err := os.Stat(executable)
	if err != nil {
		return "", ""
	}
	return program, fmt.Sprint(NewFingerprint(info))
})
