// Command empty is the baseline for starting a Go program.
package main

func main() {}
