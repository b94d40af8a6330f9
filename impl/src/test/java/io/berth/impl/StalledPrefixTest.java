package io.berth.impl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.BackendCrashedException;
import io.berth.fixtures.Fixture;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A file whose lease another process holds blocks whoever opens it, as a file on a dead server does. */
class StalledPrefixTest {
    private static final String HOLDER = """
            #define _GNU_SOURCE
            #include <fcntl.h>
            #include <signal.h>
            #include <stdio.h>

            /* Moves a file into place, says when someone is blocked on it, and lets go when its input ends. */
            int main(int count, char **words) {
                sigset_t opened;
                int signal;
                sigemptyset(&opened);
                sigaddset(&opened, SIGIO);
                sigprocmask(SIG_BLOCK, &opened, NULL);
                if (count != 3 || fcntl(open(words[1], O_RDONLY), F_SETLEASE, F_WRLCK) || rename(words[1], words[2])) {
                    perror("lease");
                    return 1;
                }
                sigwait(&opened, &signal);
                puts("blocked");
                fflush(stdout);
                return getchar() != EOF;
            }
            """;

    @AutoClose
    private final Rig rig = new Rig();

    /** The first stalls the scan, and the second the trial of an upgrade. */
    @ParameterizedTest
    @ValueSource(strings = {"other.properties", "libx.so"})
    void crashesAndRollbacksAreHandledMeanwhile(String file) throws IOException, InterruptedException {
        rig.declare("x", Map.of("isolation", "process", "restart.wait", "20s"));
        rig.declare("alias", Map.of("backends", "x"));
        rig.install("x", "faulty.c", "-DANSWER=1");
        rig.install("x", "faulty.c", "-DANSWER=2");
        IsolationTest.Faulty alias = rig.provider("alias").bind(IsolationTest.Faulty.class);
        Files.writeString(rig.root.resolve("other.properties"), "optional = true");
        Fixture.build("faulty.c", rig.root.resolve("libx.so"), "-DANSWER=3");
        Files.writeString(rig.root.resolve("holder.c"), HOLDER);
        rig.sh("cc -Wall -Wextra -Werror holder.c -o holder");
        Process holder = new ProcessBuilder("./holder", file, "prefix/lib/berth/" + file)
                .directory(rig.root.toFile())
                .redirectErrorStream(true)
                .start();
        try {
            assertThat(holder.inputReader().readLine()).isEqualTo("blocked");

            assertThatThrownBy(() -> alias.fault(1)).isInstanceOf(BackendCrashedException.class);
            assertThat(alias.answer()).isEqualTo(2);
            rig.runtime.rollback("x");
            Rig.await("the alias to follow").until(() -> alias.answer() == 1);
            for (int crash = 0; crash < 4; crash++) {
                assertThatThrownBy(() -> alias.fault(1)).isInstanceOf(BackendCrashedException.class);
                assertThat(alias.answer()).isEqualTo(1);
            }

            assertThat(rig.runtime.awaitSettled(Duration.ofMillis(100)))
                    .as("settled while stalled")
                    .isFalse();
        } finally {
            holder.getOutputStream().close();
        }
        rig.settled("alias");
        assertThat(alias.answer()).isEqualTo(file.equals("libx.so") ? 3 : 1);
    }
}
