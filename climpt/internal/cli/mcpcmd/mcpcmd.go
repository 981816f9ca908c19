// Package mcpcmd is the command line of climpt mcp and climpt-mcp.
package mcpcmd

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/pflag"

	"github.com/climpt-go/climpt/breakdown/cli"
	"github.com/climpt-go/climpt/climpt/internal/cli/catalogs"
	"github.com/climpt-go/climpt/climpt/internal/cli/flags"
	"github.com/climpt-go/climpt/climpt/mcp"
	"github.com/climpt-go/climpt/frontmatter2schema/disk"
	"github.com/climpt-go/climpt/frontmatter2schema/process"
)

const tokenVariable = "CLIMPT_MCP_TOKEN"

const usage = `Serve the project's prompts to MCP clients, over stdin and stdout or over HTTP.

Usage:
  %s [flags]

Flags:
%s
Environment:
  ` + tokenVariable + `   the bearer token for --http; required unless the host is loopback
  CLIMPT_LOG         the path of the execution log
`

// Main runs the command and returns its exit status.
func Main(ctx context.Context, p process.Process) int {
	flagSet := pflag.NewFlagSet(p.Program, pflag.ContinueOnError)
	rootFlag := flagSet.String("root", "", "use `DIR` as the project root, instead of searching upwards")
	httpFlag := flagSet.String("http", "", "serve Streamable HTTP on `ADDRESS`: PORT for loopback, or HOST:PORT")
	done, status := flags.Parse(p, flagSet, usage)
	if done {
		return status
	}
	root, err := cli.ResolveRoot(p, *rootFlag)
	if err != nil {
		return p.ReportError(err)
	}
	server := mcp.NewServer(catalogs.Open(p, root), &mcp.Options{LogFile: p.Getenv("CLIMPT_LOG"), Stderr: p.Stderr})
	if !flagSet.Changed("http") {
		return p.ReportError(server.Serve(ctx, p.Stdin, p.Stdout))
	}
	if *rootFlag == "" && disk.IsSameFile(root, p.GetHomeDirectory()) {
		return p.ReportError(errors.New(
			"--http would serve the personal prompts of the home directory: start it in a project, or name one with --root"))
	}
	return p.ReportError(serveHTTP(ctx, p, server, *httpFlag))
}

// serveHTTP serves until ctx is done or the process gets SIGINT or SIGTERM.
func serveHTTP(ctx context.Context, p process.Process, server *mcp.Server, addressFlag string) error {
	// A token read from a file often ends in a newline, which no header can carry.
	token := strings.TrimSpace(p.Getenv(tokenVariable))
	address, err := resolveListenAddress(addressFlag, token)
	if err != nil {
		return process.NewUsageError(err)
	}
	ctx, stopSignals := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stopSignals()
	context.AfterFunc(ctx, stopSignals) // a second signal ends the process at once

	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	fmt.Fprintf(p.Stderr, "%s: listening on http://%s%s\n", p.Program, listener.Addr(), mcp.HTTPPath)
	return server.ServeListener(ctx, listener, &mcp.HTTPOptions{Token: token})
}

// resolveListenAddress converts the value of --http to HOST:PORT.
func resolveListenAddress(addressFlag, token string) (string, error) {
	address := addressFlag
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	host, port, splitError := net.SplitHostPort(address)
	_, portError := strconv.ParseUint(port, 10, 16)
	if splitError != nil || portError != nil {
		return "", fmt.Errorf("invalid --http %q: expected PORT or HOST:PORT, with a port from 0 to 65535", addressFlag)
	}
	if host == "" {
		host = "127.0.0.1"
	}
	if token == "" && !mcp.IsLoopbackHost(host) {
		return "", fmt.Errorf("--http %q is not a loopback address: set %s to a secret that clients must send", addressFlag, tokenVariable)
	}
	return net.JoinHostPort(host, port), nil
}
