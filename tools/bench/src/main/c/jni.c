/* The sample's functions, as they would be wrapped by hand. */
#include <jni.h>

int version(void);
int add(int a, int b);
int length(const char *text);
int *counter(void);
int count_up(const int *counter, int step);
int apply(int (*step)(int), int value);
double sum(const double *values, int count);

JNIEXPORT jint Java_io_berth_bench_calls_Peers_00024Jni_add(JNIEnv *env, jclass type, jint a, jint b) {
    return add(a, b);
}

JNIEXPORT jdouble Java_io_berth_bench_calls_Peers_00024Jni_sum(JNIEnv *env, jclass type, jdoubleArray array, jint count) {
    jdouble *values = (*env)->GetDoubleArrayElements(env, array, NULL);
    double total = sum(values, count);
    (*env)->ReleaseDoubleArrayElements(env, array, values, 0);
    return total;
}

JNIEXPORT jint Java_io_berth_bench_calls_Peers_00024Jni_length(JNIEnv *env, jclass type, jstring string) {
    const char *text = (*env)->GetStringUTFChars(env, string, NULL);
    int bytes = length(text);
    (*env)->ReleaseStringUTFChars(env, string, text);
    return bytes;
}

JNIEXPORT jlong Java_io_berth_bench_calls_Peers_00024Jni_counter(JNIEnv *env, jclass type) { return (jlong)counter(); }

JNIEXPORT jint Java_io_berth_bench_calls_Peers_00024Jni_countUp(JNIEnv *env, jclass type, jlong handle, jint step) {
    return count_up((int *)handle, step);
}

/* The callback has no parameter for a context, so that is the thread's. */
static _Thread_local struct {
    JNIEnv *env;
    jobject step;
} current;
static jmethodID apply_as_int;

static int call_step(int value) {
    JNIEnv *env = current.env;
    jint result = (*env)->CallIntMethod(env, current.step, apply_as_int, value);
    return (*env)->ExceptionCheck(env) ? 0 : result;
}

JNIEXPORT jint Java_io_berth_bench_calls_Peers_00024Jni_apply(JNIEnv *env, jclass type, jobject step, jint value) {
    if (!apply_as_int) {
        apply_as_int = (*env)->GetMethodID(env, (*env)->FindClass(env, "java/util/function/IntUnaryOperator"), "applyAsInt", "(I)I");
    }
    current.env = env;
    current.step = step;
    return apply(call_step, value);
}

JNIEXPORT jint Java_io_berth_bench_whole_NativeCodeActivator_getAsInt(JNIEnv *env, jobject self) { return version(); }

JNIEXPORT jint Java_io_berth_bench_whole_JniClient_add(JNIEnv *env, jclass type, jint a, jint b) { return add(a, b); }
