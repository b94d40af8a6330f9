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

/* Tells whether the JVM can try to attach the current thread. It would lay its guard pages over a very small stack. */
bool has_stack_to_attach(void);

/* Has the current thread detached when it ends. Tells whether that is possible. */
bool detach_at_thread_end(JavaVM *vm);

/* Has is_exiting turn true before the destructors that are registered so far run. */
void watch_for_exit(void);
bool is_exiting(void);

/* thunks.c */

jlong new_thunk(JNIEnv *env, jclass stub, jobject upcall, jlong function, jint stack_words);
void end_thunk(JNIEnv *env, jclass stub, jlong thunk);

#endif
