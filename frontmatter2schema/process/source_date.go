package process

import (
	"fmt"
	"strconv"
	"time"
)

// GetSourceDate returns the time that SOURCE_DATE_EPOCH sets for reproducible
// output, or the zero time if the variable is unset.
func (p Process) GetSourceDate() (time.Time, error) {
	epoch := p.Getenv("SOURCE_DATE_EPOCH")
	if epoch == "" {
		return time.Time{}, nil
	}
	seconds, err := strconv.ParseInt(epoch, 10, 64)
	if err != nil {
		return time.Time{}, fmt.Errorf("SOURCE_DATE_EPOCH is %q, not a number of seconds", epoch)
	}
	return time.Unix(seconds, 0), nil
}
