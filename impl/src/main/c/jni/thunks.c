/*
 * The function pointers that lead to Java. Each holds its JniUpcall weakly, so that no class loader is kept from here, and
 * is used again once that has been collected.
 */
#include "stub.h"

/* A multiple of every page size. */
#define BLOCK_BYTES (64 << 10)

/* A thunk's target lies one block after its code. */
struct target {
    JavaVM *vm;
    jweak upcall;
    jmethodID run;
    struct target *next;
};

_Static_assert(sizeof(struct target) == THUNK_BYTES, "each thunk has one target");

/* JniStub's callers hold one lock for the whole JVM, which guards these. */
static struct target *spare, *used;
static size_t used_count, used_after_sweep;

static void push(struct target **list, struct target *target) {
    target->next = *list;
    *list = target;
}

static void sweep(JNIEnv *env) {
    for (struct target **link = &used; *link;) {
        struct target *target = *link;
        if ((*env)->IsSameObject(env, target->upcall, NULL)) {
            (*env)->DeleteWeakGlobalRef(env, target->upcall);
            target->upcall = NULL;
            *link = target->next;
            push(&spare, target);
            used_count--;
        } else {
            link = &target->next;
        }
    }
    used_after_sweep = used_count;
}

static void add_block(void) {
    char *block = map_thunks(BLOCK_BYTES);
    for (size_t offset = BLOCK_BYTES; block && offset > 0; offset -= THUNK_BYTES) {
        push(&spare, (struct target *) (block + BLOCK_BYTES + offset - THUNK_BYTES));
    }
}

jlong new_thunk(JNIEnv *env, jclass stub, jobject upcall) {
    /* Sweeping only after the list has grown by half keeps its cost constant for each thunk. */
    if (!spare && 2 * used_count >= 3 * used_after_sweep) {
        sweep(env);
    }
    if (!spare) {
        add_block();
    }
    struct target *target = spare;
    if (!target || (*env)->GetJavaVM(env, &target->vm) != JNI_OK
        || !(target->run = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, upcall), "run", "(J)J"))
        || !(target->upcall = (*env)->NewWeakGlobalRef(env, upcall))) {
        return 0;
    }
    spare = target->next;
    push(&used, target);
    used_count++;
    return (jlong) ((char *) target - BLOCK_BYTES);
}

static jlong run(JNIEnv *env, const struct target *target, struct registers *registers, const uint64_t *stack) {
    /* The JVM takes ten nanoseconds to pass an argument, and no callback has a use for the ninth register. */
    registers->integers[8] = ((uintptr_t) stack - (uintptr_t) registers) / sizeof *stack;
    jvalue argument = {.j = (jlong) registers};
    jlong result = (*env)->CallLongMethodA(env, target->upcall, target->run, &argument);
    if ((*env)->ExceptionCheck(env)) {
        /* The target had no stack or heap left to report a failure with. */
        (*env)->ExceptionClear(env);
        return 0;
    }
    return result;
}

/*
 * A thread of the library's is attached for one callback only. If it stayed attached, its end would have to detach it, which
 * blocks for ever once the JVM is exiting: a library whose destructor joins its threads would then hang the exit.
 */
void on_callback(uint64_t thunk, struct registers *registers, const uint64_t *stack) {
    const struct target *target = (struct target *) (thunk + BLOCK_BYTES);
    JavaVM *vm = target->vm;
    void *env;
    jlong result = 0;
    if ((*vm)->GetEnv(vm, &env, JNI_VERSION_1_8) == JNI_OK) {
        result = run(env, target, registers, stack);
    } else if ((*vm)->AttachCurrentThreadAsDaemon(vm, &env, NULL) == JNI_OK) {
        result = run(env, target, registers, stack);
        (*vm)->DetachCurrentThread(vm);
    }
    registers->integers[0] = registers->floats[0] = (uint64_t) result;
}
