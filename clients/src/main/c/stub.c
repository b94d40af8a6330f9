/* The native methods of Stub.java, which documents them: what JNI can do, and Java cannot. */
#include <dlfcn.h>
#include <jni.h>
#include <stdint.h>
#include <string.h>

#include "thunks.h"

AS_AT_FIRST(dlopen);

#define METHOD(type, name, ...)                                                                                        \
    JNIEXPORT type JNICALL Java_io_berth_clients_jni_Stub_##name(                                                      \
        JNIEnv *env __attribute__((unused)), jclass stub __attribute__((unused)), ##__VA_ARGS__)

/* JNI does not tell the size of its table, which grows by an entry or so in a release. Java 25 has 236. */
#define TABLE_ENTRIES 256

static JavaVM *vm;
static const struct JNINativeInterface_ *usual;

/* What a thread has in place of the usual table while it runs JNI_OnLoad. */
static union {
    struct JNINativeInterface_ functions;
    void *entries[TABLE_ENTRIES];
} intercepting;

/* A global reference to the Stub.Listener of this thread's innermost JNI_OnLoad. */
static __thread jobject listener;
static jmethodID hear_registration;
static jmethodID hear_missing_class;

static jint JNICALL intercept_registration(JNIEnv *env, jclass type, const JNINativeMethod *methods, jint count) {
    for (jint i = 0; i < count; i++) {
        jstring name = usual->NewStringUTF(env, methods[i].name);
        jstring descriptor = name == NULL ? NULL : usual->NewStringUTF(env, methods[i].signature);
        if (descriptor != NULL) {
            jlong function = (jlong)(intptr_t)methods[i].fnPtr;
            usual->CallVoidMethod(env, listener, hear_registration, type, name, descriptor, function);
        }
        usual->DeleteLocalRef(env, name);
        usual->DeleteLocalRef(env, descriptor);
        if (usual->ExceptionCheck(env)) {
            return JNI_ERR;
        }
    }
    return JNI_OK;
}

/* A library that cleans up after itself must not unbind the methods that another generation serves. */
static jint JNICALL ignore_unregistration(JNIEnv *env, jclass type) {
    (void)env;
    (void)type;
    return JNI_OK;
}

static jclass JNICALL watch_class_search(JNIEnv *env, const char *name) {
    jclass found = usual->FindClass(env, name);
    jthrowable failure = found == NULL && name != NULL ? usual->ExceptionOccurred(env) : NULL;
    if (failure != NULL) {
        usual->ExceptionClear(env);
        jstring text = usual->NewStringUTF(env, name);
        if (text != NULL) {
            usual->CallVoidMethod(env, listener, hear_missing_class, text);
        }
        usual->ExceptionClear(env);
        usual->Throw(env, failure);
        usual->DeleteLocalRef(env, text);
        usual->DeleteLocalRef(env, failure);
    }
    return found;
}

/* Anchor.run. FindClass uses the class loader of the innermost native method, which is this one. */
static jint JNICALL run_anchored(JNIEnv *env, jclass anchor, jlong function, jobject given) {
    (void)anchor;
    const struct JNINativeInterface_ *outer_table = *env;
    jobject outer_listener = listener;
    jobject own = usual->NewGlobalRef(env, given);
    if (own == NULL) {
        return JNI_ENOMEM;
    }
    listener = own;
    *env = &intercepting.functions;
    jint result = ((jint(JNICALL *)(JavaVM *, void *))(intptr_t)function)(vm, NULL);
    *env = outer_table;
    listener = outer_listener;
    usual->DeleteGlobalRef(env, own);
    return result;
}

static void throw_link_error(JNIEnv *env, const char *message) {
    jclass error = usual->FindClass(env, "java/lang/UnsatisfiedLinkError");
    if (error != NULL) {
        usual->ThrowNew(env, error, message);
    }
}

