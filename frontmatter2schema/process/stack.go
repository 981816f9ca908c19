package process

// reservedStackSize covers the deepest call chain of a render.
const reservedStackSize = 24 << 10

// init makes the runtime grow the main goroutine's stack once, while it is shallow. Growing
// it later reads the metadata of every frame, and those page faults are a measurable part
// of a process that runs for 2 ms.
func init() { enterLargeFrame(-1) }

// enterLargeFrame has a frame of reservedStackSize bytes. A negative index leaves its pages untouched.
//
//go:noinline
func enterLargeFrame(index int) byte {
	if index < 0 {
		return 0
	}
	var frame [reservedStackSize]byte
	frame[index] = 1
	return frame[index/2]
}
