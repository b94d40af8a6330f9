/* The native methods that call C. */
#include "stub.h"

#ifdef _WIN32
#include <windows.h>
#define EXPORTED __declspec(dllexport)
#define CLEAR_ERROR() SetLastError(0)
#define LAST_ERROR() GetLastError()
#else
#include <errno.h>
#define EXPORTED __attribute__((visibility("default")))
#define CLEAR_ERROR() (errno = 0)
#define LAST_ERROR() errno
#endif

/*
 * A function ignores the registers that it has no parameter for, so these stand for every function whose arguments fit.
 * They are variadic so that x86-64 counts the floating-point registers, in case the function is.
 */
typedef jlong ToInteger(jlong, ...);
typedef jdouble ToFloat(jlong, ...);

#define INTEGERS jlong a, jlong b, jlong c, jlong d, jlong e, jlong f
#define FLOATS jdouble s, jdouble t, jdouble u, jdouble v, jdouble w, jdouble x, jdouble y, jdouble z

static jlong of_three(JNIEnv *env, jclass stub, jlong function, jlong a, jlong b, jlong c) {
    return ((ToInteger *) function)(a, b, c);
}

static jlong of_six(JNIEnv *env, jclass stub, jlong function, INTEGERS) {
    return ((ToInteger *) function)(a, b, c, d, e, f);
}

static jlong to_integer(JNIEnv *env, jclass stub, jlong function, INTEGERS, FLOATS) {
    return ((ToInteger *) function)(a, b, c, d, e, f, s, t, u, v, w, x, y, z);
}

static jdouble to_float(JNIEnv *env, jclass stub, jlong function, INTEGERS, FLOATS) {
    return ((ToFloat *) function)(a, b, c, d, e, f, s, t, u, v, w, x, y, z);
}

/* Any other call. BlockCall.java writes this. */
struct block {
    void *function;
    uint64_t stack_words;
    int64_t error;
    uint64_t kept_by_java;
    struct registers registers;
    uint64_t stack[];
};

static void in_block(JNIEnv *env, jclass stub, jlong address) {
    struct block *block = (struct block *) address;
    CLEAR_ERROR();
    invoke(&block->registers, block->function, block->stack, block->stack_words);
    block->error = LAST_ERROR();
}

/* Passes the first `count` arrays in place. Each byte of `places` numbers the word of the call that gets one's address. */
static void pinning(JNIEnv *env, jclass stub, jlong address, jint count, jlong places, jarray a, jarray b, jarray c,
                    jarray d, jarray e, jarray f, jarray g, jarray h) {
    jarray arrays[] = {a, b, c, d, e, f, g, h};
    void *elements[sizeof arrays / sizeof *arrays];
    uint64_t *words = (uint64_t *) (address + offsetof(struct block, registers));
    int pinned = 0;
    for (; pinned < count; pinned++) {
        elements[pinned] = arrays[pinned] ? (*env)->GetPrimitiveArrayCritical(env, arrays[pinned], NULL) : NULL;
        if (arrays[pinned] && !elements[pinned]) {
            /* The JVM has thrown OutOfMemoryError. */
            break;
        }
        words[(uint8_t) (places >> 8 * pinned)] = (uint64_t) elements[pinned];
    }
    if (pinned == count) {
        in_block(env, stub, address);
    }
    /* Under -Xcheck:jni these are copies. An array that comes twice is usually written through the first, so that goes last. */
    while (pinned-- > 0) {
        if (arrays[pinned]) {
            (*env)->ReleasePrimitiveArrayCritical(env, arrays[pinned], elements[pinned], 0);
        }
    }
}

#define OBJECT "Ljava/lang/Object;"

/* System.load would tie this library to one class loader. Each copy of JniStub calls this instead. */
EXPORTED jint berth_register(JNIEnv *env, jclass stub) {
    JNINativeMethod methods[] = {
        {"ofThree", "(JJJJ)J", of_three},
        {"ofSix", "(JJJJJJJ)J", of_six},
        {"toInteger", "(JJJJJJJDDDDDDDD)J", to_integer},
        {"toFloat", "(JJJJJJJDDDDDDDD)D", to_float},
        {"inBlock", "(J)V", in_block},
        {"pinning", "(JIJ" OBJECT OBJECT OBJECT OBJECT OBJECT OBJECT OBJECT OBJECT ")V", pinning},
        {"newThunk", "(" OBJECT ")J", new_thunk},
    };
    stay_loaded();
    return (*env)->RegisterNatives(env, stub, methods, sizeof methods / sizeof *methods);
}
