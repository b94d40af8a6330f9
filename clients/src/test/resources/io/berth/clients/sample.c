/* The library of the sample clients, for JNI and for JNA. Each macro makes another build of it. */
#include <jni.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define JNI(name) Java_io_berth_clients_sample_JniSample_##name
#define UNUSED __attribute__((unused))

#ifdef DEPENDS
int dependency(void);
#undef VERSION
#define VERSION dependency()
#endif

static jweak sample;
static jmethodID hear;

JNIEXPORT jint JNI(version)(UNUSED JNIEnv *env, UNUSED jclass type) {
    return VERSION;
}

#ifndef LACKS_EXPORT
JNIEXPORT jint JNI(twice__I)(UNUSED JNIEnv *env, UNUSED jclass type, jint value) {
    return 2 * value;
}
#endif

/* Some of these arguments are on the stack. */
JNIEXPORT jdouble JNI(sum_1all)(UNUSED JNIEnv *env, UNUSED jobject self, jint a, jlong b, jint c, jint d, jint e, jint f,
                                jint g, jlong h, jdouble i, jfloat j, jdouble k, jdouble l, jdouble m, jdouble n,
                                jdouble o, jdouble p, jdouble q, jfloat r) {
    return a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p + q + r;
}

/* Comes back through the class that JNI_OnLoad has found, and returns this copy's version after that. */
JNIEXPORT jint JNI(callBack)(JNIEnv *env, UNUSED jclass type, jobject action) {
    (*env)->CallStaticVoidMethod(env, sample, hear, action);
    return VERSION;
}

static jint registered(UNUSED JNIEnv *env, UNUSED jclass type) {
    return 100 + VERSION;
}

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, UNUSED void *reserved) {
    JNIEnv *env;
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    jclass type = (*env)->FindClass(env, "io/berth/clients/sample/JniSample");
#ifdef NEEDS_CLASS
    (*env)->NewGlobalRef(env, (*env)->GetSuperclass(env, (*env)->FindClass(env, NEEDS_CLASS)));
#endif
#ifdef CRASHES
    *(volatile int *)0 = 0;
#endif
    sample = (*env)->NewWeakGlobalRef(env, type);
    hear = (*env)->GetStaticMethodID(env, type, "hear", "(Ljava/lang/Runnable;)V");
    JNINativeMethod method = {"registered", "()I", (void *)registered};
#ifdef LACKS_REGISTERED
    (void)method;
#else
    (*env)->RegisterNatives(env, type, &method, 1);
#endif
#ifdef FAILS_IN_A_FRAMEWORK
    if ((*env)->FindClass(env, "org/osgi/framework/Bundle") != NULL) {
        return JNI_ERR;
    }
    (*env)->ExceptionClear(env);
#endif
    return JNI_VERSION_1_8;
}

JNIEXPORT void JNI_OnUnload(JavaVM *vm, UNUSED void *reserved) {
    JNIEnv *env;
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    jclass type = (*env)->NewLocalRef(env, sample);
    if (type != NULL) {
        (*env)->UnregisterNatives(env, type);
    }
    (*env)->DeleteWeakGlobalRef(env, sample);
}

struct point {
    int x;
    double y;
};

int plain_version(void) {
    return VERSION;
}

#ifndef LACKS_EXPORT
int plain_twice(int value) {
    return 2 * value;
}
#endif

struct point *point_new(int x) {
    struct point *point = malloc(sizeof *point);
    *point = (struct point){x, VERSION};
    return point;
}

void point_free(struct point *point) {
    free(point);
}

void point_visit(struct point *point, int *sum, int (*visit)(int)) {
    *sum = visit(point->x++);
}

int format(char *into, const char *pattern, ...) {
    va_list values;
    va_start(values, pattern);
    int length = vsprintf(into, pattern, values);
    va_end(values);
    return length;
}
