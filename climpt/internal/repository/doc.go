// Package repository has the tests and benchmarks that concern all three modules:
// their import rules, the manual's commands, and the programs as whole processes.
package repository
