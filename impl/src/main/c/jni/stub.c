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

/*
 * Stores the addresses of some arrays in the words of a call: each byte of `places` numbers the word for one. Returns how many
 * it has pinned. If that is not all, the JVM has thrown OutOfMemoryError.
 */
static int pin(JNIEnv *env, const jarray *arrays, void **elements, int count, uint64_t places, jlong *words) {
    for (int i = 0; i < count; i++, places >>= 8) {
        elements[i] = arrays[i] ? (*env)->GetPrimitiveArrayCritical(env, arrays[i], NULL) : NULL;
        if (arrays[i] && !elements[i]) {
            return i;
        }
        words[(uint8_t) places] = (jlong) elements[i];
    }
    return count;
}

/* Under -Xcheck:jni these are copies. An array that comes twice is usually written through the first, so that goes last. */
static void unpin(JNIEnv *env, const jarray *arrays, void **elements, int count) {
    while (count-- > 0) {
        if (arrays[count]) {
            (*env)->ReleasePrimitiveArrayCritical(env, arrays[count], elements[count], 0);
        }
    }
}

/* As to_integer, or as to_float with the bits of its result, with some of the integers replaced by arrays. */
static jlong pinning_in_registers(JNIEnv *env, jclass stub, jlong function, INTEGERS, FLOATS, jboolean float_result,
                                  jint count, jlong places, jarray g, jarray h, jarray i, jarray j) {
    jarray arrays[] = {g, h, i, j};
    void *elements[sizeof arrays / sizeof *arrays];
    jlong n[] = {a, b, c, d, e, f};
    jvalue result = {0};
    int pinned = pin(env, arrays, elements, count, places, n);
    if (pinned == count && float_result) {
        result.d = to_float(env, stub, function, n[0], n[1], n[2], n[3], n[4], n[5], s, t, u, v, w, x, y, z);
    } else if (pinned == count) {
        result.j = to_integer(env, stub, function, n[0], n[1], n[2], n[3], n[4], n[5], s, t, u, v, w, x, y, z);
    }
    unpin(env, arrays, elements, pinned);
    return result.j;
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

static void pinning_in_block(JNIEnv *env, jclass stub, jlong address, jint count, jlong places, jarray a, jarray b,
                             jarray c, jarray d, jarray e, jarray f, jarray g, jarray h) {
    jarray arrays[] = {a, b, c, d, e, f, g, h};
    void *elements[sizeof arrays / sizeof *arrays];
    int pinned = pin(env, arrays, elements, count, places, (jlong *) (address + offsetof(struct block, registers)));
    if (pinned == count) {
        in_block(env, stub, address);
    }
    unpin(env, arrays, elements, pinned);
}

#define OBJECT "Ljava/lang/Object;"

/* System.load would tie this library to one class loader. Each copy of JniStub calls this instead. */
EXPORTED jint berth_register(JNIEnv *env, jclass stub) {
    JNINativeMethod methods[] = {
        {"ofThree", "(JJJJ)J", of_three},
        {"ofSix", "(JJJJJJJ)J", of_six},
        {"toInteger", "(JJJJJJJDDDDDDDD)J", to_integer},
        {"toFloat", "(JJJJJJJDDDDDDDD)D", to_float},
        {"pinningInRegisters", "(JJJJJJJDDDDDDDDZIJ" OBJECT OBJECT OBJECT OBJECT ")J", pinning_in_registers},
        {"inBlock", "(J)V", in_block},
        {"pinningInBlock", "(JIJ" OBJECT OBJECT OBJECT OBJECT OBJECT OBJECT OBJECT OBJECT ")V", pinning_in_block},
        {"newThunk", "(" OBJECT "JI)J", new_thunk},
        {"endThunk", "(J)V", end_thunk},
    };
    stay_loaded();
    return (*env)->RegisterNatives(env, stub, methods, sizeof methods / sizeof *methods);
}
