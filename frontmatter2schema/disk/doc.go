// Package disk is the file layer of Climpt: reads with a size limit ([ReadFile]),
// directory walks that follow links ([Walk]), atomic writes ([WriteFile]), and
// writes that are confined to a directory ([WriteFileInside]).
package disk
