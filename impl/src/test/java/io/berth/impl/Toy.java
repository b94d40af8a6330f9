package io.berth.impl;

import io.berth.api.BackendProvider;
import io.berth.api.op.Op;
import io.berth.api.op.Tensor;
import io.berth.fixtures.Fixture;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Builds {@code toy.c}. */
final class Toy {
    static final Path INCLUDE = Path.of("../api/src/main/include").toAbsolutePath();

    /** What it exports beside its table. */
    interface Blocks {
        int blocks();
    }

    private Toy() {}

    static Path build(Rig rig, String name, String... flags) {
        List<String> all = new ArrayList<>(List.of(flags));
        all.addAll(List.of("-I" + INCLUDE, "-Wno-unused", "-DNAME=\"" + name + "\""));
        return Fixture.build("toy.c", rig.dropIn("berth_" + name), all.toArray(String[]::new));
    }

    static BackendProvider install(Rig rig, String name, String... flags) {
        build(rig, name, flags);
        return rig.provider(name);
    }

    /** Returns the flag that gives it a device for as long as a file of the rig's exists. */
    static String deviceFile(Rig rig, String file) {
        return "-DDEVICE_FILE=\"" + rig.root.resolve(file) + "\"";
    }

    static int answer(Op op) {
        try (Tensor answer = op.call()) {
            return answer.toInts()[0];
        }
    }
}
