package io.berth.impl.probe;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.impl.Rig;
import io.berth.impl.os.Cache;
import io.berth.impl.support.Deadline;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StandbyTest {
    private final AtomicBoolean wanted = new AtomicBoolean(true);

    @TempDir
    private Path root;

    private ProcessHandle standBy(Cache cache) {
        return Rig.await("a child to stand by")
                .until(
                        () -> {
                            Standby.offer(cache, task -> new Thread(task).start(), Deadline.in(Rig.LIMIT), wanted::get);
                            return ProcessHandle.current()
                                    .children()
                                    .filter(child -> child.info()
                                            .commandLine()
                                            .orElse("")
                                            .contains(root.toString()))
                                    .findAny();
                        },
                        Optional::isPresent)
                .orElseThrow();
    }

    @Test
    void probeGetsTheChildThatStandsByAndKeepsItWhenNoLongerWanted() throws Exception {
        try (Cache cache = new Cache(root, false)) {
            ProcessHandle child = standBy(cache);
            Launch launch = Standby.take(cache);
            wanted.set(false);
            try {
                assertThat(launch.process().pid()).isEqualTo(child.pid());
                launch.assign(List.of(root.toString(), "libm.so.6", "", "", "", "", ""));
                assertThat(launch.process().waitFor()).isZero();
                assertThat(Files.readAllLines(launch.report())).endsWith(ProbeMain.DONE + " ");
            } finally {
                launch.end();
            }
        }
    }

    @Test
    void childThatNobodyTakesIsEnded() throws Exception {
        try (Cache cache = new Cache(root, false)) {
            ProcessHandle child = standBy(cache);
            wanted.set(false);
            Rig.await("the child to end").until(() -> !child.isAlive());
        }
    }
}
