package mcp

import (
	"time"
)

// HTTPOptions are the optional settings of an [HTTPHandler]. A limit that is not positive takes its default.
type HTTPOptions struct {
	// Token is the bearer token that every request must have. If it is "", only
	// requests to a loopback address with a loopback Host header are served.
	Token string
	// MaxRequestSize is the size limit of a request body, in bytes. The default is 16 MiB.
	MaxRequestSize int64
	// SessionTimeout is the time without a request or an open stream after which a session
	// ends. The default is one hour.
	SessionTimeout time.Duration
	// MaxSessionCount limits the open sessions. Further clients are served without
	// a session, and so without notifications. The default is 10,000.
	MaxSessionCount int
	// HeaderTimeout is the time that [Server.ServeListener] allows for reading a
	// request header. The default is 10 seconds.
	HeaderTimeout time.Duration
}

func (o *HTTPOptions) copyWithDefaults() HTTPOptions {
	var options HTTPOptions
	if o != nil {
		options = *o
	}
	if options.MaxRequestSize <= 0 {
		options.MaxRequestSize = 16 << 20
	}
	if options.SessionTimeout <= 0 {
		options.SessionTimeout = time.Hour
	}
	if options.MaxSessionCount <= 0 {
		options.MaxSessionCount = 10_000
	}
	if options.HeaderTimeout <= 0 {
		options.HeaderTimeout = 10 * time.Second
	}
	return options
}
