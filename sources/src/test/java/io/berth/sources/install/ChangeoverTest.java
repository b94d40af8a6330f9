package io.berth.sources.install;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.fixtures.Shell;
import io.berth.sources.support.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChangeoverTest {
    private static final List<String> CHANGED =
            List.of("doc/gone", "lib/alias", "lib/libdep.so", "lib/libx.so", "lib/libx.so.1", "lib/libx.so.2");
    private static final Map<String, String> OLD =
            Map.of("doc/gone", "1", "lib/alias", "own", "lib/libdep.so", "1", "lib/libx.so", "1", "lib/libx.so.1", "1");
    private static final Map<String, String> NEW =
            Map.of("lib/alias", "own", "lib/libdep.so", "2", "lib/libx.so", "2", "lib/libx.so.2", "2");

    private static final class Killed extends IOException {}

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void stoppedAfterAnyChangeItIsWhollyOldOrNew(boolean hasLinks, @TempDir Path root) throws IOException {
        Set<Map<String, String>> outcomes = new HashSet<>();
        boolean killed = true;
        for (int changes = 1; killed; changes++) {
            Path directory = Files.createDirectory(root.resolve("after" + changes));
            Shell.sh(directory, """
                    mkdir -p prefix/lib prefix/doc next/lib
                    cd prefix/lib; printf 1 | tee libx.so.1 libdep.so > ../doc/gone; ln -s libx.so.1 libx.so
                    printf own > own; ln -s own alias
                    cd ../../next/lib; printf 2 | tee libx.so.2 > libdep.so; ln -s libx.so.2 libx.so; ln -s own alias
                    """);
            Path prefix = directory.resolve("prefix");
            Path work = prefix.resolve(".berth/change");
            Map<Path, Optional<Path>> wanted = new TreeMap<>();
            CHANGED.forEach(path -> wanted.put(
                    Path.of(path),
                    Optional.of(directory.resolve("next/" + path)).filter(Trees::exists)));
            AtomicInteger left = new AtomicInteger(changes);
            try {
                new Changeover(prefix, work, hasLinks, () -> {
                            if (left.decrementAndGet() == 0) {
                                throw new Killed();
                            }
                        })
                        .apply(wanted);
                killed = false;
            } catch (Killed e) {
                assertThat(work).exists();
            }

            Map<String, String> seen = read(prefix);
            new Changeover(prefix, work, hasLinks, () -> {}).finish();
            // Without links, the prefix is a mixture until it is finished.
            assertThat(read(prefix)).isEqualTo(hasLinks ? seen : NEW);
            outcomes.add(read(prefix));
            assertThat(Trees.leaves(prefix)).hasSize(read(prefix).size() + 1);
            assertThat(Files.isSymbolicLink(prefix.resolve("lib/libdep.so"))).isFalse();
            assertThat(Files.readSymbolicLink(prefix.resolve("lib/alias"))).hasToString("own");
        }
        assertThat(outcomes).isEqualTo(hasLinks ? Set.of(OLD, NEW) : Set.of(NEW));
    }

    private static Map<String, String> read(Path prefix) throws IOException {
        Map<String, String> contents = new TreeMap<>();
        for (String path : CHANGED) {
            if (Files.exists(prefix.resolve(path))) {
                contents.put(path, Files.readString(prefix.resolve(path)));
            }
        }
        return contents;
    }
}
