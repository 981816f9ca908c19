package iterator

import "time"

// ShortenDelays removes the delays between retries, for a test binary that runs as the command.
func ShortenDelays() {
	retryDelays = []time.Duration{time.Millisecond, time.Millisecond, time.Millisecond}
}
