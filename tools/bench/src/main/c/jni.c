/* The sample's functions, as they would be wrapped by hand. */
#include <jni.h>

int version(void);
int add(int a, int b);
int length(const char *text);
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

JNIEXPORT jint Java_io_berth_bench_whole_NativeCodeActivator_getAsInt(JNIEnv *env, jobject self) { return version(); }
