/* The JNI stub: a few native methods through which Java calls any C function, and C calls back. JniStub.java declares them. */
#ifndef STUB_H
#define STUB_H

#include <jni.h>
#include <stdbool.h>

#include "call/call.h"

/* system.c */

/* Keeps this library loaded for the life of the process, since every copy of Berth in it shares the thunks. */
void stay_loaded(void);

/* Returns a block of thunks that is followed by as many bytes of zeroed, writable memory; or NULL. */
char *map_thunks(size_t bytes);

/* thunks.c */

jlong new_thunk(JNIEnv *env, jclass stub, jobject upcall);

#endif
