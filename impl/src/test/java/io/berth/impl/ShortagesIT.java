package io.berth.impl;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.BackendProvider;
import io.berth.fixtures.Fixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A JVM of its own runs out of heap or of threads. What arrives or crashes meanwhile is dealt with afterwards. */
class ShortagesIT {
    private static final String NO_THREADS = """
            #define _GNU_SOURCE
            #include <dlfcn.h>
            #include <errno.h>
            #include <fcntl.h>
            #include <stdlib.h>
            #include <unistd.h>

            /* Refuses new threads while a file exists, and adds a byte to it for each. */
            int pthread_create(void *thread, const void *attributes, void *(*start)(void *), void *argument) {
                int refusals = open(getenv("REFUSALS"), O_WRONLY | O_APPEND);
                if (refusals >= 0) {
                    return write(refusals, ".", 1) == 1 && close(refusals) == 0 ? EAGAIN : EINVAL;
                }
                __typeof__(pthread_create) *real = dlsym(RTLD_NEXT, "pthread_create");
                return real(thread, attributes, start, argument);
            }
            """;

    @SuppressWarnings("unused") // It is only kept reachable.
    private static volatile Object ballast;

    @ParameterizedTest
    @ValueSource(strings = {"heap", "threads"})
    void runtimeCarriesOn(String shortage, @TempDir Path directory) throws IOException, InterruptedException {
        Path log = directory.resolve("log");
        ProcessBuilder builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx48m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        ShortagesIT.class.getName(),
                        shortage)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().put("REFUSALS", directory.resolve("refusals").toString());
        builder.environment()
                .put(
                        "LD_PRELOAD",
                        Fixture.compile("shim.c", NO_THREADS, directory.resolve("shim.so"))
                                .toString());
        Process jvm = builder.start();
        try {
            assertThat(jvm.waitFor(3 * Rig.LIMIT.toSeconds(), TimeUnit.SECONDS) && jvm.exitValue() == 0)
                    .as(Files.readString(log))
                    .isTrue();
        } finally {
            jvm.destroyForcibly();
        }
    }

    public static void main(String[] arguments) throws Exception {
        try (Rig rig = new Rig("settle", "500ms")) {
            rig.declare("isolated", Map.of("isolation", "process", "restart.wait", "60s"));
            Rig.Answer isolated = rig.installAnswer("isolated", 7).bind(Rig.Answer.class);
            Rig.Answer local = rig.installAnswer("local", 1).bind(Rig.Answer.class);
            rig.installAnswer("local", 2);
            killHost(rig).run();
            Rig.await("the restart").until(() -> rig.settled("isolated").generation == 2);
            Runnable killHost = killHost(rig);
            Path upgrade = Fixture.answering(3, rig.root.resolve("upgrade"));
            Callable<Path> changes = () -> {
                killHost.run();
                return Files.move(upgrade, rig.dropIn("local"), StandardCopyOption.ATOMIC_MOVE);
            };

            if (arguments[0].equals("heap")) {
                withFullHeap(changes);
            } else {
                withoutThreads(changes);
            }

            try {
                Rig.await("the upgrade").until(() -> local.answer() == 3);
                assertThat(isolated.answer()).isEqualTo(7);
                rig.installAnswer("local", 4);
                assertThat(rig.properties.get("local")).containsEntry(BackendProvider.GENERATION, 4L);
                rig.awaitAllRetired("local");
                assertThat(rig.events).noneMatch(event -> event.startsWith("unregistered"));
            } finally {
                rig.lines.forEach(System.out::println);
            }
            rig.warnings.removeIf(line -> line.contains("OutOfMemoryError"));
        }
    }

    private static Runnable killHost(Rig rig) {
        return ProcessHandle.of(rig.runtime.status("isolated").generations.get(0).process)
                .orElseThrow()::destroyForcibly;
    }

    /** Keeps the heap full for longer than a scan's interval and the upgrade's settling together. */
    private static void withFullHeap(Callable<?> changes) throws Exception {
        changes.call();
        long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(3);
        for (int bytes = 1 << 16; System.nanoTime() - end < 0; ) {
            try {
                ballast = new Object[] {ballast, new byte[bytes]};
            } catch (OutOfMemoryError full) {
                bytes = bytes / 4 + 1;
            }
        }
        ballast = null;
    }

    private static void withoutThreads(Callable<?> changes) throws Exception {
        Path refusals = Files.createFile(Path.of(System.getenv("REFUSALS")));
        changes.call();
        Rig.await("thread starts to fail").until(() -> Files.size(refusals) > 10);
        Files.delete(refusals);
    }
}
