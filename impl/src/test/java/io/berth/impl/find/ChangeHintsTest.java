package io.berth.impl.find;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.fixtures.Shell;
import io.berth.impl.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Backends rest on the files whose names start with {@code used}. */
class ChangeHintsTest {
    @TempDir
    private Path directory;

    private final Set<Path> told = ConcurrentHashMap.newKeySet();
    private final AtomicInteger rescans = new AtomicInteger();
    private ChangeHints hints;

    @BeforeEach
    void listen() throws IOException {
        Shell.sh(directory, "touch app.log libother.so.1 x.properties; mkdir sub");
        hints = new ChangeHints(this::tellUsers, rescans::incrementAndGet);
        hints.watch(Set.of(directory));
        awaitEvents("used first");
    }

    @AfterEach
    void close() throws InterruptedException {
        hints.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"echo line >> app.log", "echo new > .draft; mv .draft used.so", "rm -f 'used first'"})
    void noWholeScanFollows(String change) {
        Shell.sh(directory, change);
        awaitEvents("used last");
        assertThat(rescans).hasValue(0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "touch new",
                "rm libother.so.1",
                "echo more >> libother.so.1",
                "echo more >> x.properties",
                "ln -s sub ..data",
                "chmod o+w sub"
            })
    void aWholeScanFollows(String change) {
        Shell.sh(directory, change);
        awaitEvents("used last");
        assertThat(rescans).hasPositiveValue();
    }

    private boolean tellUsers(Path file) {
        told.add(file);
        return file.getFileName().toString().startsWith("used");
    }

    /** Events come in order, so all earlier ones have been handled once this one has. */
    private void awaitEvents(String marker) {
        Path file = directory.resolve(marker);
        Rig.await("an event for " + marker).until(() -> told.contains(Files.writeString(file, "")));
    }
}
