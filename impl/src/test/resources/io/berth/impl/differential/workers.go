// A library for Go.java and go.c.
package main

/*
#include <stdint.h>
typedef int64_t (*term_t)(int64_t);
static inline int64_t apply(term_t term, int64_t i) { return term(i); }
*/
import "C"

import (
	"runtime"
	"unsafe"
)

//export version
func version(text *C.char, capacity C.int) {
	copy(unsafe.Slice((*byte)(unsafe.Pointer(text)), capacity-1), runtime.Version())
}

//export total
func total(term C.term_t, count C.int64_t) (sum C.int64_t) {
	terms := make(chan C.int64_t)
	for i := range count {
		go func() { terms <- C.apply(term, i) }()
	}
	runtime.GC()
	for range count {
		sum += <-terms
	}
	return sum
}

var nowhere *C.int

// Go turns the SIGSEGV into a panic, which it can do only if its handler gets the signal.
//
//export survivesNil
func survivesNil() (survived C.int) {
	defer func() {
		if recover() != nil {
			survived = 1
		}
	}()
	return *nowhere
}

func main() {}
