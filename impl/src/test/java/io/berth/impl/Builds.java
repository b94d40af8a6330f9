package io.berth.impl;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.dto.BackendDTO;
import io.berth.fixtures.Blas;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Two builds of one real library to swap between. They differ in a byte past its end, which the loader never reads. */
final class Builds {
    static final Path OPENBLAS = Blas.OPENBLAS.library().resolveSibling("libopenblas.so.0");
    static final Path BLIS = Blas.BLIS.library().resolveSibling("libblis.so.4");

    private final Rig rig;
    private final String name;
    private int installed;

    Builds(Rig rig, String name, Path library) {
        this.rig = rig;
        this.name = name;
        try {
            Files.createDirectories(build(0).getParent());
            for (int i = 0; i < 2; i++) {
                Files.write(Files.copy(library, build(i)), new byte[] {(byte) i}, StandardOpenOption.APPEND);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        swap();
    }

    static void link(Rig rig, String name, Path library) {
        try {
            Files.move(
                    Files.createSymbolicLink(rig.root.resolve("link"), library),
                    rig.dropIn(name),
                    StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Installs the other build, and returns once it serves. */
    void swap() {
        Path next = build(installed++ % 2);
        link(rig, name, next);
        BackendDTO status = rig.settled(name);
        assertThat(status.reason).isNull();
        assertThat(status.library).isEqualTo(next.toString());
    }

    private Path build(int index) {
        return rig.root.resolve("builds/lib/lib" + name + index + ".so");
    }
}
