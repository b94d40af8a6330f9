package io.berth.impl;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.BackendProvider;
import io.berth.api.dto.BackendDTO;
import io.berth.api.op.Op;
import io.berth.api.op.Tensor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What becomes of tables that are older, newer or wrong. */
class TableTest {
    @AutoClose
    private final Rig rig = new Rig();

    @Test
    void tablesBuiltWithSmallerAndLargerStructsBothLoad() throws IOException {
        String header = Files.readString(Toy.INCLUDE.resolve("berth.h"));
        String older = header.replaceFirst("(?s)BerthStatus \\(\\*infer\\).*?;", "")
                .replaceFirst("(?s)BerthStatus \\(\\*open\\).*?\\} BerthBackend;", "} BerthBackend;")
                .replace("    const char *doc; /* May be NULL. */\n} BerthArgument;", "} BerthArgument;");
        String newer = header.replaceAll(
                "\\} (BerthBackend|BerthOp|BerthArgument|BerthAttribute|BerthDevice);", "void *later[3]; } $1;");
        for (Map.Entry<String, String> each :
                Map.of("older", older, "newer", newer).entrySet()) {
            Path include = Files.createDirectory(rig.root.resolve(each.getKey()));
            Files.writeString(include.resolve("berth.h"), each.getValue());
            BackendProvider toy = Toy.install(
                    rig, each.getKey(), "-I" + include, each.getKey().equals("older") ? "-DOLD_HEADER" : "-DNEW");
            Tensor two = toy.tensors().scalar(2f);
            assertThat(toy.op("add").call(two, two).toFloats()).containsExactly(4);
        }
        assertThat(List.of(older, newer)).doesNotContain(header);
    }

    @Test
    void tableThatBreaksARuleIsRefusedWithTheReason() {
        rig.sh("touch plugged");
        Map<List<String>, String> reasons = Map.of(
                List.of("major", "-DMAJOR=2"),
                "is built for major version 2 of berth.h, and this Berth has major version 1",
                List.of("null", "-DANSWER_FUNCTION=NULL"),
                "has a null run function in its op answer",
                List.of("shape", "-DSUM_SHAPE=\"q\""),
                "the shape of its output reduced has q, which no input or integer attribute gives",
                List.of("memory", "-DWITHOUT_MEMORY", Toy.deviceFile(rig, "plugged")),
                "has a null allocate function, which cuda:0 needs",
                List.of("signal", "-DTAKE_SIGNAL"),
                "replaces the JVM's handler for SIGFPE",
                List.of("crash", "-DCRASH_IN_SURVEY"),
                "crashed (SIGABRT) while loading in a child process");
        rig.declare("signal", Map.of("isolation", "none"));
        reasons.keySet()
                .forEach(build ->
                        Toy.build(rig, build.get(0), build.stream().skip(1).toArray(String[]::new)));
        Toy.build(rig, "toy");
        rig.sh("mv prefix/lib/berth/libberth_toy.so prefix/lib/berth/libberth_renamed.so");

        reasons.forEach((build, reason) -> {
            assertThat(rig.settled(build.get(0)).state).isEqualTo(BackendDTO.State.FAILED);
            assertThat(rig.settled(build.get(0)).reason).contains(reason);
        });
        assertThat(rig.settled("renamed").reason)
                .contains("has the name 'toy' in its table, which is another than its file's");
    }

    @Test
    void upgradeWithoutAnOpOrATypeInUseIsRefused() {
        BackendProvider toy = Toy.install(rig, "toy");
        Op add = toy.op("add");
        Tensor one = toy.tensors().scalar(1.0);
        add.call(one, one);

        Toy.build(rig, "toy", "-DWITHOUT_ADD");
        assertThat(rig.settled("toy").reason).endsWith("cannot serve bundle test: it lacks the op add");
        Toy.build(rig, "toy", "-DTYPES=BERTH_FLOAT32");
        assertThat(rig.settled("toy").reason).endsWith("its op add takes no float64 for a");
        Toy.build(rig, "toy", "-DANSWER=2");

        assertThat(rig.settled("toy").generation).isEqualTo(2);
        assertThat(add.call(one, one).toDoubles()).containsExactly(2);
    }
}