static void JNICALL missing_method(JNIEnv *env) {
    throw_link_error(env, "the library that Berth has swapped in lacks this native method");
}

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *given, void *reserved) {
    (void)reserved;
    JNIEnv *env;
    if ((*given)->GetEnv(given, (void **)&env, JNI_VERSION_1_8) != JNI_OK) {
        return JNI_ERR;
    }
    vm = given;
    usual = *env;
    /* The table lies amid the JVM's data, so what follows it can be read. */
    memcpy(intercepting.entries, usual, sizeof intercepting.entries);
    intercepting.functions.RegisterNatives = intercept_registration;
    intercepting.functions.UnregisterNatives = ignore_unregistration;
    intercepting.functions.FindClass = watch_class_search;

    jclass type = usual->FindClass(env, "io/berth/clients/jni/Stub$Listener");
    const char *registers = "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;J)V";
    bool ready = type != NULL && (hear_registration = usual->GetMethodID(env, type, "registers", registers)) != NULL &&
                 (hear_missing_class = usual->GetMethodID(env, type, "misses", "(Ljava/lang/String;)V")) != NULL &&
                 thunks_start();
    return ready ? JNI_VERSION_1_8 : JNI_ERR;
}

JNIEXPORT void JNICALL JNI_OnUnload(JavaVM *given, void *reserved) {
    (void)given;
    (void)reserved;
    thunks_stop();
}

METHOD(jclass, findLoaded, jobject loader, jstring name) {
    jmethodID find = usual->GetMethodID(
        env, usual->GetObjectClass(env, loader), "findLoadedClass", "(Ljava/lang/String;)Ljava/lang/Class;");
    return find == NULL ? NULL : usual->CallObjectMethod(env, loader, find, name);
}

METHOD(jclass, define, jobject loader, jbyteArray file) {
    jbyte *bytes = usual->GetByteArrayElements(env, file, NULL);
    if (bytes == NULL) {
        return NULL;
    }
    jclass defined = usual->DefineClass(env, NULL, loader, bytes, usual->GetArrayLength(env, file));
    usual->ReleaseByteArrayElements(env, file, bytes, JNI_ABORT);
    return defined;
}

METHOD(void, register, jclass type, jstring name, jstring descriptor, jlong function) {
    JNINativeMethod method = {.fnPtr = (void *)(intptr_t)function};
    method.name = (char *)usual->GetStringUTFChars(env, name, NULL);
    if (method.name == NULL) {
        return;
    }
    method.signature = (char *)usual->GetStringUTFChars(env, descriptor, NULL);
    if (method.signature != NULL) {
        usual->RegisterNatives(env, type, &method, 1);
        usual->ReleaseStringUTFChars(env, descriptor, method.signature);
    }
    usual->ReleaseStringUTFChars(env, name, method.name);
}

METHOD(void, unregister, jclass type) {
    usual->UnregisterNatives(env, type);
}

METHOD(jint, callFrom, jclass anchor, jlong function, jobject given) {
    JNINativeMethod run = {"run", "(JLjava/lang/Object;)I", (void *)run_anchored};
    jmethodID method = usual->GetStaticMethodID(env, anchor, run.name, run.signature);
    if (method == NULL || usual->RegisterNatives(env, anchor, &run, 1) != JNI_OK) {
        return JNI_ERR;
    }
    return usual->CallStaticIntMethod(env, anchor, method, function, given);
}

METHOD(jlong, open, jbyteArray path, jbyteArray symbol) {
    jbyte *path_bytes = usual->GetByteArrayElements(env, path, NULL);
    jbyte *symbol_bytes = path_bytes == NULL ? NULL : usual->GetByteArrayElements(env, symbol, NULL);
    void *address = NULL;
    if (symbol_bytes != NULL) {
        void *library = dlopen((char *)path_bytes, RTLD_NOW | RTLD_LOCAL);
        address = library == NULL ? NULL : dlsym(library, (char *)symbol_bytes);
        usual->ReleaseByteArrayElements(env, symbol, symbol_bytes, JNI_ABORT);
    }
    if (path_bytes != NULL) {
        usual->ReleaseByteArrayElements(env, path, path_bytes, JNI_ABORT);
    }
    return (jlong)(intptr_t)address;
}

METHOD(jlong, missingMethod) {
    return (jlong)(intptr_t)missing_method;
}

METHOD(jint, thunkCount) {
    return THUNK_COUNT;
}

METHOD(jlong, thunkTo, jint index, jlong target) {
    return (jlong)(intptr_t)thunk_to((size_t)index, (void *)(intptr_t)target);
}

METHOD(jboolean, mayRun, jlongArray targets) {
    jlong *addresses = usual->GetLongArrayElements(env, targets, NULL);
    if (addresses == NULL) {
        return JNI_TRUE;
    }
    bool running = thunks_may_run((void *const *)addresses, (size_t)usual->GetArrayLength(env, targets));
    usual->ReleaseLongArrayElements(env, targets, addresses, JNI_ABORT);
    return running;
}
