package io.berth.impl;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.Lease;
import io.berth.api.bind.Retained;
import io.berth.fixtures.Fixture;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A library's own threads call back without ending the JVM, and without keeping it from exiting. */
class LibraryThreadsTest {
    private static final String SOURCE = """
            #include <pthread.h>
            #include <semaphore.h>
            #include <stdatomic.h>
            #include <unistd.h>
            static int (*waiter)(void), (*ticker)(void);
            static pthread_t waiting, ticking;
            static sem_t called, stop;
            static atomic_int stopping;
            static void *wait_for_the_end(void *unused) { waiter(); waiter(); sem_post(&called); sem_wait(&stop); return unused; }
            static void *tick(void *unused) {
                ticker();
                sem_post(&called);
                while (!stopping) { ticker(); usleep(1000); }
                return unused;
            }
            static void *once(void *callback) { return (void *)(long)((int (*)(void))callback)(); }
            __attribute__((constructor)) static void begin(void) { sem_init(&called, 0, 0); sem_init(&stop, 0, 0); }
            void start_waiting(int (*f)(void)) { waiter = f; pthread_create(&waiting, 0, wait_for_the_end, 0); sem_wait(&called); }
            void start_ticking(int (*f)(void)) { ticker = f; pthread_create(&ticking, 0, tick, 0); sem_wait(&called); }
            long on_a_stack_of(long bytes, int (*f)(void)) {
                pthread_attr_t small; pthread_t thread; void *result;
                pthread_attr_init(&small);
                pthread_attr_setstacksize(&small, bytes);
                if (pthread_create(&thread, &small, once, (void *)f)) return -1;
                pthread_join(thread, &result);
                return (long)result;
            }
            __attribute__((destructor)) static void end(void) {
                stopping = 1;
                sem_post(&stop);
                if (waiter) pthread_join(waiting, 0);
                if (ticker) pthread_join(ticking, 0);
            }
            """;

    interface Threads {
        void start_waiting(@Retained IntSupplier callback);

        void start_ticking(@Retained IntSupplier callback);

        long on_a_stack_of(long bytes, IntSupplier callback);
    }

    /** Exits while one thread of the library rests on an open lease, and another keeps calling back on a closed one. */
    public static void main(String[] arguments) {
        Rig rig = new Rig();
        Fixture.compile("threads.c", SOURCE, rig.dropIn("threads"), "-pthread");
        Threads threads = rig.provider("threads").acquire().bind(Threads.class);
        List<Thread> callers = new CopyOnWriteArrayList<>();
        threads.start_waiting(() -> callers.add(Thread.currentThread()) ? 1 : 0);
        System.out.println("one thread: " + callers.get(0).equals(callers.get(1)));
        // Other processors have no stack this small. It comes first, or glibc would reuse the larger one.
        if (System.getProperty("os.arch").equals("amd64")) {
            assertThat(threads.on_a_stack_of(20 << 10, () -> 7)).isZero();
        }
        System.out.println("roomy: " + threads.on_a_stack_of(256 << 10, () -> 7));
        try (Lease lease = rig.provider("threads").acquire()) {
            lease.bind(Threads.class).start_ticking(() -> 1);
        }
        System.exit(42);
    }

    @Test
    void jvmExitsThoughADestructorJoinsThreadsThatHaveCalledBack(@TempDir Path directory) throws Exception {
        Path output = directory.resolve("output");
        Process jvm = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin/java").toString(),
                        "-Djava.io.tmpdir=" + directory,
                        "-cp",
                        System.getProperty("java.class.path"),
                        getClass().getName())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(jvm.waitFor(Rig.LIMIT.toSeconds(), TimeUnit.SECONDS))
                    .as("the JVM has exited")
                    .isTrue();
        } finally {
            jvm.destroyForcibly();
        }
        assertThat(output).content().contains("one thread: true", "roomy: 7");
        assertThat(jvm.exitValue()).as(Files.readString(output)).isEqualTo(42);
    }
}
