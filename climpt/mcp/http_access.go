package mcp

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// accessDenial is the response to a request that must not be served.
type accessDenial struct {
	status  int
	message string
}

func (d *accessDenial) writeResponse(writer http.ResponseWriter) {
	if d.status == http.StatusUnauthorized {
		writer.Header().Set("WWW-Authenticate", `Bearer realm="climpt"`)
	}
	http.Error(writer, d.message, d.status)
}

// checkAccess returns nil if request may be served. token is "" if none is configured.
func checkAccess(request *http.Request, token string) *accessDenial {
	// http.CrossOriginProtection exempts GET, which opens a notification stream.
	origin := request.Header.Get("Origin")
	if origin != "" && !isSameOrigin(origin, request.Host) {
		return &accessDenial{http.StatusForbidden, fmt.Sprintf("Origin %q does not match Host %q", origin, request.Host)}
	}
	if token != "" {
		if !hasBearerToken(request, token) {
			return &accessDenial{http.StatusUnauthorized, "missing or invalid token: send the header Authorization: Bearer TOKEN"}
		}
		return nil
	}
	// DNS rebinding gives a web page the server's address under a host name of its own.
	hostURL := url.URL{Host: request.Host}
	if !IsLoopbackHost(hostURL.Hostname()) {
		return &accessDenial{http.StatusForbidden, fmt.Sprintf("Host %q is not a loopback host, and the server has no token", request.Host)}
	}
	// Any client other than a browser can choose its Host header.
	localAddress, isTCP := request.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	if isTCP && !localAddress.IP.IsLoopback() {
		return &accessDenial{http.StatusForbidden, "the connection is not to a loopback address, and the server has no token"}
	}
	return nil
}

// isSameOrigin ignores the scheme, which a reverse proxy changes.
func isSameOrigin(origin, host string) bool {
	originURL, err := url.Parse(origin)
	return err == nil && originURL.Host != "" && strings.EqualFold(originURL.Host, host)
}

func hasBearerToken(request *http.Request, token string) bool {
	scheme, credentials, _ := strings.Cut(request.Header.Get("Authorization"), " ")
	// Comparing digests keeps the time independent of the token's length too.
	actual := sha256.Sum256([]byte(strings.TrimSpace(credentials)))
	expected := sha256.Sum256([]byte(token))
	return subtle.ConstantTimeCompare(actual[:], expected[:]) == 1 && strings.EqualFold(scheme, "Bearer")
}

// IsLoopbackHost reports whether host is "localhost" or a loopback IP address.
// An [HTTPHandler] without a token serves only such hosts.
func IsLoopbackHost(host string) bool {
	if strings.EqualFold(host, "localhost") {
		return true
	}
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback()
}
